/* Generated from tools/headers/templates/R_ext/Altrep.h by `make headers`. */
#ifndef R_EXT_ALTREP_H_
#define R_EXT_ALTREP_H_

/* Vector classes whose elements a package computes or stores itself. */
#include <Rinternals.h>
#include <R_ext/Rdynload.h>

#ifdef __cplusplus
extern "C" {
#endif
typedef struct {
    SEXP ptr;
} R_altrep_class_t;
#define R_SEXP(cls) ((cls).ptr)
#define R_SUBTYPE_INIT(x) { x }

typedef SEXP (*R_altrep_UnserializeEX_method_t)(SEXP, SEXP, SEXP, int, int);
typedef SEXP (*R_altrep_Unserialize_method_t)(SEXP, SEXP);
typedef SEXP (*R_altrep_Serialized_state_method_t)(SEXP);
typedef SEXP (*R_altrep_DuplicateEX_method_t)(SEXP, Rboolean);
typedef SEXP (*R_altrep_Duplicate_method_t)(SEXP, Rboolean);
typedef SEXP (*R_altrep_Coerce_method_t)(SEXP, int);
typedef Rboolean (*R_altrep_Inspect_method_t)(SEXP, int, int, int, void (*)(SEXP, int, int, int));
typedef R_xlen_t (*R_altrep_Length_method_t)(SEXP);
typedef void *(*R_altvec_Dataptr_method_t)(SEXP, Rboolean);
typedef const void *(*R_altvec_Dataptr_or_null_method_t)(SEXP);
typedef SEXP (*R_altvec_Extract_subset_method_t)(SEXP, SEXP, SEXP);

typedef int (*R_altinteger_Elt_method_t)(SEXP, R_xlen_t);
typedef R_xlen_t (*R_altinteger_Get_region_method_t)(SEXP, R_xlen_t, R_xlen_t, int *);
typedef int (*R_altinteger_Is_sorted_method_t)(SEXP);
typedef int (*R_altinteger_No_NA_method_t)(SEXP);
typedef SEXP (*R_altinteger_Sum_method_t)(SEXP, Rboolean);
typedef SEXP (*R_altinteger_Min_method_t)(SEXP, Rboolean);
typedef SEXP (*R_altinteger_Max_method_t)(SEXP, Rboolean);

typedef double (*R_altreal_Elt_method_t)(SEXP, R_xlen_t);
typedef R_xlen_t (*R_altreal_Get_region_method_t)(SEXP, R_xlen_t, R_xlen_t, double *);
typedef int (*R_altreal_Is_sorted_method_t)(SEXP);
typedef int (*R_altreal_No_NA_method_t)(SEXP);
typedef SEXP (*R_altreal_Sum_method_t)(SEXP, Rboolean);
typedef SEXP (*R_altreal_Min_method_t)(SEXP, Rboolean);
typedef SEXP (*R_altreal_Max_method_t)(SEXP, Rboolean);

typedef int (*R_altlogical_Elt_method_t)(SEXP, R_xlen_t);
typedef R_xlen_t (*R_altlogical_Get_region_method_t)(SEXP, R_xlen_t, R_xlen_t, int *);
typedef int (*R_altlogical_Is_sorted_method_t)(SEXP);
typedef int (*R_altlogical_No_NA_method_t)(SEXP);
typedef SEXP (*R_altlogical_Sum_method_t)(SEXP, Rboolean);

typedef Rbyte (*R_altraw_Elt_method_t)(SEXP, R_xlen_t);
typedef R_xlen_t (*R_altraw_Get_region_method_t)(SEXP, R_xlen_t, R_xlen_t, Rbyte *);

typedef Rcomplex (*R_altcomplex_Elt_method_t)(SEXP, R_xlen_t);
typedef R_xlen_t (*R_altcomplex_Get_region_method_t)(SEXP, R_xlen_t, R_xlen_t, Rcomplex *);

typedef SEXP (*R_altstring_Elt_method_t)(SEXP, R_xlen_t);
typedef void (*R_altstring_Set_elt_method_t)(SEXP, R_xlen_t, SEXP);
typedef int (*R_altstring_Is_sorted_method_t)(SEXP);
typedef int (*R_altstring_No_NA_method_t)(SEXP);

typedef SEXP (*R_altlist_Elt_method_t)(SEXP, R_xlen_t);
typedef void (*R_altlist_Set_elt_method_t)(SEXP, R_xlen_t, SEXP);

R_altrep_class_t R_make_altlogical_class(const char *name, const char *package, DllInfo *_dll);
R_altrep_class_t R_make_altinteger_class(const char *name, const char *package, DllInfo *_dll);
R_altrep_class_t R_make_altreal_class(const char *name, const char *package, DllInfo *_dll);
R_altrep_class_t R_make_altcomplex_class(const char *name, const char *package, DllInfo *_dll);
R_altrep_class_t R_make_altraw_class(const char *name, const char *package, DllInfo *_dll);
R_altrep_class_t R_make_altstring_class(const char *name, const char *package, DllInfo *_dll);
#if RSUB_API >= 403
R_altrep_class_t R_make_altlist_class(const char *name, const char *package, DllInfo *_dll);
#endif
void R_set_altrep_Unserialize_method(R_altrep_class_t cls, R_altrep_Unserialize_method_t method);
void R_set_altrep_UnserializeEX_method(R_altrep_class_t cls, R_altrep_UnserializeEX_method_t method);
void R_set_altrep_Serialized_state_method(R_altrep_class_t cls, R_altrep_Serialized_state_method_t method);
void R_set_altrep_Duplicate_method(R_altrep_class_t cls, R_altrep_Duplicate_method_t method);
void R_set_altrep_DuplicateEX_method(R_altrep_class_t cls, R_altrep_DuplicateEX_method_t method);
void R_set_altrep_Coerce_method(R_altrep_class_t cls, R_altrep_Coerce_method_t method);
void R_set_altrep_Inspect_method(R_altrep_class_t cls, R_altrep_Inspect_method_t method);
void R_set_altrep_Length_method(R_altrep_class_t cls, R_altrep_Length_method_t method);
void R_set_altvec_Dataptr_method(R_altrep_class_t cls, R_altvec_Dataptr_method_t method);
void R_set_altvec_Dataptr_or_null_method(R_altrep_class_t cls, R_altvec_Dataptr_or_null_method_t method);
void R_set_altvec_Extract_subset_method(R_altrep_class_t cls, R_altvec_Extract_subset_method_t method);
void R_set_altlogical_Elt_method(R_altrep_class_t cls, R_altlogical_Elt_method_t method);
void R_set_altinteger_Elt_method(R_altrep_class_t cls, R_altinteger_Elt_method_t method);
void R_set_altreal_Elt_method(R_altrep_class_t cls, R_altreal_Elt_method_t method);
void R_set_altcomplex_Elt_method(R_altrep_class_t cls, R_altcomplex_Elt_method_t method);
void R_set_altraw_Elt_method(R_altrep_class_t cls, R_altraw_Elt_method_t method);
void R_set_altstring_Elt_method(R_altrep_class_t cls, R_altstring_Elt_method_t method);
#if RSUB_API >= 403
void R_set_altlist_Elt_method(R_altrep_class_t cls, R_altlist_Elt_method_t method);
#endif
void R_set_altstring_Set_elt_method(R_altrep_class_t cls, R_altstring_Set_elt_method_t method);
#if RSUB_API >= 403
void R_set_altlist_Set_elt_method(R_altrep_class_t cls, R_altlist_Set_elt_method_t method);
#endif
void R_set_altlogical_Get_region_method(R_altrep_class_t cls, R_altlogical_Get_region_method_t method);
void R_set_altinteger_Get_region_method(R_altrep_class_t cls, R_altinteger_Get_region_method_t method);
void R_set_altreal_Get_region_method(R_altrep_class_t cls, R_altreal_Get_region_method_t method);
void R_set_altcomplex_Get_region_method(R_altrep_class_t cls, R_altcomplex_Get_region_method_t method);
void R_set_altraw_Get_region_method(R_altrep_class_t cls, R_altraw_Get_region_method_t method);
void R_set_altlogical_Is_sorted_method(R_altrep_class_t cls, R_altlogical_Is_sorted_method_t method);
void R_set_altinteger_Is_sorted_method(R_altrep_class_t cls, R_altinteger_Is_sorted_method_t method);
void R_set_altreal_Is_sorted_method(R_altrep_class_t cls, R_altreal_Is_sorted_method_t method);
void R_set_altstring_Is_sorted_method(R_altrep_class_t cls, R_altstring_Is_sorted_method_t method);
void R_set_altlogical_No_NA_method(R_altrep_class_t cls, R_altlogical_No_NA_method_t method);
void R_set_altinteger_No_NA_method(R_altrep_class_t cls, R_altinteger_No_NA_method_t method);
void R_set_altreal_No_NA_method(R_altrep_class_t cls, R_altreal_No_NA_method_t method);
void R_set_altstring_No_NA_method(R_altrep_class_t cls, R_altstring_No_NA_method_t method);
void R_set_altlogical_Sum_method(R_altrep_class_t cls, R_altlogical_Sum_method_t method);
void R_set_altinteger_Sum_method(R_altrep_class_t cls, R_altinteger_Sum_method_t method);
void R_set_altreal_Sum_method(R_altrep_class_t cls, R_altreal_Sum_method_t method);
void R_set_altinteger_Min_method(R_altrep_class_t cls, R_altinteger_Min_method_t method);
void R_set_altreal_Min_method(R_altrep_class_t cls, R_altreal_Min_method_t method);
void R_set_altinteger_Max_method(R_altrep_class_t cls, R_altinteger_Max_method_t method);
void R_set_altreal_Max_method(R_altrep_class_t cls, R_altreal_Max_method_t method);
SEXP R_new_altrep(R_altrep_class_t cls, SEXP data1, SEXP data2);
Rboolean R_altrep_inherits(SEXP x, R_altrep_class_t cls);
#if RSUB_API >= 406
/* The data of a vector of any type, to read and write. */
void *DATAPTR_RW(SEXP x);
#endif

#ifdef __cplusplus
}
#endif

#endif
