/* The rules of docs/porting.md that always hold. Those that only the kind `cxxr` reports are in tests/suite/porting.rs. */
#include <rsub_test.h>

RSUB_TEST(a_null_pointer_has_null_fields)
{
    RSUB_ASSERT(!CAR(NULL) && !CDR(NULL) && !TAG(NULL) && !ATTRIB(NULL));
}

RSUB_TEST(a_null_pointer_has_no_flags_or_length)
{
    SET_NAMED(NULL, 2);
    RSUB_ASSERT(!OBJECT(NULL) && !IS_S4_OBJECT(NULL) && LENGTH(NULL) == 0 && NAMED(NULL) == 0 && TRACE(NULL) == 0);
}

RSUB_TEST(length_wants_a_vector)
{
    RSUB_ASSERT(LENGTH(R_NilValue) == 0);
    RSUB_ASSERT_ERROR(LENGTH(R_GlobalEnv), "LENGTH");
}

RSUB_TEST(a_string_takes_no_attributes)
{
    SEXP string = STRING_ELT(RSUB_STRINGS("a"), 0);
    RSUB_ASSERT_ERROR(Rf_setAttrib(string, Rf_install("a"), RSUB_INTEGERS(1)), "CHARSXP");
    RSUB_ASSERT_ERROR(SET_ATTRIB(string, RSUB_R("pairlist(a = 1)")), "CHARSXP");
}

RSUB_TEST(a_string_evaluates_to_itself)
{
    SEXP string = STRING_ELT(RSUB_STRINGS("a"), 0);
    RSUB_ASSERT(Rf_eval(string, R_GlobalEnv) == string);
}

RSUB_TEST(expression_vectors_have_their_own_accessors)
{
    SEXP x = PROTECT(Rf_allocVector(EXPRSXP, 1));
    SET_XVECTOR_ELT(x, 0, Rf_install("a"));
    RSUB_ASSERT(XVECTOR_ELT(x, 0) == Rf_install("a"));
    RSUB_ASSERT_ERROR(XVECTOR_ELT(RSUB_R("list(1)"), 0), "XVECTOR_ELT");
    UNPROTECT(1);
}

RSUB_TEST(environments_have_their_own_debug_flag)
{
    SEXP env = RSUB_R("new.env()");
    SET_ENV_DEBUG(env, 1);
    RSUB_ASSERT(ENV_DEBUG(env) && !ENV_DEBUG(R_GlobalEnv));
}

RSUB_TEST(closures_and_promises_are_made_whole)
{
    SEXP formals = RSUB_R("pairlist(x = 20)"), body = RSUB_R("quote(x + 1)");
    Rf_defineVar(Rf_install("f"), PROTECT(mkCLOSXP(formals, body, R_GlobalEnv)), R_GlobalEnv);
    Rf_defineVar(Rf_install("later"), PROTECT(mkPROMISE(RSUB_R("quote(2 * f())"), R_GlobalEnv)), R_GlobalEnv);
    RSUB_ASSERT_IDENTICAL(RSUB_R("later"), RSUB_DOUBLES(42));
    UNPROTECT(2);
}

RSUB_TEST(frame_is_a_pairlist_unless_hashed)
{
    SEXP hashed = RSUB_R("e <- new.env(hash = TRUE); e$a <- 1; e");
    RSUB_ASSERT_IDENTICAL(FRAME(RSUB_R("(function() { a <- 1; environment() })()")), RSUB_R("pairlist(a = 1)"));
    RSUB_ASSERT(FRAME(hashed) == R_NilValue && TYPEOF(HASHTAB(hashed)) == VECSXP);
}
