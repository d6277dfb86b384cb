/* Generated from tools/headers/templates/R_ext/Itermacros.h by `make headers`. */
#ifndef R_EXT_ITERMACROS_H_
#define R_EXT_ITERMACROS_H_

/* Loops over vectors: with recycling, with checks for interrupts, and over ALTREP vectors without expanding them. */
#include <Rinternals.h>

/* Runs LOOP(end, ...) over stretches of ncheck elements up to n, and checks for an interrupt between them. */
#define LOOP_WITH_INTERRUPT_CHECK(LOOP, ncheck, n, ...) do { \
    const R_xlen_t rsub_total = (R_xlen_t) (n), rsub_step = (R_xlen_t) (ncheck); \
    for (R_xlen_t rsub_end = 0; rsub_end < rsub_total;) { \
        if (rsub_end) R_CheckUserInterrupt(); \
        rsub_end += rsub_total - rsub_end < rsub_step ? rsub_total - rsub_end : rsub_step; \
        LOOP(rsub_end, __VA_ARGS__); \
    } \
} while (0)

/* Index i counts up to n, and each index iK wraps round at nK. A _CORE loop goes on from where its indices stand. */
#define RSUB_WRAP(i, n) (i = i + 1 == (n) ? 0 : i + 1)
#define R_ITERATE_CORE(n, i, body) do { for (; i < (n); ++i) { body } } while (0)
#define R_ITERATE(n, i, body) do { i = 0; R_ITERATE_CORE(n, i, body); } while (0)
#define R_ITERATE_CHECK(ncheck, n, i, body) \
    do { i = 0; LOOP_WITH_INTERRUPT_CHECK(R_ITERATE_CORE, ncheck, n, i, body); } while (0)

#define MOD_ITERATE1_CORE(n, n1, i, i1, body) do { \
    for (; i < (n); ++i, RSUB_WRAP(i1, n1)) \
        { body } \
} while (0)
#define MOD_ITERATE1(n, n1, i, i1, body) \
    do { i = i1 = 0; MOD_ITERATE1_CORE(n, n1, i, i1, body); } while (0)
#define MOD_ITERATE1_CHECK(ncheck, n, n1, i, i1, body) do { \
    i = i1 = 0; \
    LOOP_WITH_INTERRUPT_CHECK(MOD_ITERATE1_CORE, ncheck, n, n1, i, i1, body); \
} while (0)

#define MOD_ITERATE2_CORE(n, n1, n2, i, i1, i2, body) do { \
    for (; i < (n); ++i, RSUB_WRAP(i1, n1), RSUB_WRAP(i2, n2)) \
        { body } \
} while (0)
#define MOD_ITERATE2(n, n1, n2, i, i1, i2, body) \
    do { i = i1 = i2 = 0; MOD_ITERATE2_CORE(n, n1, n2, i, i1, i2, body); } while (0)
#define MOD_ITERATE2_CHECK(ncheck, n, n1, n2, i, i1, i2, body) do { \
    i = i1 = i2 = 0; \
    LOOP_WITH_INTERRUPT_CHECK(MOD_ITERATE2_CORE, ncheck, n, n1, n2, i, i1, i2, body); \
} while (0)

#define MOD_ITERATE3_CORE(n, n1, n2, n3, i, i1, i2, i3, body) do { \
    for (; i < (n); ++i, RSUB_WRAP(i1, n1), RSUB_WRAP(i2, n2), RSUB_WRAP(i3, n3)) \
        { body } \
} while (0)
#define MOD_ITERATE3(n, n1, n2, n3, i, i1, i2, i3, body) \
    do { i = i1 = i2 = i3 = 0; MOD_ITERATE3_CORE(n, n1, n2, n3, i, i1, i2, i3, body); } while (0)
#define MOD_ITERATE3_CHECK(ncheck, n, n1, n2, n3, i, i1, i2, i3, body) do { \
    i = i1 = i2 = i3 = 0; \
    LOOP_WITH_INTERRUPT_CHECK(MOD_ITERATE3_CORE, ncheck, n, n1, n2, n3, i, i1, i2, i3, body); \
} while (0)

#define MOD_ITERATE4_CORE(n, n1, n2, n3, n4, i, i1, i2, i3, i4, body) do { \
    for (; i < (n); ++i, RSUB_WRAP(i1, n1), RSUB_WRAP(i2, n2), RSUB_WRAP(i3, n3), RSUB_WRAP(i4, n4)) \
        { body } \
} while (0)
#define MOD_ITERATE4(n, n1, n2, n3, n4, i, i1, i2, i3, i4, body) \
    do { i = i1 = i2 = i3 = i4 = 0; MOD_ITERATE4_CORE(n, n1, n2, n3, n4, i, i1, i2, i3, i4, body); } while (0)
#define MOD_ITERATE4_CHECK(ncheck, n, n1, n2, n3, n4, i, i1, i2, i3, i4, body) do { \
    i = i1 = i2 = i3 = i4 = 0; \
    LOOP_WITH_INTERRUPT_CHECK(MOD_ITERATE4_CORE, ncheck, n, n1, n2, n3, n4, i, i1, i2, i3, i4, body); \
} while (0)

#define MOD_ITERATE5_CORE(n, n1, n2, n3, n4, n5, i, i1, i2, i3, i4, i5, body) do { \
    for (; i < (n); ++i, RSUB_WRAP(i1, n1), RSUB_WRAP(i2, n2), RSUB_WRAP(i3, n3), RSUB_WRAP(i4, n4), RSUB_WRAP(i5, n5)) \
        { body } \
} while (0)
#define MOD_ITERATE5(n, n1, n2, n3, n4, n5, i, i1, i2, i3, i4, i5, body) \
    do { i = i1 = i2 = i3 = i4 = i5 = 0; MOD_ITERATE5_CORE(n, n1, n2, n3, n4, n5, i, i1, i2, i3, i4, i5, body); } while (0)
#define MOD_ITERATE5_CHECK(ncheck, n, n1, n2, n3, n4, n5, i, i1, i2, i3, i4, i5, body) do { \
    i = i1 = i2 = i3 = i4 = i5 = 0; \
    LOOP_WITH_INTERRUPT_CHECK(MOD_ITERATE5_CORE, ncheck, n, n1, n2, n3, n4, n5, i, i1, i2, i3, i4, i5, body); \
} while (0)
#define MOD_ITERATE MOD_ITERATE2
#define MOD_ITERATE_CORE MOD_ITERATE2_CORE
#define MOD_ITERATE_CHECK MOD_ITERATE2_CHECK

/* In `body`, px points to nb elements of type etype, which start at element idx of x. vtype is REAL, INTEGER, ... */
#define GET_REGION_BUFSIZE 512
#define GET_REGION_PTR(x, i, n, buffer, vtype) \
    (ALTREP(x) ? (vtype##_GET_REGION(x, i, n, buffer), buffer) : vtype##0(x) + (i))

#define RSUB_REGIONS(x, px, idx, nb, etype, get, start, count, direct, backwards, body) do { \
    const etype *rsub_all = (const etype *) (direct); \
    etype rsub_buffer[GET_REGION_BUFSIZE]; \
    const R_xlen_t rsub_start = (start), rsub_count = (count); \
    for (R_xlen_t rsub_done = 0, nb; rsub_done < rsub_count; rsub_done += nb) { \
        nb = rsub_count - rsub_done; \
        if (!rsub_all && nb > GET_REGION_BUFSIZE) nb = GET_REGION_BUFSIZE; \
        R_xlen_t idx = rsub_start + ((backwards) ? rsub_count - rsub_done - nb : rsub_done); \
        const etype *px = rsub_all ? rsub_all + idx : (get(x, idx, nb, rsub_buffer), rsub_buffer); \
        body \
    } \
} while (0)

#define ITERATE_BY_REGION_PARTIAL(x, px, idx, nb, etype, vtype, start, count, body) \
    RSUB_REGIONS(x, px, idx, nb, etype, vtype##_GET_REGION, start, count, DATAPTR_OR_NULL(x), 0, body)
#define ITERATE_BY_REGION_PARTIAL0(x, px, idx, nb, etype, vtype, start, count, body) \
    RSUB_REGIONS(x, px, idx, nb, etype, vtype##_GET_REGION, start, count, NULL, 0, body)
#define ITERATE_BY_REGION_PARTIAL_REV(x, px, idx, nb, etype, vtype, start, count, body) \
    RSUB_REGIONS(x, px, idx, nb, etype, vtype##_GET_REGION, start, count, DATAPTR_OR_NULL(x), 1, body)
#define ITERATE_BY_REGION_PARTIAL_REV0(x, px, idx, nb, etype, vtype, start, count, body) \
    RSUB_REGIONS(x, px, idx, nb, etype, vtype##_GET_REGION, start, count, NULL, 1, body)
#define ITERATE_BY_REGION(x, px, idx, nb, etype, vtype, body) \
    RSUB_REGIONS(x, px, idx, nb, etype, vtype##_GET_REGION, 0, XLENGTH(x), DATAPTR_OR_NULL(x), 0, body)
#define ITERATE_BY_REGION0(x, px, idx, nb, etype, vtype, body) \
    RSUB_REGIONS(x, px, idx, nb, etype, vtype##_GET_REGION, 0, XLENGTH(x), NULL, 0, body)

#endif
