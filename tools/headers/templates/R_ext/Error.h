@GUARD R_ERROR_H_ error
#include <R_ext/Print.h>

#ifndef NORET
#define NORET __attribute__((__noreturn__))
#endif

@C
/* Raises an R error. It leaves by longjmp, so C++ destructors in between do not run. */
NORET void Rf_error(const char *format, ...) R_PRINTF_FORMAT(1, 2);
/* Signals an R warning. A handler may leave by longjmp. */
void Rf_warning(const char *format, ...) R_PRINTF_FORMAT(1, 2);
@EXPORTS

#ifdef RSUB_UNWIND
/* Tells the loader that errors are to leave this library's routines as exceptions do. */
__attribute__((weak, visibility("default"))) char rsub_unwinds;
#endif

#ifndef R_NO_REMAP
#define error Rf_error
#define warning Rf_warning
#endif
