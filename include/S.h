/* Generated from tools/headers/templates/S.h by `make headers`. */
#ifndef R_S_H
#define R_S_H

/* For code that was first written for S. */
#include <R.h>

#ifndef USING_S
#define S_EVALUATOR
#define seed_in(seed) GetRNGstate()
#define seed_out(seed) PutRNGstate()
#define Salloc(n, type) ((type *) S_alloc(n, sizeof(type)))
#define Srealloc(block, n, old, type) ((type *) S_realloc((char *) (block), n, old, sizeof(type)))
#include <R_ext/Problem.h>
#endif

#endif
