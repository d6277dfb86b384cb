/* Four threads, each with its own runtime, use stats::optim to minimise a function written in C. */
#include <pthread.h>
#include <stdio.h>
#include <rsub.h>

enum { THREADS = 4, STACK_SIZE = 8 << 20 };

struct job {
    pthread_t thread;
    double centre, minimum;
    rsub_status status;
};

static rsub_status objective(rsub_runtime *rt, void *data, const rsub_value *args, size_t count, rsub_value *result)
{
    const struct job *job = data;
    const double *x;
    size_t length;
    if (count != 1 || rsub_doubles(rt, args[0], &x, &length) || length != 1) return rsub_fail(rt, "one number, please");
    double value = (x[0] - job->centre) * (x[0] - job->centre);
    return rsub_new_doubles(rt, &value, 1, result);
}

static void *work(void *data)
{
    struct job *job = data;
    const char *names[] = {"par", "fn", "method"}, *method = "BFGS";
    const double start = 0, *minimum;
    rsub_runtime *rt;
    rsub_value optim, args[3], fit, par;
    size_t length;

    if ((job->status = rsub_open(&rt))) return NULL;
    if (rsub_find_function(rt, "stats", "optim", &optim)
        || rsub_new_doubles(rt, &start, 1, &args[0])
        || rsub_new_function(rt, objective, job, &args[1])
        || rsub_new_strings(rt, &method, 1, &args[2])
        || rsub_apply(rt, optim, args, names, 3, &fit)
        || rsub_member(rt, fit, "par", &par)
        || rsub_doubles(rt, par, &minimum, &length)) {
        fprintf(stderr, "%s\n", rsub_last_error(rt)->message);
        job->status = RSUB_ERROR;
    } else {
        job->minimum = minimum[0];
    }
    rsub_close(rt);
    return NULL;
}

int main(void)
{
    struct job jobs[THREADS];
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    for (int i = 0; i < THREADS; i++) {
        jobs[i].centre = i + 1;
        if (pthread_create(&jobs[i].thread, &attributes, work, &jobs[i])) return 1;
    }
    for (int i = 0; i < THREADS; i++) {
        if (pthread_join(jobs[i].thread, NULL) || jobs[i].status) return 1;
        printf("thread %d: minimum at %.3f\n", i, jobs[i].minimum);
    }
    return 0;
}
