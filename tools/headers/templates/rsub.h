@GUARD RSUB_H rsub
/* Embedding rsub. A runtime is an independent R that belongs to one thread at a time, and a process may have many.
   Results come through the last arguments, which may be null. Strings are UTF-8. */
#include <stddef.h>

@C
typedef struct rsub_runtime rsub_runtime;

/* An R object: Rinternals.h's SEXP. It belongs to one runtime, and lasts until the scope that it was made in ends. */
typedef struct SEXPREC *rsub_value;

typedef enum {
    RSUB_OK,
    RSUB_ERROR,
    RSUB_INTERRUPTED,
    /* R code called quit(). The process and the runtime go on. */
    RSUB_QUIT,
    /* The runtime is null, or is not this thread's. */
    RSUB_MISUSE,
    /* The time given to rsub_set_deadline has passed. */
    RSUB_TIMED_OUT
} rsub_status;

/* class_name is the condition's first class, such as "simpleError". call is R code, or "". traceback has a line for
   each R call that was running, the outermost first. */
typedef struct {
    const char *message, *class_name, *call, *traceback;
} rsub_error;

typedef enum { RSUB_REGISTERED, RSUB_DOT_C, RSUB_CALL, RSUB_FORTRAN, RSUB_EXTERNAL, RSUB_EXTERNAL2 } rsub_convention;

/* r_name is what the package's R code calls it, or "". An arity of -1 is any number of arguments. */
typedef struct {
    const char *name, *r_name;
    rsub_convention convention;
    int arity;
    const void *internal;
} rsub_routine;

typedef void (*rsub_output_hook)(void *data, int is_message, const char *bytes, size_t length);
typedef void (*rsub_warning_hook)(void *data, const char *message);
struct _DllInfo;
typedef void (*rsub_init_function)(struct _DllInfo *info);
typedef rsub_value (*rsub_guarded_function)(void *data);
typedef rsub_status (*rsub_callback)(rsub_runtime *rt, void *data, const rsub_value *args, size_t count,
                                     rsub_value *result);

@EXPORTS

/* Each runtime has its own R_GlobalEnv and so on. As with errno, these names give the running one's. */
@VARIABLES mapped
