/* Generated from tools/headers/templates/R_ext/Visibility.h by `make headers`. */
#ifndef R_EXT_VISIBILITY_H_
#define R_EXT_VISIBILITY_H_

#include <Rconfig.h>

#define attribute_visible __attribute__((visibility("default")))
#define attribute_hidden __attribute__((visibility("hidden")))

#endif
