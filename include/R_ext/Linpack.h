/* Generated from tools/headers/templates/R_ext/Linpack.h by `make headers`. */
#ifndef R_LINPACK_H_
#define R_LINPACK_H_

#include <R_ext/BLAS.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __cplusplus
}
#endif

#endif
