/* Assertions for programs that are hosts of rsub. A failure ends the program. */
#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define EXPECT(condition) \
    ((condition) ? (void) 0 : (fprintf(stderr, "%s:%d: expected %s\n", __FILE__, __LINE__, #condition), exit(1)))
#define EXPECT_TEXT(got, want) \
    (strcmp(got, want) ? (fprintf(stderr, "%s:%d: '%s', not '%s'\n", __FILE__, __LINE__, got, want), exit(1)) : (void) 0)
/* These two take the runtime from a variable named rt. */
#define OK(call) ((call) == RSUB_OK ? (void) 0 \
    : (fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, rsub_last_error(rt)->message), exit(1)))
#define EXPECT_ERROR(call, want) (EXPECT((call) == RSUB_ERROR), EXPECT_TEXT(rsub_last_error(rt)->message, want))

/* Under valgrind, ROUNDS shortens the long loops, and the process's size means nothing. */
static inline long rounds(long usual) { return getenv("ROUNDS") ? atol(getenv("ROUNDS")) : usual; }

static inline long resident_kb(void)
{
    long pages = 0;
    FILE *file = fopen("/proc/self/statm", "r");
    EXPECT(file && fscanf(file, "%*d %ld", &pages) == 1);
    fclose(file);
    return getenv("ROUNDS") ? 0 : pages * (sysconf(_SC_PAGESIZE) / 1024);
}

static inline int open_files(void)
{
    int count = 0;
    DIR *folder = opendir("/proc/self/fd");
    while (readdir(folder)) count++;
    closedir(folder);
    return count;
}
