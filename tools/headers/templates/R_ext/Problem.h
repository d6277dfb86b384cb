@GUARD RSUB_PROBLEM_H
#include <stdio.h>
#include <R_ext/Error.h>

/* S's way to report: PROBLEM "format", arguments ERROR; */
#define PROBLEM { char rsub_problem[4096]; (snprintf)(rsub_problem, sizeof rsub_problem,
#define MESSAGE PROBLEM
#define ERROR ), Rf_error("%s", rsub_problem); }
#define WARN ), Rf_warning("%s", rsub_problem); }
#define RECOVER(entry) ERROR
#define WARNING(entry) WARN
#define LOCAL_EVALUATOR
#define NULL_ENTRY
