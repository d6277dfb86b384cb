/* A device of 100 by 100 units that cannot clip, and prints what it is asked to draw. */
#include <R_ext/GraphicsEngine.h>
#include <stdlib.h>
#include <string.h>

static void log_page(pGEcontext gc, pDevDesc dev) { Rprintf("page\n"); }
static void log_close(pDevDesc dev) { Rprintf("closed\n"); }
static double width_of(const char *text, pGEcontext gc, pDevDesc dev) { return 5.0 * strlen(text); }

static void log_line(double x0, double y0, double x1, double y1, pGEcontext gc, pDevDesc dev) {
    Rprintf("line %g %g %g %g\n", x0, y0, x1, y1);
}

static void log_text(double x, double y, const char *text, double angle, double adjust, pGEcontext gc, pDevDesc dev) {
    Rprintf("text %s %g %g\n", text, x, y);
}

static void measure(int code, pGEcontext gc, double *ascent, double *descent, double *width, pDevDesc dev) {
    *ascent = 10, *descent = 0, *width = 5;
}

SEXP open_log(void) {
    R_GE_checkVersionOrDie(R_GE_version);
    pDevDesc dev = calloc(1, sizeof(DevDesc));
    *dev = (DevDesc) {
        .right = 100, .top = 100, .clipRight = 100, .clipTop = 100, .ipr = {0.01, 0.01}, .cra = {9, 12},
        .startps = 10, .startcol = R_RGB(0, 0, 0), .startfill = R_TRANWHITE, .startfont = 1, .startgamma = 1,
        .newPage = log_page, .close = log_close, .line = log_line, .text = log_text, .strWidth = width_of,
        .metricInfo = measure, .deviceVersion = R_GE_definitions,
    };
    GEaddDevice2(GEcreateDevDesc(dev), "log");
    return R_NilValue;
}
