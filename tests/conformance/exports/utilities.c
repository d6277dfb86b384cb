/* Memory, numerics, routines, events and the session. */
#include "cases.h"
#include <time.h>
#include <Rembedded.h>
#include <Rmath.h>
#include <R_ext/Applic.h>
#include <R_ext/eventloop.h>

double Rf_currentTime(void);
void R_Busy(int), Rf_memtrace_report(void *, void *), GEregisterSystem(void *, int *), GEunregisterSystem(int);
void qsort3_(double *, int *, int *), qsort4_(double *, int *, int *, int *);
int Rf_NoDevices(void), Rf_NumDevices(void);
unsigned Rf_RGBpar3(SEXP, int, unsigned), R_GE_str2col(const char *);
const char *Rf_col2name(unsigned);
void Rg_set_col_ptrs(void *, void *, void *, void *);
long double *R_allocLD(size_t);
void *R_opendir(const char *);
char **R_readdir(void *);
int R_closedir(void *);

static void memory(void)
{
    char *block, room[4] = "abc";
    DO(put(!R_alloc(0, 8)); put((size_t) R_allocLD(3) % 16));
    DO(R_alloc((size_t) 1 << 60, 8));
    DO(block = R_calloc_gc(4, 1); put(block[3]); strcpy(block, "abc"); put((char *) R_realloc_gc(block, 1 << 20)));
    DO(put(!R_malloc_gc(8)); put(!R_malloc_gc((size_t) 1 << 60)));
    DO(put(R_chk_memcpy(room, "xy", 2) == room); put((char *) R_chk_memset(room, 'z', 1)));
    DO(put(!R_chk_memcpy(NULL, NULL, 0)); put(!R_chk_memset(NULL, 0, 0)));
    DO(R_chk_calloc((size_t) 1 << 60, 1));
    IS(R_gc_running());
}

static void numerics(void)
{
    Rcomplex pairs[] = {{.r = 2, .i = 1}, {.r = NA_REAL}, {.r = 2, .i = -1}, {.r = 1}};
    double x4[] = {3, 1, 2, 0}, breaks[] = {1, 2, 3}, value = 3, cells[] = {1, 5, 1, 2, 0, NA_REAL};
    double design[] = {1, 1, 1, 1, 2, 4}, response[] = {1, 3, 4}, tolerance = 1e-7, helper[2], work[4], result[3];
    int index[] = {1, 2, 3, 4}, zero = 0, one = 1, two = 2, three = 3, side, rank;
    DO(R_csort(pairs, 4); put_all(pairs, 4));
    DO(cPsort(pairs, 4, 1); put(pairs[1]));
    DO(qsort3_(x4, &one, &three); put_all(x4, 4));
    DO(qsort4_(x4, index, &one, &three); put_all(x4, 4); put_all(index, 4));
    DO(put(F77_CALL(interv)(breaks, &three, &value, (void *) &zero, (void *) &zero, &one, &side)); put(side));
    DO(put(F77_CALL(interv)(breaks, &three, &value, (void *) &one, (void *) &zero, &one, &side)); put(side));
    DO(R_max_col(cells, &two, &three, index, &two); put_all(index, 2));
    DO(R_max_col(cells, &two, &three, index, &three); put_all(index, 2));
#define DECOMPOSE F77_CALL(dqrdc2)(design, &three, &three, &two, &tolerance, &rank, helper, index, work)
    DO(DECOMPOSE; put(rank); put_all(design, 6); put_all(helper, 2); put_all(index, 2));
    DO(DECOMPOSE; F77_CALL(dqrqty)(design, &three, &rank, helper, response, &one, result); put_all(result, 3));
    DO(DECOMPOSE; F77_CALL(dqrqy)(design, &three, &rank, helper, response, &one, result); put_all(result, 3));
    DO(DECOMPOSE; F77_CALL(dqrxb)(design, &three, &rank, helper, response, &one, result); put_all(result, 3));
    DO(double out[3] = {0, 0, 0}; dpsifn(2.5, 1, 1, 2, out, &side, &rank); put_all(out, 2); put(side); put(rank));
    DO(dpsifn(-1, 0, 3, 1, result, &side, &rank); put(rank));
    DO(put(psignrank(3, 5, 1, 0)); signrank_free(); put(psignrank(3, 6, 1, 0)));
    DO(put(pwilcox(3, 3, 4, 1, 0)); wilcox_free(); put(pwilcox(3, 4, 4, 1, 0)));
    DO(put(R_isnancpp(NA_REAL)); put(R_isnancpp(R_PosInf)));
    DO(put(R_sample_kind()); r("suppressWarnings(RNGkind(sample.kind = 'Rounding'))"); put(R_sample_kind()));
}

static void on_input(void *datum) { put((char *) datum); }
static unsigned own_colour(const char *name) { return strlen(name); }
static SEXP on_event(int event, void *device, SEXP data) { return R_NilValue; }

static void session(void)
{
    int ends[2], first, second;
    InputHandler *handler;
    if (pipe(ends)) error("no pipe");
#define HANDLER handler = addInputHandler(R_InputHandlers, ends[0], on_input, 7), handler->userData = "handled"
    DO(HANDLER; put(handler->activity); put(handler->fileDescriptor == ends[0]);
       put(getInputHandler(R_InputHandlers, ends[0]) == handler); put(!getInputHandler(R_InputHandlers, 999)));
    DO(HANDLER; put(removeInputHandler(&R_InputHandlers, handler)); put(!getInputHandler(R_InputHandlers, ends[0])));
    DO(HANDLER; put(!R_checkActivity(0, 1)); put(write(ends[1], "a", 1));
       R_runHandlers(R_InputHandlers, R_checkActivity(0, 1)));
    DO(R_ProcessEvents(); R_Busy(1); R_Busy(0); put("quiet"));
    DO(r("tracingState(FALSE)"); Rf_memtrace_report(r("1"), r("2")); put("quiet"));
    IS(fabs(Rf_currentTime() - time(NULL)) < 5);
    DO(put(R_FindSymbol("finish", "", NULL) == (DL_FUNC) finish); put(!R_FindSymbol("finish", "stats", NULL)));
    DO(put(!R_getDllInfo(CHAR(asChar(r("getLoadedDLLs()$cases[['path']]"))))); put(!R_getDllInfo("/no/such.so")));
    IS(!R_GetCCallable("stats", "none"));
    DO(put(Rf_NoDevices()); put(Rf_NumDevices()); Rf_KillAllDevices(); put(Rf_NumDevices()));
    DO(GEregisterSystem(on_event, &first); GEunregisterSystem(first); GEregisterSystem(on_event, &second);
       put(first == second));
    r("loadNamespace('grDevices')");
    DO(put(R_GE_str2col("red")); put(Rf_col2name(0xFF0000FF)); put(Rf_RGBpar3(r("c(0, 1)"), 0, 7)));
    IS(R_GE_str2col("no such"));
    DO(Rg_set_col_ptrs(NULL, NULL, own_colour, NULL); put(R_GE_str2col("four")));
    DO(fpu_setup(TRUE); put(1.0 / 3));
    DO(r("Sys.sleep(0.3)"); R_setStartTime(); put(r("proc.time()[[3]] < 0.25")));
    DO(x = r("tempdir()"); R_CleanTempDir(); put(with(x, "dir.exists(x)")));
}

static void put_listing(const char *path)
{
    void *folder = R_opendir(path);
    for (char **name; (name = R_readdir(folder));)
        if (**name != '.') put(*name);
    put(R_closedir(folder));
}

static void folders(void)
{
    DO(put_listing(CHAR(asChar(r("{ dir.create(d <- tempfile()); file.create(file.path(d, 'only')); d }")))));
    IS(!R_opendir("/no/such"));
}

SEXP cases(void)
{
    folders(), memory(), numerics(), session();
    return R_NilValue;
}
