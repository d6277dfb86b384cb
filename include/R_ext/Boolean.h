/* Generated from tools/headers/templates/R_ext/Boolean.h by `make headers`. */
#ifndef R_EXT_BOOLEAN_H_
#define R_EXT_BOOLEAN_H_

#ifndef __cplusplus
#include <stdbool.h>
#endif

#undef FALSE
#undef TRUE
typedef enum { FALSE = 0, TRUE = 1 } Rboolean;

#endif
