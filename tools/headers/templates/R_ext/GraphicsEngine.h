@GUARD R_GRAPHICSENGINE_H_
/* rsub has no graphics, so this declares nothing. It exists because Rcpp's headers include it. */
#include <Rinternals.h>
