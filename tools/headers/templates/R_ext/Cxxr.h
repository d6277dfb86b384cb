@GUARD RSUB_CXXR_H
/* What -DRSUB_CXXR adds to Rinternals.h, besides making SEXPTYPE an enumeration. */
#include <Rinternals.h>

#ifdef RSUB_CXXR
#define TYPEOF(x) ((SEXPTYPE) TYPEOF(x))

/* CXXR removed these. docs/porting.md says what to use in their place. */
#pragma GCC poison ENVFLAGS HASHTAB LEVELS PRSEEN Rf_mkSYMSXP mkSYMSXP SETLEVELS SET_BODY SET_ENCLOS SET_ENVFLAGS
#pragma GCC poison SET_FORMALS SET_FRAME SET_HASHTAB SET_OBJECT SET_PRCODE SET_PRENV SET_PRSEEN SET_TYPEOF
#endif
