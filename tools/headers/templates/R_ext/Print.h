@GUARD R_EXT_PRINT_H_ print
#include <stdarg.h>

#define R_VA_LIST va_list
#define R_PRINTF_FORMAT(text, first) __attribute__((__format__(__printf__, text, first)))

@C
/* printf to the runtime's output, or to its messages. These work on any thread. */
void Rprintf(const char *format, ...) R_PRINTF_FORMAT(1, 2);
void REprintf(const char *format, ...) R_PRINTF_FORMAT(1, 2);
void Rvprintf(const char *format, va_list arguments) R_PRINTF_FORMAT(1, 0);
void REvprintf(const char *format, va_list arguments) R_PRINTF_FORMAT(1, 0);
@EXPORTS
