/* Generated from tools/headers/templates/R_ext/RS.h by `make headers`. */
#ifndef R_RS_H
#define R_RS_H

/* Memory that the caller frees, and the names of Fortran routines. */
#include <stddef.h>
#include <string.h>
#include <Rconfig.h>
#if defined RSUB_LEGACY && !defined STRICT_R_HEADERS
#include <R_ext/Problem.h>
#endif

#define R_SIZE_T size_t

#define R_Calloc(n, type) (type *) R_chk_calloc((size_t) (n), sizeof(type))
#define R_Realloc(block, n, type) (type *) R_chk_realloc((void *) (block), (size_t) (n) * sizeof(type))
#define R_Free(block) (R_chk_free((void *) (block)), (block) = NULL)
#define CallocCharBuf(n) R_Calloc((size_t) (n) + 1, char)
#define Memcpy(to, from, n) R_chk_memcpy(to, from, (size_t) (n) * sizeof(*(to)))
#define Memzero(block, n) R_chk_memset(block, 0, (size_t) (n) * sizeof(*(block)))

#if !defined STRICT_R_HEADERS && !defined RSUB_NO_LEGACY_NAMES
#define Calloc(n, type) R_Calloc(n, type)
#define Realloc(block, n, type) R_Realloc(block, n, type)
#define Free(block) R_Free(block)
#endif

#define F77_CALL(name) name##_
#define F77_COM(name) F77_CALL(name)
#define F77_COMDECL(name) F77_CALL(name)
#define F77_NAME(name) F77_CALL(name)
#define F77_SUB(name) F77_CALL(name)
#ifdef RSUB_LEGACY
#define F77_SYMBOL(name) F77_CALL(name)
#endif

#ifdef __cplusplus
extern "C" {
#endif
void *R_chk_calloc(size_t count, size_t size);
void *R_chk_realloc(void *block, size_t bytes);
void R_chk_free(void *block);
/* `memcpy`, allowing null pointers when there is nothing to copy. */
void *R_chk_memcpy(void *to, const void *from, size_t bytes);
void *R_chk_memset(void *to, int byte, size_t bytes);

#ifdef __cplusplus
}
#endif

#endif
