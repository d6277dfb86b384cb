@GUARD R_EXT_UTILS_H_ utils
/* Sorting, searching, file names and interrupts. */
#include <stddef.h>
#include <R_ext/Boolean.h>
#include <R_ext/Complex.h>

#define R_SIZE_T size_t
@REMAP IndexWidth StringFalse StringTrue cPsort iPsort isBlankString rPsort revsort setIVector setRVector -onintr

@C
void Rf_onintr(void);
@EXPORTS
