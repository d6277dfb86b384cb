@GUARD R_EXT_PARSE_H_ parse
#include <Rinternals.h>

typedef enum { PARSE_NULL, PARSE_OK, PARSE_INCOMPLETE, PARSE_ERROR, PARSE_EOF } ParseStatus;

@C
@EXPORTS
