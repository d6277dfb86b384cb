/* Many runtimes: 64 at once, and a thousand one after another. */
#define _POSIX_C_SOURCE 200809L
#include <pthread.h>
#include <sys/wait.h>
#include "expect.h"

enum { AT_ONCE = 64 };
static pthread_barrier_t all_open;

/* minpack.lm keeps the problem that it is solving in a C global. */
static const char fit[] =
    "found <- minpack.lm::nls.lm(0, fn = function(p) c(p - own, p - own))$par\n"
    "stopifnot(abs(found - own) < 1e-6, stats::var(c(0, 2 * own)) == 2 * own^2)";

static void *work(void *index)
{
    rsub_runtime *rt;
    rsub_value own;
    RSUB_ASSERT(rsub_open(&rt) == RSUB_OK);
    OK(rsub_new_integers(rt, index, 1, &own));
    OK(rsub_assign(rt, "own", own));
    OK(rsub_eval(rt, fit, NULL));
    pthread_barrier_wait(&all_open);
    for (int round = 0; round < 5; round++) OK(rsub_eval(rt, fit, NULL));
    RSUB_ASSERT(rsub_close(rt) == RSUB_OK);
    return NULL;
}

static void cycle(void)
{
    rsub_runtime *rt;
    RSUB_ASSERT(rsub_open(&rt) == RSUB_OK);
    OK(rsub_eval(rt, "stopifnot(stats::var(c(1, 3)) == 2)", NULL));
    RSUB_ASSERT(rsub_close(rt) == RSUB_OK);
}

RSUB_HOST_TEST(many_runtimes_at_once)
{
    pthread_t threads[AT_ONCE];
    int indices[AT_ONCE], count = getenv("ROUNDS") ? 3 : AT_ONCE;
    pthread_barrier_init(&all_open, NULL, count);
    for (int i = 0; i < count; i++) {
        indices[i] = i + 1;
        RSUB_ASSERT(pthread_create(&threads[i], NULL, work, &indices[i]) == 0);
    }
    for (int i = 0; i < count; i++) pthread_join(threads[i], NULL);
}

RSUB_HOST_TEST(opening_and_closing_leaves_nothing_behind)
{
    /* While one runtime is open, the others load private copies. Half of the cycles go each way. */
    rsub_runtime *holder;
    RSUB_ASSERT(rsub_open(&holder) == RSUB_OK);
    cycle();
    long size = resident_kb(), files = open_files(), half = rounds(1000) / 2;
    for (long i = 0; i < half; i++) cycle();
    RSUB_ASSERT(rsub_close(holder) == RSUB_OK);
    for (long i = 0; i < half; i++) cycle();
    RSUB_ASSERT(open_files() == files && resident_kb() - size < 4096);
}

static void *open_and_end(void *rt)
{
    RSUB_ASSERT(rsub_open(rt) == RSUB_OK);
    return NULL;
}

RSUB_HOST_TEST(a_thread_that_ends_detaches_its_runtime)
{
    rsub_runtime *rt;
    pthread_t thread;
    RSUB_ASSERT(pthread_create(&thread, NULL, open_and_end, &rt) == 0 && pthread_join(thread, NULL) == 0);
    RSUB_ASSERT(rsub_attach(rt) == RSUB_OK);
    OK(rsub_eval(rt, "1", NULL));
    RSUB_ASSERT(rsub_close(rt) == RSUB_OK);
}

RSUB_HOST_TEST(a_shared_working_folder_cannot_be_changed)
{
    rsub_runtime *rt, *other;
    RSUB_ASSERT(rsub_open(&rt) == RSUB_OK && rsub_open(&other) == RSUB_OK);
    FAILS_WITH(rsub_eval(rt, "setwd(tempdir())", NULL),
               "cannot change working directory: other runtimes in this process share it");
    RSUB_ASSERT(rsub_close(other) == RSUB_OK);
    OK(rsub_eval(rt, "setwd(setwd(tempdir()))", NULL));
    RSUB_ASSERT(rsub_close(rt) == RSUB_OK);
}

RSUB_HOST_TEST(a_forked_child_leaves_the_temporary_folder)
{
    rsub_runtime *rt;
    int status;
    RSUB_ASSERT(rsub_open(&rt) == RSUB_OK);
    OK(rsub_eval(rt, "folder <- tempdir()", NULL));
    if (fork() == 0) _exit(rsub_close(rt));
    RSUB_ASSERT(wait(&status) > 0 && status == 0);
    OK(rsub_eval(rt, "stopifnot(dir.exists(folder))", NULL));
    RSUB_ASSERT(rsub_close(rt) == RSUB_OK);
}
