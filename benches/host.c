/* What a host pays to open a runtime, and to make a guarded .Call. It is its own package: see `make bench-host`. */
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <time.h>
#include <rsub.h>

#ifdef ROUTINE
rsub_value identity(rsub_value x) { return x; }
#else
#include <dlfcn.h>

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1e9 + time.tv_nsec;
}

/* Sets `best` to the fewest nanoseconds that `body` took in several trials. */
#define MEASURE(best, repeats, body) \
    double best = 1e30; \
    for (int trial = 0; trial < 15; trial++) { \
        double start = now(); \
        for (long i = 0; i < (repeats); i++) { body; } \
        double each = (now() - start) / (repeats); \
        if (each < best) best = each; \
    }

int main(int argc, char **argv)
{
    rsub_runtime *rt;
    const rsub_routine *routine;
    rsub_value x, result;
    size_t scope;
    if (argc != 2) return 2;

    MEASURE(opening, 50, if (rsub_open(&rt) || rsub_close(rt)) return 1)
    printf("open and close a runtime: %.0f us\n", opening / 1000);

    if (rsub_open(&rt) || rsub_new_null(rt, &x) || rsub_find_routine(rt, argv[1], "identity", RSUB_CALL, &routine)) return 1;
    rsub_value (*volatile direct)(rsub_value);
    *(void **) &direct = dlsym(dlopen(argv[1], RTLD_LAZY), "identity");
    MEASURE(plain, 1000000, result = direct(x))
    MEASURE(guarded, 1000, {
        rsub_begin_scope(rt, &scope);
        for (int call = 0; call < 1000; call++) if (rsub_call(rt, routine, &x, NULL, 1, &result)) return 1;
        rsub_end_scope(rt, scope);
    })
    printf("guarded .Call: %.1f ns, %.1f times an indirect call\n", guarded / 1000, guarded / 1000 / plain);
    return rsub_close(rt);
}
#endif
