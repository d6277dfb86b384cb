# Functions and calls as data.

force <- function(x) x
identity <- function(x) x
dontCheck <- function(x) x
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

match.call <- function(
    definition = sys.function(sys.parent()),
    call = sys.call(sys.parent()),
    expand.dots = TRUE,
    envir = parent.frame(2L)
) {
    if (is.null(definition)) {
        definition <- sys.function(sys.parent())
    }
    .match_call(definition, call, expand.dots, envir)
}

match.arg <- function(arg, choices, several.ok = FALSE) {
    if (missing(choices)) {
        caller <- sys.parent()
        choices <- eval(.formals(sys.function(caller))[[as.character(substitute(arg))]], sys.frame(caller))
    }
    if (is.null(arg)) {
        return(choices[1L])
    }
    if (!is.character(arg)) {
        stop("'arg' must be NULL or a character vector")
    }
    if (several.ok) {
        if (!length(arg)) stop("'arg' must be of length >= 1")
    } else if (identical(arg, choices)) {
        return(arg[1L])
    } else if (length(arg) != 1L) {
        stop("'arg' must be of length 1")
    }
    chosen <- pmatch(arg, choices, nomatch = 0L, duplicates.ok = TRUE)
    if (all(chosen == 0L)) {
        offered <- unique(choices[nzchar(choices)])
        stop("'arg' should be ", if (length(offered) > 1L) "one of ", toString(dQuote(offered)))
    }
    choices[chosen]
}

.named_function <- function(fun, env) if (is.character(fun)) get(fun, mode = "function", envir = env) else fun
formals <- function(fun = sys.function(sys.parent()), envir = parent.frame()) {
    fun <- .named_function(fun, envir)
    if (is.primitive(fun)) NULL else .formals(fun)
}
formalArgs <- function(def) names(formals(def, envir = parent.frame()))
body <- function(fun = sys.function(sys.parent())) .body(.named_function(fun, parent.frame()))
args <- function(name) {
    fun <- .named_function(name, parent.frame())
    if (is.function(fun) && typeof(fun) != "special") {
        as.function(c(as.list(.formals(fun)), list(NULL)), globalenv())
    } else {
        NULL
    }
}
`formals<-` <- function(fun, envir = environment(fun), value) as.function(c(as.list(value), list(body(fun))), envir)
`body<-` <- function(fun, envir = environment(fun), value) {
    if (is.expression(value)) {
        value <- value[[1L]]
    }
    as.function(c(as.list(formals(fun)), list(value)), envir)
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
    force(SIMPLIFY)
    force(USE.NAMES)
    each <- function(call, env) {
        given <- lapply(as.list(call)[-1L], eval, env)
        varies <- (names(given) %||% character(length(given))) %in% vectorize.args
        do.call(
            mapply,
            c(
                list(FUN = FUN),
                given[varies],
                list(MoreArgs = given[!varies], SIMPLIFY = SIMPLIFY, USE.NAMES = USE.NAMES)
            ),
            quote = TRUE
        )
    }
    as.function(
        c(as.list(formals(FUN)), list(as.call(list(each, quote(match.call()), quote(parent.frame()))))),
        baseenv()
    )
}

.GlobalEnv <- globalenv()
pos.to.env <- function(x) if (x == -1L) parent.frame(2L) else as.environment(x)
ls <- function(name, pos = -1L, envir, all.names = FALSE, pattern, sorted = TRUE) {
    if (!missing(name)) {
        pos <- name
    }
    if (missing(envir)) {
        envir <- if (!is.object(pos) && is.numeric(pos) && pos == -1) parent.frame() else as.environment(pos)
    }
    found <- .ls(envir, all.names, sorted)
    if (missing(pattern)) found else grep(pattern, found, value = TRUE)
}
objects <- ls
rm <- function(..., list = character(), pos = -1, envir, inherits = FALSE) {
    if (missing(envir)) {
        envir <- if (is.numeric(pos) && pos == -1) parent.frame() else as.environment(pos)
    }
    .remove(c(list, vapply(substitute(...()), as.character, "")), envir, inherits)
}
remove <- rm
mget <- function(x, envir = parent.frame(), mode = "any", ifnotfound, inherits = FALSE) {
    fallback <- if (!missing(ifnotfound)) rep_len(as.list(ifnotfound), length(x))
    mode <- rep_len(mode, length(x))
    values <- lapply(seq_along(x), function(i) {
        if (exists(x[i], envir = envir, mode = mode[i], inherits = inherits)) {
            if (inherits) get(x[i], envir = envir, mode = mode[i]) else .subset2(envir, x[i])
        } else if (is.null(fallback)) {
            stop(sprintf("value for %s not found", sQuote(x[i])), call. = FALSE)
        } else if (is.function(fallback[[i]])) {
            fallback[[i]](x[i])
        } else {
            fallback[[i]]
        }
    })
    `names<-`(values, x)
}
dynGet <- function(x, ifnotfound = stop(sprintf("%s not found", sQuote(x))), minframe = 1L, inherits = FALSE) {
    for (number in rev(seq_len(sys.nframe() - 1L))) {
        if (number >= minframe && exists(x, envir = sys.frame(number), inherits = inherits)) {
            return(get(x, envir = sys.frame(number)))
        }
    }
    ifnotfound
}

# Packages call these internal functions of GNU R directly.
.Internal.eval <- function(expr, envir, enclos) eval(expr, envir, enclos)
.Internal.inherits <- function(x, what, which) inherits(x, what, which)
.Internal.mean <- function(x) mean.default(x)
.Internal.unlist <- function(x, recursive, use.names) unlist(x, recursive, use.names)
.Internal.vector <- function(mode, length) vector(mode, length)
.Internal.paste0 <- function(list, collapse, recycle0 = FALSE) {
    do.call(paste0, c(list, list(collapse = collapse, recycle0 = recycle0)))
}
.Internal.match <- function(x, table, nomatch, incomparables) match(x, table, nomatch, incomparables)
.Internal.Sys.time <- function() .now()
.Internal.sub <- function(...) sub(...)
.Internal.gsub <- function(...) gsub(...)
.Internal.which <- function(x) which(x)
.Internal.getRegisteredNamespace <- function(name) .getNamespace(name)

callCC <- function(fun) {
    value <- NULL
    delayedAssign("leave", return(value))
    fun(function(result) {
        value <<- result
        leave
    })
}
