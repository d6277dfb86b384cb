/* The API's variadic functions, which stable Rust cannot define. Each formats its text and hands it to Rust.
   They are exported under R's names by jumps in src/capi/private/variadic.rs. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MESSAGE_LIMIT = 8192 };
enum { TO_OUTPUT, TO_MESSAGES };

/* A null call stands for the function that is running. */
_Noreturn void rsub_internal_error(void *call, const char *message);
void rsub_internal_warning(void *call, const char *message, int immediate);
void rsub_internal_print(int stream, char *text, size_t length, int is_allocated);

#define FORMAT(message, format) \
    char message[MESSAGE_LIMIT]; \
    va_list arguments; \
    va_start(arguments, format); \
    vsnprintf(message, sizeof message, format, arguments); \
    va_end(arguments)

void rsub_error(const char *format, ...) { FORMAT(message, format); rsub_internal_error(NULL, message); }
void rsub_errorcall(void *call, const char *format, ...) { FORMAT(message, format); rsub_internal_error(call, message); }
void rsub_warning(const char *format, ...) { FORMAT(message, format); rsub_internal_warning(NULL, message, 0); }

void rsub_warningcall(void *call, const char *format, ...)
{
    FORMAT(message, format);
    rsub_internal_warning(call, message, 0);
}

void rsub_warningcall_immediate(void *call, const char *format, ...)
{
    FORMAT(message, format);
    rsub_internal_warning(call, message, 1);
}

static void print(int stream, const char *format, va_list arguments)
{
    char line[512];
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(line, sizeof line, format, arguments);
    char *text = length >= (int) sizeof line ? malloc((size_t) length + 1) : line;
    if (text && text != line) vsnprintf(text, (size_t) length + 1, format, again);
    va_end(again);
    if (text && length > 0) rsub_internal_print(stream, text, (size_t) length, text != line);
}

void rsub_vprintf(const char *format, va_list arguments) { print(TO_OUTPUT, format, arguments); }
void rsub_evprintf(const char *format, va_list arguments) { print(TO_MESSAGES, format, arguments); }

#define PRINT(stream, format) \
    va_list arguments; \
    va_start(arguments, format); \
    print(stream, format, arguments); \
    va_end(arguments)

void rsub_printf(const char *format, ...) { PRINT(TO_OUTPUT, format); }
void rsub_eprintf(const char *format, ...) { PRINT(TO_MESSAGES, format); }

int rsub_internal_connection_print(void *connection, const char *format, va_list arguments);
int rsub_internal_connection_text(void *connection, const char *text);

int rsub_connection_printf(void *connection, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    /* Tables are written a cell at a time, and none needs formatting. */
    int length = strcmp(format, "%s") == 0 ? rsub_internal_connection_text(connection, va_arg(arguments, const char *))
                                           : rsub_internal_connection_print(connection, format, arguments);
    va_end(arguments);
    return length;
}
