/* Generated from tools/headers/templates/Rinterface.h by `make headers`. */
#ifndef RINTERFACE_H_
#define RINTERFACE_H_

/* Settings that embedding programs make. rsub installs no signal handler and finds each thread's stack itself. */
#include <stdint.h>
#include <R_ext/Boolean.h>

#ifdef __cplusplus
extern "C" {
#endif
extern Rboolean R_Interactive;
extern int R_SignalHandlers;
extern uintptr_t R_CStackLimit;

#ifdef __cplusplus
}
#endif

#endif
