@GUARD R_EXT_EVENTLOOP_H
/* Functions that run when a file descriptor has input, during Sys.sleep() and R_runHandlers. */
#include <sys/select.h>

@C
#define XActivity 1
#define StdinActivity 2

typedef void (*InputHandlerProc)(void *userData);

typedef struct _InputHandler {
    int activity;
    int fileDescriptor;
    InputHandlerProc handler;
    struct _InputHandler *next;
    int active;
    void *userData;
} InputHandler;

/* It stands for the running runtime's handlers, and is not a list to walk. */
extern InputHandler *R_InputHandlers;
extern void (*R_PolledEvents)(void);
extern int R_wait_usec;

InputHandler *addInputHandler(InputHandler *list, int descriptor, InputHandlerProc handler, int activity);
InputHandler *getInputHandler(InputHandler *list, int descriptor);
int removeInputHandler(InputHandler **list, InputHandler *handler);
/* The descriptors that have input, or null if none has within that time. */
fd_set *R_checkActivity(int microseconds, int ignores_stdin);
/* As select(), but an interrupt ends the wait. It first calls on_interrupt, unless that is null. */
int R_SelectEx(int count, fd_set *reading, fd_set *writing, fd_set *failing, struct timeval *timeout,
               void (*on_interrupt)(void));
void R_runHandlers(InputHandler *list, fd_set *ready);
