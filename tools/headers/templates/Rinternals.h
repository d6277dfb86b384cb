@GUARD R_INTERNALS_H_ rinternals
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

@C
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
@VARIABLES
#endif
extern SEXP R_NilValue, R_UnboundValue, R_MissingArg;
#define NA_STRING R_NaString

/* Rf_error and Rf_warning, with the call to report. */
NORET void Rf_errorcall(SEXP call, const char *format, ...) R_PRINTF_FORMAT(2, 3);
void Rf_warningcall(SEXP call, const char *format, ...) R_PRINTF_FORMAT(2, 3);
void Rf_warningcall_immediate(SEXP call, const char *format, ...) R_PRINTF_FORMAT(2, 3);
@EXPORTS
@END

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
@REMAP -mkSYMSXP CreateTag DropDims ExtractSubset FixupDigits FixupWidth addMissingVarsToNewEnv allocFormalsList2 allocFormalsList3 allocFormalsList4 allocFormalsList5 allocFormalsList6 arraySubscript asLogical2 countContexts findFun3 findFunctionForBody fixSubset3Args installDDVAL installNoTrChar installS3Signature isFree isUnmodifiedSpecSym matchE printwhere reEnc3 readS3VarsFromFrame rownamesgets setSVector stringSuffix translateChar0 errorcall warningcall warningcall_immediate
#endif

#ifdef RSUB_CXXR
#include <R_ext/Cxxr.h>
#endif
