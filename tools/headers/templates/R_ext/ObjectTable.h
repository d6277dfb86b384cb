@GUARD R_OBJECTTABLE_H
/* The type of user-defined environments, which Rcpp's headers name. rsub has none. */
#include <Rinternals.h>

@C
typedef struct _R_ObjectTable R_ObjectTable;

struct _R_ObjectTable {
    int type;
    char **cachedNames;
    Rboolean active;
    Rboolean (*exists)(const char *name, Rboolean *can_cache, R_ObjectTable *table);
    SEXP (*get)(const char *name, Rboolean *can_cache, R_ObjectTable *table);
    int (*remove)(const char *name, R_ObjectTable *table);
    SEXP (*assign)(const char *name, SEXP value, R_ObjectTable *table);
    SEXP (*objects)(R_ObjectTable *table);
    Rboolean (*canCache)(const char *name, R_ObjectTable *table);
    void (*onDetach)(R_ObjectTable *table);
    void (*onAttach)(R_ObjectTable *table);
    void *privateData;
};
