/* Generated from tools/headers/templates/R_ext/Riconv.h by `make headers`. */
#ifndef R_ICONV_H
#define R_ICONV_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif
/* As `iconv_open`. The empty name is the native encoding, UTF-8. */
void *Riconv_open(const char *to, const char *from);
/* As `iconv`. */
size_t Riconv(void *converter, const char **input, size_t *unread, char **output, size_t *room);
/* As `iconv_close`. */
int Riconv_close(void *converter);

#ifdef __cplusplus
}
#endif

#endif
