/* Calls the routine behind stats::var, in the stats.so that came with R. */
#include <stdio.h>
#include <rsub.h>

int main(void)
{
    const double rates[] = {9.34, 8.50, 7.62, 6.93, 6.60}, *variance;
    const int use_everything = 4, kendall = 0;
    rsub_runtime *rt;
    const rsub_routine *cov;
    rsub_value args[4], result;
    size_t length;

    if (rsub_open(&rt)) return 1;
    if (rsub_find_routine(rt, "stats", "C_cov", RSUB_REGISTERED, &cov)
        || rsub_new_doubles(rt, rates, 5, &args[0])
        || rsub_new_null(rt, &args[1])
        || rsub_new_integers(rt, &use_everything, 1, &args[2])
        || rsub_new_logicals(rt, &kendall, 1, &args[3])
        || rsub_call(rt, cov, args, NULL, 4, &result)
        || rsub_doubles(rt, result, &variance, &length)) {
        fprintf(stderr, "%s\n", rsub_last_error(rt)->message);
        return 1;
    }
    printf("%g\n", variance[0]);
    return rsub_close(rt);
}
