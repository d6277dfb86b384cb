/* Generated from tools/headers/templates/R_ext/Rallocators.h by `make headers`. */
#ifndef R_EXT_RALLOCATORS_H_
#define R_EXT_RALLOCATORS_H_

/* Memory for a vector that comes from the package: see Rf_allocVector3. */
#include <stddef.h>

#ifndef R_ALLOCATOR_TYPE
#define R_ALLOCATOR_TYPE
typedef struct R_allocator R_allocator_t;
#endif

typedef void *(*custom_alloc_t)(R_allocator_t *allocator, size_t size);
typedef void (*custom_free_t)(R_allocator_t *allocator, void *block);

struct R_allocator {
    custom_alloc_t mem_alloc;
    custom_free_t mem_free;
    void *res;
    void *data;
};

#endif
