/* Generated from tools/headers/templates/Rversion.h by `make headers`. */
#ifndef R_VERSION_H
#define R_VERSION_H

/* The release of R whose API these headers declare. A package's build gets that of the R it is for. */
#define R_Version(major, minor, patch) ((major) * 65536 + (minor) * 256 + (patch))
#define R_VERSION 263681
#define R_MAJOR "4"
#define R_MINOR "6.1"
#define R_FILEVERSION 4,61,90000,0
#define R_NICK "rsub"
#define R_STATUS ""
#define R_YEAR "2026"
#define R_MONTH "06"
#define R_DAY "01"
#define R_SVN_REVISION 90000

#endif
