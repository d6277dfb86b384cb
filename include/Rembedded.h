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

#ifdef __cplusplus
}
#endif

#endif
