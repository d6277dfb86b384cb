/* Generated from tools/headers/templates/R_ext/GraphicsEngine.h by `make headers`. */
#ifndef R_GRAPHICSENGINE_H_
#define R_GRAPHICSENGINE_H_

/* The graphics engine, for drawing systems and devices. "R Internals" describes it. */
#include <Rinternals.h>

#define R_GE_definitions 13
#define R_GE_deviceClip 14
#define R_GE_group 15
#define R_GE_glyphs 16
#define R_GE_fontVar 17
#define R_GE_version R_GE_fontVar

typedef unsigned int rcolor;
typedef enum { GE_DEVICE, GE_NDC, GE_INCHES, GE_CM } GEUnit;
typedef enum { GE_ROUND_CAP = 1, GE_BUTT_CAP, GE_SQUARE_CAP } R_GE_lineend;
typedef enum { GE_ROUND_JOIN = 1, GE_MITRE_JOIN, GE_BEVEL_JOIN } R_GE_linejoin;
typedef enum {
    GE_InitState, GE_FinaliseState, GE_SaveState, GE_CopyState, GE_SaveSnapshotState, GE_RestoreSnapshotState,
    GE_RestoreState, GE_CheckPlot, GE_ScalePS
} GEevent;

/* How to draw. A line's width is in 96ths of an inch, and text is cex * ps points high. */
typedef struct {
    int col, fill;
    double gamma, lwd;
    int lty;
    R_GE_lineend lend;
    R_GE_linejoin ljoin;
    double lmitre, cex, ps, lineheight;
    int fontface;
    char fontfamily[201];
    SEXP patternFill;
} R_GE_gcontext, *pGEcontext;

#include <R_ext/GraphicsDevice.h>

/* Each hexadecimal digit, from the lowest, is the length of a dash or of a gap. */
#define LTY_BLANK -1
#define LTY_SOLID 0
#define LTY_DASHED 0x44
#define LTY_DOTTED 0x31
#define LTY_DOTDASH 0x3431
#define LTY_LONGDASH 0x37
#define LTY_TWODASH 0x2622

#define DEG2RAD 0.01745329251994329576
#define MAX_GRAPHICS_SYSTEMS 24

#define R_GE_linearGradientPattern 1
#define R_GE_radialGradientPattern 2
#define R_GE_tilingPattern 3
#define R_GE_patternExtendPad 1
#define R_GE_patternExtendRepeat 2
#define R_GE_patternExtendReflect 3
#define R_GE_patternExtendNone 4
#define R_GE_nonZeroWindingRule 1
#define R_GE_evenOddRule 2
#define R_GE_alphaMask 1
#define R_GE_luminanceMask 2
#define R_GE_text_style_normal 1
#define R_GE_text_style_italic 2
#define R_GE_text_style_oblique 3

#define R_GE_compositeClear 1
#define R_GE_compositeSource 2
#define R_GE_compositeOver 3
#define R_GE_compositeIn 4
#define R_GE_compositeOut 5
#define R_GE_compositeAtop 6
#define R_GE_compositeDest 7
#define R_GE_compositeDestOver 8
#define R_GE_compositeDestIn 9
#define R_GE_compositeDestOut 10
#define R_GE_compositeDestAtop 11
#define R_GE_compositeXor 12
#define R_GE_compositeAdd 13
#define R_GE_compositeSaturate 14
#define R_GE_compositeMultiply 15
#define R_GE_compositeScreen 16
#define R_GE_compositeOverlay 17
#define R_GE_compositeDarken 18
#define R_GE_compositeLighten 19
#define R_GE_compositeColorDodge 20
#define R_GE_compositeColorBurn 21
#define R_GE_compositeHardLight 22
#define R_GE_compositeSoftLight 23
#define R_GE_compositeDifference 24
#define R_GE_compositeExclusion 25

#define R_GE_capability_semiTransparency 0
#define R_GE_capability_transparentBackground 1
#define R_GE_capability_rasterImage 2
#define R_GE_capability_capture 3
#define R_GE_capability_locator 4
#define R_GE_capability_events 5
#define R_GE_capability_patterns 6
#define R_GE_capability_clippingPaths 7
#define R_GE_capability_masks 8
#define R_GE_capability_compositing 9
#define R_GE_capability_transformations 10
#define R_GE_capability_paths 11
#define R_GE_capability_glyphs 12
#define R_GE_capability_variableFonts 13

#ifdef __cplusplus
extern "C" {
#endif
/* Only the engine makes one. The fields after these lie at different places in different releases of R, and are left
   out: use GEsystemState. */
typedef struct _GEDevDesc {
    pDevDesc dev;
    Rboolean displayListOn;
    SEXP displayList, DLlastElt, savedSnapshot;
    Rboolean dirty, recordGraphics;
} GEDevDesc, *pGEDevDesc;

typedef SEXP (*GEcallback)(GEevent event, GEDevDesc *device, SEXP data);

/* Devices and drawing systems. */
int R_GE_getVersion(void);
void R_GE_checkVersionOrDie(int version);
void GEregisterSystem(GEcallback callback, int *number);
void GEunregisterSystem(int number);
void GEregisterWithDevice(pGEDevDesc device);
void *GEsystemState(pGEDevDesc device, int number);
SEXP GEhandleEvent(int event, pDevDesc description, SEXP data);
pDevDesc GEcreateDD(void);
void GEfreeDD(pDevDesc description);
pGEDevDesc GEcreateDevDesc(pDevDesc description);
void GEdestroyDevDesc(pGEDevDesc device);
void GEaddDevice(pGEDevDesc device);
void GEaddDevice2(pGEDevDesc device, const char *name);
void GEaddDevice2f(pGEDevDesc device, const char *name, const char *file);
void GEkillDevice(pGEDevDesc device);
pGEDevDesc GEcurrentDevice(void);
pGEDevDesc GEgetDevice(int number);
pGEDevDesc Rf_desc2GEDesc(pDevDesc description);
int GEdeviceNumber(pGEDevDesc device);
SEXP Rf_eval_with_gd(SEXP code, SEXP env, pGEDevDesc device);

/* Display lists. */
Rboolean GEdeviceDirty(pGEDevDesc device);
void GEdirtyDevice(pGEDevDesc device);
Rboolean GEcheckState(pGEDevDesc device);
Rboolean GErecording(SEXP call, pGEDevDesc device);
void GErecordGraphicOperation(SEXP primitive, SEXP args, pGEDevDesc device);
void GEinitDisplayList(pGEDevDesc device);
void GEplayDisplayList(pGEDevDesc device);
void GEcopyDisplayList(int from);
SEXP GEcreateSnapshot(pGEDevDesc device);
void GEplaySnapshot(SEXP snapshot, pGEDevDesc device);

/* Shapes, images and the styles of lines. */
void GEMode(int mode, pGEDevDesc device);
void GENewPage(pGEcontext gc, pGEDevDesc device);
void GESetClip(double x0, double y0, double x1, double y1, pGEDevDesc device);
void GELine(double x0, double y0, double x1, double y1, pGEcontext gc, pGEDevDesc device);
void GEPolyline(int count, double *x, double *y, pGEcontext gc, pGEDevDesc device);
void GEPolygon(int count, double *x, double *y, pGEcontext gc, pGEDevDesc device);
void GERect(double x0, double y0, double x1, double y1, pGEcontext gc, pGEDevDesc device);
void GECircle(double x, double y, double radius, pGEcontext gc, pGEDevDesc device);
void GESymbol(double x, double y, int pch, double size, pGEcontext gc, pGEDevDesc device);
void GEPath(double *x, double *y, int count, int *sizes, Rboolean winding, pGEcontext gc, pGEDevDesc device);
SEXP GEXspline(int count, double *x, double *y, double *shapes, Rboolean is_open, Rboolean repeats_ends, Rboolean
    draws, pGEcontext gc, pGEDevDesc device);
void GEStroke(SEXP path, pGEcontext gc, pGEDevDesc device);
void GEFill(SEXP path, int rule, pGEcontext gc, pGEDevDesc device);
void GEFillStroke(SEXP path, int rule, pGEcontext gc, pGEDevDesc device);
void GERaster(rcolor *pixels, int columns, int rows, double x, double y, double width, double height, double angle,
    Rboolean interpolates, pGEcontext gc, pGEDevDesc device);
SEXP GECap(pGEDevDesc device);
void R_GE_rasterScale(rcolor *pixels, int columns, int rows, rcolor *target, int new_columns, int new_rows);
void R_GE_rasterInterpolate(rcolor *pixels, int columns, int rows, rcolor *target, int new_columns, int new_rows);
unsigned int GE_LTYpar(SEXP values, int index);
int GE_LENDpar(SEXP values, int index);
int GE_LJOINpar(SEXP values, int index);
SEXP GE_LTYget(unsigned int code);
SEXP GE_LENDget(int code);
SEXP GE_LJOINget(int code);

/* Text, formulas and glyphs. */
void GEText(double x, double y, const char *text, cetype_t encoding, double across, double up, double angle,
    pGEcontext gc, pGEDevDesc device);
double GEStrWidth(const char *text, cetype_t encoding, pGEcontext gc, pGEDevDesc device);
double GEStrHeight(const char *text, cetype_t encoding, pGEcontext gc, pGEDevDesc device);
void GEStrMetric(const char *text, cetype_t encoding, pGEcontext gc, double *ascent, double *descent, double *width,
    pGEDevDesc device);
void GEMetricInfo(int code, pGEcontext gc, double *ascent, double *descent, double *width, pGEDevDesc device);
int GEstring_to_pch(SEXP chars);
void GEMathText(double x, double y, SEXP formula, double across, double up, double angle, pGEcontext gc, pGEDevDesc
    device);
double GEExpressionWidth(SEXP formula, pGEcontext gc, pGEDevDesc device);
double GEExpressionHeight(SEXP formula, pGEcontext gc, pGEDevDesc device);
void GEExpressionMetric(SEXP formula, pGEcontext gc, double *ascent, double *descent, double *width, pGEDevDesc
    device);
void GEGlyph(int count, int *ids, double *x, double *y, SEXP font, double size, int colour, double angle, pGEDevDesc
    device);

/* Units, ticks and contours. A unit is a GEUnit. */
void GEPretty(double *low, double *high, int *count);
void Rf_GAxisPars(double *low, double *high, int *count, Rboolean is_log, int axis);
SEXP Rf_CreateAtVector(double *range, const double *limits, int count, Rboolean is_log);
SEXP GEcontourLines(double *x, int columns, double *y, int rows, double *z, double *levels, int count);
double GEfromDeviceX(double value, int unit, pGEDevDesc device);
double GEfromDeviceY(double value, int unit, pGEDevDesc device);
double GEtoDeviceX(double value, int unit, pGEDevDesc device);
double GEtoDeviceY(double value, int unit, pGEDevDesc device);
double GEfromDeviceWidth(double value, int unit, pGEDevDesc device);
double GEfromDeviceHeight(double value, int unit, pGEDevDesc device);
double GEtoDeviceWidth(double value, int unit, pGEDevDesc device);
double GEtoDeviceHeight(double value, int unit, pGEDevDesc device);

/* The parts of patterns, masks, clipping paths and glyphs. */
Rboolean R_GE_isPattern(SEXP x);
int R_GE_linearGradientNumStops(SEXP gradient);
double R_GE_linearGradientStop(SEXP gradient, int index);
rcolor R_GE_linearGradientColour(SEXP gradient, int index);
int R_GE_radialGradientNumStops(SEXP gradient);
double R_GE_radialGradientStop(SEXP gradient, int index);
rcolor R_GE_radialGradientColour(SEXP gradient, int index);
int R_GE_clipPathFillRule(SEXP path);
int R_GE_maskType(SEXP mask);
Rboolean R_GE_hasGlyphRotation(SEXP glyphs);
int R_GE_glyphFontNumVar(SEXP font);
double R_GE_glyphFontVarValue(SEXP font, int index);
const char *R_GE_glyphFontVarAxis(SEXP font, int index);
const char *R_GE_glyphFontVarFormatted(SEXP font, int index);
double R_GE_linearGradientX1(SEXP list);
double R_GE_linearGradientY1(SEXP list);
double R_GE_linearGradientX2(SEXP list);
double R_GE_linearGradientY2(SEXP list);
double R_GE_radialGradientCX1(SEXP list);
double R_GE_radialGradientCY1(SEXP list);
double R_GE_radialGradientR1(SEXP list);
double R_GE_radialGradientCX2(SEXP list);
double R_GE_radialGradientCY2(SEXP list);
double R_GE_radialGradientR2(SEXP list);
double R_GE_tilingPatternX(SEXP list);
double R_GE_tilingPatternY(SEXP list);
double R_GE_tilingPatternWidth(SEXP list);
double R_GE_tilingPatternHeight(SEXP list);
double R_GE_glyphFontWeight(SEXP list);
int R_GE_patternType(SEXP list);
int R_GE_linearGradientExtend(SEXP list);
int R_GE_radialGradientExtend(SEXP list);
int R_GE_tilingPatternExtend(SEXP list);
int R_GE_glyphFontIndex(SEXP list);
int R_GE_glyphFontStyle(SEXP list);
SEXP R_GE_tilingPatternFunction(SEXP list);
SEXP R_GE_glyphInfoGlyphs(SEXP list);
SEXP R_GE_glyphInfoFonts(SEXP list);
SEXP R_GE_glyphID(SEXP list);
SEXP R_GE_glyphX(SEXP list);
SEXP R_GE_glyphY(SEXP list);
SEXP R_GE_glyphFont(SEXP list);
SEXP R_GE_glyphSize(SEXP list);
SEXP R_GE_glyphColour(SEXP list);
SEXP R_GE_glyphRotation(SEXP list);
const char *R_GE_glyphFontFile(SEXP list);
const char *R_GE_glyphFontFamily(SEXP list);
const char *R_GE_glyphFontPSname(SEXP list);

/* Colours and their names. These need the grDevices package to be loaded. */
rcolor Rf_RGBpar(SEXP colours, int index);
rcolor Rf_RGBpar3(SEXP colours, int index, rcolor background);
rcolor R_GE_str2col(const char *name);
const char *Rf_col2name(rcolor colour);

#define CreateAtVector Rf_CreateAtVector
#define GAxisPars Rf_GAxisPars
#define RGBpar Rf_RGBpar
#define RGBpar3 Rf_RGBpar3
#define col2name Rf_col2name
#define desc2GEDesc Rf_desc2GEDesc
#define eval_with_gd Rf_eval_with_gd
#define fromDeviceX GEfromDeviceX
#define fromDeviceY GEfromDeviceY
#define fromDeviceWidth GEfromDeviceWidth
#define fromDeviceHeight GEfromDeviceHeight
#define toDeviceX GEtoDeviceX
#define toDeviceY GEtoDeviceY
#define toDeviceWidth GEtoDeviceWidth
#define toDeviceHeight GEtoDeviceHeight

#ifdef __cplusplus
}
#endif

#endif
