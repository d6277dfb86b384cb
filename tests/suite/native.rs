//! The five interfaces.

use crate::support::{Scratch, assert_has};

fn check(file: &str, source: &str, assertions: &str) {
    let code = format!(
        "dyn.load('{}.so'); why <- function(e) tryCatch(e, error = conditionMessage)\n{assertions}",
        &file[..file.len() - 2]
    );
    Scratch::new().build(file, source).ok(&["eval", &code]);
}

#[test]
fn passes_up_to_65_arguments() {
    let (mut source, mut code) = (String::new(), String::new());
    for count in [1, 6, 7, 16, 17, 65] {
        let parameters: Vec<_> = (1..=count).map(|index| format!("SEXP a{index}")).collect();
        let terms: Vec<_> = (1..=count).map(|index| format!("{index} * asInteger(a{index})")).collect();
        source +=
            &format!("SEXP f{count}({}) {{ return ScalarInteger({}); }}\n", parameters.join(","), terms.join("+"));
        code += &format!("stopifnot(do.call(.Call, c('f{count}', as.list(1:{count}))) == sum((1:{count})^2))\n");
    }
    check("many.c", &source, &(code + "stopifnot(grepl('too many', why(do.call(.Call, c('f65', as.list(1:66))))))"));
}

#[test]
fn a_routines_own_threads_make_objects_while_it_waits_for_them() {
    let source = "#include <pthread.h>
        static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
        static SEXP all;
        static void *fill(void *first) {
            for (long i = (long) first; i < XLENGTH(all); i += 4) {
                pthread_mutex_lock(&turn);
                SEXP one = PROTECT(allocVector(REALSXP, 500));
                setAttrib(one, install(\"label\"), mkString(\"made\"));
                SET_VECTOR_ELT(all, i, one);
                UNPROTECT(1);
                pthread_mutex_unlock(&turn);
                for (int j = 0; j < 500; j++) REAL(one)[j] = i;
            }
            return NULL;
        }
        SEXP filled(void) {
            pthread_t threads[4];
            all = PROTECT(allocVector(VECSXP, 2000));
            for (long i = 0; i < 4; i++) pthread_create(&threads[i], NULL, fill, (void *) i);
            for (long i = 0; i < 4; i++) pthread_join(threads[i], NULL);
            UNPROTECT(1);
            return all;
        }";
    let expected = "lapply(0:1999 + 0, function(i) structure(rep(i, 500), label = 'made'))";
    check("threads.c", source, &format!("stopifnot(identical(.Call('filled'), {expected}))"));
}

#[test]
fn dot_c_works_on_copies() {
    let source = "void edit(int *a, int *b, int *flag, char **text, float *single) {
        *a += 1; *b += 10; *flag = 7; text[0][0] = 'X'; text[1] = \"longer\"; *single /= 2; }";
    let assertions = "x <- c(k = 1L); s <- c('ab', 'ab')
        out <- .C('edit', a = x, x, FALSE, s, structure(5, Csingle = TRUE), PACKAGE = 'copies')
        stopifnot(x == 1, s == 'ab', identical(out$a, c(k = 2L)), out[[2]] == 11, identical(out[[3]], TRUE),
                  out[[4]] == c('Xb', 'longer'), out[[5]] == 2.5, length(out) == 5,
                  why(.C('edit', NA)) == 'NAs in foreign function call (arg 1)')";
    check("copies.c", source, assertions);
}

#[test]
fn external_routines_get_their_call() {
    let source = "SEXP list(SEXP args) { return CDR(args); }
        SEXP context(SEXP call, SEXP op, SEXP args, SEXP env) { return list3(CAR(call), CADR(args), env); }";
    let assertions = "stopifnot(identical(.External('list', 1, k = 2, PACKAGE = 'lists'), pairlist(1, k = 2)),
        identical(.External2('context', 3), pairlist(quote(.External2), 3, globalenv())))";
    check("lists.c", source, assertions);
}

#[test]
fn unloading_runs_the_hook_and_ends_the_routines() {
    let source = "static int calls; SEXP count(void) { return ScalarInteger(++calls); }
        void R_unload_gone(DllInfo *dll) { defineVar(install(\"unloaded\"), R_NilValue, R_GlobalEnv); }";
    let assertions = "info <- getNativeSymbolInfo('count'); .Call(info); dyn.unload('gone.so')
        stopifnot(exists('unloaded'), !is.loaded('count'), why(.Call(info)) == 'NULL value passed as symbol address')
        dyn.load('gone.so'); stopifnot(.Call('count') == 1)";
    check("gone.c", source, assertions);
}

#[test]
fn registered_types_are_checked() {
    let scratch = Scratch::with_legacy();
    assert_has(
        &scratch.fails(&["call", "legacy", "horner", "1", "1", "1", "1"]),
        "wrong type for argument 2 in call to horner",
    );
    assert_has(&scratch.fails(&["eval", ".C(legacy:::C_running_mean, 1, 1)"]), "is registered for .Call()");
}

#[test]
fn functions_that_draw_nothing_leave_the_random_stream_alone() {
    let source = "#include <R.h>
        SEXP second(void) {
            double row[] = {1, 2};
            int one = 1, two = 2, column;
            GetRNGstate();
            unif_rand();
            R_max_col(row, &one, &two, &column, &one);
            return ScalarReal(R_sample_kind() == REJECTION ? unif_rand() : 0);
        }";
    check("draw.c", source, "set.seed(1); got <- .Call('second'); set.seed(1); stopifnot(got == stats::runif(2)[2])");
}

#[test]
fn only_a_finalizer_may_set_a_length_past_the_allocation() {
    let source = "static int finished;
        SEXP stretch(void) { SETLENGTH(allocVector(INTSXP, 50), 450); return ScalarInteger(++finished); }
        static void finalize(SEXP pointer) { (void) pointer; stretch(); }
        SEXP finalized(void) {
            R_RegisterCFinalizer(R_MakeExternalPtr(NULL, R_NilValue, R_NilValue), finalize);
            R_gc();
            return ScalarInteger(finished);
        }";
    check("length.c", source, "stopifnot(grepl('has room for 50', why(.Call('stretch'))), .Call('finalized') == 1)");
}

#[test]
fn accessors_agree_whether_inline_called_or_checked() {
    let body = "#include <R.h>\n#include <Rinternals.h>
        SEXP last(SEXP x) { return ScalarReal(isNull(x) ? -1 : REAL(x)[LENGTH(x) - 1]); }
        SEXP describe(SEXP x) {
            double first = asReal(VECTOR_ELT(x, 0));
            return ScalarInteger(length(x) * 1000 + R_IsNA(first) * 100 + R_IsNaN(first) * 10 + R_finite(first));
        }";
    let code = "dyn.load('a.so'); why <- function(e) tryCatch(e, error = conditionMessage)
        cat(.Call('last', c(1, 2.5)), .Call('last', NULL), sapply(list(1, 2L, NA, NaN, Inf), function(x) \
            .Call('describe', list(x))), '')
        cat(why(.Call('last', 1:2)), why(.Call('describe', list())))";
    let wanted = "2.5 -1 1001 1001 1100 1010 1000 \
        REAL() can only be applied to a 'numeric', not a 'integer' attempt access index 0/0 in VECTOR_ELT";
    for prefix in ["", "#define RSUB_NO_INLINE\n"] {
        let scratch = Scratch::new();
        scratch.write("a.c", format!("{prefix}{body}")).ok(&["shlib", "-o", "a.so", "a.c"]);
        assert_eq!(scratch.ok(&["eval", code]), wanted);
        assert_eq!(scratch.ok(&["eval", "--check=protect-imbalance", code]), wanted);
    }
}

#[test]
fn a_failure_inside_rmath_is_an_error() {
    let source = "#include <Rmath.h>
        SEXP draw(SEXP shares) { int counts[2]; rmultinom(3, REAL(shares), 2, counts); \
            return ScalarInteger(counts[1]); }";
    check(
        "rmath.c",
        source,
        "stopifnot(grepl('sum should be 1', why(.Call('draw', c(.5, .6)))), .Call('draw', c(0, 1)) == 3)",
    );
}

#[test]
fn a_visit_of_a_hash_table_can_stop_since_r_4_6() {
    let scratch = Scratch::new();
    let source = r#"static SEXP first(SEXP key, SEXP value, void *count) { ++*(int *) count; return value; }
        SEXP visits(void) {
            int count = 0;
            R_hashtab_type table = R_mkhashtab(HT_TYPE_ADDRESS, 0);
            PROTECT(R_HashtabSEXP(table));
            R_sethash(table, R_GlobalEnv, R_GlobalEnv), R_sethash(table, R_BaseEnv, R_BaseEnv);
            R_maphashC(table, first, &count);
            UNPROTECT(1);
            return ScalarInteger(count);
        }"#;
    let script = "for release in 4.5 4.6; do RSUB_R_VERSION=$release rsub call c.so visits; done";
    assert_eq!(scratch.build("c.c", source).shell(script), "[1] 2\n[1] 1\n");
}

#[test]
fn nothing_is_found_in_the_result_of_a_failed_lookup() {
    let scratch = Scratch::new();
    let source =
        "SEXP f(void) { return ScalarLogical(findVarInFrame(R_UnboundValue, R_DimSymbol) == R_UnboundValue); }";
    assert_eq!(scratch.build("p.c", source).ok(&["call", "p.so", "f"]), "[1] TRUE\n");
}

#[test]
fn an_external2_routine_is_as_visible_as_what_it_evaluated_last() {
    let scratch = Scratch::new();
    let source = "#include <Rinternals.h>
        SEXP run(SEXP call, SEXP op, SEXP args, SEXP env) { return Rf_eval(CADR(args), env); }";
    scratch.write("run.c", source).ok(&["shlib", "-o", "run.so", "run.c"]);
    let code = "dyn.load('run.so'); seen <- function(code) withVisible(.External2('run', code))$visible
        cat(seen(quote(invisible(1))), seen(quote(c(1))))";
    assert_eq!(scratch.ok(&["eval", code]), "FALSE TRUE");
}

#[test]
fn the_size_of_a_hashed_environment_is_an_object_in_r_4_2() {
    let scratch = Scratch::new();
    let source = "#include <Rinternals.h>
        SEXP R_NewHashedEnv(SEXP, SEXP);
        SEXP buckets(SEXP size) { return Rf_ScalarInteger(Rf_length(HASHTAB(R_NewHashedEnv(R_GlobalEnv, size)))); }";
    scratch.write("old.c", source).ok(&["shlib", "-o", "old.so", "old.c"]);
    let code = r#"dyn.load("old.so"); cat(.Call("buckets", 5L))"#;
    assert_eq!(scratch.shell(&format!("RSUB_R_VERSION=4.2 rsub eval '{code}'")), "5");
}

#[test]
fn a_vector_has_no_tag() {
    let scratch = Scratch::new();
    scratch.build("a.c", "SEXP is_ours(SEXP x) { return ScalarLogical(TAG(x) == install(\"ours\")); }");
    let code =
        "dyn.load('a.so'); cat(.Call('is_ours', pairlist(ours = 1)), .Call('is_ours', 0L), .Call('is_ours', list()))";
    assert_eq!(scratch.ok(&["eval", code]), "TRUE FALSE FALSE");
    assert_has(&scratch.fails(&["eval", "--check=wrong-type", code]), "TAG applied to a 'integer' object");
}
