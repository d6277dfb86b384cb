/* Generated from tools/headers/templates/R_ext/Boolean.h by `make headers`. */
#ifndef R_EXT_BOOLEAN_H_
#define R_EXT_BOOLEAN_H_

/* R has given C these three names since 4.5. They are not macros here, since older code has variables called true, and
   RSUB_NO_BOOL is for code that declares its own. */
#if !defined __cplusplus && !defined RSUB_NO_BOOL && __STDC_VERSION__ <= 201710L
#ifndef bool
typedef _Bool bool;
#endif
#if !defined true && !defined false
enum { false, true };
#endif
#endif
#ifdef __cplusplus
typedef bool rsub_bool;
#else
typedef _Bool rsub_bool;
#endif

#undef FALSE
#undef TRUE
typedef enum { FALSE = 0, TRUE = 1 } Rboolean;

#endif
