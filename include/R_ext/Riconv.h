/* Generated from tools/headers/templates/R_ext/Riconv.h by `make headers`. */
#ifndef R_ICONV_H
#define R_ICONV_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __cplusplus
}
#endif

#endif
