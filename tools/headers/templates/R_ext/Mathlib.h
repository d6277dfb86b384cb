@GUARD R_EXT_MATHLIB_H_
/* The name that Rmath.h had before R 1.2. */
#include <R.h>
#include <Rmath.h>
