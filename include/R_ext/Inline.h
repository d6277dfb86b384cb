/* Generated from tools/headers/templates/R_ext/Inline.h by `make headers`. */
#ifndef RSUB_INLINE_H
#define RSUB_INLINE_H

/* Inline forms of the commonest accessors, which Rinternals.h includes unless RSUB_NO_INLINE is defined.
   Each takes only the plain case, and leaves the rest, and every error, to the function of the same name. */
#include <Rinternals.h>

#if defined(__GNUC__) && defined(__OPTIMIZE__) && defined(__LP64__) && !defined(RSUB_CXXR)
#ifdef __cplusplus
extern "C" {
#endif
/* The loader sets this in each library if its objects have layout 1 and it is not checking for memory bugs. */
__attribute__((weak, visibility("protected"))) unsigned short rsub_layout_2;

struct rsub_object {
    unsigned short info, other_info[3];
    void *attributes, *collector[2];
    union {
        R_xlen_t length;
        SEXP fields[3];
    } body;
};

#define RSUB_OBJECT(x) ((const struct rsub_object *) (const void *) (x))
#define RSUB_DATA(x, type) ((type *) (void *) ((char *) (x) + 48))
/* Whether x is not an ALTREP object, and its type is one of a set of bits. */
#define RSUB_PLAIN(x, types) \
    (rsub_layout_2 && (x) && !(RSUB_OBJECT(x)->info & 128) && ((types) >> (RSUB_OBJECT(x)->info & 31) & 1))
#define RSUB_IS(x, type) (rsub_layout_2 && (x) && (RSUB_OBJECT(x)->info & (128 | 31)) == (type))
#define RSUB_HAS(x, type, i) (RSUB_IS(x, type) && (size_t) (i) < (size_t) RSUB_OBJECT(x)->body.length)
#define RSUB_VECTORS \
    (1 << LGLSXP | 1 << INTSXP | 1 << REALSXP | 1 << CPLXSXP | 1 << STRSXP | 1 << VECSXP | 1 << RAWSXP)

#ifndef RSUB_INLINE
#define RSUB_INLINE(result, name, parameters, arguments, is_plain, value) \
    extern result rsub_call_##name parameters __asm__(#name); \
    extern __inline __attribute__((__gnu_inline__, __always_inline__, __artificial__)) result name parameters \
    { return __builtin_expect(is_plain, 1) ? (value) : rsub_call_##name arguments; }
#endif
#define RSUB_POINTER(name, type, element) \
    RSUB_INLINE(element *, name, (SEXP x), (x), RSUB_IS(x, type), RSUB_DATA(x, element))
#define RSUB_ELEMENT(name, type, element) \
    RSUB_INLINE(element, name, (SEXP x, R_xlen_t i), (x, i), RSUB_HAS(x, type, i), RSUB_DATA(x, element)[i])
#define RSUB_TYPE_TEST(name, type) \
    RSUB_INLINE(Rboolean, name, (SEXP x), (x), rsub_layout_2 && x, (Rboolean) ((RSUB_OBJECT(x)->info & 31) == (type)))
#define RSUB_FIRST(name, type, element) \
    RSUB_INLINE(element, name, (SEXP x), (x), RSUB_HAS(x, type, 0), RSUB_DATA(x, element)[0])
#define RSUB_FIELD(name, index) RSUB_INLINE( \
    SEXP, name, (SEXP x), (x), RSUB_PLAIN(x, 1 << LISTSXP | 1 << LANGSXP), RSUB_OBJECT(x)->body.fields[index])

RSUB_INLINE(int, TYPEOF, (SEXP x), (x), rsub_layout_2 && x, RSUB_OBJECT(x)->info & 31)
RSUB_INLINE(R_xlen_t, XLENGTH, (SEXP x), (x), RSUB_PLAIN(x, RSUB_VECTORS), RSUB_OBJECT(x)->body.length)
RSUB_INLINE(int, LENGTH, (SEXP x), (x),
            RSUB_PLAIN(x, RSUB_VECTORS | 1 << CHARSXP) && RSUB_OBJECT(x)->body.length <= INT_MAX,
            (int) RSUB_OBJECT(x)->body.length)
RSUB_INLINE(R_xlen_t, Rf_xlength, (SEXP x), (x), RSUB_PLAIN(x, RSUB_VECTORS), RSUB_OBJECT(x)->body.length)
RSUB_INLINE(R_len_t, Rf_length, (SEXP x), (x), RSUB_PLAIN(x, RSUB_VECTORS) && RSUB_OBJECT(x)->body.length <= INT_MAX,
            (R_len_t) RSUB_OBJECT(x)->body.length)
RSUB_TYPE_TEST(Rf_isNull, NILSXP)
RSUB_TYPE_TEST(Rf_isLogical, LGLSXP)
RSUB_TYPE_TEST(Rf_isReal, REALSXP)
RSUB_TYPE_TEST(Rf_isString, STRSXP)
RSUB_FIRST(Rf_asInteger, INTSXP, int)
RSUB_FIRST(Rf_asReal, REALSXP, double)
/* The collector must hear of a pointer through which objects can be stored. */
RSUB_INLINE(void *, DATAPTR, (SEXP x), (x), RSUB_PLAIN(x, RSUB_VECTORS & ~(1 << STRSXP | 1 << VECSXP)),
            RSUB_DATA(x, void))
RSUB_POINTER(LOGICAL, LGLSXP, int)
RSUB_POINTER(INTEGER, INTSXP, int)
RSUB_POINTER(REAL, REALSXP, double)
RSUB_POINTER(RAW, RAWSXP, Rbyte)
RSUB_POINTER(INTEGER_RO, INTSXP, const int)
RSUB_POINTER(REAL_RO, REALSXP, const double)
RSUB_POINTER(R_CHAR, CHARSXP, const char)
RSUB_ELEMENT(LOGICAL_ELT, LGLSXP, int)
RSUB_ELEMENT(INTEGER_ELT, INTSXP, int)
RSUB_ELEMENT(REAL_ELT, REALSXP, double)
RSUB_ELEMENT(STRING_ELT, STRSXP, SEXP)
RSUB_ELEMENT(VECTOR_ELT, VECSXP, SEXP)
RSUB_FIELD(CAR, 0)
RSUB_FIELD(CDR, 1)
RSUB_FIELD(TAG, 2)

/* The stand-in for libR.so serves every runtime, and these variables belong to one. */
#ifndef RSUB_STAND_IN
extern SEXP *R_PPStack;
extern int R_PPStackTop, R_PPStackSize;
RSUB_INLINE(SEXP, Rf_protect, (SEXP x), (x), rsub_layout_2 && R_PPStackTop < R_PPStackSize,
            R_PPStack[R_PPStackTop++] = x)

extern void rsub_call_Rf_unprotect(int count) __asm__("Rf_unprotect");
extern __inline __attribute__((__gnu_inline__, __always_inline__, __artificial__)) void Rf_unprotect(int count)
{
    if (rsub_layout_2 && count >= 0 && count <= R_PPStackTop) R_PPStackTop -= count;
    else rsub_call_Rf_unprotect(count);
}
#endif

#ifdef __cplusplus
}
#endif
#endif

#endif
