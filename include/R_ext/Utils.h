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
