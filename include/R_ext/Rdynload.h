/* Generated from tools/headers/templates/R_ext/Rdynload.h by `make headers`. */
#ifndef R_EXT_DYNLOAD_H_
#define R_EXT_DYNLOAD_H_

/* Registering routines, in a library's R_init_NAME(DllInfo *). Each table ends with a null name. */
#include <R_ext/Boolean.h>

#define SINGLESXP 302

#ifdef __cplusplus
extern "C" {
#endif
typedef void *(*DL_FUNC)(
#if defined(__cplusplus) || __STDC_VERSION__ > 201710L
    void
#endif
);
typedef unsigned int R_NativePrimitiveArgType;
typedef struct _DllInfo DllInfo;
typedef struct Rf_RegisteredNativeSymbol R_RegisteredNativeSymbol;
typedef enum { R_ANY_SYM, R_C_SYM, R_CALL_SYM, R_FORTRAN_SYM, R_EXTERNAL_SYM } NativeSymbolType;

/* A numArgs of -1 accepts any number of arguments, and null types accept any types. */
typedef struct {
    const char *name;
    DL_FUNC fun;
    int numArgs;
    R_NativePrimitiveArgType *types;
} R_CMethodDef;
typedef R_CMethodDef R_FortranMethodDef;

typedef struct {
    const char *name;
    DL_FUNC fun;
    int numArgs;
} R_CallMethodDef;
typedef R_CallMethodDef R_ExternalMethodDef;


#ifdef __cplusplus
}
#endif

#endif
