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
RSUB_INLINE(int, LEVELS, (SEXP x), (x), rsub_layout_2 && x, RSUB_OBJECT(x)->info >> 8 & 0xFFFF)

unsigned short rsub_stand_in_reads_objects = 1;
