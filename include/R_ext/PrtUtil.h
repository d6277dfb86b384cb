/* Generated from tools/headers/templates/R_ext/PrtUtil.h by `make headers`. */
#ifndef PRTUTIL_H_
#define PRTUTIL_H_

/* Numbers as R prints them. */
#include <Rinternals.h>
#include <R_ext/Print.h>

#define EncodeComplex Rf_EncodeComplex
#define EncodeInteger Rf_EncodeInteger
#define EncodeLogical Rf_EncodeLogical
#define EncodeReal Rf_EncodeReal
#define EncodeReal0 Rf_EncodeReal0
#define IndexWidth Rf_IndexWidth
#define VectorIndex Rf_VectorIndex
#define formatComplex Rf_formatComplex
#define formatInteger Rf_formatInteger
#define formatLogical Rf_formatLogical
#define formatReal Rf_formatReal
#define printComplexVector Rf_printComplexVector
#define printIntegerVector Rf_printIntegerVector
#define printRealVector Rf_printRealVector

#ifdef __cplusplus
extern "C" {
#endif
/* The width that holds each of `n` logical values. */
void Rf_formatLogical(const int *x, R_xlen_t n, int *width);
/* The width that holds each of `n` integers. */
void Rf_formatInteger(const int *x, R_xlen_t n, int *width);
/* The width `w`, decimals `d` and exponent digits `e` (0 for fixed notation) that show each of `n` doubles. */
void Rf_formatReal(const double *x, R_xlen_t n, int *w, int *d, int *e, int nsmall);
/* As `formatReal`, for the real and the imaginary parts. */
void Rf_formatComplex(const Rcomplex *x, R_xlen_t n, int *wr, int *dr, int *er, int *wi, int *di, int *ei, int nsmall);
/* `formatLogical` for the first `n` elements of a vector. */
void formatLogicalS(SEXP x, R_xlen_t n, int *width);
/* `formatInteger` for the first `n` elements of a vector. */
void formatIntegerS(SEXP x, R_xlen_t n, int *width);
/* `formatReal` for the first `n` elements of a vector. */
void formatRealS(SEXP x, R_xlen_t n, int *w, int *d, int *e, int nsmall);
/* `formatComplex` for the first `n` elements of a vector. */
void formatComplexS(SEXP x, R_xlen_t n, int *wr, int *dr, int *er, int *wi, int *di, int *ei, int nsmall);
/* A logical value in `width` columns. The text lasts until the next call, as it does for each encoder. */
const char *Rf_EncodeLogical(int x, int width);
/* An integer in `width` columns. */
const char *Rf_EncodeInteger(int x, int width);
/* A double in the layout that `formatReal` gave, with `mark` for its decimal point. */
const char *Rf_EncodeReal0(double x, int w, int d, int e, const char *mark);
/* `EncodeReal0` with a mark of one byte. */
const char *Rf_EncodeReal(double x, int w, int d, int e, char mark);
/* A complex number in the layout that `formatComplex` gave. */
const char *Rf_EncodeComplex(Rcomplex x, int wr, int dr, int er, int wi, int di, int ei, const char *mark);
/* The digits in an index. */
int Rf_IndexWidth(R_xlen_t n);
/* Prints `[index]` in `width` columns. */
void Rf_VectorIndex(R_xlen_t index, int width);
/* Prints `n` integers, with an index at the start of each line if `indexed`. May allocate. */
void Rf_printIntegerVector(const int *x, R_xlen_t n, int indexed);
/* As `printIntegerVector`, for doubles. */
void Rf_printRealVector(const double *x, R_xlen_t n, int indexed);
/* As `printIntegerVector`, for complex numbers. */
void Rf_printComplexVector(const Rcomplex *x, R_xlen_t n, int indexed);

#ifdef __cplusplus
}
#endif

#endif
