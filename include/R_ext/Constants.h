/* Generated from tools/headers/templates/R_ext/Constants.h by `make headers`. */
#ifndef R_EXT_CONSTANTS_H_
#define R_EXT_CONSTANTS_H_

#include <float.h>

#ifndef M_PI
#define M_PI 3.14159265358979323846
#endif

#if !defined STRICT_R_HEADERS && !defined RSUB_NO_LEGACY_NAMES
#define PI M_PI
#define DOUBLE_DIGITS DBL_MANT_DIG
#define DOUBLE_EPS DBL_EPSILON
#define DOUBLE_XMAX DBL_MAX
#define DOUBLE_XMIN DBL_MIN
#define SINGLE_BASE FLT_RADIX
#define SINGLE_EPS FLT_EPSILON
#define SINGLE_XMAX FLT_MAX
#define SINGLE_XMIN FLT_MIN
#endif

#endif
