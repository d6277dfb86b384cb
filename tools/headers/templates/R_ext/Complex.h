@GUARD R_COMPLEX_H
typedef struct {
    double r, i;
} Rcomplex;
