/* Environments, functions, evaluation, conditions and S4. */
#include "cases.h"
#include <R_ext/Parse.h>

SEXP R_NewHashedEnv(SEXP, size_t), Rf_deparse1(SEXP, Rboolean, int), Rf_deparse1line(SEXP, Rboolean);
SEXP R_inspect(SEXP);
void R_PV(SEXP);
int Rf_envlength(SEXP);
R_xlen_t Rf_envxlength(SEXP);
void Rf_onintr(void), UNIMPLEMENTED_TYPE(const char *, SEXP), Rf_endcontext(void *);
void Rf_begincontext(void *, int, SEXP, SEXP, SEXP, SEXP, SEXP);
void R_signal_protect_error(void), R_signal_unprotect_error(void), R_signal_reprotect_error(int);

#define A install("a")

/* R 4.2 takes a table's size as an object. */
static size_t five(void) { return asLogical(r("getRversion() < '4.3'")) ? (size_t) r("5L") : 5; }

static void environments(void)
{
    DO(x = keep(R_NewEnv(R_NilValue, FALSE, 0)); defineVar(A, r("1"), x); put(findVarInFrame(x, A)));
    DO(x = R_NewEnv(R_BaseEnv, TRUE, 7); put(length(HASHTAB(x))); put(ENCLOS(x) == R_BaseEnv));
    DO(x = R_NewHashedEnv(R_GlobalEnv, five()); put(TYPEOF(HASHTAB(x))); put(ENCLOS(x) == R_GlobalEnv));
    IS(ENCLOS(R_EmptyEnv));
    IS(ENCLOS(r("1")));
    DO(x = r("list2env(list(a = 1, .b = 2))"); put(Rf_envlength(x)); put(Rf_envxlength(x)); put(length(x)));
    DO(x = r("new.env(FALSE)"); SET_FRAME(x, r("pairlist(a = 1)")); put(with(x, "x$a")));
    DO(x = r("new.env()"); SET_HASHTAB(x, HASHTAB(r("list2env(list(a = 1), new.env())"))); put(with(x, "x$a")));
    DO(x = r("list2env(list(a = 1))"); put(findVarInFrame3(x, A, TRUE)); put(findVarInFrame3(x, install("c"), TRUE)));
    IS(findVarInFrame3(R_NilValue, A, TRUE));
    IS(findVar(A, r("(function(a) environment())(1 + 1)")));
    IS(findVar(A, r("(function(a) environment())()")));
    IS(findVar(A, r("1")));
    IS(findFun(A, R_GlobalEnv));
    DO(defineVar(A, r("1"), R_EmptyEnv));
    DO(x = r("new.env()"); R_LockEnvironment(x, FALSE); defineVar(A, r("1"), x));
    DO(x = r("new.env()"); setVar(A, r("2"), x); put(r("a")));
    DO(gsetVar(install("pi"), r("3"), R_BaseEnv));
    DO(x = r("new.env()"); R_MakeActiveBinding(A, r("function() 7"), x);
       put(eval(lang1(R_ActiveBindingFunction(A, x)), x)));
    IS(R_ActiveBindingFunction(A, r("list2env(list(a = 1))")));
    IS(R_ActiveBindingFunction(A, r("new.env()")));
    DO(x = r("list2env(list(a = 1))"); put(R_HasFancyBindings(x)); R_LockBinding(A, x); put(R_HasFancyBindings(x)));
    DO(x = r("new.env()"); R_LockEnvironment(x, FALSE); put(R_HasFancyBindings(x)));
    IS(R_BindingIsLocked(A, r("new.env()")));
    DO(x = r("list2env(list(b = 1, .a = 2, a = 3))"); put(R_lsInternal3(x, TRUE, TRUE)); put(R_lsInternal(x, FALSE)));
    DO(x = R_FindPackageEnv(r("'package:stats'")); put(R_PackageEnvName(x)); put(R_PackageEnvName(R_GlobalEnv)));
    IS(R_FindNamespace(r("'no.such.package'")));
    DO(put(MISSING(FRAME(r("(function(a) environment())()"))));
       put(MISSING(FRAME(r("(function(a) environment())(1)")))));
    IS(MISSING(FRAME(r("(function(a = 1) environment())()"))));
    DO(put(DDVAL(install("..1"))); put(DDVAL(install("..."))); put(DDVAL(install("..a"))));
    DO(put(INTERNAL(A)); put(TYPEOF(INTERNAL(install("paste")))));
}

static void functions(void)
{
    DO(x = r("function(a, b = 2) a + b"); put(FORMALS(x)); put(BODY(x)); put(CLOENV(x) == R_GlobalEnv));
    IS(FORMALS(r("sum")));
    IS(BODY(r("1")));
    IS(CLOENV(R_NilValue));
    IS(R_BytecodeExpr(BODY(r("compiler::cmpfun(function(a) a + 1)"))));
    DO(x = r("eval(parse(text = 'function() { 1 }', keep.source = TRUE))"); put(length(ATTRIB(R_body_no_src(x)))));
    DO(x = r("function() 1"); put(RDEBUG(x)); SET_RDEBUG(x, 1); put(RDEBUG(x)));
    DO(x = r("function() 1"); put(RSTEP(x)); SET_RSTEP(x, 1); put(RSTEP(x)));
    DO(x = r("function() 1"); put(RTRACE(x)); SET_RTRACE(x, 1); put(RTRACE(x)));
    DO(x = r("function() 1"); SET_TRACE(x, 1); put(RTRACE(x)));
    DO(x = findVar(A, r("(function(a) environment())(1 + 1)")); put(PRSEEN(x)); SET_PRSEEN(x, 1); put(PRSEEN(x)));
    DO(x = findVar(A, r("(function(a) environment())(1 + 1)")); SET_PRSEEN(x, 1); eval(x, R_GlobalEnv));
    DO(put(Rf_isUserBinop(install("%in%"))); put(Rf_isUserBinop(install("%"))); put(Rf_isUserBinop(r("'%in%'"))));
}

/* R 4.4 and later take one more argument. */
static SEXP apply(const char *function, const char *arguments, const char *variables)
{
    typedef SEXP Apply(SEXP, SEXP, SEXP, SEXP, SEXP, Rboolean);
    extern Apply apply_closure __asm__("Rf_applyClosure");
    return apply_closure(r("quote(f(1))"), r(function), r(arguments), R_GlobalEnv, r(variables), TRUE);
}

static SEXP current_environment(void *unused) { return R_GetCurrentEnv(); }
SEXP where(void) { return current_environment(NULL); }
SEXP line(SEXP skip)
{
    SEXP reference = R_GetCurrentSrcref(asInteger(skip));
    return isNull(reference) ? reference : list2(R_GetSrcFilename(reference), ScalarInteger(INTEGER(reference)[0]));
}

static void evaluating(void)
{
    ParseStatus status;
    char context[4096];
    IS(apply("function(a, b = 2) c(a, b)", "pairlist(b = 3, 4)", "NULL"));
    IS(apply("function(a) sys.call()", "pairlist(1)", "NULL"));
    IS(apply("function(a) given", "pairlist(1)", "pairlist(given = 5)"));
    IS(apply("function(a) a", "pairlist(1, 2)", "NULL"));
    IS(eval(install("no.such"), R_GlobalEnv));
    IS(eval(A, r("1")));
    IS(eval(r("expression(1 + 1)"), R_GlobalEnv));
    IS(eval(R_MissingArg, R_GlobalEnv));
    IS(substitute(r("quote(a + b)"), r("list2env(list(a = 1))")));
    IS(r("(function(own) identical(.Call('where'), environment()))()"));
    DO(r("eval(parse(text = c('f <- function() {', '.Call(\"line\", 0L)', '}'), keep.source = TRUE))"); put(r("f()")));
    DO(put(R_GetSrcFilename(R_NilValue)); put(R_GetSrcFilename(r("srcref(srcfile('a.R'), 1:4)"))));
    DO(put(R_ParseVector(r("'1 +'"), -1, &status, R_NilValue)); put(status));
    DO(put(R_ParseVector(r("'function(a, a) 1'"), -1, &status, R_NilValue)); put(status));
    DO(put(R_ParseVector(r("'1 |> 2'"), -1, &status, R_NilValue)); put(status));
    DO(put(R_ParseVector(r("'a %b'"), -1, &status, R_NilValue)); put(status));
    IS(R_ParseEvalString("1; 2", R_GlobalEnv));
    DO(r("options(digits = 4)"); put(GetOption(install("digits"), R_BaseEnv)); put(GetOptionDigits()));
    IS(GetOption1(r("'digits'")));
    DO(put(Rf_deparse1(r("quote({ a; b })"), FALSE, 0)); put(Rf_deparse1(r("c(a = 1L)"), FALSE, 1 | 1024)));
    DO(put(Rf_deparse1(r("quote(a_long_name(b))"), TRUE, 0)); put(Rf_deparse1(r("quote(f(b))"), TRUE, 0)));
    IS(Rf_deparse1line(r("quote({ a; b })"), FALSE));
    DO(Rf_begincontext(context, 8, R_NilValue, R_BaseEnv, R_BaseEnv, R_NilValue, R_NilValue); Rf_endcontext(context));
}

SEXP inspect(SEXP x) { return R_inspect(x); }

SEXP warn(SEXP call)
{
    warningcall(call, "%s %d\n", "number", 2);
    return R_NilValue;
}

SEXP warn_at_once(void)
{
    warningcall_immediate(R_NilValue, "now");
    REprintf("later");
    return R_NilValue;
}

static void at_top_level(void *unused) { warn_at_once(); }
static SEXP fail(void *unused) { error("failed"); }
static SEXP caught(SEXP condition, void *unused) { return put("handler"), VECTOR_ELT(condition, 0); }
static void last(void *unused) { put("last"); }
static void unwound(void *unused, Rboolean jumped) { put(jumped); }

static void conditions(void)
{
    IS(r("unclass(tryCatch(.Call('warn', quote(f(1))), warning = identity))"));
    IS(r("unclass(tryCatch(.Call('warn', NULL), warning = identity))"));
    SAYS(warn_at_once());
    DO(R_ToplevelExec(at_top_level, NULL));
    IS(R_tryCatch(fail, NULL, r("'error'"), caught, NULL, last, NULL));
    IS(R_tryCatchError(fail, NULL, NULL, NULL));
    IS(R_withCallingErrorHandler(fail, NULL, caught, NULL));
    IS(r("tryCatch(.Call('leave'), error = conditionMessage)"));
    SAYS(UNIMPLEMENTED("a feature"));
    SAYS(UNIMPLEMENTED_TYPE("a place", R_GlobalEnv));
    SAYS(R_signal_protect_error());
    DO(R_signal_unprotect_error());
    DO(R_signal_reprotect_error(9999));
    DO(Rf_onintr(); put("after"));
    DO(R_CheckStack(); R_CheckStack2(1000); put("room"));
    DO(R_CheckStack2((size_t) 1 << 30));
    DO(R_PV(r("c(a = 1)")); put(r("grepl('REALSXP', capture.output(x <- .Call('inspect', 1)))")));
}

SEXP leave(void) { return R_UnwindProtect(fail, NULL, unwound, NULL, NULL); }

static int is_finalized(void) { return R_gc(), R_RunPendingFinalizers(), asLogical(r("exists('gone')")); }

/* An object that is referred to only by what the caller does with it. */
static SEXP watched(void)
{
    SEXP finalizer = r("function(e) gone <<- TRUE"), pointer = PROTECT(R_MakeExternalPtr(NULL, R_NilValue, R_NilValue));
    R_RegisterFinalizerEx(pointer, finalizer, FALSE);
    /* rsub forgives the newest objects a missing PROTECT. */
    for (int i = 0; i < 99; i++) mkString("newer");
    UNPROTECT(1);
    return pointer;
}

static void lifetimes(void)
{
    int index, target;
    DO(x = R_MakeExternalPtr(&target, A, R_GlobalEnv); put(EXTPTR_PTR(x) == &target); put(EXTPTR_TAG(x)));
    IS(EXTPTR_PROT(R_MakeExternalPtr(NULL, R_NilValue, A)));
    IS(!R_ExternalPtrAddr(r("1")));
    DO(watched(); put(is_finalized()));
    DO(R_RegisterFinalizerEx(r("1"), r("function(e) 1"), FALSE));
    DO(R_RegisterFinalizerEx(r("new.env()"), r("1"), FALSE));
    DO(R_ProtectWithIndex(R_NilValue, &index); R_Reprotect(watched(), index); put(is_finalized());
       R_Reprotect(R_NilValue, index); put(is_finalized()));
    DO(R_Reprotect(R_NilValue, 9999));
    DO(y = keep(R_NewPreciousMSet(1)); R_PreserveInMSet(x = watched(), y); R_PreserveInMSet(x, y);
       R_ReleaseFromMSet(x, y); put(is_finalized()); R_ReleaseFromMSet(x, y); put(is_finalized()));
    DO(y = keep(R_NewPreciousMSet(0)); R_PreserveInMSet(watched(), y); R_ReleaseMSet(y, 0); put(is_finalized()));
    DO(R_NewPreciousMSet(-1));
    DO(x = r("utils::hashtab()"); R_sethash(R_asHashtable(x), A, A); put(with(x, "x[[quote(a)]]")));
    DO(R_asHashtable(r("list()")));
}

static void classes(void)
{
    const char *valid[] = {"Shape", "Box", ""}, *virtual[] = {"Shape", ""};
    r("setClass('Shape', representation('VIRTUAL'))");
    r("setClass('Box', contains = 'Shape', representation(side = 'numeric'))");
    r("setClass('Cube', contains = 'Box')");
    r("setClass('Kind', contains = 'factor')");
    r("setClass('Size', contains = 'numeric')");
    IS(R_has_methods_attached());
    IS(R_S4_extends(r("'Cube'"), r("TRUE")));
    DO(put(R_extends(r("'Cube'"), r("'Shape'"), R_GlobalEnv)); put(R_extends(r("'Box'"), r("'Cube'"), R_GlobalEnv)));
    DO(put(R_isVirtualClass(r("getClass('Shape')"), R_GlobalEnv)); put(R_isVirtualClass(r("'Box'"), R_GlobalEnv)));
    DO(put(with(R_getClassDef_R(r("'Box'")), "names(x@slots)")); put(R_getClassDef_R(r("'None'"))));
    DO(put(R_check_class_and_super(r("new('Cube')"), valid, R_GlobalEnv)); put(R_check_class_etc(r("1"), valid)));
    IS(R_check_class_etc(r("new('Cube')"), virtual));
    DO(put(Rf_S3Class(r("new('Kind')"))); put(Rf_S3Class(r("factor(1)"))));
    DO(put(Rf_isBasicClass("ts")); put(Rf_isBasicClass("Box")));
    DO(x = asS4(r("c(1, 2)"), TRUE, 0); put(IS_S4_OBJECT(x)); put(IS_S4_OBJECT(asS4(x, FALSE, 0))));
    DO(x = r("a <- c(1, 2)"); put(asS4(x, TRUE, 0) == x); put(r("isS4(a)")); put(asS4(x, FALSE, 0) == x));
    DO(x = asS4(r("new('Kind', factor('u'))"), FALSE, 1); put(IS_S4_OBJECT(x)); put(x));
    DO(x = asS4(r("new('Size', 2)"), FALSE, 1); put(IS_S4_OBJECT(x)); put(with(x, "class(x)[1]")));
    DO(x = asS4(r("new('Size', 2)"), FALSE, 0); put(IS_S4_OBJECT(x)); put(with(x, "class(x)[1]")));
    DO(x = asS4(r("new('Box')"), FALSE, 1); put(IS_S4_OBJECT(x)));
    DO(x = asS4(r("new('Box')"), FALSE, 2); put(IS_S4_OBJECT(x)));
    IS(R_do_slot(r("new('Box')"), install("none")));
    IS(R_do_slot(r("new('Size', 2)"), install(".Data")));
    DO(R_do_new_object(R_do_MAKE_CLASS("Shape")));
}

SEXP cases(void)
{
    environments(), functions(), evaluating(), conditions(), lifetimes(), classes();
    return R_NilValue;
}
