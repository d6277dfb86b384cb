@GUARD R_RCONFIG_H
/* Facts about the platform that packages test for. */
#define HAVE_ALLOCA_H 1
#define HAVE_F77_UNDERSCORE 1
#define HAVE_UINTPTR_T 1
#define HAVE_VISIBILITY_ATTRIBUTE 1
#define IEEE_754 1
#define SUPPORT_MBCS 1
#define SUPPORT_UTF8 1
#define SIZEOF_SIZE_T 8
#define R_INLINE inline
/* The type of the hidden argument that gives a Fortran string's length. */
#define FC_LEN_T size_t
/* Defined only by rsub's headers. */
#define RSUB 1
