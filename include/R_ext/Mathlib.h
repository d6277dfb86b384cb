/* Generated from tools/headers/templates/R_ext/Mathlib.h by `make headers`. */
#ifndef R_EXT_MATHLIB_H_
#define R_EXT_MATHLIB_H_

/* The name that Rmath.h had before R 1.2. */
#include <R.h>
#include <Rmath.h>

#endif
