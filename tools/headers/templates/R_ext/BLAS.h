@GUARD R_BLAS_H
/* The system's BLAS. Link with $(BLAS_LIBS) $(FLIBS). */
#include <R_ext/Complex.h>
#include <R_ext/RS.h>

#define BLAS_INT int
#define BLAS_complex Rcomplex
#define BLAS_extern extern

/* A call ends with one FCONE for each string. Under USE_FC_LEN_T the compiler insists on them. */
#undef FCLEN
#undef FCONE
#define FCLEN , FC_LEN_T
#define FCONE , (FC_LEN_T) 1
#ifdef USE_FC_LEN_T
#define RSUB_LENGTHS(lengths) lengths
#else
#define RSUB_LENGTHS(lengths) , ...
#endif

@C
@FORTRAN blas.txt
