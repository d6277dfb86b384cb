@GUARD R_LINPACK_H_ linpack
#include <R_ext/BLAS.h>

@C
@EXPORTS
