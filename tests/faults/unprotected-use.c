#include <R.h>
#include <Rinternals.h>
#include <string.h>

/* Protects, or only keeps the stack's depth the same. */
static inline __attribute__((always_inline)) SEXP keep(SEXP x) { PROTECT(BUG ? R_NilValue : x); return x; }
#define DONE(count, value) do { SEXP done = (value); UNPROTECT(count); return done; } while (0)

static SEXP run(const char *code) { return R_ParseEvalString(code, R_GlobalEnv); }

// CALL: .Call("length_after_mkchar")
SEXP length_after_mkchar(void) {
    SEXP x = keep(ScalarReal(1));
    mkChar("a");
    int n = LENGTH(x); // HERE
    DONE(1, ScalarInteger(n));
}

// CALL: .Call("coerced", 1:3)
SEXP coerced(SEXP x) {
    SEXP y = keep(coerceVector(x, REALSXP));
    SEXP out = PROTECT(allocVector(REALSXP, 1));
    REAL(out)[0] = REAL(y)[0]; // HERE
    DONE(2, out);
}

// CALL: .Call("evaluated", quote(sqrt(4)))
// CALL: .Call("evaluated", quote(new.env()))
// CALL: .Call("evaluated", quote(function(x) x))
// CALL: .Call("evaluated", quote(call("f", 1)))
// CALL: .Call("evaluated", quote(numeric(1e6)))
SEXP evaluated(SEXP code) {
    SEXP x = keep(eval(code, R_GlobalEnv));
    SEXP y = allocVector(VECSXP, 1); // HERE
    SET_VECTOR_ELT(y, 0, x);
    DONE(1, y);
}

// CALL: .Call("returned")
SEXP returned(void) {
    SEXP x = keep(cons(R_NilValue, R_NilValue)); // HERE
    install("brand new");
    DONE(1, x);
}

// CALL: .Call("across_install")
SEXP across_install(void) {
    SEXP x = ScalarReal(1);
    install(BUG ? "not in base" : "tanpi"); // HERE
    return x;
}

// CALL: .Call("across_put_rng")
SEXP across_put_rng(void) {
    GetRNGstate();
    PutRNGstate();
    GetRNGstate();
    SEXP x = keep(ScalarReal(unif_rand()));
    PutRNGstate(); // HERE
    DONE(1, x);
}

// CALL: suppressWarnings(.Call("across_warning"))
SEXP across_warning(void) {
    SEXP x = keep(ScalarReal(1));
    warning("careful"); // HERE
    DONE(1, x);
}

// CALL: .Call("across_r_alloc")
SEXP across_r_alloc(void) {
    SEXP x = keep(ScalarReal(1));
    R_alloc(4, 1); // HERE
    DONE(1, x);
}

// CALL: .Call("across_translation")
SEXP across_translation(void) {
    SEXP latin = PROTECT(mkCharCE("caf\xe9", CE_LATIN1)), x = keep(ScalarReal(1));
    translateCharUTF8(latin); // HERE
    DONE(2, x);
}

// CALL: .Call("across_row_names", data.frame(a = 1:3))
SEXP across_row_names(SEXP frame) {
    SEXP x = keep(ScalarReal(1));
    getAttrib(frame, R_RowNamesSymbol); // HERE
    DONE(1, x);
}

// CALL: .Call("across_as_char", 1.5)
SEXP across_as_char(SEXP number) {
    SEXP x = keep(ScalarReal(1));
    asChar(number); // HERE
    DONE(1, x);
}

// CALL: .Call("across_eval", quote(invisible()))
SEXP across_eval(SEXP code) {
    SEXP x = keep(ScalarReal(1));
    eval(code, R_GlobalEnv); // HERE
    DONE(1, x);
}

// CALL: .Call("across_define")
SEXP across_define(void) {
    SEXP name = install("defined"), x = keep(ScalarReal(1));
    defineVar(name, R_NilValue, R_GlobalEnv); // HERE
    DONE(1, x);
}

// CALL: .Call("across_gc")
SEXP across_gc(void) {
    SEXP x = keep(ScalarReal(1));
    R_gc(); // HERE
    DONE(1, x);
}

// CALL: .Call("made_attribute", pairlist(a = 1), quote(names))
// CALL: .Call("made_attribute", data.frame(a = 1:3), quote(row.names))
SEXP made_attribute(SEXP x, SEXP name) {
    SEXP value = keep(getAttrib(x, name));
    ScalarReal(1); // HERE
    DONE(1, value);
}

// CALL: .Call("not_reprotected")
SEXP not_reprotected(void) {
    PROTECT_INDEX index;
    SEXP list = R_NilValue;
    PROTECT_WITH_INDEX(list, &index);
    for (int i = 0; i < 3; i++) {
        SEXP value = ScalarInteger(i);
        list = cons(value, list); // HERE
        if (!BUG) REPROTECT(list, index);
    }
    DONE(1, list);
}

// CALL: .Call("pointer_without_owner")
SEXP pointer_without_owner(void) {
    SEXP owner = ScalarInteger(1); // HERE
    SEXP pointer = R_MakeExternalPtr(PROTECT(owner), R_NilValue, BUG ? R_NilValue : owner);
    UNPROTECT(1);
    PROTECT(pointer);
    ScalarReal(1);
    DONE(1, ScalarInteger(asInteger(R_ExternalPtrAddr(pointer))));
}

// CALL: .Call("released")
SEXP released(void) {
    SEXP x = R_NewEnv(R_BaseEnv, 1, 0); // HERE
    R_PreserveObject(x);
    if (BUG) R_ReleaseObject(x);
    ScalarReal(1);
    return x;
}

// CALL: .Call("replaced_element")
SEXP replaced_element(void) {
    SEXP list = PROTECT(run("list(c(1, 2))")), old = keep(VECTOR_ELT(list, 0));
    SET_VECTOR_ELT(list, 0, R_NilValue);
    ScalarReal(1); // HERE
    DONE(2, old);
}

// CALL: a <- b <- c(1, 2) + 1; .Call("unbound_value")
SEXP unbound_value(void) {
    SEXP old = keep(findVar(install("a"), R_GlobalEnv));
    run("rm(a, b)");
    ScalarReal(1);
    int n = LENGTH(old); // HERE
    DONE(1, ScalarInteger(n));
}

// CALL: .Call("stored_late")
SEXP stored_late(void) {
    SEXP list = PROTECT(allocList(1)), x = keep(mkString("a"));
    ScalarReal(1);
    SETCAR(list, x); // HERE
    DONE(2, list);
}

// CALL: for (i in 1:2) .Call("cached", i + 0.5)
SEXP cached(SEXP x) {
    static SEXP first;
    if (!first) R_PreserveObject(BUG ? R_NilValue : x), first = x;
    SEXP out = PROTECT(ScalarReal(0));
    REAL(out)[0] = asReal(first); // HERE
    DONE(1, out);
}

static SEXP made_at_load;

void R_init_faults(void *dll) {
    made_at_load = mkString("class");
    if (!BUG) R_PreserveObject(made_at_load);
}

// CALL: .Call("from_initialiser")
SEXP from_initialiser(void) {
    SEXP x = PROTECT(ScalarReal(1));
    setAttrib(x, R_ClassSymbol, made_at_load); // HERE
    DONE(1, x);
}

// CALL: .Call("finalized"); 1; gc()
static void finalize(SEXP pointer) {
    SEXP x = keep(ScalarReal(1));
    ScalarReal(2);
    asReal(x); // HERE
    UNPROTECT(1);
}

SEXP finalized(void) {
    R_RegisterCFinalizer(PROTECT(R_MakeExternalPtr(NULL, R_NilValue, R_NilValue)), finalize);
    DONE(1, R_NilValue);
}

// CALL: .External("external", 1:3)
SEXP external(SEXP args) {
    SEXP copy = keep(duplicate(CADR(args)));
    SEXP names = PROTECT(allocVector(STRSXP, 3));
    setAttrib(copy, R_NamesSymbol, names); // HERE
    DONE(2, copy);
}

static SEXP word(void) {
    SEXP x = mkString("a");
    PROTECT(BUG ? R_NilValue : x);
    return x;
}

// CALL: .Call("bare_argument", 1L)
// CALL: .Call("bare_argument", 2L)
// CALL: .Call("bare_argument", 3L)
SEXP bare_argument(SEXP which) {
    int n = asInteger(which);
    SEXP y = n == 1 ? lengthgets(word(), 3) : n == 2 ? duplicated(word(), 0) : match(word(), which, 0); // HERE
    UNPROTECT(1);
    return y;
}

// CALL: .Call("after_hot_loop")
SEXP after_hot_loop(void) {
    for (int i = 0; i < 300000; i++) ScalarReal(i);
    SEXP x = allocVector(VECSXP, 1);
    PROTECT(BUG ? R_NilValue : x);
    SEXP y = ScalarInteger(1);
    SET_VECTOR_ELT(x, 0, y); // HERE
    UNPROTECT(1);
    return x;
}

static SEXP fresh_call(void) {
    SEXP x = PROTECT(ScalarReal(1)), call = lang3(install("seq.default"), x, x);
    UNPROTECT(1);
    PROTECT(BUG ? R_NilValue : call);
    return call;
}

// CALL: .Call("bare_call", 1L)
// CALL: .Call("bare_call", 2L)
// CALL: .Call("bare_call", 3L)
SEXP bare_call(SEXP which) {
    int n = asInteger(which);
    SEXP call = fresh_call(), env = R_BaseEnv;
    SEXP y = n == 1 ? eval(call, env) : n == 2 ? R_tryEval(call, env, NULL) : R_forceAndCall(call, 1, env); // HERE
    UNPROTECT(1);
    return y;
}

// CALL: .Call("beside_hot_line")
SEXP beside_hot_line(void) {
    SEXP row = PROTECT(allocVector(VECSXP, 2));
    for (volatile int i = 0; i <= 5000; i++) {
        SET_VECTOR_ELT(row, 0, mkString("usual"));
        if (i < 5000) continue;
        SEXP note = mkString("rare");
        if (!BUG) SET_VECTOR_ELT(row, 1, note);
        SET_VECTOR_ELT(row, 0, mkString("other"));
        SET_VECTOR_ELT(row, 1, note); // HERE
    }
    UNPROTECT(1);
    return row;
}
