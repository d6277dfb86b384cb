/* Generated from tools/headers/templates/R_ext/GraphicsEngine.h by `make headers`. */
#ifndef R_GRAPHICSENGINE_H_
#define R_GRAPHICSENGINE_H_

/* rsub has no graphics, so this declares nothing. It exists because Rcpp's headers include it. */
#include <Rinternals.h>

#endif
