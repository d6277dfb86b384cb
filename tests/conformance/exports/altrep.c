/* Classes that say which of their methods are called. Each object wraps an ordinary vector. */
#include "cases.h"
#include <R_ext/Altrep.h>

static R_altrep_class_t kind;
static int is_quiet;

/* How often a method is asked is no part of the API, so a run of calls is shown once. */
static void called(const char *method)
{
    static const char *last;
    if (!is_quiet && method != last) Rprintf("%s ", last = method);
}

#define INNER R_altrep_data1(x)
static R_xlen_t size(SEXP x) { return XLENGTH(INNER); }
static void *data(SEXP x, Rboolean writes) { return called("Dataptr"), (void *) DATAPTR_RO(INNER); }
static const void *ready(SEXP x) { return called("Dataptr_or_null"), DATAPTR_RO(INNER); }
static int whole(SEXP x, R_xlen_t i) { return called("Elt"), INTEGER(INNER)[i]; }
static double real(SEXP x, R_xlen_t i) { return called("Elt"), REAL(INNER)[i]; }
static Rbyte byte(SEXP x, R_xlen_t i) { return called("Elt"), RAW(INNER)[i]; }
static Rcomplex pair(SEXP x, R_xlen_t i) { return called("Elt"), COMPLEX(INNER)[i]; }
static SEXP string(SEXP x, R_xlen_t i) { return called("Elt"), STRING_ELT(INNER, i); }
static SEXP element(SEXP x, R_xlen_t i) { return called("Elt"), VECTOR_ELT(INNER, i); }
static void set_string(SEXP x, R_xlen_t i, SEXP value) { called("Set_elt"), SET_STRING_ELT(INNER, i, value); }
static void set_element(SEXP x, R_xlen_t i, SEXP value) { called("Set_elt"), SET_VECTOR_ELT(INNER, i, value); }
static int sorted(SEXP x) { return called("Is_sorted"), SORTED_INCR; }
static int no_na(SEXP x) { return called("No_NA"), 1; }
static SEXP summary(SEXP x, Rboolean skips) { return ScalarInteger(100 + skips); }
static SEXP no_summary(SEXP x, Rboolean skips) { return NULL; }
static SEXP state(SEXP x) { return called("Serialized_state"), INNER; }
static SEXP no_state(SEXP x) { return NULL; }
static SEXP restore(SEXP class, SEXP saved) { return called("Unserialize"), R_new_altrep(kind, saved, R_NilValue); }
static SEXP copy(SEXP x, Rboolean deep) { return put(deep), ScalarInteger(-1); }
static SEXP no_copy(SEXP x, Rboolean deep) { return called("Duplicate"), NULL; }
static SEXP convert(SEXP x, int type) { return put(type), type == REALSXP ? ScalarReal(-1) : NULL; }
static SEXP subset(SEXP x, SEXP indices, SEXP call) { return put(indices), ScalarInteger(-1); }

static SEXP restore_all(SEXP class, SEXP saved, SEXP attributes, int is_object, int levels)
{
    return put(attributes), put(is_object), put(levels), saved;
}

static Rboolean inspect(SEXP x, int indent, int depth, int shown, void (*below)(SEXP, int, int, int))
{
    return defineVar(install("seen"), ScalarInteger(100 * depth + shown), R_GlobalEnv), TRUE;
}

#define REGION(name, type) static R_xlen_t name(SEXP x, R_xlen_t start, R_xlen_t count, type *buffer) \
    { return put(start), put(count), memcpy(buffer, (type *) DATAPTR_RO(INNER) + start, sizeof(type)), 1; }
REGION(wholes, int)
REGION(reals, double)
REGION(bytes, Rbyte)
REGION(pairs, Rcomplex)

/* An object of a new class, which has only a length and its data. */
static SEXP wrap(const char *code)
{
    SEXP inner = r(code);
    switch (TYPEOF(inner)) {
    case LGLSXP: kind = R_make_altlogical_class("wrap", "stats", NULL); break;
    case INTSXP: kind = R_make_altinteger_class("wrap", "stats", NULL); break;
    case REALSXP: kind = R_make_altreal_class("wrap", "stats", NULL); break;
    case CPLXSXP: kind = R_make_altcomplex_class("wrap", "stats", NULL); break;
    case RAWSXP: kind = R_make_altraw_class("wrap", "stats", NULL); break;
    case STRSXP: kind = R_make_altstring_class("wrap", "stats", NULL), R_set_altstring_Elt_method(kind, string); break;
    default: kind = R_make_altlist_class("wrap", "stats", NULL), R_set_altlist_Elt_method(kind, element);
    }
    R_set_altrep_Length_method(kind, size);
    R_set_altvec_Dataptr_method(kind, data);
    return keep(R_new_altrep(kind, inner, R_NilValue));
}

/* The value of R code, whichever methods give it. */
static void value(SEXP x, const char *code) { is_quiet = 1, put(with(x, code)); }

#define FLAGS x = wrap("c(FALSE, TRUE)")
#define WHOLES x = wrap("c(4L, 5L)")
#define REALS x = wrap("c(4, 5)")
#define PAIRS x = wrap("c(4i, 5i)")
#define BYTES x = wrap("as.raw(4:5)")
#define STRINGS x = wrap("c('a', 'b')")
#define LIST x = wrap("list(4, 'b')")
#define SET(family, method, function) R_set_##family##_##method##_method(kind, function)

static void elements(void)
{
    int whole_room[2];
    double real_room[2];
    Rbyte byte_room[2];
    Rcomplex pair_room[2];
    DO(FLAGS; put(LOGICAL_ELT(x, 1)); SET(altlogical, Elt, whole); put(LOGICAL_ELT(x, 0)));
    DO(BYTES; put(RAW_ELT(x, 1)); SET(altraw, Elt, byte); put(RAW_ELT(x, 0)));
    DO(PAIRS; put(COMPLEX_ELT(x, 1)); SET(altcomplex, Elt, pair); put(COMPLEX_ELT(x, 0)));
    DO(REALS; SET(altreal, Elt, real); SET_REAL_ELT(x, 0, 9); put(REAL_ELT(x, 0)));
    DO(STRINGS; SET(altstring, Set_elt, set_string); SET_STRING_ELT(x, 1, mkChar("z")); put(STRING_ELT(x, 1)));
    DO(STRINGS; SET_STRING_ELT(x, 1, mkChar("z")));
    DO(LIST; SET(altlist, Set_elt, set_element); SET_VECTOR_ELT(x, 1, R_NilValue); put(VECTOR_ELT(x, 1)));
    DO(LIST; value(x, "rev(x)"));
    DO(FLAGS; SET(altlogical, Get_region, wholes); put(LOGICAL_GET_REGION(x, 1, 2, whole_room)); put(*whole_room));
    DO(WHOLES; SET(altinteger, Get_region, wholes); put(INTEGER_GET_REGION(x, 1, 2, whole_room)); put(*whole_room));
    DO(REALS; SET(altreal, Get_region, reals); put(REAL_GET_REGION(x, 1, 2, real_room)); put(*real_room));
    DO(BYTES; SET(altraw, Get_region, bytes); put(RAW_GET_REGION(x, 1, 2, byte_room)); put(*byte_room));
    DO(PAIRS; SET(altcomplex, Get_region, pairs); put(COMPLEX_GET_REGION(x, 1, 2, pair_room)); put(*pair_room));
    DO(REALS; SET(altreal, Elt, real); put(REAL_GET_REGION(x, 0, 5, real_room)); put_all(real_room, 2));
    DO(REALS; SET(altreal, Elt, real); SET(altvec, Dataptr_or_null, ready); put(REAL_GET_REGION(x, 0, 2, real_room)));
    DO(REALS; put(!DATAPTR_OR_NULL(x)); SET(altvec, Dataptr_or_null, ready); put(*REAL_OR_NULL(x)));
    DO(WHOLES; SET(altvec, Extract_subset, subset); put(with(x, "x[c(2L, 1L)]")));
    DO(x = R_new_altrep(R_make_altreal_class("bare", "base", NULL), R_NilValue, R_NilValue); put(XLENGTH(x)));
}

static void hints(void)
{
    DO(FLAGS; put(LOGICAL_IS_SORTED(x)); SET(altlogical, Is_sorted, sorted); put(LOGICAL_IS_SORTED(x)));
    DO(REALS; put(REAL_IS_SORTED(x)); SET(altreal, Is_sorted, sorted); put(REAL_IS_SORTED(x)));
    DO(STRINGS; put(STRING_IS_SORTED(x)); SET(altstring, Is_sorted, sorted); put(STRING_IS_SORTED(x)));
    DO(FLAGS; put(LOGICAL_NO_NA(x)); SET(altlogical, No_NA, no_na); put(LOGICAL_NO_NA(x)));
    DO(WHOLES; put(INTEGER_NO_NA(x)); SET(altinteger, No_NA, no_na); put(INTEGER_NO_NA(x)));
    DO(REALS; put(REAL_NO_NA(x)); SET(altreal, No_NA, no_na); put(REAL_NO_NA(x)));
    DO(STRINGS; put(STRING_NO_NA(x)); SET(altstring, No_NA, no_na); put(STRING_NO_NA(x)));
    DO(WHOLES; SET(altinteger, Sum, summary); value(x, "c(sum(x), sum(x, na.rm = TRUE), sum(x, 1L))"));
    DO(WHOLES; SET(altinteger, Sum, no_summary); value(x, "sum(x)"));
    DO(FLAGS; SET(altlogical, Sum, no_summary); value(x, "sum(x)"));
    DO(WHOLES; SET(altinteger, Min, summary); value(x, "c(min(x), max(x))"));
    DO(WHOLES; SET(altinteger, Max, summary); value(x, "c(min(x), max(x))"));
}

static void wholes_and_parts(void)
{
    DO(WHOLES; put(R_altrep_class_name(x)); put(R_altrep_class_package(x)); put(R_altrep_class_name(r("1"))));
    DO(WHOLES; R_set_altrep_data1(x, r("7:9")); put(XLENGTH(x)); put(R_altrep_data2(x)));
    DO(WHOLES; y = duplicate(x); put(ALTREP(y)); put(y));
    DO(WHOLES; SET(altrep, Duplicate, no_copy); y = duplicate(x); put(ALTREP(y)));
    DO(WHOLES; SET(altrep, Duplicate, copy); setAttrib(x, install("a"), r("1")); put(duplicate(x)));
    DO(WHOLES; SET(altrep, Duplicate, copy); put(shallow_duplicate(x)));
    DO(WHOLES; SET(altrep, DuplicateEX, copy); setAttrib(x, install("a"), r("1")); put(duplicate(x)));
    DO(WHOLES; is_quiet = 1; SET(altrep, Coerce, convert); put(coerceVector(x, REALSXP)); put(coerceVector(x, LGLSXP)));
    DO(WHOLES; SET(altrep, Inspect, inspect); value(x, "{ capture.output(.Internal(inspect(x, 2L, 3L))); seen }"));
}

static SEXP round_trip(SEXP x) { return with(x, "unserialize(serialize(x, NULL))"); }

static void saving(void)
{
    DO(WHOLES; SET(altrep, Serialized_state, state); SET(altrep, Unserialize, restore); put(ALTREP(round_trip(x))));
    DO(WHOLES; SET(altrep, Serialized_state, state); round_trip(x));
    DO(WHOLES; SET(altrep, Serialized_state, state); value(x, "unserialize(serialize(x, NULL, version = 2))"));
    DO(WHOLES; SET(altrep, Serialized_state, no_state); is_quiet = 1; put(ALTREP(round_trip(x))));
    DO(WHOLES; classgets(x, r("'u'")); SET(altrep, Serialized_state, state); SET(altrep, UnserializeEX, restore_all);
       put(round_trip(x)));
    DO(WHOLES; classgets(x, r("'u'")); SET(altrep, Serialized_state, state); SET(altrep, Unserialize, restore);
       y = round_trip(x); put(ATTRIB(y)); put(OBJECT(y)));
}

SEXP cases(void)
{
    elements(), hints(), wholes_and_parts(), saving();
    return R_NilValue;
}
