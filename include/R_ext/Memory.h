/* Generated from tools/headers/templates/R_ext/Memory.h by `make headers`. */
#ifndef R_EXT_MEMORY_H_
#define R_EXT_MEMORY_H_

/* Memory that is released when the routine returns or fails. */
#include <stddef.h>

#define R_SIZE_T size_t

#ifdef __cplusplus
extern "C" {
#endif
long double *R_allocLD(size_t count);

#ifdef __cplusplus
}
#endif

#endif
