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

#ifdef __cplusplus
}
#endif

#endif
