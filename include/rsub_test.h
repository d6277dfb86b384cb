/* Generated from tools/headers/templates/rsub_test.h by `make headers`. */
#ifndef RSUB_TEST_H
#define RSUB_TEST_H

/* Tests for native code. Link any number of files that include this with -lrsub, and the result is a program that runs
   each test in a process of its own and reports in TAP. Its argument, if any, is a part of the names to run. */
#include <Rinternals.h>
#include <rsub.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* Defines a test, which runs as a .Call routine in a fresh runtime. An R error fails it. */
#define RSUB_TEST(name) RSUB_TEST_DEFINE(name, 1)
/* Defines a test that has no runtime until it opens one. */
#define RSUB_HOST_TEST(name) RSUB_TEST_DEFINE(name, 0)

/* Values. They need no protection, and count as shared, as a variable's value would. */
#define RSUB_DOUBLES(...) RSUB_TEST_VECTOR(double, REALSXP, __VA_ARGS__)
#define RSUB_INTEGERS(...) RSUB_TEST_VECTOR(int, INTSXP, __VA_ARGS__)
#define RSUB_LOGICALS(...) RSUB_TEST_VECTOR(int, LGLSXP, __VA_ARGS__)
#define RSUB_STRINGS(...) RSUB_TEST_VECTOR(const char *, STRSXP, __VA_ARGS__)
#define RSUB_R(code) rsub_test_eval(code)

/* Assertions. The first that fails ends its test. */
#define RSUB_ASSERT(condition) ((condition) ? (void) 0 : RSUB_TEST_FAIL("%s is false", #condition))
#define RSUB_ASSERT_TEXT(got, want) rsub_test_text(__FILE__, __LINE__, got, want)
#define RSUB_ASSERT_NEAR(got, want, tolerance) rsub_test_near(__FILE__, __LINE__, got, want, tolerance)
#define RSUB_ASSERT_IDENTICAL(got, want) do { \
    SEXP rsub_got = rsub_test_keep(got); \
    rsub_test_identical(__FILE__, __LINE__, rsub_got, rsub_test_keep(want)); \
} while (0)
/* The code must raise a condition whose message holds `part`. It runs in a child process, so its effects are lost. */
#define RSUB_ASSERT_ERROR(code, part) RSUB_TEST_RAISES(code, part, 0)
#define RSUB_ASSERT_WARNING(code, part) RSUB_TEST_RAISES(code, part, 1)

/* The rest is how those work. */
#ifdef __cplusplus
extern "C" {
#endif
struct rsub_test {
    const char *name;
    void (*body)(void);
    int has_runtime;
    struct rsub_test *next;
};

struct rsub_test_state {
    struct rsub_test *first, *running;
    /* In the child process of RSUB_ASSERT_ERROR or RSUB_ASSERT_WARNING: what it awaits. */
    const char *part;
    int is_warning;
    /* A child writes a byte here at its proper end, which code that exits by itself does not reach. */
    int end;
};
__attribute__((weak)) struct rsub_test_state rsub_test_state;

#define RSUB_TEST_DEFINE(name, has_runtime) \
    static void rsub_test_body_##name(void); \
    __attribute__((constructor)) static void rsub_test_add_##name(void) \
    { \
        static struct rsub_test test = {#name, rsub_test_body_##name, has_runtime, NULL}; \
        struct rsub_test **end = &rsub_test_state.first; \
        while (*end) end = &(*end)->next; \
        *end = &test; \
    } \
    static void rsub_test_body_##name(void)

#define RSUB_TEST_VECTOR(element, type, ...) __extension__({ \
    element const rsub_items[] = {__VA_ARGS__}; \
    rsub_test_vector(type, rsub_items, sizeof rsub_items / sizeof *rsub_items); \
})

#define RSUB_TEST_FAIL(...) rsub_test_fail(__FILE__, __LINE__, __VA_ARGS__)

#define RSUB_TEST_RAISES(code, part, is_warning) do { \
    if (rsub_test_await(__FILE__, __LINE__, part, is_warning)) { \
        (void) (code); \
        RSUB_TEST_FAIL("%s raised nothing", #code); \
    } \
} while (0)

NORET R_PRINTF_FORMAT(3, 4) static inline void rsub_test_fail(const char *file, int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    printf("# %s:%d: ", file, line);
    vprintf(format, arguments);
    va_end(arguments);
    puts("");
    fflush(stdout);
    _exit(1);
}

static inline SEXP rsub_test_keep(SEXP x)
{
    R_PreserveObject(x);
    MARK_NOT_MUTABLE(x);
    return x;
}

static inline SEXP rsub_test_eval(const char *code)
{
    size_t size = strlen(code) + sizeof "{\n}";
    char *block = R_alloc(size, 1);
    snprintf(block, size, "{%s\n}", code);
    return rsub_test_keep(R_ParseEvalString(block, R_GlobalEnv));
}

static inline SEXP rsub_test_vector(SEXPTYPE type, const void *items, size_t count)
{
    SEXP x = PROTECT(Rf_allocVector(type, (R_xlen_t) count));
    for (size_t i = 0; i < count; i++) {
        if (type == REALSXP) {
            REAL(x)[i] = ((const double *) items)[i];
        } else if (type == STRSXP) {
            const char *text = ((const char *const *) items)[i];
            SET_STRING_ELT(x, (R_xlen_t) i, text ? Rf_mkCharCE(text, CE_UTF8) : NA_STRING);
        } else {
            INTEGER(x)[i] = ((const int *) items)[i];
        }
    }
    rsub_test_keep(x);
    UNPROTECT(1);
    return x;
}

static inline void rsub_test_text(const char *file, int line, const char *got, const char *want)
{
    if (!got || strcmp(got, want)) rsub_test_fail(file, line, "got '%s', not '%s'", got ? got : "(null)", want);
}

static inline void rsub_test_near(const char *file, int line, double got, double want, double tolerance)
{
    if (!(got == want || __builtin_fabs(got - want) <= tolerance))
        rsub_test_fail(file, line, "got %.17g, not %.17g within %g", got, want, tolerance);
}

static inline const char *rsub_test_deparse(SEXP x)
{
    Rf_defineVar(Rf_install(".shown"), x, R_GlobalEnv);
    return CHAR(STRING_ELT(RSUB_R("paste(deparse(.shown, control = c('all', 'digits17')), collapse = ' ')"), 0));
}

static inline void rsub_test_identical(const char *file, int line, SEXP got, SEXP want)
{
    if (R_compute_identical(got, want, IDENT_USE_CLOENV)) return;
    const char *first = rsub_test_deparse(got), *second = rsub_test_deparse(want);
    const char *note = strcmp(first, second) ? "" : ": they hold different environments or pointers";
    rsub_test_fail(file, line, "got %s, not %s%s", first, second, note);
}

/* Gives 0 in the child. In the parent, it waits, and gives 1 if the child succeeded and -1 if not. */
static inline int rsub_test_fork(void)
{
    int status = 0, ends[2];
    char mark;
    fflush(NULL);
    pid_t child = pipe(ends) ? -1 : fork();
    if (child == 0) return close(ends[0]), rsub_test_state.end = ends[1], 0;
    if (child < 0 || waitpid(child, &status, 0) != child) return perror("# cannot run a child process"), -1;
    int has_ended = fcntl(ends[0], F_SETFL, O_NONBLOCK) == 0 && read(ends[0], &mark, 1) == 1;
    close(ends[0]), close(ends[1]);
    if (WIFSIGNALED(status)) printf("# ended by signal %d\n", WTERMSIG(status));
    if (status == 0 && !has_ended) puts("# the code ended the process, as exit() and Fortran's STOP do");
    return status == 0 && has_ended ? 1 : -1;
}

/* Tells the parent that this child has reached its end, and gives its exit status. */
static inline int rsub_test_end(int failed)
{
    return write(rsub_test_state.end, "", 1) != 1 || failed;
}

/* Gives 1 in a child that is to run the code. */
static inline int rsub_test_await(const char *file, int line, const char *part, int is_warning)
{
    int outcome = rsub_test_fork();
    if (outcome < 0) rsub_test_fail(file, line, "the %s '%s' was not raised", is_warning ? "warning" : "error", part);
    if (outcome > 0) return 0;
    rsub_test_state.part = part, rsub_test_state.is_warning = is_warning;
    if (is_warning) R_ParseEvalString("options(warn = 2)", R_BaseEnv);
    return 1;
}

#ifdef RSUB_TEST_INIT
__attribute__((weak)) void RSUB_TEST_INIT(DllInfo *);
#endif

static inline SEXP rsub_test_routine(void)
{
    rsub_test_state.running->body();
    return R_NilValue;
}

/* `rsub test` links a package's code into this program, and names the package and the folder of its R code. */
static inline int rsub_test_link(rsub_runtime *rt)
{
#ifdef RSUB_TEST_INIT
    return rsub_link(rt, getenv("RSUB_TEST_PACKAGE"), RSUB_TEST_INIT, getenv("RSUB_TEST_FOLDER"))
        || rsub_eval(rt, ".attach_routines(Sys.getenv('RSUB_TEST_PACKAGE'))", NULL);
#else
    return (void) rt, 0;
#endif
}

static inline SEXP rsub_test_register(void *name)
{
#ifdef RSUB_TEST_INIT
    /* Tests may call any routine by its name. */
    R_forceSymbols(R_getDllInfo(getenv("RSUB_TEST_PACKAGE")), FALSE);
#endif
    const R_CallMethodDef routines[] = {{(const char *) name, (DL_FUNC) (void (*)(void)) rsub_test_routine, 0}, {NULL, NULL, 0}};
    R_registerRoutines(R_getEmbeddingDllInfo(), NULL, routines, NULL, NULL);
    return Rf_mkString((const char *) name);
}

static inline void rsub_test_print(void *data, int is_message, const char *bytes, size_t length)
{
    (void) data, (void) is_message;
    fwrite(bytes, 1, length, stderr);
}

static inline void rsub_test_warn(void *data, const char *message)
{
    (void) data;
    printf("# warning: %s\n", message);
}

/* Runs one test in this process, and gives the exit status. */
static inline int rsub_test_run(struct rsub_test *test)
{
    rsub_runtime *rt;
    rsub_value name;
    rsub_test_state.running = test;
    if (!test->has_runtime) return test->body(), 0;
    int failed = rsub_open(&rt) || rsub_on_output(rt, rsub_test_print, NULL) || rsub_on_warning(rt, rsub_test_warn, NULL)
        || rsub_test_link(rt)
        || rsub_guarded(rt, rsub_test_register, (void *) (size_t) test->name, &name) || rsub_assign(rt, ".test", name)
        || rsub_eval(rt, ".Call(.test)", NULL);
    const char *message = rsub_last_error(rt)->message;
    if (failed && rsub_test_state.part && strstr(message, rsub_test_state.part))
        failed = rsub_test_state.is_warning != (strstr(message, "(converted from warning)") == message);
    if (failed) printf("# error: %s\n", message);
    /* An assertion's child leaves the runtime's files to its parent. */
    if (rsub_test_state.part) fflush(stdout), _exit(rsub_test_end(failed));
    return rsub_close(rt) || failed;
}

#ifdef __cplusplus
}
#endif

__attribute__((weak)) int main(int argc, char **argv)
{
    int count = 0, failures = 0;
    for (struct rsub_test *test = rsub_test_state.first; test; test = test->next) {
        if (argc > 1 && !strstr(test->name, argv[1])) continue;
        int outcome = rsub_test_fork();
        if (outcome == 0) exit(rsub_test_end(rsub_test_run(test)));
        failures += outcome < 0;
        printf("%sok %d - %s\n", outcome < 0 ? "not " : "", ++count, test->name);
    }
    printf(count ? "1..%d\n" : "1..%d # no test was run\n", count);
    return failures || !count;
}

#endif
