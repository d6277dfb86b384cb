/* Calls two packages whose code is linked into this program. */
#include <R_ext/Rdynload.h>
#include <rsub.h>
#include <stdio.h>

void R_init_legacy(DllInfo *info);

static void print(void *data, int is_message, const char *bytes, size_t length)
{
    (void) data;
    fwrite(bytes, 1, length, is_message ? stderr : stdout);
}

int main(void)
{
    rsub_runtime *rt;
    int failed = rsub_open(&rt) || rsub_on_output(rt, print, NULL)
        || rsub_link(rt, "legacy", R_init_legacy, "library/legacy")
        /* It has no R_init function, so its routines are found by their names. */
        || rsub_link(rt, "parity", NULL, "library/parity")
        || rsub_eval(rt, "value <- legacy::polynomial(c(1, 0, 2), 10); print(value); print(parity::is_odd(value))", NULL);
    if (failed) fprintf(stderr, "%s\n", rsub_last_error(rt)->message);
    return rsub_close(rt) || failed;
}
