/* Generated from tools/headers/templates/R_ext/RStartup.h by `make headers`. */
#ifndef R_EXT_RSTARTUP_H_
#define R_EXT_RSTARTUP_H_

/* The settings of a front end. */
#include <stddef.h>
#include <R_ext/Boolean.h>

#ifdef __cplusplus
extern "C" {
#endif
typedef enum { SA_NORESTORE, SA_RESTORE, SA_DEFAULT, SA_NOSAVE, SA_SAVE, SA_SAVEASK, SA_SUICIDE } SA_TYPE;

typedef struct {
    Rboolean R_Quiet, R_NoEcho, R_Interactive, R_Verbose, LoadSiteFile, LoadInitFile, DebugInitFile;
    SA_TYPE RestoreAction, SaveAction;
    /* rsub neither sets nor reads these. */
    size_t vsize, nsize, max_vsize, max_nsize, ppsize;
    int NoRenviron : 16, RstartVersion : 16, nconnections;
} structRstart;
typedef structRstart *Rstart;

/* Fills in the settings that rsub starts with. */
void R_DefParams(structRstart *settings);
/* Takes R_Interactive and R_NoEcho. rsub prints no banner and reads no profile, and cannot save a workspace. */
void R_SetParams(structRstart *settings);

#ifdef __cplusplus
}
#endif

#endif
