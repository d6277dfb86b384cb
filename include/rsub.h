/* Generated from tools/headers/templates/rsub.h by `make headers`. */
#ifndef RSUB_H
#define RSUB_H

/* Embedding rsub. A runtime is an independent R that belongs to one thread at a time, and a process may have many.
   Results come through the last arguments, which may be null. Strings are UTF-8. */
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif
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

/* Loads a package now. Here and below, `package` is a name, a folder or a .so file, and is loaded if need be. */
rsub_status rsub_load(rsub_runtime *rt, const char *package);
/*
 Makes code that is linked into this program the package of that name. `init` is its R_init function, and
 `folder` is where its R code is installed. Either may be null. Only the first runtime can do this.
 */
rsub_status rsub_link(rsub_runtime *rt, const char *package, rsub_init_function init, const char *folder);
/* An array of the package's registered routines, which lasts as long as the runtime. */
rsub_status rsub_list_routines(rsub_runtime *rt, const char *package, const rsub_routine **routines, size_t *count);
/* A routine by either of its names. One that is not registered needs its convention stated. */
rsub_status rsub_find_routine(rsub_runtime *rt,
                              const char *package,
                              const char *name,
                              rsub_convention convention,
                              const rsub_routine **routine);
/* Calls a routine. `names`, or any one of them, may be null. .C and .Fortran give a list of their arguments. */
rsub_status rsub_call(rsub_runtime *rt,
                      const rsub_routine *routine,
                      const rsub_value *args,
                      const char *const *names,
                      size_t count,
                      rsub_value *result);
/* One of a package's R functions, exported or not. */
rsub_status rsub_find_function(rsub_runtime *rt, const char *package, const char *name, rsub_value *result);
/* Calls an R function. `names`, or any one of them, may be null. */
rsub_status rsub_apply(rsub_runtime *rt,
                       rsub_value function,
                       const rsub_value *args,
                       const char *const *names,
                       size_t count,
                       rsub_value *result);
/* Evaluates R code in the global environment, and gives its last value. */
rsub_status rsub_eval(rsub_runtime *rt, const char *code, rsub_value *result);
/* Sets a global variable. */
rsub_status rsub_assign(rsub_runtime *rt, const char *name, rsub_value value);
/* Runs a C function that may use all of Rinternals.h. An R error in it comes back as a status. */
rsub_status rsub_guarded(rsub_runtime *rt, rsub_guarded_function function, void *data, rsub_value *result);
/* An R function that calls `callback`. If that returns a failure, the runtime's last error is raised in R. */
rsub_status rsub_new_function(rsub_runtime *rt, rsub_callback callback, void *data, rsub_value *result);
/* Sets the last error and returns RSUB_ERROR, for a callback to return in turn. */
rsub_status rsub_fail(rsub_runtime *rt, const char *message);
/* Opens a runtime that belongs to this thread. On failure, `*rt` is null, and rsub_last_error of that says why. */
rsub_status rsub_open(rsub_runtime **rt);
/*
 Runs the finalizers, unloads the libraries and frees everything. Not from a callback.
 Any thread may close a runtime that is detached.
 */
rsub_status rsub_close(rsub_runtime *rt);
/* Gives the runtime up, for any thread to attach. Not from a callback. */
rsub_status rsub_detach(rsub_runtime *rt);
/* Makes a detached runtime this thread's. A thread that ends detaches the runtimes that it has. */
rsub_status rsub_attach(rsub_runtime *rt);
/* Ends the current or next call with RSUB_INTERRUPTED. Any thread or signal handler may do this. */
rsub_status rsub_interrupt(rsub_runtime *rt);
/*
 From this many seconds on, calls end with RSUB_TIMED_OUT, which R code cannot catch. A negative number or
 infinity lifts the deadline.
 */
rsub_status rsub_set_deadline(rsub_runtime *rt, double seconds);
/* Makes an allocation an error if it would take the heap past this size. 0 is no limit. */
rsub_status rsub_set_memory_limit(rsub_runtime *rt, size_t bytes);
/*
 Turns on memory checks, from a list such as "all". Do it before loading a package. A finding is an error of
 class rsubCheckError. Most checks install handlers for SIGSEGV and SIGTRAP.
 */
rsub_status rsub_enable_checks(rsub_runtime *rt, const char *list);
/* R's set.seed. */
rsub_status rsub_set_seed(rsub_runtime *rt, int seed);
/* Passes what is printed to `hook`. Without one it is dropped. */
rsub_status rsub_on_output(rsub_runtime *rt, rsub_output_hook hook, void *data);
/* Passes the warnings that no handler took to `hook`, when each call ends. Without one they are dropped. */
rsub_status rsub_on_warning(rsub_runtime *rt, rsub_warning_hook hook, void *data);
/* Opens a scope. The values that are made from now on last until it ends. */
rsub_status rsub_begin_scope(rsub_runtime *rt, size_t *scope);
/* Ends a scope, and any that are still open inside it. */
rsub_status rsub_end_scope(rsub_runtime *rt, size_t scope);
/* Why the last call failed. Never null, and valid until the next failure. */
const rsub_error *rsub_last_error(const rsub_runtime *rt);
/* For the macros below: where the running runtime keeps one of the API's variables. */
rsub_value *rsub_variable(int index);
rsub_status rsub_new_null(rsub_runtime *rt, rsub_value *result);
/* A vector with a copy of `data`, or of zeros if that is null. */
rsub_status rsub_new_doubles(rsub_runtime *rt, const double *data, size_t length, rsub_value *result);
/* As rsub_new_doubles. NA is INT_MIN. */
rsub_status rsub_new_integers(rsub_runtime *rt, const int *data, size_t length, rsub_value *result);
/* INT_MIN is NA, and anything else but 0 is TRUE. */
rsub_status rsub_new_logicals(rsub_runtime *rt, const int *data, size_t length, rsub_value *result);
/* A raw vector, as rsub_new_doubles. */
rsub_status rsub_new_bytes(rsub_runtime *rt, const unsigned char *data, size_t length, rsub_value *result);
/* A character vector of UTF-8 strings. A null pointer is NA. */
rsub_status rsub_new_strings(rsub_runtime *rt, const char *const *data, size_t length, rsub_value *result);
/* A list. `names`, or any one of them, may be null. */
rsub_status rsub_new_list(rsub_runtime *rt,
                          const rsub_value *elements,
                          const char *const *names,
                          size_t length,
                          rsub_value *result);
/* What R's typeof says, such as "double". */
rsub_status rsub_type(rsub_runtime *rt, rsub_value value, const char **name);
rsub_status rsub_length(rsub_runtime *rt, rsub_value value, size_t *length);
/* A double vector's own data, which last as long as it does. */
rsub_status rsub_doubles(rsub_runtime *rt, rsub_value value, const double **data, size_t *length);
/* The same for an integer or logical vector. */
rsub_status rsub_integers(rsub_runtime *rt, rsub_value value, const int **data, size_t *length);
/* The same for a raw vector. */
rsub_status rsub_bytes(rsub_runtime *rt, rsub_value value, const unsigned char **data, size_t *length);
/* One string of a character vector in UTF-8, or null for NA. It lasts until the scope ends. The first is 0. */
rsub_status rsub_string(rsub_runtime *rt, rsub_value value, size_t index, const char **string);
/* One element of a list. The first is 0. */
rsub_status rsub_element(rsub_runtime *rt, rsub_value list, size_t index, rsub_value *result);
/* The element of a list that has this name. */
rsub_status rsub_member(rsub_runtime *rt, rsub_value list, const char *name, rsub_value *result);
/* An attribute, or R's NULL. */
rsub_status rsub_get_attribute(rsub_runtime *rt, rsub_value value, const char *name, rsub_value *result);
/* Sets an attribute, such as "dim", in place. Meant for a value that you have just made. */
rsub_status rsub_set_attribute(rsub_runtime *rt, rsub_value value, const char *name, rsub_value attribute);
/* Makes a value outlast its scope, until as many calls to rsub_release. */
rsub_status rsub_keep(rsub_runtime *rt, rsub_value value);
rsub_status rsub_release(rsub_runtime *rt, rsub_value value);

/* Each runtime has its own R_GlobalEnv and so on. As with errno, these names give the running one's. */
#define R_GlobalEnv (*rsub_variable(0))
#define R_BaseEnv (*rsub_variable(1))
#define R_EmptyEnv (*rsub_variable(2))
#define R_BaseNamespace (*rsub_variable(3))
#define R_NamespaceRegistry (*rsub_variable(4))
#define R_NaString (*rsub_variable(5))
#define R_BlankString (*rsub_variable(6))
#define R_TrueValue (*rsub_variable(7))
#define R_FalseValue (*rsub_variable(8))
#define R_LogicalNAValue (*rsub_variable(9))
#define R_BlankScalarString (*rsub_variable(10))
#define R_Srcref (*rsub_variable(11))
#define R_CurrentExpression (*rsub_variable(12))
#define R_InBCInterpreter (*rsub_variable(13))
#define R_AsCharacterSymbol (*rsub_variable(14))
#define R_AtsignSymbol (*rsub_variable(15))
#define R_BaseSymbol (*rsub_variable(16))
#define R_baseSymbol (*rsub_variable(17))
#define R_BraceSymbol (*rsub_variable(18))
#define R_Bracket2Symbol (*rsub_variable(19))
#define R_BracketSymbol (*rsub_variable(20))
#define R_ClassSymbol (*rsub_variable(21))
#define R_DeviceSymbol (*rsub_variable(22))
#define R_DimNamesSymbol (*rsub_variable(23))
#define R_DimSymbol (*rsub_variable(24))
#define R_DollarSymbol (*rsub_variable(25))
#define R_DotsSymbol (*rsub_variable(26))
#define R_DoubleColonSymbol (*rsub_variable(27))
#define R_DropSymbol (*rsub_variable(28))
#define R_EvalSymbol (*rsub_variable(29))
#define R_FunctionSymbol (*rsub_variable(30))
#define R_LastvalueSymbol (*rsub_variable(31))
#define R_LevelsSymbol (*rsub_variable(32))
#define R_ModeSymbol (*rsub_variable(33))
#define R_NaRmSymbol (*rsub_variable(34))
#define R_NameSymbol (*rsub_variable(35))
#define R_NamesSymbol (*rsub_variable(36))
#define R_NamespaceEnvSymbol (*rsub_variable(37))
#define R_PackageSymbol (*rsub_variable(38))
#define R_PreviousSymbol (*rsub_variable(39))
#define R_QuoteSymbol (*rsub_variable(40))
#define R_RowNamesSymbol (*rsub_variable(41))
#define R_SeedsSymbol (*rsub_variable(42))
#define R_SortListSymbol (*rsub_variable(43))
#define R_SourceSymbol (*rsub_variable(44))
#define R_SrcfileSymbol (*rsub_variable(45))
#define R_SrcrefSymbol (*rsub_variable(46))
#define R_SpecSymbol (*rsub_variable(47))
#define R_TripleColonSymbol (*rsub_variable(48))
#define R_TspSymbol (*rsub_variable(49))
#define R_dot_Generic (*rsub_variable(50))
#define R_dot_Method (*rsub_variable(51))
#define R_dot_defined (*rsub_variable(52))
#define R_dot_packageName (*rsub_variable(53))
#define R_dot_target (*rsub_variable(54))

#ifdef __cplusplus
}
#endif

#endif
