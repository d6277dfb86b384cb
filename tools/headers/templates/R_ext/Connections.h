@GUARD R_EXT_CONNECTIONS_H_ connections
/* Reading and writing connections, and making new kinds of them. */
#include <stdarg.h>
#include <Rinternals.h>

#define R_CONNECTIONS_VERSION 1

@C
#ifndef HAVE_RCONNECTION_TYPEDEF
#define HAVE_RCONNECTION_TYPEDEF
typedef struct Rconn *Rconnection;
#endif

/* C++ code includes this header with `class` and `private` defined as other names. */
struct Rconn {
#if defined(__cplusplus) && !defined(class)
    char *class_name;
#else
    char *class;
#endif
    char *description;
    int enc;
    char mode[5];
    Rboolean text, isopen, incomplete, canread, canwrite, canseek, blocking, isGzcon;
    Rboolean (*open)(struct Rconn *);
    void (*close)(struct Rconn *);
    void (*destroy)(struct Rconn *);
    int (*vfprintf)(struct Rconn *, const char *, va_list);
    int (*fgetc)(struct Rconn *);
    int (*fgetc_internal)(struct Rconn *);
    double (*seek)(struct Rconn *, double, int, int);
    void (*truncate)(struct Rconn *);
    int (*fflush)(struct Rconn *);
    size_t (*read)(void *, size_t, size_t, struct Rconn *);
    size_t (*write)(const void *, size_t, size_t, struct Rconn *);
    int nPushBack, posPushBack;
    char **PushBack;
    int save, save2;
    char encname[101];
    void *inconv, *outconv;
    char iconvbuff[25], oconvbuff[50], *next, init_out[25];
    short navail, inavail;
    Rboolean EOF_signalled, UTF8out;
    void *id, *ex_ptr;
#if defined(__cplusplus) && !defined(private)
    void *private_ptr;
#else
    void *private;
#endif
    int status;
    unsigned char *buff;
    size_t buff_len, buff_stored_len, buff_pos;
};

@EXPORTS
