/* Generated from tools/headers/templates/R_ext/Complex.h by `make headers`. */
#ifndef R_COMPLEX_H
#define R_COMPLEX_H

typedef struct {
    double r, i;
} Rcomplex;

#endif
