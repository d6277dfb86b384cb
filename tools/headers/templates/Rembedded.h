@GUARD REMBEDDED_H_ rembedded
/* GNU R's interface for embedding. New programs are better served by rsub.h. */
#include <stddef.h>
#include <R_ext/Boolean.h>

@C
extern int R_DirtyImage;
extern char *R_TempDir;
@EXPORTS
