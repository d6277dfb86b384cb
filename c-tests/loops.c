/* The loops of Itermacros.h. */
#include <R_ext/Itermacros.h>
#include <rsub_test.h>

RSUB_TEST(loops_recycle_and_read_by_region)
{
    R_xlen_t i, i1, i2;
    char seen[16] = "";
    MOD_ITERATE2_CHECK(4, 7, 2, 3, i, i1, i2, { seen[2 * i] = 'a' + i1; seen[2 * i + 1] = '0' + i2; });
    RSUB_ASSERT_TEXT(seen, "a0b1a2b0a1b2a0");

    SEXP x = PROTECT(R_ParseEvalString("1:2000", R_BaseEnv));
    long sum = 0, first = -1;
    ITERATE_BY_REGION(x, px, start, count, int, INTEGER, { for (i = 0; i < count; i++) sum += px[i]; });
    RSUB_ASSERT(sum == 2000 * 2001 / 2);
    sum = 0;
    ITERATE_BY_REGION_PARTIAL_REV0(x, px, start, count, int, INTEGER, 10, 1000, {
        if (first < 0) first = px[count - 1];
        for (i = 0; i < count; i++) sum += px[i] == start + i + 1;
    });
    RSUB_ASSERT(sum == 1000 && first == 1010);
    UNPROTECT(1);
}
