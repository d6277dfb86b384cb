/* Generated from tools/headers/templates/R_ext/GraphicsDevice.h by `make headers`. */
#ifndef R_GRAPHICSDEVICE_H_
#define R_GRAPHICSDEVICE_H_

/* What a graphics device fills in. "R Internals" describes the fields. */
#include <R_ext/Boolean.h>
#include <R_ext/Utils.h>
#include <R_ext/libextern.h>

#ifdef __cplusplus
extern "C" {
#endif
typedef struct _DevDesc DevDesc, *pDevDesc;

/* The fields need the types of R_ext/GraphicsEngine.h, which includes this header. */
#ifdef R_GRAPHICSENGINE_H_
struct _DevDesc {
    double left, right, bottom, top;
    double clipLeft, clipRight, clipBottom, clipTop;
    double xCharOffset, yCharOffset, yLineBias;
    double ipr[2], cra[2], gamma;
    Rboolean canClip, canChangeGamma;
    int canHAdj;
    double startps;
    int startcol, startfill, startlty, startfont;
    double startgamma;
    void *deviceSpecific;
    Rboolean displayListOn;
    Rboolean canGenMouseDown, canGenMouseMove, canGenMouseUp, canGenKeybd, canGenIdle, gettingEvent;

    void (*activate)(pDevDesc);
    void (*circle)(double x, double y, double radius, pGEcontext, pDevDesc);
    void (*clip)(double x0, double x1, double y0, double y1, pDevDesc);
    void (*close)(pDevDesc);
    void (*deactivate)(pDevDesc);
    Rboolean (*locator)(double *x, double *y, pDevDesc);
    void (*line)(double x0, double y0, double x1, double y1, pGEcontext, pDevDesc);
    void (*metricInfo)(int code, pGEcontext, double *ascent, double *descent, double *width, pDevDesc);
    void (*mode)(int is_drawing, pDevDesc);
    void (*newPage)(pGEcontext, pDevDesc);
    void (*polygon)(int count, double *x, double *y, pGEcontext, pDevDesc);
    void (*polyline)(int count, double *x, double *y, pGEcontext, pDevDesc);
    void (*rect)(double x0, double y0, double x1, double y1, pGEcontext, pDevDesc);
    void (*path)(double *x, double *y, int rings, int *sizes, Rboolean winding, pGEcontext, pDevDesc);
    void (*raster)(unsigned int *pixels, int columns, int rows, double x, double y, double width, double height,
        double angle, Rboolean interpolates, pGEcontext, pDevDesc);
    SEXP (*cap)(pDevDesc);
    void (*size)(double *left, double *right, double *bottom, double *top, pDevDesc);
    double (*strWidth)(const char *, pGEcontext, pDevDesc);
    void (*text)(double x, double y, const char *, double angle, double adjust, pGEcontext, pDevDesc);
    void (*onExit)(pDevDesc);
    SEXP (*getEvent)(SEXP, const char *);
    Rboolean (*newFrameConfirm)(pDevDesc);

    Rboolean hasTextUTF8;
    void (*textUTF8)(double x, double y, const char *, double angle, double adjust, pGEcontext, pDevDesc);
    double (*strWidthUTF8)(const char *, pGEcontext, pDevDesc);
    Rboolean wantSymbolUTF8, useRotatedTextInContour;
    SEXP eventEnv;
    void (*eventHelper)(pDevDesc, int code);
    int (*holdflush)(pDevDesc, int level);
    int haveTransparency, haveTransparentBg, haveRaster, haveCapture, haveLocator;

    SEXP (*setPattern)(SEXP pattern, pDevDesc);
    void (*releasePattern)(SEXP reference, pDevDesc);
    SEXP (*setClipPath)(SEXP path, SEXP reference, pDevDesc);
    void (*releaseClipPath)(SEXP reference, pDevDesc);
    SEXP (*setMask)(SEXP mask, SEXP reference, pDevDesc);
    void (*releaseMask)(SEXP reference, pDevDesc);
    /* The engine's version that the device was written for. Later fields count only if that has them. */
    int deviceVersion;
    Rboolean deviceClip;
    SEXP (*defineGroup)(SEXP source, int operation, SEXP destination, pDevDesc);
    void (*useGroup)(SEXP reference, SEXP transform, pDevDesc);
    void (*releaseGroup)(SEXP reference, pDevDesc);
    void (*stroke)(SEXP path, pGEcontext, pDevDesc);
    void (*fill)(SEXP path, int rule, pGEcontext, pDevDesc);
    void (*fillStroke)(SEXP path, int rule, pGEcontext, pDevDesc);
    SEXP (*capabilities)(SEXP);
    void (*glyph)(int count, int *ids, double *x, double *y, SEXP font, double size, int colour, double angle,
        pDevDesc);
    char reserved[64];
};

#define killDevice Rf_killDevice
#define ndevNumber Rf_ndevNumber
#define curDevice Rf_curDevice
#define nextDevice Rf_nextDevice
#define prevDevice Rf_prevDevice
#define selectDevice Rf_selectDevice
#define NoDevices Rf_NoDevices
#define NumDevices Rf_NumDevices
#define NewFrameConfirm Rf_NewFrameConfirm
#endif

/* Devices are numbered from 0, which is the null device. */
void Rf_killDevice(int number);
int Rf_ndevNumber(pDevDesc description);
int Rf_curDevice(void);
int Rf_nextDevice(int from);
int Rf_prevDevice(int from);
int Rf_selectDevice(int number);
int Rf_NoDevices(void);
int Rf_NumDevices(void);
void R_CheckDeviceAvailable(void);
Rboolean R_CheckDeviceAvailableBool(void);
void Rf_NewFrameConfirm(pDevDesc description);
const char *Rf_utf8Toutf8NoPUA(const char *text);

size_t Rf_ucstoutf8(char *text, unsigned int code);

extern Rboolean mbcslocale;
extern Rboolean R_interrupts_suspended;
extern int R_interrupts_pending;

/* The code between these two must not be left by an interrupt. */
#ifndef BEGIN_SUSPEND_INTERRUPTS
#define BEGIN_SUSPEND_INTERRUPTS { const Rboolean rsub_was_suspended = R_interrupts_suspended; R_interrupts_suspended = TRUE;
#define END_SUSPEND_INTERRUPTS \
    if (!(R_interrupts_suspended = rsub_was_suspended) && R_interrupts_pending) Rf_onintr(); }
#endif

/* A colour has a byte for each of red, green, blue and opacity, from the lowest. */
#define R_RGBA(red, green, blue, alpha) ((red) | (green) << 8 | (blue) << 16 | (unsigned int) (alpha) << 24)
#define R_RGB(red, green, blue) R_RGBA(red, green, blue, 255)
#define R_RED(colour) ((colour) & 255)
#define R_GREEN(colour) R_RED((colour) >> 8)
#define R_BLUE(colour) R_RED((colour) >> 16)
#define R_ALPHA(colour) R_RED((colour) >> 24)
#define R_OPAQUE(colour) (R_ALPHA(colour) == 255)
#define R_TRANSPARENT(colour) (R_ALPHA(colour) == 0)
#define R_TRANWHITE R_RGBA(255, 255, 255, 0)

#ifdef __cplusplus
}
#endif

#endif
