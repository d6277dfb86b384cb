@GUARD R_EXT_LIBEXTERN_H_
#define LibExtern extern
#define LibImport
#define LibExport
