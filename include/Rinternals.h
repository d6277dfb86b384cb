/* Generated from tools/headers/templates/Rinternals.h by `make headers`. */
#ifndef R_INTERNALS_H_
#define R_INTERNALS_H_

/* R's objects, for .Call and .External code. */
#ifdef __cplusplus
extern "C++" {
#include <climits>
#include <cstddef>
#include <cstdio>
}
#endif
#include <limits.h>
#include <stddef.h>
#include <stdio.h>

#include <Rconfig.h>
#include <R_ext/Arith.h>
#include <R_ext/Boolean.h>
#include <R_ext/Complex.h>
#include <R_ext/Error.h>
#include <R_ext/Memory.h>
#include <R_ext/Print.h>
#include <R_ext/Rdynload.h>
#include <R_ext/Utils.h>

#ifdef __cplusplus
extern "C" {
#endif
/* The last release whose functions are declared. Code that supplies later ones itself is built with its own. */
#ifndef RSUB_API
#define RSUB_API 406
#endif

typedef struct SEXPREC *SEXP;
typedef unsigned char Rbyte;
typedef int R_len_t;
typedef ptrdiff_t R_xlen_t;
typedef int PROTECT_INDEX;

#define LONG_VECTOR_SUPPORT
#define R_LEN_T_MAX INT_MAX
#define R_SHORT_LEN_MAX 2147483647
#define R_XLEN_T_MAX 4503599627370496
#define R_PRIdXLEN_T "td"

#ifdef RSUB_CXXR
typedef enum {
    NILSXP = 0, SYMSXP = 1, LISTSXP = 2, CLOSXP = 3, ENVSXP = 4, PROMSXP = 5, LANGSXP = 6, SPECIALSXP = 7,
    BUILTINSXP = 8, CHARSXP = 9, LGLSXP = 10, INTSXP = 13, REALSXP = 14, CPLXSXP = 15, STRSXP = 16, DOTSXP = 17,
    ANYSXP = 18, VECSXP = 19, EXPRSXP = 20, BCODESXP = 21, EXTPTRSXP = 22, WEAKREFSXP = 23, RAWSXP = 24,
    OBJSXP = 25, S4SXP = 25, NEWSXP = 30, FREESXP = 31, FUNSXP = 99
} SEXPTYPE;
#else
typedef unsigned int SEXPTYPE;
#define NILSXP 0
#define SYMSXP 1
#define LISTSXP 2
#define CLOSXP 3
#define ENVSXP 4
#define PROMSXP 5
#define LANGSXP 6
#define SPECIALSXP 7
#define BUILTINSXP 8
#define CHARSXP 9
#define LGLSXP 10
#define INTSXP 13
#define REALSXP 14
#define CPLXSXP 15
#define STRSXP 16
#define DOTSXP 17
#define ANYSXP 18
#define VECSXP 19
#define EXPRSXP 20
#define BCODESXP 21
#define EXTPTRSXP 22
#define WEAKREFSXP 23
#define RAWSXP 24
#define OBJSXP 25
#define S4SXP 25
#define NEWSXP 30
#define FREESXP 31
#define FUNSXP 99
#endif
#define TYPE_BITS 5
#define MAX_NUM_SEXPTYPE (1 << TYPE_BITS)

typedef enum { CE_NATIVE = 0, CE_UTF8 = 1, CE_LATIN1 = 2, CE_BYTES = 3, CE_SYMBOL = 5, CE_ANY = 99 } cetype_t;
typedef enum { Bytes, Chars, Width } nchar_type;
#if RSUB_API >= 406
typedef enum {
    R_BindingTypeUnbound, R_BindingTypeValue, R_BindingTypeMissing, R_BindingTypeDelayed, R_BindingTypeForced,
    R_BindingTypeActive
} R_BindingType_t;
typedef enum { R_DotTypeValue, R_DotTypeMissing, R_DotTypeDelayed, R_DotTypeForced } R_DotType_t;
#endif

enum {
    SORTED_DECR_NA_1ST = -2, SORTED_DECR = -1, KNOWN_UNSORTED = 0, SORTED_INCR = 1, SORTED_INCR_NA_1ST = 2,
    UNKNOWN_SORTEDNESS = INT_MIN
};
#define KNOWN_DECR(order) ((order) == SORTED_DECR || (order) == SORTED_DECR_NA_1ST)
#define KNOWN_INCR(order) ((order) == SORTED_INCR || (order) == SORTED_INCR_NA_1ST)
#define KNOWN_NA_1ST(order) ((order) == SORTED_INCR_NA_1ST || (order) == SORTED_DECR_NA_1ST)
#define KNOWN_SORTED(order) (KNOWN_DECR(order) || KNOWN_INCR(order))

/* Flags for R_compute_identical. */
#define IDENT_NUM_AS_BITS 1
#define IDENT_NA_AS_BITS 2
#define IDENT_ATTR_BY_ORDER 4
#define IDENT_USE_BYTECODE 8
#define IDENT_USE_CLOENV 16
#define IDENT_USE_SRCREF 32
#define IDENT_EXTPTR_AS_REF 64

typedef struct {
    SEXP cell;
} R_hashtab_type;
#define HT_TYPE_IDENTICAL 0
#define HT_TYPE_ADDRESS 1

typedef void (*R_CFinalizer_t)(SEXP);

#ifndef R_ALLOCATOR_TYPE
#define R_ALLOCATOR_TYPE
typedef struct R_allocator R_allocator_t;
#endif

/* Streams for R_Serialize and R_Unserialize. */
#define R_CODESET_MAX 63
#define R_XDR_DOUBLE_SIZE 8
#define R_XDR_INTEGER_SIZE 4
typedef void *R_pstream_data_t;
typedef enum {
    R_pstream_any_format, R_pstream_ascii_format, R_pstream_binary_format, R_pstream_xdr_format,
    R_pstream_asciihex_format
} R_pstream_format_t;

typedef struct R_outpstream_st *R_outpstream_t;
struct R_outpstream_st {
    R_pstream_data_t data;
    R_pstream_format_t type;
    int version;
    void (*OutChar)(R_outpstream_t, int);
    void (*OutBytes)(R_outpstream_t, void *, int);
    SEXP (*OutPersistHookFunc)(SEXP, SEXP);
    SEXP OutPersistHookData;
};

typedef struct R_inpstream_st *R_inpstream_t;
struct R_inpstream_st {
    R_pstream_data_t data;
    R_pstream_format_t type;
    int (*InChar)(R_inpstream_t);
    void (*InBytes)(R_inpstream_t, void *, int);
    SEXP (*InPersistHookFunc)(SEXP, SEXP);
    SEXP InPersistHookData;
    char native_encoding[R_CODESET_MAX + 1];
    void *nat2nat_obj, *nat2utf8_obj;
};

#ifndef RSUB_H
extern SEXP R_GlobalEnv;
extern SEXP R_BaseEnv;
extern SEXP R_EmptyEnv;
extern SEXP R_BaseNamespace;
extern SEXP R_NamespaceRegistry;
extern SEXP R_NaString;
extern SEXP R_BlankString;
extern SEXP R_TrueValue;
extern SEXP R_FalseValue;
extern SEXP R_LogicalNAValue;
extern SEXP R_BlankScalarString;
extern SEXP R_Srcref;
extern SEXP R_CurrentExpression;
extern SEXP R_InBCInterpreter;
extern SEXP R_AsCharacterSymbol;
extern SEXP R_AtsignSymbol;
extern SEXP R_BaseSymbol;
extern SEXP R_baseSymbol;
extern SEXP R_BraceSymbol;
extern SEXP R_Bracket2Symbol;
extern SEXP R_BracketSymbol;
extern SEXP R_ClassSymbol;
extern SEXP R_DeviceSymbol;
extern SEXP R_DimNamesSymbol;
extern SEXP R_DimSymbol;
extern SEXP R_DollarSymbol;
extern SEXP R_DotsSymbol;
extern SEXP R_DoubleColonSymbol;
extern SEXP R_DropSymbol;
extern SEXP R_EvalSymbol;
extern SEXP R_FunctionSymbol;
extern SEXP R_LastvalueSymbol;
extern SEXP R_LevelsSymbol;
extern SEXP R_ModeSymbol;
extern SEXP R_NaRmSymbol;
extern SEXP R_NameSymbol;
extern SEXP R_NamesSymbol;
extern SEXP R_NamespaceEnvSymbol;
extern SEXP R_PackageSymbol;
extern SEXP R_PreviousSymbol;
extern SEXP R_QuoteSymbol;
extern SEXP R_RowNamesSymbol;
extern SEXP R_SeedsSymbol;
extern SEXP R_SortListSymbol;
extern SEXP R_SourceSymbol;
extern SEXP R_SrcfileSymbol;
extern SEXP R_SrcrefSymbol;
extern SEXP R_SpecSymbol;
extern SEXP R_TripleColonSymbol;
extern SEXP R_TspSymbol;
extern SEXP R_dot_Generic;
extern SEXP R_dot_Method;
extern SEXP R_dot_defined;
extern SEXP R_dot_packageName;
extern SEXP R_dot_target;
#endif
extern SEXP R_NilValue, R_UnboundValue, R_MissingArg;
#define NA_STRING R_NaString

/* Rf_error and Rf_warning, with the call to report. */
NORET void Rf_errorcall(SEXP call, const char *format, ...) R_PRINTF_FORMAT(2, 3);
void Rf_warningcall(SEXP call, const char *format, ...) R_PRINTF_FORMAT(2, 3);
void Rf_warningcall_immediate(SEXP call, const char *format, ...) R_PRINTF_FORMAT(2, 3);
/* A vector whose numbers or bytes are not yet set. Strings start empty, and list elements `R_NilValue`. */
SEXP Rf_allocVector(SEXPTYPE ty, R_xlen_t length);
/* A vector in memory from `allocator`, unless that is null. */
SEXP Rf_allocVector3(SEXPTYPE ty, R_xlen_t length, R_allocator_t *allocator);
SEXP Rf_allocMatrix(SEXPTYPE ty, int rows, int columns);
SEXP Rf_alloc3DArray(SEXPTYPE ty, int rows, int columns, int faces);
SEXP Rf_allocArray(SEXPTYPE ty, SEXP dim);
SEXP Rf_allocList(int length);
#if RSUB_API >= 404
SEXP Rf_allocLang(int length);
#endif
SEXP Rf_allocS4Object(void);
/* An object of three pointers, all `R_NilValue`. */
SEXP Rf_allocSExp(SEXPTYPE ty);
/* A vector with these names. The array ends with an empty string. */
SEXP Rf_mkNamed(SEXPTYPE ty, const char **names);
/* A shared constant, which needs no protection and must not be changed. */
SEXP Rf_ScalarLogical(int value);
SEXP Rf_ScalarInteger(int value);
SEXP Rf_ScalarReal(double value);
SEXP Rf_ScalarComplex(Rcomplex value);
SEXP Rf_ScalarRaw(Rbyte value);
SEXP Rf_ScalarString(SEXP value);
SEXP Rf_duplicate(SEXP x);
/* A copy that shares its elements with `x`. */
SEXP Rf_shallow_duplicate(SEXP x);
/* `x` itself, marked so that it is copied before any change. */
SEXP Rf_lazy_duplicate(SEXP x);
/* A copy whose attributes may be changed. */
SEXP R_duplicate_attr(SEXP x);
SEXP R_shallow_duplicate_attr(SEXP x);
/* GNU R may wrap `x` to avoid a later copy. rsub has no wrappers, and gives `x`. */
SEXP R_tryWrap(SEXP x);
/* Fills `to` with the elements of `from`, recycled. */
void Rf_copyVector(SEXP to, SEXP from);
void Rf_copyMatrix(SEXP to, SEXP from, Rboolean by_row);
void Rf_copyListMatrix(SEXP to, SEXP from, Rboolean by_row);
/* `x` itself if it has type `ty`, or else a converted copy. */
SEXP Rf_coerceVector(SEXP x, SEXPTYPE ty);
SEXP Rf_PairToVectorList(SEXP x);
SEXP Rf_VectorToPairList(SEXP x);
SEXP Rf_asCharacterFactor(SEXP x);
/* The first element converted, or `NA`. */
int Rf_asLogical(SEXP x);
int Rf_asInteger(SEXP x);
double Rf_asReal(SEXP x);
Rcomplex Rf_asComplex(SEXP x);
/* A double or complex number reads as `print` shows it. */
SEXP Rf_asChar(SEXP x);
#if RSUB_API >= 405
/* A single `TRUE` or `FALSE`; anything else is an error. */
rsub_bool Rf_asBool(SEXP x);
#endif
#if RSUB_API >= 405
Rboolean Rf_asRboolean(SEXP x);
#endif
/* `identical`. `flags` is a sum of `IDENT_` constants: 16 for R's defaults. */
Rboolean R_compute_identical(SEXP x, SEXP y, int flags);
SEXP ALTREP_CLASS(SEXP x);
SEXP R_altrep_data1(SEXP x);
SEXP R_altrep_data2(SEXP x);
void R_set_altrep_data1(SEXP x, SEXP value);
void R_set_altrep_data2(SEXP x, SEXP value);
#if RSUB_API >= 406
/* The name of an ALTREP object's class as a symbol; `R_NilValue` for any other object. */
SEXP R_altrep_class_name(SEXP x);
#endif
#if RSUB_API >= 406
SEXP R_altrep_class_package(SEXP x);
#endif
/* The attributes as stored: a tagged pairlist. */
SEXP ATTRIB(SEXP x);
/* Stores the list as it is, with no checks of its values, and leaves the object bit alone. */
void SET_ATTRIB(SEXP x, SEXP list);
#if RSUB_API >= 405
int ANY_ATTRIB(SEXP x);
#endif
#if RSUB_API >= 405
void CLEAR_ATTRIB(SEXP x);
#endif
void DUPLICATE_ATTRIB(SEXP to, SEXP from);
void SHALLOW_DUPLICATE_ATTRIB(SEXP to, SEXP from);
/* Copies the attributes other than names, dim and dimnames. */
void Rf_copyMostAttrib(SEXP from, SEXP to);
/* The attribute `name` of `x`, or `R_NilValue`. It allocates only for row names and for the names of a pairlist. */
SEXP Rf_getAttrib(SEXP x, SEXP name);
/*
 Sets an attribute by R's rules, or removes it for `R_NilValue`.
 As in GNU R, it returns `x` for an attribute that shapes it, `R_NilValue` for the class, and otherwise `value`.
 */
SEXP Rf_setAttrib(SEXP x, SEXP name, SEXP value);
SEXP Rf_namesgets(SEXP x, SEXP names);
SEXP Rf_dimgets(SEXP x, SEXP dim);
SEXP Rf_dimnamesgets(SEXP x, SEXP dimnames);
SEXP Rf_classgets(SEXP x, SEXP classes);
#if RSUB_API >= 406
/* `class(x)`. */
SEXP R_class(SEXP x);
#endif
#if RSUB_API >= 406
/* `attributes(x)`. */
SEXP R_getAttributes(SEXP x);
#endif
#if RSUB_API >= 406
SEXP R_getAttribNames(SEXP x);
#endif
#if RSUB_API >= 406
R_xlen_t R_getAttribCount(SEXP x);
#endif
#if RSUB_API >= 406
rsub_bool R_hasAttrib(SEXP x, SEXP name);
#endif
#if RSUB_API >= 406
/* Calls `visit(name, value, data)` for each attribute until that gives something other than a null pointer. */
SEXP R_mapAttrib(SEXP x, SEXP (*visit)(SEXP, SEXP, void*), void *data);
#endif
SEXP Rf_GetArrayDimnames(SEXP x);
SEXP Rf_GetRowNames(SEXP dimnames);
SEXP Rf_GetColNames(SEXP dimnames);
/* Gives a matrix's row and column names, and the names of those two, or null pointers. */
void Rf_GetMatrixDimnames(SEXP x, SEXP *rows, SEXP *columns, const char **row_title, const char **column_title);
#if RSUB_API >= 406
R_BindingType_t R_GetBindingType(SEXP name, SEXP env);
#endif
#if RSUB_API >= 406
SEXP R_DelayedBindingExpression(SEXP name, SEXP env);
#endif
#if RSUB_API >= 406
SEXP R_DelayedBindingEnvironment(SEXP name, SEXP env);
#endif
#if RSUB_API >= 406
SEXP R_ForcedBindingExpression(SEXP name, SEXP env);
#endif
#if RSUB_API >= 406
void R_MakeDelayedBinding(SEXP name, SEXP code, SEXP code_env, SEXP env);
#endif
#if RSUB_API >= 406
void R_MakeForcedBinding(SEXP name, SEXP code, SEXP value, SEXP env);
#endif
#if RSUB_API >= 406
void R_MakeMissingBinding(SEXP name, SEXP env);
#endif
#if RSUB_API >= 406
/* The nearest environment that binds `...`, or `R_EmptyEnv`. */
SEXP R_findDotsEnv(SEXP env);
#endif
#if RSUB_API >= 406
Rboolean R_DotsExist(SEXP env);
#endif
#if RSUB_API >= 406
int R_DotsLength(SEXP env);
#endif
#if RSUB_API >= 406
SEXP R_DotsNames(SEXP env);
#endif
#if RSUB_API >= 406
/* The value of element `i` of `...`, counting from 1. */
SEXP R_DotsElt(int i, SEXP env);
#endif
#if RSUB_API >= 406
R_DotType_t R_GetDotType(int i, SEXP env);
#endif
#if RSUB_API >= 406
SEXP R_DotDelayedExpression(int i, SEXP env);
#endif
#if RSUB_API >= 406
SEXP R_DotDelayedEnvironment(int i, SEXP env);
#endif
#if RSUB_API >= 406
SEXP R_DotForcedExpression(int i, SEXP env);
#endif
SEXP CAR(SEXP x);
SEXP SETCAR(SEXP x, SEXP value);
SEXP CADR(SEXP x);
SEXP SETCADR(SEXP x, SEXP value);
SEXP CADDR(SEXP x);
SEXP SETCADDR(SEXP x, SEXP value);
SEXP CADDDR(SEXP x);
SEXP SETCADDDR(SEXP x, SEXP value);
SEXP CAD4R(SEXP x);
SEXP SETCAD4R(SEXP x, SEXP value);
#if RSUB_API >= 403
SEXP CAD5R(SEXP x);
#endif
SEXP Rf_list1(SEXP a);
SEXP Rf_lang1(SEXP a);
SEXP Rf_list2(SEXP a, SEXP b);
SEXP Rf_lang2(SEXP a, SEXP b);
SEXP Rf_list3(SEXP a, SEXP b, SEXP c);
SEXP Rf_lang3(SEXP a, SEXP b, SEXP c);
SEXP Rf_list4(SEXP a, SEXP b, SEXP c, SEXP d);
SEXP Rf_lang4(SEXP a, SEXP b, SEXP c, SEXP d);
SEXP Rf_list5(SEXP a, SEXP b, SEXP c, SEXP d, SEXP e);
SEXP Rf_lang5(SEXP a, SEXP b, SEXP c, SEXP d, SEXP e);
SEXP Rf_list6(SEXP a, SEXP b, SEXP c, SEXP d, SEXP e, SEXP f);
SEXP Rf_lang6(SEXP a, SEXP b, SEXP c, SEXP d, SEXP e, SEXP f);
SEXP CDR(SEXP x);
SEXP CDDR(SEXP x);
SEXP CDDDR(SEXP x);
SEXP CAAR(SEXP x);
SEXP CDAR(SEXP x);
SEXP TAG(SEXP x);
SEXP SETCDR(SEXP x, SEXP value);
void SET_TAG(SEXP x, SEXP tag);
SEXP Rf_cons(SEXP head, SEXP tail);
SEXP Rf_lcons(SEXP function, SEXP arguments);
SEXP Rf_nthcdr(SEXP x, int n);
/* Element `i` of a pairlist, or `R_NilValue`. */
SEXP Rf_elt(SEXP list, int i);
/* The last cell. */
SEXP Rf_lastElt(SEXP list);
/* Joins two pairlists by changing the first. */
SEXP Rf_listAppend(SEXP first, SEXP second);
/* Evaluates at top level. On an error it prints the message, sets `failed` and gives a null pointer. */
SEXP R_tryEval(SEXP code, SEXP env, int *failed);
SEXP R_tryEvalSilent(SEXP code, SEXP env, int *failed);
/* The text of the last error that reached top level. */
const char *R_curErrorBuf(void);
/* Calls `action` at top level, and says whether it returned. */
Rboolean R_ToplevelExec(void (*action)(void*), void *data);
/* Calls `body`, and then `cleanup` however that ended. */
SEXP R_ExecWithCleanup(SEXP (*body)(void*), void *data, void (*cleanup)(void*), void *cleanup_data);
/* `tryCatch` for the conditions of `classes`. `handler` and `finally` may be null. */
SEXP R_tryCatch(SEXP (*body)(void*),
                void *data,
                SEXP classes,
                SEXP (*handler)(SEXP, void*),
                void *handler_data,
                void (*finally)(void*),
                void *finally_data);
SEXP R_tryCatchError(SEXP (*body)(void*), void *data, SEXP (*handler)(SEXP, void*), void *handler_data);
/* Calls `handler` where an error arises, before anything is unwound. */
SEXP R_withCallingErrorHandler(SEXP (*body)(void*), void *data, SEXP (*handler)(SEXP, void*), void *handler_data);
SEXP R_MakeUnwindCont(void);
/* Resumes the jump that `R_UnwindProtect` stored in `token`. */
void R_ContinueUnwind(SEXP token) NORET;
/*
 Calls `body`, then `cleanup` with whether a jump left it. The jump goes on when `cleanup` returns; if that leaves by
 longjmp or an exception, `token` can resume the jump later.
 */
SEXP R_UnwindProtect(SEXP (*body)(void*), void *data, void (*cleanup)(void*, Rboolean), void *cleanup_data, SEXP token);
/* With `hashed` false, `size` is ignored. A `parent` of `R_NilValue` means the empty environment. */
SEXP R_NewEnv(SEXP parent, int hashed, int size);
SEXP ENCLOS(SEXP env);
#if RSUB_API >= 405
/* `R_NilValue` for the empty environment. */
SEXP R_ParentEnv(SEXP env);
#endif
/* The bindings as a pairlist. Those of a hashed environment are in `HASHTAB`. */
SEXP FRAME(SEXP env);
SEXP HASHTAB(SEXP env);
void SET_ENCLOS(SEXP env, SEXP parent);
void SET_FRAME(SEXP env, SEXP frame);
void SET_HASHTAB(SEXP env, SEXP table);
/* What the nearest binding holds, which may be a promise, or `R_UnboundValue`. */
SEXP Rf_findVar(SEXP name, SEXP env);
/* As `findVar`, in `env` alone. */
SEXP Rf_findVarInFrame(SEXP env, SEXP name);
SEXP Rf_findVarInFrame3(SEXP env, SEXP name, Rboolean _get);
SEXP Rf_findFun(SEXP name, SEXP env);
Rboolean R_existsVarInFrame(SEXP env, SEXP name);
#if RSUB_API >= 405
/* `get`: a variable's value, with any promise forced. */
SEXP R_getVar(SEXP name, SEXP env, Rboolean inherits);
#endif
#if RSUB_API >= 405
SEXP R_getVarEx(SEXP name, SEXP env, Rboolean inherits, SEXP otherwise);
#endif
void Rf_defineVar(SEXP name, SEXP value, SEXP env);
/* Assigns to the nearest binding, or else in the global environment. */
void Rf_setVar(SEXP name, SEXP value, SEXP env);
/* Assigns in the base environment. */
void Rf_gsetVar(SEXP name, SEXP value, SEXP _env);
void R_removeVarFromFrame(SEXP name, SEXP env);
/* The sorted names of the variables. */
SEXP R_lsInternal(SEXP env, Rboolean all);
SEXP R_lsInternal3(SEXP env, Rboolean all, Rboolean sorted);
#if RSUB_API >= 406
SEXP R_envSymbols(SEXP env);
#endif
void R_LockEnvironment(SEXP env, Rboolean with_bindings);
Rboolean R_EnvironmentIsLocked(SEXP env);
void R_LockBinding(SEXP name, SEXP env);
void R_unLockBinding(SEXP name, SEXP env);
Rboolean R_BindingIsLocked(SEXP name, SEXP env);
Rboolean R_BindingIsActive(SEXP name, SEXP env);
void R_MakeActiveBinding(SEXP name, SEXP function, SEXP env);
SEXP R_ActiveBindingFunction(SEXP name, SEXP env);
/* Whether the environment has a locked or active binding. */
Rboolean R_HasFancyBindings(SEXP env);
SEXP Rf_topenv(SEXP target, SEXP env);
Rboolean R_IsNamespaceEnv(SEXP env);
SEXP R_NamespaceEnvSpec(SEXP env);
Rboolean R_IsPackageEnv(SEXP env);
SEXP R_PackageEnvName(SEXP env);
/* A package's namespace, loaded if need be. */
SEXP R_FindNamespace(SEXP name);
SEXP R_FindPackageEnv(SEXP name);
#if RSUB_API >= 406
/* A namespace that is loaded or imported, or `R_NilValue`. */
SEXP R_getRegisteredNamespace(const char *name);
#endif
SEXP Rf_eval(SEXP code, SEXP env);
/* Evaluates a call, forcing its first `count` arguments before the function starts. */
SEXP R_forceAndCall(SEXP call, int count, SEXP env);
/* Calls a closure with a pairlist of arguments, adding the tagged `variables` to its frame. */
SEXP Rf_applyClosure(SEXP call, SEXP closure, SEXP arguments, SEXP env, SEXP variables);
SEXP Rf_substitute(SEXP code, SEXP env);
/* The frame of the R function that is running, or the global environment. */
SEXP R_GetCurrentEnv(void);
/*
 The source reference of the running statement, `skip` calls further out, or `R_NilValue`. A negative `skip`
 counts from the outermost.
 */
SEXP R_GetCurrentSrcref(int skip);
SEXP R_GetSrcFilename(SEXP srcref);
/* Runs a shell command and gives its exit status. */
int R_system(const char *command);
SEXP Rf_GetOption1(SEXP name);
SEXP Rf_GetOption(SEXP name, SEXP _env);
int Rf_GetOptionDigits(void);
int Rf_GetOptionWidth(void);
SEXP FORMALS(SEXP x);
#if RSUB_API >= 405
SEXP R_ClosureFormals(SEXP x);
#endif
SEXP CLOENV(SEXP x);
#if RSUB_API >= 405
SEXP R_ClosureEnv(SEXP x);
#endif
SEXP PRCODE(SEXP x);
SEXP R_PromiseExpr(SEXP x);
SEXP PRENV(SEXP x);
SEXP PRVALUE(SEXP x);
SEXP BODY(SEXP x);
#if RSUB_API >= 405
SEXP R_ClosureBody(SEXP x);
#endif
SEXP R_ClosureExpr(SEXP x);
void SET_FORMALS(SEXP x, SEXP formals);
void SET_BODY(SEXP x, SEXP body);
void SET_CLOENV(SEXP x, SEXP env);
#if RSUB_API >= 405
SEXP R_mkClosure(SEXP formals, SEXP body, SEXP env);
#endif
SEXP Rf_mkCLOSXP(SEXP formals, SEXP body, SEXP env);
/* A copy of a closure's body, less the source references of its outermost call. */
SEXP R_body_no_src(SEXP x);
/* Gives `code`: rsub keeps only the expression of byte code. */
SEXP R_BytecodeExpr(SEXP code);
SEXP Rf_mkPROMISE(SEXP code, SEXP env);
void SET_PRVALUE(SEXP x, SEXP value);
void SET_PRCODE(SEXP x, SEXP code);
void SET_PRENV(SEXP x, SEXP env);
/* `kind` is `HT_TYPE_IDENTICAL` or `HT_TYPE_ADDRESS`. */
R_hashtab_type R_mkhashtab(int kind, int _size);
R_hashtab_type R_asHashtable(SEXP x);
SEXP R_HashtabSEXP(R_hashtab_type table);
int R_isHashtable(SEXP x);
int R_numhash(R_hashtab_type table);
int R_typhash(R_hashtab_type table);
SEXP R_gethash(R_hashtab_type table, SEXP key, SEXP otherwise);
SEXP R_sethash(R_hashtab_type table, SEXP key, SEXP value);
int R_remhash(R_hashtab_type table, SEXP key);
void R_clrhash(R_hashtab_type table);
/* Calls an R function with each key and value. */
SEXP R_maphash(R_hashtab_type table, SEXP visit);
/*
 Calls `visit(key, value, data)` for each entry, until that gives something other than a null pointer, and gives
 that. A runtime that follows a release before 4.6 takes `visit` to have no result.
 */
SEXP R_maphashC(R_hashtab_type table, SEXP (*visit)(SEXP, SEXP, void*), void *data);
int RDEBUG(SEXP x);
void SET_RDEBUG(SEXP x, int on);
int ENV_DEBUG(SEXP x);
void SET_ENV_DEBUG(SEXP x, int on);
int RSTEP(SEXP x);
void SET_RSTEP(SEXP x, int on);
int RTRACE(SEXP x);
void SET_RTRACE(SEXP x, int on);
int TRACE(SEXP x);
void SET_TRACE(SEXP x, int on);
/* The general-purpose bits. */
int LEVELS(SEXP x);
void SETLEVELS(SEXP x, int bits);
/* The general-purpose bits. */
int ENVFLAGS(SEXP x);
void SET_ENVFLAGS(SEXP x, int bits);
/* The general-purpose bits. */
int PRSEEN(SEXP x);
void SET_PRSEEN(SEXP x, int bits);
int TYPEOF(SEXP x);
/* Retypes an object in place, to a type with the same layout. */
void SET_TYPEOF(SEXP x, int ty);
int OBJECT(SEXP x);
void SET_OBJECT(SEXP x, int on);
/* Its bit among the general-purpose ones, or 0. */
int IS_S4_OBJECT(SEXP x);
void SET_S4_OBJECT(SEXP x);
void UNSET_S4_OBJECT(SEXP x);
int ALTREP(SEXP x);
int DDVAL(SEXP x);
/* Whether a binding is an argument that the caller left out: 1, or 2 if it has a default. */
int MISSING(SEXP x);
/* The collector's mark, which is always clear while other code runs. */
int MARK(SEXP _x);
/* How many variables and containers hold `x`. It may be too high, and is never too low. */
int REFCNT(SEXP x);
int NAMED(SEXP x);
/* Does nothing, since the runtime counts references itself. */
void SET_NAMED(SEXP _x, int _named);
void MARK_NOT_MUTABLE(SEXP x);
const char *Rf_type2char(SEXPTYPE ty);
#if RSUB_API >= 404
const char *R_typeToChar(SEXP x);
#endif
SEXP Rf_type2str(SEXPTYPE ty);
/* `R_NilValue` for a code that is no type's. */
SEXP Rf_type2str_nowarn(SEXPTYPE ty);
SEXP Rf_type2rstr(SEXPTYPE ty);
/* The type that `typeof` calls `name`, or `(SEXPTYPE) -1`. */
SEXPTYPE Rf_str2type(const char *name);
/* `match(x, table, nomatch)`. May allocate. */
SEXP Rf_match(SEXP table, SEXP x, int nomatch);
/* May allocate. */
SEXP Rf_duplicated(SEXP x, Rboolean from_last);
/* The position from 1 of the first repeated element, or 0. May allocate. */
R_xlen_t Rf_any_duplicated(SEXP x, Rboolean from_last);
/* May allocate. */
R_xlen_t Rf_any_duplicated3(SEXP x, SEXP incomparables, Rboolean from_last);
/* Fills `index` with the positions, from 0, that sort by the pairlist of vectors `keys`. */
void R_orderVector(int *index, int n, SEXP keys, Rboolean nalast, Rboolean decreasing);
void R_orderVector1(int *index, int n, SEXP key, Rboolean nalast, Rboolean decreasing);
Rboolean Rf_isUnsorted(SEXP x, Rboolean strictly);
Rboolean Rf_isNull(SEXP x);
Rboolean Rf_isSymbol(SEXP x);
Rboolean Rf_isLogical(SEXP x);
/* False for a factor. */
Rboolean Rf_isInteger(SEXP x);
Rboolean Rf_isReal(SEXP x);
Rboolean Rf_isComplex(SEXP x);
Rboolean Rf_isString(SEXP x);
Rboolean Rf_isExpression(SEXP x);
Rboolean Rf_isEnvironment(SEXP x);
Rboolean Rf_isObject(SEXP x);
Rboolean Rf_isS4(SEXP x);
/* Logical, integer or double, and not a factor. */
Rboolean Rf_isNumeric(SEXP x);
/* Numeric or complex. */
Rboolean Rf_isNumber(SEXP x);
Rboolean Rf_isVector(SEXP x);
Rboolean Rf_isVectorAtomic(SEXP x);
Rboolean Rf_isVectorList(SEXP x);
/* A list or `R_NilValue`. */
Rboolean Rf_isNewList(SEXP x);
/* A pairlist or `R_NilValue`. */
Rboolean Rf_isList(SEXP x);
Rboolean Rf_isPairList(SEXP x);
Rboolean Rf_isLanguage(SEXP x);
Rboolean Rf_isFunction(SEXP x);
Rboolean Rf_isPrimitive(SEXP x);
Rboolean Rf_isArray(SEXP x);
Rboolean Rf_isMatrix(SEXP x);
Rboolean Rf_isTs(SEXP x);
Rboolean Rf_isFactor(SEXP x);
Rboolean Rf_isOrdered(SEXP x);
Rboolean Rf_isUnordered(SEXP x);
Rboolean Rf_isFrame(SEXP x);
#if RSUB_API >= 405
Rboolean Rf_isDataFrame(SEXP x);
#endif
#if RSUB_API >= 406
Rboolean Rf_isScalarString(SEXP x);
#endif
Rboolean Rf_isValidString(SEXP x);
/* A character vector whose first string is not empty. */
Rboolean Rf_isValidStringF(SEXP x);
/* A symbol of the form `%name%`. */
Rboolean Rf_isUserBinop(SEXP x);
/* A list whose elements are all vectors of at most one element. */
Rboolean Rf_isVectorizable(SEXP x);
/* Whether a string is empty, or is `R_NilValue`. */
Rboolean Rf_StringBlank(SEXP x);
#if RSUB_API >= 405
Rboolean Rf_charIsASCII(SEXP x);
#endif
#if RSUB_API >= 405
Rboolean Rf_charIsUTF8(SEXP x);
#endif
#if RSUB_API >= 405
Rboolean Rf_charIsLatin1(SEXP x);
#endif
#if RSUB_API >= 404
Rboolean R_isTRUE(SEXP x);
#endif
int Rf_nrows(SEXP x);
int Rf_ncols(SEXP x);
#if RSUB_API >= 406
/* `NROW(x)`, which also understands data frames. */
R_xlen_t R_nrow(SEXP x);
#endif
#if RSUB_API >= 406
R_xlen_t R_ncol(SEXP x);
#endif
int Rf_nlevels(SEXP x);
/* Whether two arrays have the same dimensions. */
Rboolean Rf_conformable(SEXP x, SEXP y);
/* Whether `name` is in the class attribute of `x`. An S4 object's superclasses are not. */
Rboolean Rf_inherits(SEXP x, const char *name);
void *R_ExternalPtrAddr(SEXP x);
void *EXTPTR_PTR(SEXP x);
SEXP R_ExternalPtrTag(SEXP x);
SEXP EXTPTR_TAG(SEXP x);
SEXP R_ExternalPtrProtected(SEXP x);
SEXP EXTPTR_PROT(SEXP x);
SEXP Rf_protect(SEXP x);
void Rf_unprotect(int count);
/* Takes `x` off the protect stack, wherever it is. */
void Rf_unprotect_ptr(SEXP x);
void R_ProtectWithIndex(SEXP x, PROTECT_INDEX *index);
void R_Reprotect(SEXP x, PROTECT_INDEX index);
/* Keeps `x` until it has been released as many times. */
void R_PreserveObject(SEXP x);
/* Static destructors call this late, so it does nothing when the runtime has gone. */
void R_ReleaseObject(SEXP x);
/* A set that keeps its members alive for as long as it is protected itself. */
SEXP R_NewPreciousMSet(int size);
void R_PreserveInMSet(SEXP x, SEXP set);
void R_ReleaseFromMSet(SEXP x, SEXP set);
void R_ReleaseMSet(SEXP set, int _keep_size);
SEXP R_MakeExternalPtr(void *address, SEXP tag, SEXP kept);
SEXP R_MakeExternalPtrFn(DL_FUNC function, SEXP tag, SEXP kept);
DL_FUNC R_ExternalPtrAddrFn(SEXP x);
void R_SetExternalPtrAddr(SEXP x, void *address);
void R_ClearExternalPtr(SEXP x);
void R_SetExternalPtrProtected(SEXP x, SEXP kept);
void R_SetExternalPtrTag(SEXP x, SEXP tag);
/* Keeps `value` for as long as `key`, an environment or external pointer, is reachable. */
SEXP R_MakeWeakRef(SEXP key, SEXP value, SEXP finalizer, Rboolean on_exit);
SEXP R_MakeWeakRefC(SEXP key, SEXP value, R_CFinalizer_t finalizer, Rboolean on_exit);
SEXP R_WeakRefKey(SEXP x);
SEXP R_WeakRefValue(SEXP x);
void R_RunWeakRefFinalizer(SEXP x);
void R_RegisterFinalizer(SEXP x, SEXP finalizer);
void R_RegisterFinalizerEx(SEXP x, SEXP finalizer, Rboolean on_exit);
void R_RegisterCFinalizer(SEXP x, R_CFinalizer_t finalizer);
void R_RegisterCFinalizerEx(SEXP x, R_CFinalizer_t finalizer, Rboolean on_exit);
void R_RunPendingFinalizers(void);
void R_RunExitFinalizers(void);
/* Changes the length, within the room that the vector was allocated with. */
void SETLENGTH(SEXP x, R_xlen_t length);
R_xlen_t TRUELENGTH(SEXP x);
R_xlen_t XTRUELENGTH(SEXP x);
void SET_TRUELENGTH(SEXP x, R_xlen_t value);
void SET_GROWABLE_BIT(SEXP x);
int IS_GROWABLE(SEXP x);
#if RSUB_API >= 406
SEXP R_allocResizableVector(SEXPTYPE ty, R_xlen_t most);
#endif
#if RSUB_API >= 406
SEXP R_duplicateAsResizable(SEXP x);
#endif
#if RSUB_API >= 406
rsub_bool R_isResizable(SEXP x);
#endif
#if RSUB_API >= 406
R_xlen_t R_maxLength(SEXP x);
#endif
#if RSUB_API >= 406
/*
 Changes the length of a resizable vector, and drops its names and dimensions.
 A list or a character vector forgets the elements that are cut off.
 */
void R_resizeVector(SEXP x, R_xlen_t length);
#endif
/* A copy cut or padded to `length`. */
SEXP Rf_xlengthgets(SEXP x, R_xlen_t length);
SEXP Rf_lengthgets(SEXP x, R_len_t length);
/* The length of anything, which must fit an `int`. */
R_len_t Rf_length(SEXP x);
R_xlen_t Rf_xlength(SEXP x);
SEXP R_do_slot(SEXP object, SEXP name);
SEXP R_do_slot_assign(SEXP object, SEXP name, SEXP value);
int R_has_slot(SEXP object, SEXP name);
/* The definition of a class, which must exist. */
SEXP R_do_MAKE_CLASS(const char *name);
/* The definition of a class, or `R_NilValue`. */
SEXP R_getClassDef(const char *name);
SEXP R_getClassDef_R(SEXP name);
/* A copy of a class's prototype. */
SEXP R_do_new_object(SEXP definition);
Rboolean R_isVirtualClass(SEXP class_, SEXP _env);
Rboolean R_extends(SEXP class_, SEXP ancestor, SEXP _env);
/* A class followed by all that it extends. */
SEXP R_S4_extends(SEXP class_, SEXP _use_table);
/*
 The position in `valid`, which ends with "", of the class of `x` or the nearest that it extends and that is
 not virtual; else -1.
 */
int R_check_class_etc(SEXP x, const char **valid);
int R_check_class_and_super(SEXP x, const char **valid, SEXP _env);
/* Whether S4 dispatch is on. */
Rboolean R_has_methods_attached(void);
SEXP Rf_S3Class(SEXP x);
/* Whether `name` is an S3 class that the methods package registers. */
Rboolean Rf_isBasicClass(const char *name);
/*
 `x` with its S4 bit set to `flag`, copied if it is shared. To clear it with `complete` 1 or 2 gives the S3
 object that it extends. If there is none, 1 makes that an error and 2 gives `x`.
 */
SEXP Rf_asS4(SEXP x, Rboolean flag, int complete);
/* Sets up a stream that `R_Serialize` writes with `out_bytes`. Version 0 means 3. */
void R_InitOutPStream(R_outpstream_t stream,
                      R_pstream_data_t data,
                      R_pstream_format_t format,
                      int version,
                      void (*out_char)(R_outpstream_t, int),
                      void (*out_bytes)(R_outpstream_t, void*, int),
                      SEXP (*hook)(SEXP, SEXP),
                      SEXP hook_data);
/* Sets up a stream that `R_Unserialize` reads with `in_bytes`. */
void R_InitInPStream(R_inpstream_t stream,
                     R_pstream_data_t data,
                     R_pstream_format_t format,
                     int (*in_char)(R_inpstream_t),
                     void (*in_bytes)(R_inpstream_t, void*, int),
                     SEXP (*hook)(SEXP, SEXP),
                     SEXP hook_data);
/* Sets up a stream that writes to a file. */
void R_InitFileOutPStream(R_outpstream_t stream,
                          FILE *file,
                          R_pstream_format_t format,
                          int version,
                          SEXP (*hook)(SEXP, SEXP),
                          SEXP hook_data);
/* Sets up a stream that reads from a file. */
void R_InitFileInPStream(R_inpstream_t stream,
                         FILE *file,
                         R_pstream_format_t format,
                         SEXP (*hook)(SEXP, SEXP),
                         SEXP hook_data);
/* Writes `x` to a stream. May allocate. */
void R_Serialize(SEXP x, R_outpstream_t stream);
/* Reads one object from a stream. May allocate. */
SEXP R_Unserialize(R_inpstream_t stream);
/* A list of what the header of a stream says. May allocate. */
SEXP R_SerializeInfo(R_inpstream_t stream);
/* The one string with these bytes, in the native encoding, which is UTF-8. */
SEXP Rf_mkChar(const char *text);
SEXP Rf_mkCharCE(const char *text, cetype_t encoding);
SEXP Rf_mkCharLen(const char *text, int length);
SEXP Rf_mkCharLenCE(const char *text, int length, cetype_t encoding);
/* A character vector of one string. */
SEXP Rf_mkString(const char *text);
cetype_t Rf_getCharCE(SEXP x);
/* The text in the native encoding. A translation lasts as memory from `R_alloc` does. */
const char *Rf_translateChar(SEXP x);
const char *Rf_translateCharUTF8(SEXP x);
/* As `translateChar`, but a string of bytes is left as it is. */
const char *Rf_translateChar0(SEXP x);
/* A copy in memory from `R_alloc`. */
char *Rf_acopy_string(const char *text);
/* The symbol with this name. Symbols need no protection. */
SEXP Rf_install(const char *name);
SEXP Rf_installChar(SEXP name);
SEXP Rf_installTrChar(SEXP name);
SEXP Rf_installNoTrChar(SEXP name);
SEXP PRINTNAME(SEXP x);
/* A symbol's value in the base environment. */
SEXP SYMVALUE(SEXP x);
/* `R_NilValue`: rsub has no table of internal functions. */
SEXP INTERNAL(SEXP _x);
/* Whether two strings are equal, and neither empty nor `NA`. */
Rboolean Rf_NonNullStringMatch(SEXP x, SEXP y);
/* Whether `part` is `whole` or, unless `exact`, its start. */
Rboolean Rf_psmatch(const char *whole, const char *part, Rboolean exact);
Rboolean Rf_pmatch(SEXP formal, SEXP tag, Rboolean exact);
/* The position of `text` in a character vector, or -1. */
int Rf_stringPositionTr(SEXP strings, const char *text);
#if RSUB_API >= 403
/* The one expression in `text`. May allocate. */
SEXP R_ParseString(const char *text);
#endif
/* The value of the one expression in `text`, in `env` or, if that is null, in the base namespace. May allocate. */
SEXP R_ParseEvalString(const char *text, SEXP env);
/* Prints `x` as the top level does. May allocate. */
void Rf_PrintValue(SEXP x);
/* `nchar` of a `CHARSXP`, or -1 if it is invalid and `allow_na` is set. An error calls the string `name`. */
int R_nchar(SEXP string, nchar_type unit, Rboolean allow_na, Rboolean keep_na, const char *name);
/*
 `text` converted, in memory from `R_alloc`. A byte that cannot be becomes `<xx>`, `.` or `?` if
 `substitution` is 1, 2 or 3, and is dropped otherwise.
 */
const char *Rf_reEnc(const char *text, cetype_t from, cetype_t to, int substitution);
#if RSUB_API >= 403
/* `reEnc` between encodings that iconv knows by name. */
const char *Rf_reEnc3(const char *text, const char *from, const char *to, int substitution);
#endif
/* The data, to read and write. An ALTREP vector is expanded. */
int *LOGICAL(SEXP x);
/* The data, to read. */
const int *LOGICAL_RO(SEXP x);
/* The data of a vector that is not an ALTREP one. */
int *LOGICAL0(SEXP x);
/* The data, or null if getting them would expand the vector. */
const int *LOGICAL_OR_NULL(SEXP x);
int LOGICAL_ELT(SEXP x, R_xlen_t i);
void SET_LOGICAL_ELT(SEXP x, R_xlen_t i, int value);
/* Copies up to `n` elements from position `i` on, and gives how many there were. */
R_xlen_t LOGICAL_GET_REGION(SEXP x, R_xlen_t i, R_xlen_t n, int *buffer);
/* The data, to read and write. An ALTREP vector is expanded. */
int *INTEGER(SEXP x);
/* The data, to read. */
const int *INTEGER_RO(SEXP x);
/* The data of a vector that is not an ALTREP one. */
int *INTEGER0(SEXP x);
/* The data, or null if getting them would expand the vector. */
const int *INTEGER_OR_NULL(SEXP x);
int INTEGER_ELT(SEXP x, R_xlen_t i);
void SET_INTEGER_ELT(SEXP x, R_xlen_t i, int value);
/* Copies up to `n` elements from position `i` on, and gives how many there were. */
R_xlen_t INTEGER_GET_REGION(SEXP x, R_xlen_t i, R_xlen_t n, int *buffer);
/* The data, to read and write. An ALTREP vector is expanded. */
double *REAL(SEXP x);
/* The data, to read. */
const double *REAL_RO(SEXP x);
/* The data of a vector that is not an ALTREP one. */
double *REAL0(SEXP x);
/* The data, or null if getting them would expand the vector. */
const double *REAL_OR_NULL(SEXP x);
double REAL_ELT(SEXP x, R_xlen_t i);
void SET_REAL_ELT(SEXP x, R_xlen_t i, double value);
/* Copies up to `n` elements from position `i` on, and gives how many there were. */
R_xlen_t REAL_GET_REGION(SEXP x, R_xlen_t i, R_xlen_t n, double *buffer);
/* The data, to read and write. An ALTREP vector is expanded. */
Rcomplex *COMPLEX(SEXP x);
/* The data, to read. */
const Rcomplex *COMPLEX_RO(SEXP x);
/* The data of a vector that is not an ALTREP one. */
Rcomplex *COMPLEX0(SEXP x);
/* The data, or null if getting them would expand the vector. */
const Rcomplex *COMPLEX_OR_NULL(SEXP x);
Rcomplex COMPLEX_ELT(SEXP x, R_xlen_t i);
void SET_COMPLEX_ELT(SEXP x, R_xlen_t i, Rcomplex value);
/* Copies up to `n` elements from position `i` on, and gives how many there were. */
R_xlen_t COMPLEX_GET_REGION(SEXP x, R_xlen_t i, R_xlen_t n, Rcomplex *buffer);
/* The data, to read and write. An ALTREP vector is expanded. */
Rbyte *RAW(SEXP x);
/* The data, to read. */
const Rbyte *RAW_RO(SEXP x);
/* The data of a vector that is not an ALTREP one. */
Rbyte *RAW0(SEXP x);
/* The data, or null if getting them would expand the vector. */
const Rbyte *RAW_OR_NULL(SEXP x);
Rbyte RAW_ELT(SEXP x, R_xlen_t i);
void SET_RAW_ELT(SEXP x, R_xlen_t i, Rbyte value);
/* Copies up to `n` elements from position `i` on, and gives how many there were. */
R_xlen_t RAW_GET_REGION(SEXP x, R_xlen_t i, R_xlen_t n, Rbyte *buffer);
/* What an ALTREP class knows of the order, or `UNKNOWN_SORTEDNESS`. */
int LOGICAL_IS_SORTED(SEXP x);
/* Whether an ALTREP class knows that there is no `NA`. */
int LOGICAL_NO_NA(SEXP x);
/* What an ALTREP class knows of the order, or `UNKNOWN_SORTEDNESS`. */
int INTEGER_IS_SORTED(SEXP x);
/* Whether an ALTREP class knows that there is no `NA`. */
int INTEGER_NO_NA(SEXP x);
/* What an ALTREP class knows of the order, or `UNKNOWN_SORTEDNESS`. */
int REAL_IS_SORTED(SEXP x);
/* Whether an ALTREP class knows that there is no `NA`. */
int REAL_NO_NA(SEXP x);
/* What an ALTREP class knows of the order, or `UNKNOWN_SORTEDNESS`. */
int STRING_IS_SORTED(SEXP x);
/* Whether an ALTREP class knows that there is no `NA`. */
int STRING_NO_NA(SEXP x);
/* The length of a vector, which must fit an `int`. */
int LENGTH(SEXP x);
R_xlen_t XLENGTH(SEXP x);
int LENGTH_EX(SEXP x, const char *_file, int _line);
R_xlen_t XLENGTH_EX(SEXP x);
int IS_LONG_VEC(SEXP x);
int IS_SCALAR(SEXP x, int ty);
/* The bytes of a string, with a final NUL. */
const char *R_CHAR(SEXP x);
SEXP STRING_ELT(SEXP x, R_xlen_t i);
void SET_STRING_ELT(SEXP x, R_xlen_t i, SEXP value);
SEXP VECTOR_ELT(SEXP x, R_xlen_t i);
/* Gives `value`. */
SEXP SET_VECTOR_ELT(SEXP x, R_xlen_t i, SEXP value);
/* An element of an expression vector. */
SEXP XVECTOR_ELT(SEXP x, R_xlen_t i);
SEXP SET_XVECTOR_ELT(SEXP x, R_xlen_t i, SEXP value);
SEXP *STRING_PTR(SEXP x);
const SEXP *STRING_PTR_RO(SEXP x);
SEXP *VECTOR_PTR(SEXP x);
#if RSUB_API >= 405
const SEXP *VECTOR_PTR_RO(SEXP x);
#endif
/* The data of a vector of any type. */
void *DATAPTR(SEXP x);
const void *DATAPTR_RO(SEXP x);
const void *DATAPTR_OR_NULL(SEXP x);
void *STDVEC_DATAPTR(SEXP x);

#ifdef __cplusplus
}
#endif

#ifndef RSUB_NO_INLINE
#include <R_ext/Inline.h>
#endif

#define CHAR(x) R_CHAR(x)
#define CONS(head, tail) Rf_cons(head, tail)
#define LCONS(head, tail) Rf_lcons(head, tail)
#define PROTECT(x) Rf_protect(x)
#define UNPROTECT(count) Rf_unprotect(count)
#define UNPROTECT_PTR(x) Rf_unprotect_ptr(x)
#define PROTECT_WITH_INDEX(x, index) R_ProtectWithIndex(x, index)
#define REPROTECT(x, index) R_Reprotect(x, index)
#define BCODE_CONSTS(x) CDR(x)
#define BODY_EXPR(x) R_ClosureExpr(x)
#define PREXPR(x) R_PromiseExpr(x)
#define NO_ATTRIB(x) (ATTRIB(x) == R_NilValue)
#define IS_SIMPLE_SCALAR(x, type) (IS_SCALAR(x, type) && NO_ATTRIB(x))
#define error_return(message) { Rf_error("%s", message); return R_NilValue; }
#define errorcall_return(call, message) { Rf_errorcall(call, "%s", message); return R_NilValue; }

#define NO_REFERENCES(x) (REFCNT(x) == 0)
#define MAYBE_REFERENCED(x) (REFCNT(x) > 0)
#define MAYBE_SHARED(x) (REFCNT(x) > 1)
#define NOT_SHARED(x) (REFCNT(x) <= 1)
/* The runtime counts references itself. */
#define NAMEDMAX 7
#define INCREMENT_NAMED(x) ((void) (x))
#define DECREMENT_NAMED(x) ((void) (x))

#ifndef R_NO_REMAP
/* With arguments, so that members and variables can have these names. */
#define length(x) Rf_length(x)
#define xlength(x) Rf_xlength(x)
#ifndef RSUB_CXXR
#define mkSYMSXP Rf_mkSYMSXP
#endif
#define CreateTag Rf_CreateTag
#define DropDims Rf_DropDims
#define ExtractSubset Rf_ExtractSubset
#define FixupDigits Rf_FixupDigits
#define FixupWidth Rf_FixupWidth
#define GetArrayDimnames Rf_GetArrayDimnames
#define GetColNames Rf_GetColNames
#define GetMatrixDimnames Rf_GetMatrixDimnames
#define GetOption Rf_GetOption
#define GetOption1 Rf_GetOption1
#define GetOptionDigits Rf_GetOptionDigits
#define GetOptionWidth Rf_GetOptionWidth
#define GetRowNames Rf_GetRowNames
#define NonNullStringMatch Rf_NonNullStringMatch
#define PairToVectorList Rf_PairToVectorList
#define PrintValue Rf_PrintValue
#define S3Class Rf_S3Class
#define ScalarComplex Rf_ScalarComplex
#define ScalarInteger Rf_ScalarInteger
#define ScalarLogical Rf_ScalarLogical
#define ScalarRaw Rf_ScalarRaw
#define ScalarReal Rf_ScalarReal
#define ScalarString Rf_ScalarString
#define StringBlank Rf_StringBlank
#define VectorToPairList Rf_VectorToPairList
#define acopy_string Rf_acopy_string
#define addMissingVarsToNewEnv Rf_addMissingVarsToNewEnv
#define alloc3DArray Rf_alloc3DArray
#define allocArray Rf_allocArray
#define allocFormalsList2 Rf_allocFormalsList2
#define allocFormalsList3 Rf_allocFormalsList3
#define allocFormalsList4 Rf_allocFormalsList4
#define allocFormalsList5 Rf_allocFormalsList5
#define allocFormalsList6 Rf_allocFormalsList6
#if RSUB_API >= 404
#define allocLang Rf_allocLang
#endif
#define allocList Rf_allocList
#define allocMatrix Rf_allocMatrix
#define allocS4Object Rf_allocS4Object
#define allocSExp Rf_allocSExp
#define allocVector Rf_allocVector
#define allocVector3 Rf_allocVector3
#define any_duplicated Rf_any_duplicated
#define any_duplicated3 Rf_any_duplicated3
#define applyClosure Rf_applyClosure
#define arraySubscript Rf_arraySubscript
#if RSUB_API >= 405
#define asBool Rf_asBool
#endif
#define asChar Rf_asChar
#define asCharacterFactor Rf_asCharacterFactor
#define asComplex Rf_asComplex
#define asInteger Rf_asInteger
#define asLogical Rf_asLogical
#define asLogical2 Rf_asLogical2
#if RSUB_API >= 405
#define asRboolean Rf_asRboolean
#endif
#define asReal Rf_asReal
#define asS4 Rf_asS4
#if RSUB_API >= 405
#define charIsASCII Rf_charIsASCII
#endif
#if RSUB_API >= 405
#define charIsLatin1 Rf_charIsLatin1
#endif
#if RSUB_API >= 405
#define charIsUTF8 Rf_charIsUTF8
#endif
#define classgets Rf_classgets
#define coerceVector Rf_coerceVector
#define conformable Rf_conformable
#define cons Rf_cons
#define copyListMatrix Rf_copyListMatrix
#define copyMatrix Rf_copyMatrix
#define copyMostAttrib Rf_copyMostAttrib
#define copyVector Rf_copyVector
#define countContexts Rf_countContexts
#define defineVar Rf_defineVar
#define dimgets Rf_dimgets
#define dimnamesgets Rf_dimnamesgets
#define duplicate Rf_duplicate
#define duplicated Rf_duplicated
#define elt Rf_elt
#define errorcall Rf_errorcall
#define eval Rf_eval
#define findFun Rf_findFun
#define findFun3 Rf_findFun3
#define findFunctionForBody Rf_findFunctionForBody
#define findVar Rf_findVar
#define findVarInFrame Rf_findVarInFrame
#define findVarInFrame3 Rf_findVarInFrame3
#define fixSubset3Args Rf_fixSubset3Args
#define getAttrib Rf_getAttrib
#define getCharCE Rf_getCharCE
#define gsetVar Rf_gsetVar
#define inherits Rf_inherits
#define install Rf_install
#define installChar Rf_installChar
#define installDDVAL Rf_installDDVAL
#define installNoTrChar Rf_installNoTrChar
#define installS3Signature Rf_installS3Signature
#define installTrChar Rf_installTrChar
#define isArray Rf_isArray
#define isBasicClass Rf_isBasicClass
#define isComplex Rf_isComplex
#if RSUB_API >= 405
#define isDataFrame Rf_isDataFrame
#endif
#define isEnvironment Rf_isEnvironment
#define isExpression Rf_isExpression
#define isFactor Rf_isFactor
#define isFrame Rf_isFrame
#define isFree Rf_isFree
#define isFunction Rf_isFunction
#define isInteger Rf_isInteger
#define isLanguage Rf_isLanguage
#define isList Rf_isList
#define isLogical Rf_isLogical
#define isMatrix Rf_isMatrix
#define isNewList Rf_isNewList
#define isNull Rf_isNull
#define isNumber Rf_isNumber
#define isNumeric Rf_isNumeric
#define isObject Rf_isObject
#define isOrdered Rf_isOrdered
#define isPairList Rf_isPairList
#define isPrimitive Rf_isPrimitive
#define isReal Rf_isReal
#define isS4 Rf_isS4
#if RSUB_API >= 406
#define isScalarString Rf_isScalarString
#endif
#define isString Rf_isString
#define isSymbol Rf_isSymbol
#define isTs Rf_isTs
#define isUnmodifiedSpecSym Rf_isUnmodifiedSpecSym
#define isUnordered Rf_isUnordered
#define isUnsorted Rf_isUnsorted
#define isUserBinop Rf_isUserBinop
#define isValidString Rf_isValidString
#define isValidStringF Rf_isValidStringF
#define isVector Rf_isVector
#define isVectorAtomic Rf_isVectorAtomic
#define isVectorList Rf_isVectorList
#define isVectorizable Rf_isVectorizable
#define lang1 Rf_lang1
#define lang2 Rf_lang2
#define lang3 Rf_lang3
#define lang4 Rf_lang4
#define lang5 Rf_lang5
#define lang6 Rf_lang6
#define lastElt Rf_lastElt
#define lazy_duplicate Rf_lazy_duplicate
#define lcons Rf_lcons
#define lengthgets Rf_lengthgets
#define list1 Rf_list1
#define list2 Rf_list2
#define list3 Rf_list3
#define list4 Rf_list4
#define list5 Rf_list5
#define list6 Rf_list6
#define listAppend Rf_listAppend
#define match Rf_match
#define matchE Rf_matchE
#define mkCLOSXP Rf_mkCLOSXP
#define mkChar Rf_mkChar
#define mkCharCE Rf_mkCharCE
#define mkCharLen Rf_mkCharLen
#define mkCharLenCE Rf_mkCharLenCE
#define mkNamed Rf_mkNamed
#define mkPROMISE Rf_mkPROMISE
#define mkString Rf_mkString
#define namesgets Rf_namesgets
#define ncols Rf_ncols
#define nlevels Rf_nlevels
#define nrows Rf_nrows
#define nthcdr Rf_nthcdr
#define pmatch Rf_pmatch
#define printwhere Rf_printwhere
#define protect Rf_protect
#define psmatch Rf_psmatch
#define reEnc Rf_reEnc
#if RSUB_API >= 403
#define reEnc3 Rf_reEnc3
#endif
#define readS3VarsFromFrame Rf_readS3VarsFromFrame
#define rownamesgets Rf_rownamesgets
#define setAttrib Rf_setAttrib
#define setSVector Rf_setSVector
#define setVar Rf_setVar
#define shallow_duplicate Rf_shallow_duplicate
#define str2type Rf_str2type
#define stringPositionTr Rf_stringPositionTr
#define stringSuffix Rf_stringSuffix
#define substitute Rf_substitute
#define topenv Rf_topenv
#define translateChar Rf_translateChar
#define translateChar0 Rf_translateChar0
#define translateCharUTF8 Rf_translateCharUTF8
#define type2char Rf_type2char
#define type2rstr Rf_type2rstr
#define type2str Rf_type2str
#define type2str_nowarn Rf_type2str_nowarn
#define unprotect Rf_unprotect
#define unprotect_ptr Rf_unprotect_ptr
#define warningcall Rf_warningcall
#define warningcall_immediate Rf_warningcall_immediate
#define xlengthgets Rf_xlengthgets
#endif

#ifdef RSUB_CXXR
#include <R_ext/Cxxr.h>
#endif

#endif
