/* Bindings, dots, namespaces, hash tables and external pointers. */
#include "../show.h"

static SEXP add(SEXP key, SEXP value, void *total)
{
    *(double *) total += asReal(value);
    return NULL;
}

SEXP probe(void)
{
    SEXP env = r("new.env()"), a = r("1"), code = r("quote(1 + 1)"), x = install("x"), y = install("y"), z = install("z");
    SEXP dots = r("(function(...) { ..1; environment() })(p = 2 * 3, 4 + 5)"), stats = r("asNamespace('stats')");
    R_MakeDelayedBinding(x, code, R_GlobalEnv, env);
    R_MakeForcedBinding(y, code, a, env);
    R_MakeMissingBinding(z, env);
    NUM(R_GetBindingType(x, env) + 10 * R_GetBindingType(y, env) + 100 * R_GetBindingType(z, env));
    OBJ(R_DelayedBindingExpression(x, env));
    NUM(R_DelayedBindingEnvironment(x, env) == R_GlobalEnv);
    OBJ(R_ForcedBindingExpression(y, env));
    OBJ(R_getVar(x, env, FALSE));
    OBJ(R_getVarEx(install("absent"), env, TRUE, a));
    NUM(R_BindingIsLocked(x, env));
    NUM(length(R_envSymbols(env)));
    NUM(R_DotsExist(dots) + 10 * R_DotsLength(dots) + 100 * (R_findDotsEnv(dots) == dots));
    NUM(R_GetDotType(1, dots) + 10 * R_GetDotType(2, dots));
    OBJ(R_DotsNames(dots));
    OBJ(R_DotForcedExpression(1, dots));
    OBJ(R_DotDelayedExpression(2, dots));
    NUM(R_DotDelayedEnvironment(2, dots) == R_GlobalEnv);
    OBJ(R_DotsElt(2, dots));
    NUM(R_ParentEnv(env) == R_GlobalEnv);
    OBJ(R_ParentEnv(R_EmptyEnv));
    NUM(topenv(R_NilValue, env) == R_GlobalEnv);
    NUM(R_FindNamespace(r("'stats'")) == stats && R_getRegisteredNamespace("stats") == stats);
    NUM(R_IsNamespaceEnv(stats) + 10 * R_IsPackageEnv(stats));
    TEXT(CHAR(STRING_ELT(R_NamespaceEnvSpec(stats), 0)));

    R_hashtab_type table = R_mkhashtab(HT_TYPE_IDENTICAL, 0);
    R_PreserveObject(R_HashtabSEXP(table));
    R_sethash(table, code, a);
    R_sethash(table, a, r("20"));
    OBJ(R_gethash(table, r("1"), R_NilValue));
    double total = 0;
    NUM((R_maphashC(table, add, &total), total));
    NUM(R_remhash(table, code));
    NUM(R_numhash(table) + 10 * R_typhash(table));
    R_maphash(table, r("function(key, value) cat(key, value, '\\n')"));
    NUM((R_clrhash(table), R_numhash(table)));

    SEXP pointer = PROTECT(R_MakeExternalPtrFn((DL_FUNC) add, x, a));
    NUM(R_ExternalPtrAddrFn(pointer) == (DL_FUNC) add);
    OBJ((R_SetExternalPtrTag(pointer, y), R_ExternalPtrTag(pointer)));
    NUM((R_SetExternalPtrAddr(pointer, &total), R_ExternalPtrAddr(pointer) == &total));
    unprotect_ptr(pointer);
    return R_NilValue;
}
