/* Strings, encodings, and numbers as text. */
#include "cases.h"
#include <wchar.h>
#include <R_ext/PrtUtil.h>

typedef struct { char *data; size_t size, step; } Buffer;
int ENC_KNOWN(SEXP), IS_ASCII(SEXP), IS_UTF8(SEXP);
const wchar_t *Rf_wtransChar(SEXP);
size_t Rf_mbrtowc(wchar_t *, const char *, size_t, mbstate_t *), Rf_ucstoutf8(char *, unsigned);
char *Rf_strchr(const char *, int);
const char *Rf_EncodeElement0(SEXP, R_xlen_t, int, const char *);
double R_strtod5(const char *, char **, char, Rboolean, int);
void *R_AllocStringBuffer(size_t, Buffer *), R_FreeStringBuffer(Buffer *), Rf_PrintDefaults(void);
void dblepr1_(const char *, int *, double *, size_t), realpr1_(const char *, int *, float *, size_t);
void realpr_(const char *, int *, float *, int *, size_t), xerbla_(const char *, int *, size_t);
void rwarn_(const char *, size_t), rexit_(const char *, size_t);

#define UTF8 mkCharCE("\xc3\xa9", CE_UTF8)
#define LATIN1 mkCharCE("\xe9", CE_LATIN1)
#define BYTES mkCharCE("\xe9", CE_BYTES)

static void strings(void)
{
    wchar_t letter = 0;
    mbstate_t state = {0};
    char room[8];
    Buffer buffer = {NULL, 0, 16};
    DO(put(!!ENC_KNOWN(UTF8)); put(!!ENC_KNOWN(LATIN1)); put(!!ENC_KNOWN(BYTES)); put(!!ENC_KNOWN(mkChar("a"))));
    DO(put(!!IS_ASCII(mkChar("a"))); put(!!IS_ASCII(UTF8)); put(!!IS_UTF8(UTF8)); put(!!IS_UTF8(mkChar("a"))));
    DO(put(getCharCE(mkCharCE("a", CE_LATIN1))); put(mkChar("NA") == NA_STRING));
    IS(mkCharLen("a\0b", 3));
    IS(mkCharCE("a", (cetype_t) 7));
    DO(put(Rf_translateChar0(LATIN1)); put(strlen(Rf_translateChar0(BYTES))));
    IS(translateChar(BYTES));
    IS(translateCharUTF8(r("'a'")));
    DO(put(Rf_reEnc3("\xe9", "latin1", "UTF-8", 1)); put(Rf_reEnc3("a\xc3\xa9", "UTF-8", "ASCII", 1)));
    DO(put(Rf_reEnc3("a\xc3\xa9", "UTF-8", "ASCII", 3)); put(Rf_reEnc3("a", "none", "UTF-8", 0)));
    DO(put_all(Rf_wtransChar(LATIN1), 2));
    DO(put(Rf_mbrtowc(&letter, "\xc3\xa9", 2, &state)); put(letter); put(Rf_mbrtowc(&letter, "", 1, &state)));
    IS(Rf_mbrtowc(&letter, "\xff", 1, &state));
    DO(put(Rf_ucstoutf8(room, 0x20AC)); put(room));
    DO(put(Rf_strchr("a\xc3\xa9/b", '/')); put(Rf_strchr("a", 'b')));
    DO(put(Rf_acopy_string("text")); put(Rf_acopy_string("")));
    IS(Rf_installNoTrChar(UTF8) == install("\xc3\xa9"));
    DO(put(installTrChar(LATIN1) == install("\xc3\xa9")));
    IS(install(""));
    DO(put(NonNullStringMatch(keep(UTF8), LATIN1)); put(NonNullStringMatch(R_BlankString, R_BlankString)));
    IS(NonNullStringMatch(NA_STRING, NA_STRING));
    DO(put(Rf_pmatch(install("abc"), install("ab"), FALSE)); put(Rf_pmatch(r("'abc'"), mkChar("ab"), TRUE)));
    IS(Rf_pmatch(r("1"), install("a"), FALSE));
    DO(put(Rf_stringPositionTr(r("c('a', 'b')"), "b")); put(Rf_stringPositionTr(r("'a'"), "c")));
    DO(put(isValidStringF(r("'a'"))); put(isValidStringF(r("''"))); put(isValidStringF(r("1"))));
    DO(strcpy(R_AllocStringBuffer(3, &buffer), "abc"); put(buffer.size); put((char *) R_AllocStringBuffer(16, &buffer));
       put(buffer.size); R_FreeStringBuffer(&buffer); put(buffer.size); put(buffer.data));
}

static void numbers(void)
{
    int w, d, e, wi, di, ei, flags[] = {1, NA_LOGICAL, 0}, wholes[] = {-100, NA_INTEGER};
    double reals[] = {1.5, NA_REAL, 1000.25}, wide[] = {1e-20, 123456789};
    Rcomplex pairs[] = {{.r = 1.5, .i = -2}, {.r = 10, .i = 0.25}};
    char *end;
    DO(formatLogical(flags, 2, &w); put(w); formatLogical(flags, 3, &w); put(w); formatLogical(flags, 0, &w); put(w));
    DO(formatInteger(wholes, 2, &w); put(w); formatInteger(wholes + 1, 1, &w); put(w); formatInteger(wholes, 0, &w);
       put(w));
    DO(formatReal(reals, 3, &w, &d, &e, 0); put(w); put(d); put(e); put(EncodeReal0(reals[0], w, d, e, ",")));
    DO(formatReal(reals, 1, &w, &d, &e, 3); put(w); put(d); put(e));
    DO(formatReal(reals + 1, 1, &w, &d, &e, 0); put(w); put(d); put(e));
    DO(formatReal(wide, 2, &w, &d, &e, 0); put(w); put(d); put(e); put(EncodeReal(wide[1], w, d, e, '.')));
    DO(formatComplex(pairs, 2, &w, &d, &e, &wi, &di, &ei, 0); put(w); put(d); put(e); put(wi); put(di); put(ei));
    DO(formatLogicalS(r("c(NA, FALSE)"), 1, &w); put(w); formatIntegerS(r("8:12"), 3, &w); put(w));
    DO(formatRealS(r("c(0.5, 100)"), 2, &w, &d, &e, 0); put(w); put(d); put(e));
    DO(formatComplexS(r("1.5 + 10i"), 1, &w, &d, &e, &wi, &di, &ei, 0); put(w); put(d); put(wi); put(di));
    DO(put(EncodeLogical(1, 6)); put(EncodeLogical(NA_LOGICAL, 0)); put(EncodeInteger(-5, 4)));
    DO(put(EncodeInteger(NA_INTEGER, 3)); put(EncodeInteger(5, -3)));
    DO(put(EncodeReal0(-0.0, 0, 1, 0, ".")); put(EncodeReal0(R_NegInf, 5, 1, 0, "."));
       put(EncodeReal0(R_NaN, 0, 0, 0, ".")));
    IS(EncodeComplex(pairs[0], 4, 1, 0, 4, 2, 0, "."));
    DO(put(Rf_EncodeElement0(r("c(1, 1 / 4)"), 1, 0, ",")); put(Rf_EncodeElement0(r("'a'"), 0, '"', ".")));
    DO(put(Rf_EncodeElement0(r("NA"), 0, 0, ".")); put(Rf_EncodeElement0(r("as.raw(10)"), 0, 0, ".")));
    IS(Rf_EncodeElement0(r("list(1)"), 0, 0, "."));
    DO(put(IndexWidth(1)); put(IndexWidth(9)); put(IndexWidth(10)); put(IndexWidth(1000)));
    DO(VectorIndex(7, 5); VectorIndex(100, 2));
    DO(Rf_PrintDefaults(); PrintValue(r("1 / 3")));
    DO(printIntegerVector(wholes, 2, 1); printIntegerVector(wholes, 1, 0));
    DO(printRealVector(reals, 3, 1));
    DO(printComplexVector(pairs, 2, 0));
    DO(put(R_strtod5("1,5x", &end, ',', FALSE, FALSE)); put(end);
       put(R_strtod5("NA", &end, '.', TRUE, FALSE)); put(end));
    DO(put(R_strtod5("12345678901234567890", &end, '.', FALSE, TRUE)); put(end));
    IS(R_strtod5("12345678901234567890", &end, '.', FALSE, NA_LOGICAL));
    DO(put(R_strtod(" -infinity!", &end)); put(end); put(R_strtod("0x1p-2", &end)));
    DO(put(R_strtod("1e", &end)); put(end));
    DO(put(R_strtod("x", &end)); put(end));
}

static void say(void (*printer)(const char *, va_list), const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    printer(format, arguments);
    va_end(arguments);
}

static void to_output(const char *format, va_list arguments) { Rvprintf(format, arguments); }
static void to_messages(const char *format, va_list arguments) { REvprintf(format, arguments); }

SEXP print_both(void)
{
    say(to_output, "%s %d\n", "output", 1), say(to_messages, "%s %d\n", "message", 2), REprintf("%5.1f\n", 2.25);
    return R_NilValue;
}

static void printing(void)
{
    int all = -1, two = 2, three = 3;
    float singles[] = {0.5, 2};
    double real = 1.5;
    IS(r("capture.output(said <- capture.output(invisible(.Call('print_both')), type = 'message'), said)"));
    DO(R_ShowMessage("shown"));
    DO(dblepr1_("label", &all, &real, 5); realpr1_("label", &two, singles, 5));
    DO(realpr_("label", &all, singles, &two, 5));
    SAYS(xerbla_("DPOTRF", &three, 6));
    SAYS(rwarn_("small\0padding", 13));
    SAYS(rexit_("stop  ", 6));
}

SEXP cases(void)
{
    strings(), numbers(), printing();
    return R_NilValue;
}
