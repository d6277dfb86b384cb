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
#define TYPE_BITS 5
#define MAX_NUM_SEXPTYPE (1 << TYPE_BITS)

typedef enum { CE_NATIVE = 0, CE_UTF8 = 1, CE_LATIN1 = 2, CE_BYTES = 3, CE_SYMBOL = 5, CE_ANY = 99 } cetype_t;
typedef enum { Bytes, Chars, Width } nchar_type;
typedef enum {
    R_BindingTypeUnbound, R_BindingTypeValue, R_BindingTypeMissing, R_BindingTypeDelayed, R_BindingTypeForced,
    R_BindingTypeActive
} R_BindingType_t;
typedef enum { R_DotTypeValue, R_DotTypeMissing, R_DotTypeDelayed, R_DotTypeForced } R_DotType_t;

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
/* The one expression in `text`. May allocate. */
SEXP R_ParseString(const char *text);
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
/* `reEnc` between encodings that iconv knows by name. */
const char *Rf_reEnc3(const char *text, const char *from, const char *to, int substitution);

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
#define CreateTag Rf_CreateTag
#define DropDims Rf_DropDims
#define ExtractSubset Rf_ExtractSubset
#define FixupDigits Rf_FixupDigits
#define FixupWidth Rf_FixupWidth
#define PrintValue Rf_PrintValue
#define addMissingVarsToNewEnv Rf_addMissingVarsToNewEnv
#define allocFormalsList2 Rf_allocFormalsList2
#define allocFormalsList3 Rf_allocFormalsList3
#define allocFormalsList4 Rf_allocFormalsList4
#define allocFormalsList5 Rf_allocFormalsList5
#define allocFormalsList6 Rf_allocFormalsList6
#define any_duplicated Rf_any_duplicated
#define any_duplicated3 Rf_any_duplicated3
#define arraySubscript Rf_arraySubscript
#define asLogical2 Rf_asLogical2
#define countContexts Rf_countContexts
#define duplicated Rf_duplicated
#define errorcall Rf_errorcall
#define findFun3 Rf_findFun3
#define findFunctionForBody Rf_findFunctionForBody
#define fixSubset3Args Rf_fixSubset3Args
#define installDDVAL Rf_installDDVAL
#define installNoTrChar Rf_installNoTrChar
#define installS3Signature Rf_installS3Signature
#define isFree Rf_isFree
#define isUnmodifiedSpecSym Rf_isUnmodifiedSpecSym
#define isUnsorted Rf_isUnsorted
#define match Rf_match
#define matchE Rf_matchE
#define printwhere Rf_printwhere
#define reEnc Rf_reEnc
#define reEnc3 Rf_reEnc3
#define readS3VarsFromFrame Rf_readS3VarsFromFrame
#define rownamesgets Rf_rownamesgets
#define setSVector Rf_setSVector
#define stringSuffix Rf_stringSuffix
#define translateChar0 Rf_translateChar0
#define warningcall Rf_warningcall
#define warningcall_immediate Rf_warningcall_immediate
#endif

#ifdef __cplusplus
}
#endif

#endif
