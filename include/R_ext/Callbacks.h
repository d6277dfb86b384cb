/* Generated from tools/headers/templates/R_ext/Callbacks.h by `make headers`. */
#ifndef R_CALLBACKS_H
#define R_CALLBACKS_H

/* The types of top-level callbacks and of user-defined environments, which Rcpp's headers name. rsub has neither. */
#include <Rinternals.h>

#ifdef __cplusplus
extern "C" {
#endif
typedef Rboolean (*R_ToplevelCallback)(SEXP expression, SEXP value, Rboolean succeeded, Rboolean visible, void *data);
typedef struct _ToplevelCallback R_ToplevelCallbackEl;
typedef struct _R_ObjectTable R_ObjectTable;

#ifdef __cplusplus
}
#endif

#endif
