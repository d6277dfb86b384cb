/* Generated from tools/headers/templates/R_ext/Linpack.h by `make headers`. */
#ifndef R_LINPACK_H_
#define R_LINPACK_H_

#include <R_ext/BLAS.h>

#ifdef __cplusplus
extern "C" {
#endif
void dpofa_(double *a, int *lda, int *n, int *info);
void dposl_(double *a, int *lda, int *n, double *b);
void dpoco_(double *a, int *lda, int *n, double *rcond, double *z, int *info);
void dpodi_(double *a, int *lda, int *n, double *det, int *job);
void dpbfa_(double *abd, int *lda, int *n, int *m, int *info);
void dpbsl_(double *abd, int *lda, int *n, int *m, double *b);
void dchdc_(double *a, int *lda, int *p, double *work, int *jpvt, int *job, int *info);
void dtrsl_(double *t, int *ldt, int *n, double *b, int *job, int *info);
void dtrco_(double *t, int *ldt, int *n, double *rcond, double *z, int *job);
void dqrdc_(double *x, int *ldx, int *n, int *p, double *qraux, int *jpvt, double *_work, int *job);
/* Results may share storage with `y` and with `qty`, as the guide allows. */
void dqrsl_(double *x,
            int *ldx,
            int *n,
            int *k,
            double *qraux,
            double *y,
            double *qy,
            double *qty,
            double *b,
            double *rsd,
            double *xb,
            int *job,
            int *info);
/* `u` or `v` may share storage with `x`. */
void dsvdc_(double *x,
            int *ldx,
            int *n,
            int *p,
            double *s,
            double *e,
            double *u,
            int *ldu,
            double *v,
            int *ldv,
            double *_work,
            int *job,
            int *info);

#ifdef __cplusplus
}
#endif

#endif
