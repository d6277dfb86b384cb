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
/* Memory that lasts until the routine returns to R, fails, or passes an earlier mark to `vmaxset`. */
char *R_alloc(size_t count, int size);
/* As `R_alloc`, zeroed. */
char *S_alloc(long count, int size);
/* A block from `R_alloc` made longer, with the new part zeroed. */
char *S_realloc(char *block, long count, long old_count, int size);
void *vmaxget(void);
void vmaxset(const void *mark);
/* A full collection, with the finalizers that it makes ready. */
void R_gc(void);
/* 0: no other code runs during a collection. */
int R_gc_running(void);
void *R_malloc_gc(size_t bytes);
void *R_calloc_gc(size_t count, size_t size);
void *R_realloc_gc(void *block, size_t bytes);

#ifdef __cplusplus
}
#endif

#endif
