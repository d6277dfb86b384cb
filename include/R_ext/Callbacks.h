/* Generated from tools/headers/templates/R_ext/Callbacks.h by `make headers`. */
#ifndef R_CALLBACKS_H
#define R_CALLBACKS_H

/* The types of top-level callbacks, which Rcpp's headers name. rsub has none. */
#include <Rinternals.h>
#include <R_ext/ObjectTable.h>

#ifdef __cplusplus
extern "C" {
#endif
typedef Rboolean (*R_ToplevelCallback)(SEXP expression, SEXP value, Rboolean succeeded, Rboolean visible, void *data);
typedef struct _ToplevelCallback R_ToplevelCallbackEl;

#ifdef __cplusplus
}
#endif

#endif
