/* Sorting, searching, text and memory. */
#include "../show.h"
#include <R_ext/Riconv.h>
#include <string.h>

SEXP probe(void)
{
    double reals[] = {3, 1, 2}, more[] = {9, 7, 8}, breaks[] = {1, 2, 3};
    int whole[] = {3, 1, 2}, others[] = {6, 5, 4}, index[] = {1, 2, 3}, side;
    NUM((R_rsort(reals, 3), reals[0] + 10 * reals[2]));
    NUM((R_qsort(more, 1, 3), more[0] + 10 * more[2]));
    NUM((R_isort(whole, 3), whole[0] + 10 * whole[2]));
    NUM((R_qsort_int_I(others, index, 1, 3), others[0] + 10 * index[0]));
    NUM((whole[0] = 9, R_qsort_int(whole, 1, 3), whole[2]));
    NUM((whole[0] = 99, iPsort(whole, 3, 1), whole[1]));
    NUM((R_orderVector(index, 3, r("pairlist(c(2, 1, 2), c(9, 9, 1))"), TRUE, FALSE), index[1]));
    NUM(findInterval(breaks, 3, 3, TRUE, FALSE, 1, &side));
    NUM(findInterval2(breaks, 3, 2, FALSE, FALSE, TRUE, 1, &side));
    NUM(R_atof("1e3") + R_strtod("0x10", NULL));
    NUM(R_IsNaN(R_NaN) + 10 * R_IsNaN(NA_REAL));
    NUM(StringTrue("T") + 10 * StringFalse("false") + 100 * isBlankString(" "));
    NUM(StringBlank(R_BlankString));
    NUM(psmatch("alpha", "al", FALSE) + 10 * psmatch("alpha", "al", TRUE));
    NUM(str2type("double"));
    TEXT(CHAR(type2str(VECSXP)));
    TEXT(R_typeToChar(R_GlobalEnv));
    OBJ(type2rstr(INTSXP));
    SEXP latin = PROTECT(mkCharLenCE("\xe9tat", 2, CE_LATIN1));
    NUM(charIsASCII(latin) + 10 * charIsLatin1(latin) + 100 * charIsUTF8(latin));
    UNPROTECT(1);
    OBJ(installChar(STRING_ELT(r("'name'"), 0)));
    OBJ(R_ParseString("a + b"));
    NUM(GetOptionWidth() + 100 * asInteger(GetOption1(install("digits"))));
    TEXT(R_ExpandFileName("plain/name"));
    char *name = R_tmpnam2("a", "/folder", ".b"), letter[8];
    NUM(!strncmp(name, "/folder/a", 9) && !strcmp(strrchr(name, '.'), ".b"));
    R_free_tmpnam(name);
    const char *input = "\xe9";
    char *output = letter;
    size_t unread = 1, room = sizeof letter;
    void *converter = Riconv_open("UTF-8", "latin1");
    NUM((Riconv(converter, &input, &unread, &output, &room), output - letter));
    NUM(Riconv_close(converter));
    int *block = R_chk_calloc(2, sizeof(int));
    NUM((block[1] = 5, block = R_chk_realloc(block, 999 * sizeof(int)), block[0] + block[1]));
    R_chk_free(block);
    NUM(S_realloc(S_alloc(2, 1), 9, 2, 1)[8]);
    PrintValue(r("c(a = 1.5)"));
    return R_NilValue;
}
