@GUARD PRTUTIL_H_ prtutil
/* Numbers as R prints them. */
#include <Rinternals.h>
#include <R_ext/Print.h>

@REMAP EncodeComplex EncodeInteger EncodeLogical EncodeReal EncodeReal0 VectorIndex formatComplex formatInteger formatLogical formatReal printComplexVector printIntegerVector printRealVector

@C
@EXPORTS
