@GUARD R_EXT_RSTARTUP_H_ rstartup
/* The settings of a front end. */
#include <stddef.h>
#include <R_ext/Boolean.h>

@C
typedef enum { SA_NORESTORE, SA_RESTORE, SA_DEFAULT, SA_NOSAVE, SA_SAVE, SA_SAVEASK, SA_SUICIDE } SA_TYPE;

typedef struct {
    Rboolean R_Quiet, R_NoEcho, R_Interactive, R_Verbose, LoadSiteFile, LoadInitFile, DebugInitFile;
    SA_TYPE RestoreAction, SaveAction;
    /* rsub neither sets nor reads these. */
    size_t vsize, nsize, max_vsize, max_nsize, ppsize;
    int NoRenviron : 16, RstartVersion : 16, nconnections;
} structRstart;
typedef structRstart *Rstart;

@EXPORTS
