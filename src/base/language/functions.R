# Functions and calls as data.

force <- function(x) x
identity <- function(x) x
dontCheck <- function(x) x
# Declarations are for tools that read code, and have no effect.
declare <- function(...) invisible()
.Last.value <- NULL
.internalGenerics <- c("as.vector", "cbind", "rbind", "unlist", "is.unsorted", "lengths", "nchar", "rep.int", "rep_len")
.noGenerics <- TRUE
builtins <- function(internal = FALSE) {
    if (internal) {
        substring(ls(baseenv(), all.names = TRUE, pattern = "^\\.Internal\\."), nchar(".Internal.") + 1L)
    } else {
        rev(ls(baseenv(), all.names = TRUE))
    }
}
sys.status <- function() list(sys.calls = sys.calls(), sys.parents = sys.parents(), sys.frames = sys.frames())
# The primitives as closures that show their arguments.
.primitive_signatures <- function(generic) {
    primitives <- Filter(is.primitive, mget(ls(baseenv()), baseenv()))
    is_generic <- names(primitives) %in% .S3PrimitiveGenerics | vapply(primitives, .is_in_group, NA)
    list2env(Filter(is.function, lapply(primitives[is_generic == generic], args)), parent = emptyenv())
}
.ArgsEnv <- .primitive_signatures(FALSE)
.GenericArgsEnv <- .primitive_signatures(TRUE)
alist <- function(...) as.list(sys.call())[-1L]
enquote <- function(cl) as.call(list(quote(base::quote), cl))
evalq <- function(expr, envir = parent.frame(), enclos = if (is.list(envir)) parent.frame() else baseenv()) {
    eval(substitute(expr), envir, enclos)
}
eval.parent <- function(expr, n = 1) eval(expr, parent.frame(n + 1))
local <- function(expr, envir = new.env(parent = parent.frame())) eval(substitute(expr), envir)
`%||%` <- function(x, y) if (is.null(x)) y else x

match.fun <- function(FUN, descend = TRUE) {
    if (is.function(FUN)) {
        return(FUN)
    }
    if (!is.symbol(FUN) && !(is.character(FUN) && length(FUN) == 1L)) {
        FUN <- eval.parent(substitute(substitute(FUN)))
        if (!is.symbol(FUN)) stop(sprintf("'%s' is not a function, character or symbol", deparse1(FUN)))
    }
    found <- get(as.character(FUN), mode = if (descend) "function" else "any", envir = parent.frame(2))
    if (is.function(found)) found else stop(sprintf("found non-function '%s'", as.character(FUN)))
}


.offered_choices <- function(choices) {
    offered <- unique(choices[nzchar(choices)])
    paste0(if (length(offered) > 1L) "one of ", toString(dQuote(offered)))
}

.named_function <- function(fun, env) if (is.character(fun)) get(fun, mode = "function", envir = env) else fun
formals <- function(fun = sys.function(sys.parent()), envir = parent.frame()) {
    if (!is.function(fun)) {
        fun <- .warn_unless_function(.named_function(fun, envir))
    }
    if (is.primitive(fun)) NULL else .formals(fun)
}
formalArgs <- function(def) names(formals(def, envir = parent.frame()))
body <- function(fun = sys.function(sys.parent())) {
    if (!is.function(fun)) {
        fun <- .warn_unless_function(.named_function(fun, parent.frame()))
    }
    .body(fun)
}
.warn_unless_function <- function(fun, what = "argument") {
    if (!is.function(fun)) {
        warning(simpleWarning(paste(what, "is not a function"), sys.call(sys.parent())))
    }
    fun
}
# The primitives whose documented arguments are not the ones that their code here declares. Syntax has none.
.primitive_arguments <- local({
    by_pointer <- function(.NAME, ..., NAOK = FALSE, DUP = TRUE, PACKAGE, ENCODING) NULL
    by_object <- function(.NAME, ..., PACKAGE) NULL
    syntax <- c("$", "$<-", ":", "@", "@<-", "[", "[<-", "[[", "[[<-")
    c(
        `names<-`(vector("list", length(syntax)), syntax),
        .C = by_pointer,
        .Fortran = by_pointer,
        .Call = by_object,
        .External = by_object,
        .External2 = by_object,
        .Internal = function(call) NULL,
        .subset = function(x, ...) NULL,
        .subset2 = function(x, ...) NULL,
        `::` = function(pkg, name) NULL,
        `:::` = function(pkg, name) NULL,
        Exec = function(expr, envir) NULL,
        Tailcall = function(FUN, ...) NULL,
        UseMethod = function(generic, object) NULL,
        as.raw = function(x) NULL,
        call = function(name, ...) NULL,
        expression = function(...) NULL,
        forceAndCall = function(n, FUN, ...) NULL,
        isS4 = function(object) NULL,
        missing = function(x) NULL,
        on.exit = function(expr = NULL, add = FALSE, after = TRUE) NULL,
        quote = function(expr) NULL,
        rep = function(x, ...) NULL,
        substitute = function(expr, env) NULL,
        switch = function(EXPR, ...) NULL
    )
})
args <- function(name) {
    fun <- .named_function(name, parent.frame())
    if (is.primitive(fun) && .S4_primitive_name(fun) %in% names(.primitive_arguments)) {
        fun <- .primitive_arguments[[.S4_primitive_name(fun)]]
    }
    if (is.function(fun) && typeof(fun) != "special") {
        as.function(c(as.list(.formals(fun)), list(NULL)), globalenv())
    } else {
        NULL
    }
}
`formals<-` <- function(fun, envir = environment(fun), value) {
    .warn_unless_function(fun, "'fun'")
    as.function.default(c(as.list(value), list(.body(fun))), envir)
}
`body<-` <- function(fun, envir = environment(fun), value) {
    if (is.expression(value)) {
        if (length(value) > 1L) {
            warning("using the first element of 'value' of type \"expression\"")
        }
        value <- if (length(value)) value[[1L]]
    }
    .warn_unless_function(fun, "'fun'")
    as.function.default(c(.formals(fun), list(value)), envir)
}
as.function <- function(x, ...) UseMethod("as.function")

bquote <- function(expr, where = parent.frame(), splice = FALSE) {
    where <- as.environment(where)
    is_mark <- function(code, mark) is.call(code) && identical(code[[1L]], mark)
    parts <- function(code) {
        code <- as.list(code)
        filled <- lapply(seq_along(code), function(i) {
            if (splice && is_mark(code[[i]], quote(..))) {
                as.list(eval(code[[i]][[2L]], where))
            } else if (is.call(code[[i]]) || is.pairlist(code[[i]])) {
                `names<-`(list(fill(code[[i]])), names(code)[i])
            } else {
                code[i]
            }
        })
        unlist(filled, recursive = FALSE)
    }
    fill <- function(code) {
        if (is_mark(code, quote(.))) {
            eval(code[[2L]], where)
        } else if (is.call(code)) {
            as.call(parts(code))
        } else if (is.pairlist(code)) {
            as.pairlist(parts(code))
        } else {
            code
        }
    }
    fill(substitute(expr))
}

Negate <- function(f) {
    f <- match.fun(f)
    function(...) !f(...)
}

Vectorize <- function(FUN, vectorize.args = setdiff(names(formals(FUN)), "..."), SIMPLIFY = TRUE, USE.NAMES = TRUE) {
    if (!length(vectorize.args)) {
        return(FUN)
    }
    if (!all(vectorize.args %in% names(formals(FUN)))) {
        stop("must specify names of formal arguments for 'vectorize'")
    }
    settings <- list(FUN = FUN, vectorize.args = vectorize.args, SIMPLIFY = SIMPLIFY, USE.NAMES = USE.NAMES)
    home <- list2env(settings, parent = baseenv())
    each <- function(call, env) {
        given <- lapply(as.list(call)[-1L], eval, env)
        varies <- (names(given) %||% character(length(given))) %in% vectorize.args
        options <- list(MoreArgs = given[!varies], SIMPLIFY = SIMPLIFY, USE.NAMES = USE.NAMES)
        do.call(mapply, c(list(FUN = FUN), given[varies], options), quote = TRUE)
    }
    environment(each) <- home
    as.function(c(as.list(formals(FUN)), list(as.call(list(each, quote(match.call()), quote(parent.frame()))))), home)
}

callCC <- function(fun) {
    value <- NULL
    delayedAssign("leave", return(value))
    fun(function(result) {
        value <<- result
        leave
    })
}
