/* Generated from tools/headers/templates/R_ext/Parse.h by `make headers`. */
#ifndef R_EXT_PARSE_H_
#define R_EXT_PARSE_H_

#include <Rinternals.h>

typedef enum { PARSE_NULL, PARSE_OK, PARSE_INCOMPLETE, PARSE_ERROR, PARSE_EOF } ParseStatus;

#ifdef __cplusplus
extern "C" {
#endif
/*
 The first `count` expressions in the lines `text`, or all if that is negative. Sets `status`, and gives
 `R_NilValue` unless that is `PARSE_OK`. A fault that is not one of grammar, such as a bad escape, is an R error.
 May allocate.
 */
SEXP R_ParseVector(SEXP text, int count, ParseStatus *status, SEXP srcfile);

#ifdef __cplusplus
}
#endif

#endif
