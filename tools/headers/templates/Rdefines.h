@GUARD R_DEFINES_H
/* S4's names for parts of Rinternals.h. */
#include <R_ext/Memory.h>
#include <R_ext/RS.h>
#include <Rinternals.h>

#define s_object struct SEXPREC
#define S_EVALUATOR
#define NULL_USER_OBJECT R_NilValue

#define NEW_LOGICAL(n) Rf_allocVector(LGLSXP, n)
#define AS_LOGICAL(x) Rf_coerceVector(x, LGLSXP)
#define LOGICAL_POINTER(x) (LOGICAL(x))
#define LOGICAL_DATA(x) (LOGICAL(x))
#define IS_LOGICAL(x) Rf_isLogical(x)

#define NEW_INTEGER(n) Rf_allocVector(INTSXP, n)
#define AS_INTEGER(x) Rf_coerceVector(x, INTSXP)
#define INTEGER_POINTER(x) (INTEGER(x))
#define INTEGER_DATA(x) (INTEGER(x))
#define IS_INTEGER(x) Rf_isInteger(x)

#define NEW_NUMERIC(n) Rf_allocVector(REALSXP, n)
#define AS_NUMERIC(x) Rf_coerceVector(x, REALSXP)
#define NUMERIC_POINTER(x) (REAL(x))
#define NUMERIC_DATA(x) (REAL(x))
#define IS_NUMERIC(x) Rf_isReal(x)

#define NEW_COMPLEX(n) Rf_allocVector(CPLXSXP, n)
#define AS_COMPLEX(x) Rf_coerceVector(x, CPLXSXP)
#define COMPLEX_POINTER(x) (COMPLEX(x))
#define COMPLEX_DATA(x) (COMPLEX(x))
#define IS_COMPLEX(x) Rf_isComplex(x)

#define NEW_CHARACTER(n) Rf_allocVector(STRSXP, n)
#define AS_CHARACTER(x) Rf_coerceVector(x, STRSXP)
#define CHARACTER_POINTER(x) (STRING_PTR(x))
#define CHARACTER_DATA(x) (STRING_PTR(x))
#define IS_CHARACTER(x) Rf_isString(x)

#define NEW_RAW(n) Rf_allocVector(RAWSXP, n)
#define AS_RAW(x) Rf_coerceVector(x, RAWSXP)
#define RAW_POINTER(x) (RAW(x))

#define NEW_LIST(n) Rf_allocVector(VECSXP, n)
#define AS_LIST(x) Rf_coerceVector(x, VECSXP)
#define LIST_POINTER(x) ((SEXP *) DATAPTR(x))
#define AS_VECTOR(x) AS_LIST(x)
#define NEW_STRING(n) NEW_CHARACTER(n)
#define IS_LIST(x) IS_VECTOR(x)
#define IS_VECTOR(x) Rf_isVector(x)
#define IS_RAW(x) (TYPEOF(x) == RAWSXP)
#define DOUBLE_DATA(x) REAL(x)
#define RECURSIVE_DATA(x) LIST_POINTER(x)
#define VECTOR_DATA(x) LIST_POINTER(x)

#define LOGICAL_VALUE(x) Rf_asLogical(x)
#define INTEGER_VALUE(x) Rf_asInteger(x)
#define NUMERIC_VALUE(x) Rf_asReal(x)
#define CHARACTER_VALUE(x) CHAR(Rf_asChar(x))
#define STRING_VALUE(x) CHARACTER_VALUE(x)
#define LIST_VALUE(x) Rf_error("a list has no single value")
#define RAW_VALUE(x) Rf_error("a raw vector has no single value")

#define GET_ATTR(x, name) Rf_getAttrib(x, name)
#define SET_ATTR(x, name, value) Rf_setAttrib(x, name, value)
#define GET_CLASS(x) Rf_getAttrib(x, R_ClassSymbol)
#define SET_CLASS(x, value) Rf_setAttrib(x, R_ClassSymbol, value)
#define GET_DIM(x) Rf_getAttrib(x, R_DimSymbol)
#define SET_DIM(x, value) Rf_setAttrib(x, R_DimSymbol, value)
#define GET_DIMNAMES(x) Rf_getAttrib(x, R_DimNamesSymbol)
#define SET_DIMNAMES(x, value) Rf_setAttrib(x, R_DimNamesSymbol, value)
#define GET_LEVELS(x) Rf_getAttrib(x, R_LevelsSymbol)
#define SET_LEVELS(x, value) Rf_setAttrib(x, R_LevelsSymbol, value)
#define GET_NAMES(x) Rf_getAttrib(x, R_NamesSymbol)
#define SET_NAMES(x, value) Rf_setAttrib(x, R_NamesSymbol, value)
#define GET_TSP(x) Rf_getAttrib(x, R_TspSymbol)
#define GET_ROWNAMES(x) Rf_GetRowNames(x)
#define GET_COLNAMES(x) Rf_GetColNames(x)
#define GET_LENGTH(x) Rf_length(x)
#define SET_LENGTH(x, n) ((x) = Rf_lengthgets(x, n))
#define SET_ELEMENT(x, i, value) SET_VECTOR_ELT(x, i, value)

#define GET_SLOT(x, name) R_do_slot(x, name)
#define SET_SLOT(x, name, value) R_do_slot_assign(x, name, value)
#define MAKE_CLASS(name) R_do_MAKE_CLASS(name)
#define NEW_OBJECT(definition) R_do_new_object(definition)
#define NEW(definition) R_do_new_object(definition)

#define COPY_TO_USER_STRING(text) Rf_mkChar(text)
#define CREATE_STRING_VECTOR(text) Rf_mkChar(text)
#define CREATE_FUNCTION_CALL(name, arguments) Rf_lcons(name, arguments)
#define EVAL(x) Rf_eval(x, R_GlobalEnv)
