@GUARD R_EXT_MATHTHREADS_H_
@C
extern int R_num_math_threads;
