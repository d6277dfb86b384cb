/* Generated from tools/headers/templates/Rembedded.h by `make headers`. */
#ifndef REMBEDDED_H_
#define REMBEDDED_H_

/* GNU R's interface for embedding. New programs are better served by rsub.h. */
#include <stddef.h>
#include <R_ext/Boolean.h>

#ifdef __cplusplus
extern "C" {
#endif
extern int R_DirtyImage;
extern char *R_TempDir;
/* Starts the primary runtime on this thread. The arguments are for commandArgs(); only --no-echo has effect. */
int Rf_initEmbeddedR(int argc, char **argv);
/* The same, but gives 0. */
int Rf_initialize_R(int argc, char **argv);
/* Prints the warnings that wait, runs finalizers and removes temporary files. Another runtime can then be started. */
void Rf_endEmbeddedR(int _fatal);
/* Does nothing: the runtime is ready once it is initialized. */
void setup_Rmainloop(void);
/* Does nothing: R_ReplDLLdo1 keeps no state. */
void R_ReplDLLinit(void);
/* Runs the next complete code on standard input. Gives 1, or -1 at the end of the input. */
int R_ReplDLLdo1(void);
/* Runs all the code on standard input. */
void run_Rmainloop(void);
/* Removes the runtime's temporary folder. */
void R_CleanTempDir(void);
/* Closes every graphics device. */
void Rf_KillAllDevices(void);
/* Does nothing: rsub leaves the floating-point unit as it is. */
void fpu_setup(Rboolean _start);
/* Starts the clock of proc.time() again. A runtime that starts later has its own. */
void R_setStartTime(void);

#ifdef __cplusplus
}
#endif

#endif
