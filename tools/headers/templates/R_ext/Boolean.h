@GUARD R_EXT_BOOLEAN_H_
#ifndef __cplusplus
#include <stdbool.h>
#endif

#undef FALSE
#undef TRUE
typedef enum { FALSE = 0, TRUE = 1 } Rboolean;
