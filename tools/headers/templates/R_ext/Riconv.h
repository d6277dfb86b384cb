@GUARD R_ICONV_H riconv
#include <stddef.h>

@C
@EXPORTS
