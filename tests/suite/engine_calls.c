/* Calls of the graphics engine that R 4.2's own libraries do not make. One pdf device is open, with a plot on it. */
#include <Rinternals.h>
#include <R_ext/GraphicsEngine.h>
#include <string.h>

int Rf_mbcsValid(const char *), Rf_utf8Valid(const char *), Rf_utf8clen(char), mbcsValid(const char *), utf8clen(char);
size_t Rf_utf8toucs(unsigned int *, const char *);

#define CHECK(condition) if (!(condition)) Rf_error("false: %s", #condition)
#define IS(text, wanted) CHECK(strcmp(text, wanted) == 0)

static int closed, glyphs_drawn;
static void count_close(pDevDesc dev) { closed++; }
static void count_glyphs(int count, int *ids, double *x, double *y, SEXP font, double size, int colour, double angle,
    pDevDesc dev) { glyphs_drawn += count; }

static pGEDevDesc new_device(void) {
    pDevDesc dev = GEcreateDD();
    *dev = (DevDesc) {.right = 1, .top = 1, .ipr = {1, 1}, .cra = {1, 1}, .startps = 10, .close = count_close,
        .glyph = count_glyphs, .deviceVersion = R_GE_glyphs};
    return GEcreateDevDesc(dev);
}

static void devices(pGEDevDesc pdf) {
    CHECK(R_GE_getVersion() >= R_GE_group && R_CheckDeviceAvailableBool() && GEgetDevice(1) == pdf);
    CHECK(GEdeviceNumber(pdf) == 1 && ndevNumber(pdf->dev) == 1 && desc2GEDesc(pdf->dev) == pdf);
    GEregisterWithDevice(pdf);
    GEhandleEvent(GE_CheckPlot, pdf->dev, R_NilValue);
    CHECK(GEcheckState(pdf) && GEsystemState(pdf, 0) && !GEsystemState(pdf, 9));
    CHECK(eval_with_gd(R_NilValue, R_GlobalEnv, pdf) == R_NilValue);
    GEfreeDD(GEcreateDD());
    GEdestroyDevDesc(new_device());
    pGEDevDesc first = new_device(), second = new_device();
    GEaddDevice(first);
    GEaddDevice2(second, "second");
    GEGlyph(1, (int[]) {1}, (double[]) {0}, (double[]) {0}, R_NilValue, 12, 0, 0, second);
    CHECK(NumDevices() == 4 && glyphs_drawn == 1);
    GEkillDevice(first);
    GEkillDevice(second);
    CHECK(closed == 2 && curDevice() == 1);
    int operations = Rf_length(pdf->displayList);
    GEplaySnapshot(GEcreateSnapshot(pdf), pdf);
    GEplayDisplayList(pdf);
    CHECK(operations > 0 && Rf_length(pdf->displayList) == operations);
}

static void glyphs(SEXP info) {
    SEXP list = R_GE_glyphInfoGlyphs(info), font = R_GE_glyphInfoFonts(info);
    SEXP parts[] = {R_GE_glyphID(list), R_GE_glyphX(list), R_GE_glyphY(list), R_GE_glyphFont(list),
        R_GE_glyphSize(list), R_GE_glyphColour(list), R_GE_glyphRotation(list)};
    for (int i = 0; i < 7; i++) CHECK(Rf_asInteger(parts[i]) == i + 1);
    CHECK(R_GE_hasGlyphRotation(list) && !R_GE_isPattern(list) && R_GE_glyphFontIndex(font) == 1);
    CHECK(R_GE_glyphFontWeight(font) == 400 && R_GE_glyphFontStyle(font) == 2);
    CHECK(R_GE_glyphFontNumVar(font) == 1 && R_GE_glyphFontVarValue(font, 0) == 3);
    IS(R_GE_glyphFontFile(font), "f");
    IS(R_GE_glyphFontFamily(font), "F");
    IS(R_GE_glyphFontPSname(font), "P");
    IS(R_GE_glyphFontVarAxis(font, 0), "wght");
    IS(R_GE_glyphFontVarFormatted(font, 0), "wght=3");
}

SEXP call_engine(SEXP info) {
    pGEDevDesc pdf = GEcurrentDevice();
    devices(pdf);
    glyphs(info);
    double ascent, descent, width, ends[] = {0, 1}, heights[] = {0, 1, 0, 1}, level = 0.25;
    GEMetricInfo('M', &(R_GE_gcontext) {.cex = 1, .ps = 1000, .fontface = 1}, &ascent, &descent, &width, pdf);
    CHECK((int) (ascent + 0.5) == 718 && (int) (width + 0.5) == 833);
    CHECK(REAL(VECTOR_ELT(VECTOR_ELT(GEcontourLines(ends, 2, ends, 2, heights, &level, 1), 0), 1))[0] == 0.25);
    rcolor narrow[] = {1, 2}, wide[4];
    R_GE_rasterScale(narrow, 2, 1, wide, 4, 1);
    CHECK(wide[1] == 1 && wide[2] == 2);
    CHECK(Rf_mbcsValid("\xc3\xa9") && !Rf_utf8Valid("\xc3") && Rf_utf8clen('\xe2') == 3);
    unsigned int code;
    CHECK(!mbcsValid("\xc3") && utf8clen(97) == 1 && Rf_utf8toucs(&code, "\xc3\xa9") == 2 && code == 0xe9);
    return Rf_ScalarLogical(1);
}
