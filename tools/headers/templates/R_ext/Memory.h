@GUARD R_EXT_MEMORY_H_ memory
/* Memory that is released when the routine returns or fails. */
#include <stddef.h>

#define R_SIZE_T size_t

@C
long double *R_allocLD(size_t count);
@EXPORTS
