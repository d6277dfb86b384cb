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

/* Registers a library's routines. The tables are copied, and any may be null. */
int R_registerRoutines(DllInfo *info,
                       const R_CMethodDef *c_routines,
                       const R_CallMethodDef *call_routines,
                       const R_FortranMethodDef *fortran_routines,
                       const R_ExternalMethodDef *external_routines);
/* Says whether symbols that are not registered can be found. Gives the previous setting. */
Rboolean R_useDynamicSymbols(DllInfo *info, Rboolean value);
/* Says whether routines must be called through their objects, and not by name. Gives the previous setting. */
Rboolean R_forceSymbols(DllInfo *info, Rboolean value);
/* The library with this path or name, or null. */
DllInfo *R_getDllInfo(const char *path);
/* Where an embedding program registers its own routines. */
DllInfo *R_getEmbeddingDllInfo(void);
/* A routine of the library `package`, or of any for "", or else null. `symbol` is not filled in. */
DL_FUNC R_FindSymbol(const char *name, const char *package, R_RegisteredNativeSymbol *_symbol);
/* Offers a function to other packages' C code. */
void R_RegisterCCallable(const char *package, const char *name, DL_FUNC callable);
/* A function that `package` offers, loading that package if need be. An error if there is none. */
DL_FUNC R_GetCCallable(const char *package, const char *name);

#ifdef __cplusplus
}
#endif

#endif
