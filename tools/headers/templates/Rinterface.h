@GUARD RINTERFACE_H_ rinterface
/* Settings that embedding programs make. rsub installs no signal handler and finds each thread's stack itself. */
#include <stdint.h>
#include <stdio.h>
#include <R_ext/Boolean.h>
#include <R_ext/RStartup.h>
#include <R_ext/Utils.h>

@C
extern Rboolean R_Interactive, R_NoEcho;
extern int R_SignalHandlers;
extern uintptr_t R_CStackLimit;
/* Output and messages go to these, or to the hooks if they are null. */
extern FILE *R_Outputfile, *R_Consolefile;

#ifdef R_INTERFACE_PTRS
/* Set these after Rf_initialize_R. ptr_R_WriteConsoleEx is used if ptr_R_WriteConsole is null. Neither may throw. */
extern void (*ptr_R_WriteConsole)(const char *text, int length);
extern void (*ptr_R_WriteConsoleEx)(const char *text, int length, int is_message);
extern int (*ptr_R_ReadConsole)(const char *prompt, unsigned char *buffer, int size, int remembers);
extern void (*ptr_R_FlushConsole)(void);
extern void (*ptr_R_ResetConsole)(void);
extern void (*ptr_R_ShowMessage)(const char *message);
extern void (*ptr_R_Busy)(int is_busy);
extern void (*ptr_R_CleanUp)(SA_TYPE saves, int status, int runs_last);
/* rsub has no occasion to call this. */
extern void (*ptr_R_ClearerrConsole)(void);
#endif

@EXPORTS
