/* Generated from tools/headers/templates/R_ext/MathThreads.h by `make headers`. */
#ifndef R_EXT_MATHTHREADS_H_
#define R_EXT_MATHTHREADS_H_

#ifdef __cplusplus
extern "C" {
#endif
extern int R_num_math_threads;

#ifdef __cplusplus
}
#endif

#endif
