/* A library named libR.so. Package binaries ask for that name, and find the API in rsub.

   The kernel maps an executable terabytes away from the libraries, and a call that far costs a third more. So the
   command leaves the commonest accessors to this library, which takes the plain case and passes on the rest. */
#define RSUB_STAND_IN
#define rsub_layout_2 rsub_stand_in_reads_objects
#define RSUB_INLINE(result, name, parameters, arguments, is_plain, value) \
    extern result rsub_internal_##name parameters __attribute__((weak)); \
    result name parameters { return __builtin_expect(is_plain, 1) ? (value) : rsub_internal_##name arguments; }
#include <Rinternals.h>

/* These are not in the header, where a package's -ffast-math would change them. */
RSUB_INLINE(int, R_finite, (double x), (x), 1, __builtin_isfinite(x))
RSUB_INLINE(int, R_isnancpp, (double x), (x), 1, x != x)
RSUB_INLINE(int, R_IsNA, (double x), (x), x == x, 0)
RSUB_INLINE(int, R_IsNaN, (double x), (x), x == x, 0)

/* String libraries ask this of every element, for its encoding. */
RSUB_INLINE(int, LEVELS, (SEXP x), (x), rsub_layout_2 && x,
            RSUB_OBJECT(x)->info >> 8 | (RSUB_OBJECT(x)->other_info[0] & 0xFF) << 8)

RSUB_INLINE(int, ALTREP, (SEXP x), (x), rsub_layout_2 && x, RSUB_OBJECT(x)->info >> 7 & 1)
RSUB_INLINE(int, OBJECT, (SEXP x), (x), rsub_layout_2 && x, RSUB_OBJECT(x)->info >> 6 & 1)
RSUB_INLINE(SEXP, ATTRIB, (SEXP x), (x), rsub_layout_2 && x, RSUB_OBJECT(x)->attributes)

/* Code that walks calls asks these of every part. The markers are symbols whose name is NULL. */
#define FIELD(x, index) RSUB_OBJECT(x)->body.fields[index]
#define IS_CELL(x) RSUB_PLAIN(x, 1 << LISTSXP | 1 << LANGSXP)
RSUB_INLINE(SEXP, PRINTNAME, (SEXP x), (x), RSUB_IS(x, SYMSXP) && RSUB_IS(FIELD(x, 0), CHARSXP), FIELD(x, 0))
RSUB_INLINE(SEXP, CADR, (SEXP x), (x), IS_CELL(x) && IS_CELL(FIELD(x, 1)), FIELD(FIELD(x, 1), 0))
RSUB_INLINE(SEXP, CDDR, (SEXP x), (x), IS_CELL(x) && IS_CELL(FIELD(x, 1)), FIELD(FIELD(x, 1), 1))

/* `Protection` in src/heap/roots.rs, with which a heap starts. */
struct protection {
    SEXP *stack;
    int *depth;
    size_t floor, ceiling;
};

/* How far from its thread pointer each thread keeps the address of its current heap, or 0 if that is not fixed. */
__attribute__((visibility("protected"))) ptrdiff_t rsub_stand_in_heap_place;

extern SEXP *R_PPStack __attribute__((weak));
extern int R_PPStackTop __attribute__((weak));

/* The current heap's, if it is the one that owns those two variables. Stores then go through the variables, since some
   processors stall every load until the addresses of earlier stores are known. */
static inline const struct protection *primary(void)
{
    const struct protection *own = NULL;
    int *top = &R_PPStackTop;
    if (rsub_stand_in_heap_place) own = *(void **) ((char *) __builtin_thread_pointer() + rsub_stand_in_heap_place);
    __asm__("" : "+r"(top));
    return own && own->depth == top ? own : NULL;
}

extern SEXP rsub_internal_Rf_protect(SEXP x) __attribute__((weak));
SEXP Rf_protect(SEXP x)
{
    const struct protection *own = primary();
    if (__builtin_expect(!own || (size_t) R_PPStackTop >= own->ceiling, 0)) return rsub_internal_Rf_protect(x);
    return R_PPStack[R_PPStackTop++] = x;
}

extern void rsub_internal_Rf_unprotect(int count) __attribute__((weak));
void Rf_unprotect(int count)
{
    const struct protection *own = primary();
    if (__builtin_expect(own && own->floor + (unsigned) count <= (size_t) R_PPStackTop, 1)) R_PPStackTop -= count;
    else rsub_internal_Rf_unprotect(count);
}

unsigned short rsub_stand_in_reads_objects = 1;
