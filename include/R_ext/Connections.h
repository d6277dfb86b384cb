/* Generated from tools/headers/templates/R_ext/Connections.h by `make headers`. */
#ifndef R_EXT_CONNECTIONS_H_
#define R_EXT_CONNECTIONS_H_

/* Reading and writing connections, and making new kinds of them. */
#include <stdarg.h>
#include <Rinternals.h>

#define R_CONNECTIONS_VERSION 1

#ifdef __cplusplus
extern "C" {
#endif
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

/* Makes a closed connection whose structure, stored in `result`, the caller fills in. May allocate. */
SEXP R_new_custom_connection(const char *description, const char *mode, const char *class_name, Rconnection *result);
/* The structure of a connection object. */
Rconnection R_GetConnection(SEXP object);
/* Reads up to `length` bytes from an open connection, and says how many there were. */
size_t R_ReadConnection(Rconnection con, void *buffer, size_t length);
/* Writes `length` bytes to an open connection. */
size_t R_WriteConnection(Rconnection con, void *bytes, size_t length);

#ifdef __cplusplus
}
#endif

#endif
