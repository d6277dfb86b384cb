/* What tests of a host need besides rsub_test.h. */
#include <dirent.h>
#include <rsub_test.h>

/* These two take the runtime from a variable named rt. */
#define OK(call) ((call) == RSUB_OK ? (void) 0 : RSUB_TEST_FAIL("%s", rsub_last_error(rt)->message))
#define FAILS_WITH(call, want) (RSUB_ASSERT((call) == RSUB_ERROR), RSUB_ASSERT_TEXT(rsub_last_error(rt)->message, want))

/* Under valgrind or an emulator, ROUNDS shortens the long loops, and the process's size means nothing. */
static inline long rounds(long usual) { return getenv("ROUNDS") ? atol(getenv("ROUNDS")) : usual; }

static inline long resident_kb(void)
{
    long pages = 0;
    FILE *file = fopen("/proc/self/statm", "r");
    RSUB_ASSERT(file && fscanf(file, "%*d %ld", &pages) == 1);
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
