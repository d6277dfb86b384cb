@GUARD R_S_H
/* For code that was first written for S. */
#include <R.h>

#ifndef USING_S
#define S_EVALUATOR
#define seed_in(seed) GetRNGstate()
#define seed_out(seed) PutRNGstate()
#define Salloc(n, type) ((type *) S_alloc(n, sizeof(type)))
#define Srealloc(block, n, old, type) ((type *) S_realloc((char *) (block), n, old, sizeof(type)))
/* S's way to report: PROBLEM "format", arguments ERROR; */
#define PROBLEM { char rsub_problem[4096]; (snprintf)(rsub_problem, sizeof rsub_problem,
#define MESSAGE PROBLEM
#define ERROR ), Rf_error("%s", rsub_problem); }
#define WARN ), Rf_warning("%s", rsub_problem); }
#define RECOVER(entry) ERROR
#define WARNING(entry) WARN
#define LOCAL_EVALUATOR
#define NULL_ENTRY
#endif
