/* Generated from tools/headers/templates/R_ext/Random.h by `make headers`. */
#ifndef R_RANDOM_H
#define R_RANDOM_H

/* Draw between GetRNGstate() and PutRNGstate(). */
#include <R_ext/Boolean.h>

typedef enum {
    WICHMANN_HILL, MARSAGLIA_MULTICARRY, SUPER_DUPER, MERSENNE_TWISTER, KNUTH_TAOCP, USER_UNIF, KNUTH_TAOCP2,
    LECUYER_CMRG
} RNGtype;
typedef enum { BUGGY_KINDERMAN_RAMAGE, AHRENS_DIETER, BOX_MULLER, USER_NORM, INVERSION, KINDERMAN_RAMAGE } N01type;
typedef enum { ROUNDING, REJECTION } Sampletype;
typedef unsigned int Int32;

#ifdef __cplusplus
extern "C" {
#endif

/* For a package that supplies its own generator to define. */
double *user_unif_rand(void);
void user_unif_init(Int32 seed);
int *user_unif_nseed(void);
int *user_unif_seedloc(void);
double *user_norm_rand(void);

#ifdef __cplusplus
}
#endif

#endif
