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
/* Signals an interrupt if one has been asked for. */
void R_CheckUserInterrupt(void);
/* Raises an error if the C stack is nearly full. */
void R_CheckStack(void);
/* Raises an error if `bytes` more would nearly fill the C stack. */
void R_CheckStack2(size_t bytes);
/* Sorts with missing values last. */
void R_isort(int *x, int n);
/* Puts the element that belongs at `k`, counting from 0, there. */
void Rf_iPsort(int *x, int n, int k);
/* Sorts from position `first` to `last`, counting from 1. No element may be missing. */
void R_qsort_int(int *x, size_t first, size_t last);
/* The same, moving `index` alongside. */
void R_qsort_int_I(int *x, int *index, int first, int last);
/* Sorts with missing values last. */
void R_rsort(double *x, int n);
/* Puts the element that belongs at `k`, counting from 0, there. */
void Rf_rPsort(double *x, int n, int k);
/* Sorts from position `first` to `last`, counting from 1. No element may be missing. */
void R_qsort(double *x, size_t first, size_t last);
/* The same, moving `index` alongside. */
void R_qsort_I(double *x, int *index, int first, int last);
/* Sorts with missing values last. */
void R_csort(Rcomplex *x, int n);
/* Puts the element that belongs at `k`, counting from 0, there. */
void Rf_cPsort(Rcomplex *x, int n, int k);
/* Sorts with missing values last, moving `index` alongside. */
void rsort_with_index(double *x, int *index, int n);
/* Sorts into descending order, moving `index` alongside. */
void Rf_revsort(double *x, int *index, int n);
void qsort3_(double *x, int *first, int *last);
void qsort4_(double *x, int *index, int *first, int *last);
/* How many of the sorted `breaks` are at most `x`. `side` becomes -1, 0 or 1 for `x` before, among or after them. */
int findInterval(double *breaks,
                 int n,
                 double x,
                 Rboolean rightmost_closed,
                 Rboolean all_inside,
                 int _guess,
                 int *side);
int findInterval2(double *breaks,
                  int n,
                  double x,
                  Rboolean rightmost_closed,
                  Rboolean all_inside,
                  Rboolean left_open,
                  int _guess,
                  int *side);
int interv_(double *breaks,
            int *n,
            double *x,
            Rboolean *rightmost_closed,
            Rboolean *all_inside,
            int *_guess,
            int *side);
/* The column of each row's maximum, from 1. `ties` is 1 for a random column, 2 for the first and 3 for the last. */
void R_max_col(double *matrix, int *rows, int *columns, int *results, int *ties);
/* As `strtod`, with R's rounding and `NA`, whatever the locale. Gives `NA` if there is no number. */
double R_strtod(const char *text, char **end);
/* `R_strtod` without the end. */
double R_atof(const char *text);
/* Whether `text` is one of R's spellings of `TRUE`. */
Rboolean Rf_StringTrue(const char *text);
/* Whether `text` is one of R's spellings of `FALSE`. */
Rboolean Rf_StringFalse(const char *text);
/* Whether `text` holds nothing but white space. */
Rboolean Rf_isBlankString(const char *text);
/* `name` with a leading `~` expanded. The text lasts until the next call. */
const char *R_ExpandFileName(const char *name);
/* An unused name in `folder`, to be freed with `R_free_tmpnam`. */
char *R_tmpnam(const char *prefix, const char *folder);
/* `R_tmpnam` with an extension. */
char *R_tmpnam2(const char *prefix, const char *folder, const char *extension);
/* Frees a name that `R_tmpnam` gave. */
void R_free_tmpnam(char *name);

#ifdef __cplusplus
}
#endif

#endif
