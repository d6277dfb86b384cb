/* Generated from tools/headers/templates/R_ext/Utils.h by `make headers`. */
#ifndef R_EXT_UTILS_H_
#define R_EXT_UTILS_H_

/* Sorting, searching, file names and interrupts. */
#include <stddef.h>
#include <R_ext/Boolean.h>
#include <R_ext/Complex.h>

#define R_SIZE_T size_t
#define IndexWidth Rf_IndexWidth
#define StringFalse Rf_StringFalse
#define StringTrue Rf_StringTrue
#define cPsort Rf_cPsort
#define iPsort Rf_iPsort
#define isBlankString Rf_isBlankString
#define rPsort Rf_rPsort
#define revsort Rf_revsort
#define setIVector Rf_setIVector
#define setRVector Rf_setRVector

#ifdef __cplusplus
extern "C" {
#endif
void Rf_onintr(void);

#ifdef __cplusplus
}
#endif

#endif
