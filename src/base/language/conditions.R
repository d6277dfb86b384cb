# Conditions.

conditionMessage <- function(c) UseMethod("conditionMessage")
conditionMessage.condition <- function(c) c$message
conditionCall <- function(c) UseMethod("conditionCall")
conditionCall.condition <- function(c) c$call

.condition <- function(class, message, call, ...) {
    `class<-`(list(message = message, ..., call = call), c(class, "condition"))
}
simpleCondition <- function(message, call = NULL) .condition("simpleCondition", message, call)
simpleError <- function(message, call = NULL) .condition(c("simpleError", "error"), as.character(message), call)
simpleWarning <- function(message, call = NULL) .condition(c("simpleWarning", "warning"), as.character(message), call)
simpleMessage <- function(message, call = NULL) .condition(c("simpleMessage", "message"), message, call)
errorCondition <- function(message, ..., class = character(), call = NULL) {
    `class<-`(list(message = as.character(message), call = call, ...), c(class, "error", "condition"))
}
warningCondition <- function(message, ..., class = character(), call = NULL) {
    `class<-`(list(message = as.character(message), call = call, ...), c(class, "warning", "condition"))
}
messageCondition <- function(message, ..., class = character(), call = NULL) {
    `class<-`(list(message = as.character(message), call = call, ...), c(class, "message", "condition"))
}
.packageStartupMessage <- function(message, call = NULL) {
    .condition(c("packageStartupMessage", "simpleMessage", "message"), message, call)
}

.describe_condition <- function(x, kind) {
    call <- conditionCall(x)
    paste0(kind, if (!is.null(call)) paste(" in", deparse(call, nlines = 1L)), ": ", conditionMessage(x), "\n")
}
as.character.condition <- function(x, ...) .describe_condition(x, class(x)[1L])
as.character.error <- function(x, ...) .describe_condition(x, "Error")

.makeMessage <- function(..., domain = NULL, appendLF = FALSE) {
    paste(c(unlist(lapply(list(...), as.character)), if (appendLF) "\n"), collapse = "")
}

message <- function(..., domain = NULL, appendLF = TRUE) {
    condition <- if (...length() == 1L && inherits(..1, "condition")) {
        ..1
    } else {
        simpleMessage(.makeMessage(..., appendLF = appendLF), sys.call())
    }
    withRestarts(
        {
            signalCondition(condition)
            cat(conditionMessage(condition), file = stderr(), sep = "")
        },
        muffleMessage = function() NULL
    )
    invisible()
}

packageStartupMessage <- function(..., domain = NULL, appendLF = TRUE) {
    message(.packageStartupMessage(.makeMessage(..., appendLF = appendLF), sys.call()))
}

packageNotFoundError <- function(package, lib.loc, call = NULL) {
    message <- paste(
        ngettext(length(package), "there is no package called", "there are no packages called"),
        toString(sQuote(package))
    )
    errorCondition(message, package = package, lib.loc = lib.loc, class = "packageNotFoundError", call = call)
}
isRestart <- function(x) inherits(x, "restart")
.with_suspension <- function(on, expr) {
    before <- .suspend_interrupts(on)
    on.exit(.suspend_interrupts(before))
    expr
}
suspendInterrupts <- function(expr) .with_suspension(TRUE, expr)
allowInterrupts <- function(expr) .with_suspension(FALSE, expr)
restartDescription <- function(r) r$description
restartFormals <- function(r) formals(r$handler)
.signalSimpleWarning <- function(msg, call) warning(simpleWarning(msg, call))
# See inner_frames.rs. The call of `doTryCatch` is part of many an error's message.
.inner_frames <- list(
    function(...) NULL,
    quote(tryCatchList(expr, handlers)),
    quote(tryCatchOne(expr, handler)),
    quote(doTryCatch(return(expr), name, parentenv, handler)),
    quote(withRestartList(expr, restarts)),
    quote(withOneRestart(expr, restart)),
    quote(doWithOneRestart(return(expr), restart))
)
.run_handler <- function(value, cond) value[[3L]](cond)
.handleSimpleError <- function(h, msg, call) h(simpleError(msg, call))
tryInvokeRestart <- function(r, ...) {
    if (!isRestart(r)) {
        r <- findRestart(r)
    }
    if (is.null(r)) invisible() else invokeRestart(r, ...)
}
suppressWarnings <- function(expr, classes = "warning") {
    withCallingHandlers(expr, warning = function(w) if (inherits(w, classes)) tryInvokeRestart("muffleWarning"))
}
suppressMessages <- function(expr, classes = "message") {
    withCallingHandlers(expr, message = function(m) if (inherits(m, classes)) tryInvokeRestart("muffleMessage"))
}
suppressPackageStartupMessages <- function(expr) suppressMessages(expr, "packageStartupMessage")

try <- function(expr, silent = FALSE, outFile = getOption("try.outFile", default = stderr())) {
    own_call <- sys.call()
    tryCatch(expr, error = function(e) {
        call <- conditionCall(e)
        if (is.call(call) && identical(call[[1L]], quote(doTryCatch))) {
            call <- own_call
        }
        text <- .describe_error(simpleError(conditionMessage(e), call))
        if (is.null(call)) {
            text <- sub("^Error:", "Error :", text)
        }
        .Internal.seterrmessage(text)
        if (!silent && isTRUE(getOption("show.error.messages"))) {
            cat(text, file = outFile)
        }
        invisible(structure(text, class = "try-error", condition = e))
    })
}

stopifnot <- function(..., exprs, exprObject, local = TRUE) {
    if (!missing(exprs) || !missing(exprObject)) {
        if (...length() || !missing(exprs) && !missing(exprObject)) {
            stop("Only one of 'exprs', 'exprObject' or expressions, not more")
        }
        code <- if (missing(exprs)) exprObject else substitute(exprs)
        if (is.call(code)) {
            code <- if (identical(code[[1L]], quote(`{`))) as.list(code)[-1L] else list(code)
        }
        env <- if (isTRUE(local)) {
            parent.frame()
        } else if (isFALSE(local)) {
            globalenv()
        } else {
            local
        }
        for (test in code) {
            .assert(eval(test, env), test, NULL, sys.parent())
        }
    }
    i <- 0L
    while (i <- .next_doubtful(i)) {
        .assert(...elt(i), substitute(...())[[i]], ...names()[i], sys.parent())
    }
    invisible()
}

.assert <- function(value, code, label, frame) {
    if (is.logical(value) && !anyNA(value) && all(value)) {
        return()
    }
    if (is.null(label) || !nzchar(label)) {
        shown <- function(code) {
            lines <- deparse(code, width.cutoff = 60L)
            if (length(lines) > 1L) paste(lines[1L], "....") else lines
        }
        label <- if (is.call(code) && is.symbol(code[[1L]]) && startsWith(as.character(code[[1L]]), "all.equal")) {
            sprintf(
                "%s and %s are not equal:\n  %s",
                shown(code[[2L]]),
                shown(code[[3L]]),
                paste(if (length(value) > 3L) c(value[1:3], "....") else value, collapse = "\n  ")
            )
        } else {
            paste(shown(code), if (is.logical(value) && length(value) > 1L) "are not all TRUE" else "is not TRUE")
        }
    }
    stop(simpleError(label, if (frame > 0L) sys.call(frame)))
}

.retirement <- function(old, state, new, topic, package) {
    paste0(
        "'",
        old,
        "' is ",
        state,
        ".\n",
        if (!is.null(new)) sprintf("Use '%s' instead.\n", new),
        sprintf("See help(\"%s\")", topic),
        if (!is.null(package)) sprintf(" and help(\"%s-%s\").", package, state)
    )
}
.Deprecated <- function(new, package = NULL, msg, old = as.character(sys.call(sys.parent()))[1L]) {
    if (missing(msg)) {
        msg <- .retirement(old, "deprecated", if (!missing(new)) new, "Deprecated", package)
    }
    warning(warningCondition(paste(msg, collapse = ""), class = "deprecatedWarning", call = sys.call(sys.parent())))
}
.Defunct <- function(new, package = NULL, msg) {
    call <- sys.call(sys.parent())
    if (missing(msg)) {
        msg <- .retirement(as.character(call)[1L], "defunct", if (!missing(new)) new, "Defunct", package)
    }
    stop(errorCondition(paste(msg, collapse = ""), class = "defunctError", call = call))
}
.NotYetImplemented <- function() {
    stop(sprintf("%s is not implemented yet", sQuote(as.character(sys.call(sys.parent())[[1L]]))), call. = FALSE)
}
.NotYetUsed <- function(arg, error = TRUE) {
    (if (error) stop else warning)(sprintf("argument '%s' is not used (yet)", arg), call. = FALSE)
}

chkDots <- function(..., which.call = -1, allowed = character()) {
    names <- ...names() %||% character(...length())
    extra <- names[!names %in% allowed]
    if (length(extra)) {
        warning(
            sprintf(
                "In %s :\n extra argument%s %s will be disregarded",
                deparse1(sys.call(which.call)),
                if (length(extra) > 1L) "s" else "",
                paste(sQuote(extra), collapse = ", ")
            ),
            call. = FALSE
        )
    }
    invisible()
}
