/* Making, copying, reading and comparing vectors. */
#include "cases.h"
#include <R_ext/Altrep.h>
#include <R_ext/Rallocators.h>

SEXP Rf_mkTrue(void), Rf_mkFalse(void), Rf_csduplicated(SEXP), Rf_matchE(SEXP, SEXP, int, SEXP);
SEXP match5(SEXP, SEXP, int, SEXP, SEXP), R_data_class(SEXP, Rboolean), ALTSTRING_ELT(SEXP, R_xlen_t);
R_xlen_t Rf_XLENGTH(SEXP), ALTREP_LENGTH(SEXP);
void *ALTVEC_DATAPTR(SEXP), *ALTVEC_DATAPTR_RO(SEXP);
void Rf_sortVector(SEXP, Rboolean), Rf_copyMostAttribNoTs(SEXP, SEXP), R_BadLongVector(SEXP, const char *, int);
int (NO_REFERENCES)(SEXP), (MAYBE_SHARED)(SEXP);

static void *take(R_allocator_t *allocator, size_t size) { return put((char *) allocator->data), malloc(size); }
static void give_back(R_allocator_t *allocator, void *block) { put("freed"), free(block); }
static R_allocator_t allocator = {take, give_back, NULL, "taken"};

static SEXP visit(SEXP name, SEXP value, void *last) { return put(name), put(value), name == last ? value : NULL; }

static void making(void)
{
    IS(allocVector(NILSXP, 3));
    IS(allocVector(LISTSXP, 2));
    IS(allocVector(LANGSXP, 0));
    IS(allocVector(STRSXP, 2));
    IS(allocVector(EXPRSXP, 1));
    IS(allocVector(INTSXP, -1));
    IS(allocVector(ENVSXP, 1));
    IS(allocVector(CHARSXP, 1));
    IS(allocMatrix(STRSXP, 0, 2));
    IS(allocMatrix(INTSXP, -1, 2));
    IS(alloc3DArray(VECSXP, 1, 1, 1));
    IS(allocArray(STRSXP, r("2L")));
    IS(allocList(-1));
    DO(x = allocVector3(REALSXP, 100, &allocator); put(XLENGTH(x)));
    DO(allocVector3(INTSXP, 100, &allocator); for (int i = 0; i < 99; i++) mkString("a"); R_gc(); put("end"));
    IS(allocVector3(STRSXP, 1, NULL));
    DO(x = Rf_allocS4Object(); put(TYPEOF(x)); put(IS_S4_OBJECT(x)); put(OBJECT(x)));
    DO(put(Rf_mkTrue()); put(keep(Rf_mkTrue()) == Rf_mkTrue()));
    IS(Rf_mkFalse());
    DO(put(ScalarLogical(7)); put(ScalarLogical(NA_LOGICAL)); put(ScalarLogical(1) == ScalarLogical(2)));
    IS(ScalarString(r("'a'")));
    IS(lengthgets(r("c(a = 1)"), 2));
    IS(lengthgets(r("pairlist(a = 1, 2)"), 1));
    IS(lengthgets(r("matrix(1:4, 2)"), 4));
    IS(lengthgets(R_NilValue, 0));
    IS(xlengthgets(r("1"), -1));
    IS(lengthgets(r("sum"), 1));
}

static void copying(void)
{
    DO(x = r("list(c(1, 2))"); y = duplicate(x); put(x == y); put(VECTOR_ELT(x, 0) == VECTOR_ELT(y, 0)));
    DO(x = r("list(c(1, 2))"); y = shallow_duplicate(x); put(x == y); put(VECTOR_ELT(x, 0) == VECTOR_ELT(y, 0)));
    DO(x = r("new.env()"); put(duplicate(x) == x); put(duplicate(install("a")) == install("a")));
    DO(x = r("function(a) a"); put(duplicate(x) == x));
    DO(x = r("c(1, 2)"); put(Rf_lazy_duplicate(x) == x));
    DO(x = r("structure(c(1, 2), a = list(3))"); y = R_duplicate_attr(x); put(x == y); put(y));
    DO(x = r("c(a = 1)"); y = keep(R_shallow_duplicate_attr(x)); setAttrib(y, R_NamesSymbol, R_NilValue); put(x));
    IS(ALTREP(R_shallow_duplicate_attr(r("numeric(100)"))));
    DO(put(R_tryWrap(r("c(a = 1)"))); put(R_tryWrap(R_NilValue)));
    IS(ALTREP(duplicate(r("1:10"))));
    DO(x = r("integer(3)"); copyVector(x, r("1:2")); put(x));
    DO(copyVector(r("integer(3)"), r("1")));
    DO(x = r("matrix('', 2, 2)"); copyMatrix(x, r("c('a', 'b', 'c')"), TRUE); put(x));
    DO(x = r("`dim<-`(pairlist(0, 0), 1:2)"); Rf_copyListMatrix(x, r("pairlist(1, 'b')"), FALSE); put(CADR(x)));
    DO(x = r("c(1, 2)"); Rf_copyMostAttribNoTs(r("structure(ts(1:2), a = 1)"), x); put(x); put(OBJECT(x)));
    DO(x = r("c(1, 2)"); Rf_copyMostAttribNoTs(r("`class<-`(ts(1:2), c('u', 'ts'))"), x); put(x));
    DO(x = r("c(1, 2)"); copyMostAttrib(r("factor(c(a = 'u'))"), x); put(ATTRIB(x)));
}

static void converting(void)
{
    IS(coerceVector(r("c(a = '1', b = 'x')"), INTSXP));
    IS(coerceVector(r("c(1e10, 2.9)"), INTSXP));
    IS(coerceVector(r("1i"), REALSXP));
    IS(coerceVector(r("300"), RAWSXP));
    IS(coerceVector(r("factor('u')"), STRSXP));
    IS(coerceVector(r("list(1, 2:3)"), REALSXP));
    IS(coerceVector(r("list(1, 2:3)"), STRSXP));
    IS(coerceVector(r("quote(f(a))"), VECSXP));
    IS(coerceVector(r("quote(a)"), STRSXP));
    IS(coerceVector(R_NilValue, REALSXP));
    IS(coerceVector(r("sum"), STRSXP));
    IS(coerceVector(r("c(a = 1)"), LISTSXP));
    IS(ALTREP(coerceVector(r("1:9"), REALSXP)));
    IS(ALTREP(coerceVector(r("1:9"), STRSXP)));
    DO(put(asLogical(r("'T'"))); put(asLogical(r("'yes'"))); put(asLogical(R_NilValue)); put(asLogical(r("0.1"))));
    DO(put(asInteger(r("'1e3'"))); put(asInteger(r("list(1)"))); put(asInteger(r("3e9"))));
    DO(put(asReal(r("' 0x10 '"))); put(asReal(r("numeric()"))); put(asReal(r("'x'"))));
    DO(put(asChar(r("TRUE"))); put(asChar(r("1 / 3"))); put(asChar(r("quote(a)"))); put(asChar(r("list('a')"))));
    IS(asComplex(r("'1+2i'")));
    IS(asCharacterFactor(r("1L")));
    IS(PairToVectorList(r("pairlist(a = 1, 2)")));
    IS(VectorToPairList(r("list()")));
}

static void reading(void)
{
    int whole[3] = {0};
    double real[3] = {0};
    Rcomplex pairs[3] = {0};
    DO(put(LOGICAL0(r("c(NA, TRUE)"))[1]); put(INTEGER0(r("c(3L, 4L)"))[1]); put(REAL0(r("c(3, 4)"))[1]));
    DO(put(COMPLEX0(r("c(1i, 2i)"))[1]); put(RAW0(r("as.raw(7:8)"))[1]));
    DO(put(COMPLEX_OR_NULL(r("2i"))[0]); put(RAW_OR_NULL(r("as.raw(7)"))[0]));
    IS(!RAW_OR_NULL(r("1")));
    DO(x = r("c(1i, 2i)"); SET_COMPLEX_ELT(x, 0, COMPLEX_ELT(x, 1)); put(x));
    DO(put(LOGICAL_GET_REGION(r("c(TRUE, NA, FALSE)"), 1, 3, whole)); put_all(whole, 3));
    DO(put(REAL_GET_REGION(r("c(1, 2, 3)"), 0, 2, real)); put_all(real, 3));
    DO(put(REAL_GET_REGION(r("c(1, 2, 3)"), 3, 2, real)));
    DO(put(COMPLEX_GET_REGION(r("c(1i, 2i)"), 1, 3, pairs)); put(pairs[0]));
    DO(x = r("c(FALSE, TRUE)"); put(LOGICAL_IS_SORTED(x)); put(LOGICAL_NO_NA(x)));
    DO(x = r("c('a', 'b')"); put(STRING_IS_SORTED(x)); put(STRING_NO_NA(x)));
    DO(x = r("3e9:(3e9 - 2)"); put(REAL_IS_SORTED(x)); put(REAL_NO_NA(x)));
    IS(STRING_PTR(r("c('a', 'b')"))[1]);
    IS(!STRING_PTR(r("1")));
    IS(VECTOR_PTR(r("list(1, 2)"))[1]);
    DO(x = r("c(1, 2)"); put(DATAPTR_RW(x) == REAL(x)));
    IS(!DATAPTR_RW(R_GlobalEnv));
    DO(x = r("5:9"); put(ALTREP_LENGTH(x)); put(*(int *) ALTVEC_DATAPTR_RO(x)); put(ALTVEC_DATAPTR(x) == INTEGER(x)));
    IS(ALTSTRING_ELT(r("as.character(1:50)"), 9));
    DO(x = r("1:3"); put(LENGTH_EX(x, "a.c", 1)); put(XLENGTH_EX(x)); put(Rf_XLENGTH(x)));
    DO(x = r("c(1, 2)"); put(XTRUELENGTH(x)); SET_TRUELENGTH(x, -4); put(XTRUELENGTH(x)));
    DO(put(LENGTH(R_NilValue)); put(length(r("quote(f(1))"))); put(length(r("sum"))); put(length(mkChar("abc"))));
    IS(LENGTH(R_GlobalEnv));
    IS(LENGTH(r("1:3e9")));
    IS(!INTEGER(r("1")));
    IS(!REAL(r("1L")));
    IS(!LOGICAL(r("1L")));
    IS(!RAW(R_NilValue));
    IS(CHAR(r("'a'")));
    IS(VECTOR_ELT(r("1"), 0));
    IS(STRING_ELT(r("list('a')"), 0));
    DO(SET_STRING_ELT(r("c('a', 'b')"), 2, mkChar("c")));
    DO(SET_STRING_ELT(r("c('a', 'b')"), 0, r("'c'")));
    DO(SET_VECTOR_ELT(r("list(1)"), -1, R_NilValue));
    SAYS(R_BadLongVector(r("1"), "a.c", 7));
}

static void attributes(void)
{
    const char *down, *across;
    DO(Rf_GetMatrixDimnames(r("table(a = 1, b = 2)"), &x, &y, &down, &across); put(x); put(y); put(down); put(across));
    DO(Rf_GetMatrixDimnames(r("matrix(1)"), &x, &y, &down, &across); put(x); put(y); put(down); put(across));
    IS(R_mapAttrib(r("structure(1, a = 2, b = 3, c = 4)"), visit, install("b")));
    IS(R_mapAttrib(r("data.frame(a = 1:2)"), visit, NULL));
    IS(R_mapAttrib(r("pairlist(a = 1)"), visit, NULL));
    IS(getAttrib(r("data.frame(a = 1:3)"), R_RowNamesSymbol));
    IS(getAttrib(r("array(1, 1, list('a'))"), R_NamesSymbol));
    IS(getAttrib(r("quote(f(a = 1))"), R_NamesSymbol));
    IS(getAttrib(r("c(a = 1)"), r("'names'")));
    IS(getAttrib(mkChar("a"), R_NamesSymbol));
    IS(setAttrib(R_NilValue, R_NamesSymbol, r("'a'")));
    IS(setAttrib(r("c(1, 2)"), R_NamesSymbol, r("c('a', 'b', 'c')")));
    IS(namesgets(r("c(1, 2)"), r("7")));
    IS(dimgets(r("c(a = 1, b = 2)"), r("c(1, 2)")));
    IS(dimgets(r("c(1, 2)"), r("3L")));
    IS(dimnamesgets(r("matrix(1)"), r("list(factor('u'), NULL)")));
    DO(classgets(r("c(1, 2)"), r("'factor'")));
    DO(put(R_data_class(r("matrix(1)"), FALSE)); put(R_data_class(r("matrix(1)"), TRUE)));
    DO(put(R_data_class(r("ordered(1)"), TRUE)); put(R_data_class(r("quote((a))"), TRUE)));
    DO(put(R_data_class(r("array(1L, 1)"), TRUE)); put(R_data_class(r("1"), TRUE)); put(R_data_class(r("c"), 0)));
    DO(put(Rf_conformable(r("diag(2)"), r("diag(2)"))); put(Rf_conformable(r("diag(2)"), r("1:4"))));
    DO(put(Rf_isFrame(r("data.frame()"))); put(Rf_isFrame(r("list()"))));
    DO(put(R_isTRUE(r("c(a = TRUE)"))); put(R_isTRUE(r("NA"))); put(R_isTRUE(r("1"))); put(R_isTRUE(r("!0:1"))));
    DO(put(nrows(r("data.frame(a = 1:3)"))); put(ncols(r("array(0, 2:4)"))); put(ncols(r("array(0, 2)"))));
    IS(nrows(R_GlobalEnv));
}

static void flags(void)
{
    DO(x = r("c(1, 2)"); SET_OBJECT(x, 1); put(OBJECT(x)); SET_OBJECT(x, 0); put(OBJECT(x)));
    DO(x = r("c(1, 2)"); SET_S4_OBJECT(x); put(with(x, "isS4(x)")); UNSET_S4_OBJECT(x); put(IS_S4_OBJECT(x)));
    DO(x = r("c(1, 2)"); SETLEVELS(x, 256); put(LEVELS(x)); put(LEVELS(duplicate(x))));
    IS(MARK(allocVector(REALSXP, 2)));
    DO(x = allocVector(REALSXP, 2); put((NO_REFERENCES)(x)); keep(x); put((NO_REFERENCES)(x)));
    DO(x = keep(allocVector(REALSXP, 2)); put((MAYBE_SHARED)(x)); cons(x, R_NilValue); put((MAYBE_SHARED)(x)));
    IS(MAYBE_SHARED(R_ParseEvalString("1:9", R_GlobalEnv)));
    DO(put(Rf_type2str_nowarn(RAWSXP)); put(Rf_type2str_nowarn(12)));
    DO(put(type2char(12)));
    DO(put(type2str(12)));
    DO(put(type2char(S4SXP)); put(type2char(ANYSXP)); put(str2type("numeric")); put((int) str2type("none")));
}

static void ordering(void)
{
    int order[4];
    IS(Rf_csduplicated(r("c('a', NA, 'a', NA, 'NA')")));
    IS(Rf_csduplicated(r("1:2")));
    IS(Rf_matchE(r("c('u', 'v')"), r("factor(c('v', 'w'))"), -1, R_GlobalEnv));
    IS(match5(r("1:3"), r("c(3, 2, 9)"), 0, r("2"), R_GlobalEnv));
    IS(match(r("c(NA, NaN)"), r("c(NaN, NA)"), 0));
    IS(match(r("sum"), r("1"), 0));
    IS(duplicated(r("list(1, 1L, 1)"), TRUE));
    DO(x = r("c(2, 3, 1)"); Rf_sortVector(x, FALSE); put(x));
    DO(x = r("c('b', 'c', 'a')"); Rf_sortVector(x, TRUE); put(x));
    DO(Rf_sortVector(r("list(2, 1)"), FALSE));
    DO(R_orderVector1(order, 4, r("c(2, NA, 2, 1)"), TRUE, TRUE); put_all(order, 4));
    DO(R_orderVector1(order, 4, r("c(2, NA, 2, 1)"), FALSE, FALSE); put_all(order, 4));
    DO(put(isUnsorted(r("c(1, 1)"), TRUE)); put(isUnsorted(r("c(1, 1)"), FALSE)));
}

SEXP cases(void)
{
    making(), copying(), converting(), reading(), attributes(), flags(), ordering();
    return R_NilValue;
}
