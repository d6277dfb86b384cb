@GUARD RINTERFACE_H_
/* Settings that embedding programs make. rsub installs no signal handler and finds each thread's stack itself. */
#include <stdint.h>
#include <R_ext/Boolean.h>

@C
extern Rboolean R_Interactive;
extern int R_SignalHandlers;
extern uintptr_t R_CStackLimit;
