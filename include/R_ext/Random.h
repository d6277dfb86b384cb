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
/* Continues the stream from `.Random.seed`. */
void GetRNGstate(void);
/* Stores the stream in `.Random.seed`. May allocate. */
void PutRNGstate(void);
/* A uniform variate strictly between 0 and 1. */
double unif_rand(void);
double norm_rand(void);
double exp_rand(void);
/* A whole number from 0 up to, but not including, `limit`. */
double R_unif_index(double limit);
Sampletype R_sample_kind(void);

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
