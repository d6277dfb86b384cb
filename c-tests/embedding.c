/* rsub.h, on one runtime. */
#define _POSIX_C_SOURCE 200809L
#include <locale.h>
#include <pthread.h>
#include <signal.h>
#include "expect.h"

extern char **environ;
static rsub_runtime *rt;

static double number(const char *code)
{
    rsub_value value;
    const double *data;
    size_t length;
    OK(rsub_eval(rt, code, &value));
    OK(rsub_doubles(rt, value, &data, &length));
    RSUB_ASSERT(length == 1);
    return data[0];
}

static void values(void)
{
    const char *texts[] = {"caf\xc3\xa9", NULL}, *names[] = {"texts", "dim"}, *text;
    const int shape[] = {1, 2}, *read;
    rsub_value parts[2], list, found;
    size_t length, scope;
    OK(rsub_begin_scope(rt, &scope));
    OK(rsub_new_strings(rt, texts, 2, &parts[0]));
    OK(rsub_new_integers(rt, shape, 2, &parts[1]));
    OK(rsub_set_attribute(rt, parts[0], "dim", parts[1]));
    OK(rsub_new_list(rt, parts, names, 2, &list));
    OK(rsub_assign(rt, "x", list));
    OK(rsub_keep(rt, list));
    OK(rsub_end_scope(rt, scope));
    RSUB_ASSERT(number("n <- ncol(x$texts) + nchar(x$texts[1]) + 0; rm(x); gc(); n") == 6);

    OK(rsub_element(rt, list, 0, &found));
    OK(rsub_string(rt, found, 0, &text));
    RSUB_ASSERT_TEXT(text, texts[0]);
    OK(rsub_string(rt, found, 1, &text));
    RSUB_ASSERT(text == NULL && rsub_string(rt, found, 2, &text) == RSUB_ERROR);
    OK(rsub_get_attribute(rt, found, "dim", &found));
    OK(rsub_integers(rt, found, &read, &length));
    RSUB_ASSERT(length == 2 && read[1] == 2 && rsub_integers(rt, list, &read, &length) == RSUB_ERROR);
    OK(rsub_release(rt, list));
}

static rsub_status refuse(rsub_runtime *own, void *why, const rsub_value *args, size_t count, rsub_value *result)
{
    (void) args, (void) count, (void) result;
    return rsub_fail(own, why);
}

static void errors(void)
{
    rsub_value function;
    FAILS_WITH(rsub_eval(rt, "f <- function(x) stop(errorCondition('no', class = 'mine', call = sys.call())); f(1)", NULL), "no");
    RSUB_ASSERT_TEXT(rsub_last_error(rt)->class_name, "mine");
    RSUB_ASSERT_TEXT(rsub_last_error(rt)->call, "f(1)");
    FAILS_WITH(rsub_eval(rt, "g <- function() stop('no'); h <- function() g(); h()", NULL), "no");
    RSUB_ASSERT_TEXT(rsub_last_error(rt)->traceback, "h()\ng()\nstop(\"no\")\n");
    OK(rsub_set_deadline(rt, 0.05));
    RSUB_ASSERT(rsub_eval(rt, "repeat tryCatch(repeat {}, interrupt = identity)", NULL) == RSUB_TIMED_OUT);
    RSUB_ASSERT(rsub_eval(rt, "1", NULL) == RSUB_TIMED_OUT);
    OK(rsub_set_deadline(rt, -1));
    RSUB_ASSERT(rsub_eval(rt, "1 +* 2", NULL) == RSUB_ERROR);
    RSUB_ASSERT(rsub_eval(rt, NULL, NULL) == RSUB_ERROR && rsub_eval(NULL, "1", NULL) == RSUB_MISUSE);
    RSUB_ASSERT(rsub_eval(rt, "quit(status = 3)", NULL) == RSUB_QUIT);
    OK(rsub_new_function(rt, refuse, "not today", &function));
    FAILS_WITH(rsub_apply(rt, function, NULL, NULL, 0, NULL), "not today");
    OK(rsub_set_memory_limit(rt, 50 << 20));
    RSUB_ASSERT(rsub_eval(rt, "numeric(1e7)", NULL) == RSUB_ERROR);
    OK(rsub_set_memory_limit(rt, 0));
    RSUB_ASSERT(number("sum(numeric(1e7))") == 0);
}

static void routines(void)
{
    const rsub_routine *all, *cov;
    size_t count;
    OK(rsub_list_routines(rt, "quadprog", &all, &count));
    RSUB_ASSERT(count == 3 && all[1].convention == RSUB_FORTRAN && all[1].arity == 17);
    RSUB_ASSERT_TEXT(all[1].name, "qpgen2");
    OK(rsub_find_routine(rt, "stats", "cov", RSUB_REGISTERED, &cov));
    RSUB_ASSERT_TEXT(cov->r_name, "C_cov");
    FAILS_WITH(rsub_call(rt, cov, NULL, NULL, 0, NULL), "Incorrect number of arguments (0), expecting 4 for 'cov'");
    OK(rsub_set_seed(rt, 1));
    RSUB_ASSERT(number("round(stats::runif(1), 7)") == 0.2655087);

    char line[1024];
    FILE *map = fopen("/proc/self/maps", "r");
    for (count = 0; fgets(line, sizeof line, map); count += strstr(line, "/stats.so") != NULL)
        RSUB_ASSERT(!strstr(line, "/libR.so"));
    fclose(map);
    RSUB_ASSERT(count > 0);
}

static void append(void *text, int is_message, const char *bytes, size_t length)
{
    strncat(strcat(text, is_message ? "2:" : "1:"), bytes, length);
}

static void *interfere(void *unused)
{
    RSUB_ASSERT(rsub_eval(rt, "1", NULL) == RSUB_MISUSE && rsub_attach(rt) == RSUB_MISUSE);
    nanosleep(&(struct timespec) {0, 50000000}, NULL);
    RSUB_ASSERT(rsub_interrupt(rt) == RSUB_OK);
    return unused;
}

static void *take_over(void *unused)
{
    OK(rsub_attach(rt));
    RSUB_ASSERT(number("f <- function(n) if (n) f(n - 1) else 5; f(50)") == 5);
    OK(rsub_detach(rt));
    return unused;
}

static void threads(void)
{
    pthread_t other;
    pthread_create(&other, NULL, interfere, NULL);
    RSUB_ASSERT(rsub_eval(rt, "repeat {}", NULL) == RSUB_INTERRUPTED);
    pthread_join(other, NULL);
    OK(rsub_detach(rt));
    pthread_create(&other, NULL, take_over, NULL);
    pthread_join(other, NULL);
    OK(rsub_attach(rt));
}

/* The signal handlers, the locale and the environment, as text. */
static char *process_state(void)
{
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    for (int signal = 1; signal < 32; signal++) {
        struct sigaction action = {0};
        sigaction(signal, NULL, &action);
        fprintf(out, "%lx ", (unsigned long) action.sa_handler);
    }
    fputs(setlocale(LC_ALL, NULL), out);
    for (char **entry = environ; *entry; entry++) fputs(*entry, out);
    fclose(out);
    return text;
}

RSUB_HOST_TEST(a_host_is_served_and_its_process_left_alone)
{
    char *before = process_state(), *after, printed[100] = "";
    RSUB_ASSERT(rsub_open(&rt) == RSUB_OK);
    values();
    errors();
    routines();
    threads();
    OK(rsub_on_output(rt, append, printed));
    OK(rsub_eval(rt, "Sys.setenv(RSUB_TEST = 'a'); cat(Sys.getenv('RSUB_TEST')); message('b')", NULL));
    RSUB_ASSERT_TEXT(printed, "1:a2:b\n");
    RSUB_ASSERT(rsub_close(rt) == RSUB_OK);
    after = process_state();
    RSUB_ASSERT_TEXT(after, before);
    free(before), free(after);
}

RSUB_HOST_TEST(values_of_each_type_are_built_and_read)
{
    const double reals[] = {1, 3};
    const int flags[] = {7, 0, INT_MIN}, *truths;
    const unsigned char *bytes;
    const char *type;
    rsub_value value, function;
    size_t length;
    RSUB_ASSERT(rsub_open(&rt) == RSUB_OK);
    OK(rsub_new_null(rt, &value));
    OK(rsub_type(rt, value, &type));
    RSUB_ASSERT_TEXT(type, "NULL");
    OK(rsub_new_logicals(rt, flags, 3, &value));
    OK(rsub_integers(rt, value, &truths, &length));
    RSUB_ASSERT(length == 3 && truths[0] == 1 && truths[1] == 0 && truths[2] == INT_MIN);
    RSUB_ASSERT(rsub_bytes(rt, value, &bytes, &length) == RSUB_ERROR);
    OK(rsub_new_bytes(rt, NULL, 2, &value));
    OK(rsub_bytes(rt, value, &bytes, &length));
    RSUB_ASSERT(length == 2 && bytes[1] == 0);
    OK(rsub_new_doubles(rt, reals, 2, &value));
    OK(rsub_assign(rt, "x", value));
    RSUB_ASSERT(number("sum(x)") == 4);
    OK(rsub_eval(rt, "list(a = 1:3)", &value));
    FAILS_WITH(rsub_member(rt, value, "b", &value), "the list has no element named 'b'");
    OK(rsub_eval(rt, "list(a = 1:3)", &value));
    OK(rsub_member(rt, value, "a", &value));
    OK(rsub_length(rt, value, &length));
    RSUB_ASSERT(length == 3);

    RSUB_ASSERT(rsub_enable_checks(rt, "no-such-check") == RSUB_ERROR);
    RSUB_ASSERT(rsub_load(rt, "no.such.package") == RSUB_ERROR);
    OK(rsub_load(rt, "splines"));
    RSUB_ASSERT(number("isNamespaceLoaded('splines') + 0") == 1);
    OK(rsub_find_function(rt, "splines", "bs", &function));
    OK(rsub_type(rt, function, &type));
    RSUB_ASSERT_TEXT(type, "closure");
    RSUB_ASSERT(rsub_find_function(rt, "splines", "none", &function) == RSUB_ERROR);
    RSUB_ASSERT(rsub_close(rt) == RSUB_OK);
}
