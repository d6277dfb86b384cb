/* Generated from tools/headers/templates/R_ext/libextern.h by `make headers`. */
#ifndef R_EXT_LIBEXTERN_H_
#define R_EXT_LIBEXTERN_H_

#define LibExtern extern
#define LibImport
#define LibExport

#endif
