/* Generated from tools/headers/templates/R_ext/Parse.h by `make headers`. */
#ifndef R_EXT_PARSE_H_
#define R_EXT_PARSE_H_

#include <Rinternals.h>

typedef enum { PARSE_NULL, PARSE_OK, PARSE_INCOMPLETE, PARSE_ERROR, PARSE_EOF } ParseStatus;

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __cplusplus
}
#endif

#endif
