@GUARD R_R_H r
/* What .C and .Fortran code needs: errors, memory, printing, random numbers and sorting. */
#ifndef USING_R
#define USING_R
#endif

#if !defined(NO_C_HEADERS) && defined(__cplusplus)
extern "C++" {
#include <cmath>
#include <cstdio>
#include <cstdlib>
}
#endif
#ifndef NO_C_HEADERS
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#endif

#include <Rconfig.h>
#include <R_ext/Arith.h>
#include <R_ext/Boolean.h>
#include <R_ext/Complex.h>
#include <R_ext/Constants.h>
#include <R_ext/Error.h>
#include <R_ext/Memory.h>
#include <R_ext/Print.h>
#include <R_ext/Random.h>
#include <R_ext/Utils.h>
#include <R_ext/RS.h>

#ifndef RSUB_NO_LEGACY_NAMES
typedef double Sfloat;
typedef int Sint;
#define SINT_MAX INT_MAX
#define SINT_MIN INT_MIN
#endif

@C
@EXPORTS
