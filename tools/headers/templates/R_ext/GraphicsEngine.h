@GUARD R_GRAPHICSENGINE_H_
/* rsub has no graphics engine. This has what packages that do not draw include it for. */
#include <Rinternals.h>
#include <R_ext/GraphicsDevice.h>

@C
typedef unsigned int rcolor;
typedef struct _GEDevDesc GEDevDesc, *pGEDevDesc;

/* Colours and their names. These need the grDevices package to be loaded. */
rcolor Rf_RGBpar3(SEXP colours, int index, rcolor background);
rcolor R_GE_str2col(const char *name);
const char *Rf_col2name(rcolor colour);

#ifndef R_NO_REMAP
#define RGBpar3 Rf_RGBpar3
#define col2name Rf_col2name
#endif
