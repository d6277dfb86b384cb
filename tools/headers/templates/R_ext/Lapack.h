@GUARD R_LAPACK_H
/* The system's LAPACK. Link with $(LAPACK_LIBS) $(BLAS_LIBS) $(FLIBS). */
#include <R_ext/BLAS.h>

#define La_INT int
#define La_LGL int
#define La_complex Rcomplex
#define La_extern extern

@C
@FORTRAN lapack.txt
