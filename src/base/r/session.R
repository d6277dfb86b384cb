# The state of the session: its warnings, handlers and limits, and the debugger that it lacks.

warnings <- function(...) {
    calls <- .last_warnings()
    if (length(calls)) {
        structure(
            lapply(calls, function(text) tryCatch(str2lang(text), error = function(e) as.name(text))),
            dots = list(...),
            class = "warnings"
        )
    }
}
`[.warnings` <- function(x, ...) structure(unclass(x)[...], dots = attr(x, "dots"), class = "warnings")
.warning_lines <- function(x) {
    paste0(vapply(x, function(call) if (is.null(call)) "" else sprintf("In %s : ", deparse(call)[1L]), ""), names(x))
}
duplicated.warnings <- function(x, incomparables = FALSE, ...) duplicated(.warning_lines(x), incomparables, ...)
unique.warnings <- function(x, incomparables = FALSE, ...) x[!duplicated(x, incomparables, ...)]
print.warnings <- function(
    x,
    tags = if (length(x) > 1L) paste0(seq_along(x), ": "),
    header = ngettext(length(x), "Warning message:\n", "Warning messages:\n"),
    ...
) {
    if (length(x)) {
        cat(header, paste0(tags, .warning_lines(x), "\n"), sep = "")
    }
    invisible(x)
}
globalCallingHandlers <- function(...) {
    before <- environment(getOption(".global_handlers", identity))$handlers
    if (!...length()) {
        return(before %||% list())
    }
    added <- if (...length() == 1L && !is.function(..1)) ..1 else list(...)
    if (length(added) && !all(nzchar(names(added) %||% ""))) {
        stop("condition handlers must be specified with a condition class")
    }
    handlers <- if (length(added)) c(added, before)
    offer <- function(condition) {
        # A handler does not see the conditions that it raises itself.
        options(.global_handlers = NULL)
        on.exit(options(.global_handlers = offer))
        for (i in which(names(handlers) %in% class(condition))) {
            handlers[[i]](condition)
        }
    }
    options(.global_handlers = if (length(handlers)) offer)
    invisible(if (!length(added)) before)
}
# An error that nothing catches ends the script, so no stack is ever left to show.
.traceback <- function(x = NULL, max.lines = -1L) {
    if (is.numeric(x)) {
        x <- rev(as.list(sys.calls()))[-seq_len(x + 1L)]
    }
    if (length(x)) lapply(x, function(call) if (is.character(call)) call else deparse(call, nlines = max.lines))
}
traceback <- function(x = NULL, max.lines = -1L) {
    calls <- .traceback(if (is.numeric(x)) x + 1L else x, max.lines)
    if (!length(calls)) {
        cat("No traceback available \n")
    }
    for (i in seq_along(calls)) {
        label <- paste0(length(calls) + 1L - i, ": ")
        writeLines(paste0(c(label, rep(strrep(" ", nchar(label)), length(calls[[i]]) - 1L)), calls[[i]]))
    }
    invisible(calls)
}
.no_debugger <- function(...) {
    stop(sprintf("%s() is not supported by rsub, which has no debugger", deparse1(sys.call()[[1L]])), call. = FALSE)
}
browser <- .no_debugger
debug <- .no_debugger
debugonce <- .no_debugger
undebug <- .no_debugger
trace <- .no_debugger
untrace <- .no_debugger
isdebugged <- function(fun, signature = NULL) FALSE
setTimeLimit <- function(cpu = Inf, elapsed = Inf, transient = FALSE) {
    if (any(is.finite(limits <- c(cpu, elapsed)) & limits > 0)) stop("time limits are not supported by rsub")
}
# An empty version means that the library is not used, or that its version is not known.
extSoftVersion <- function() {
    `names<-`(character(9L), c("zlib", "bzlib", "xz", "PCRE", "ICU", "TRE", "iconv", "readline", "BLAS"))
}
La_library <- function() {
    La_version()
    c(sub("^[^/]*", "", grep("/lib(lapack|openblas)[^/]*$", readLines("/proc/self/maps"), value = TRUE)), "")[1L]
}
iconvlist <- function() sort(sub("/+$", "", system2("iconv", "-l", stdout = TRUE)))
conflicts <- function(where = search(), detail = FALSE) {
    names <- sapply(where, ls, simplify = FALSE)
    all <- unlist(names, use.names = FALSE)
    repeated <- all[duplicated(all)]
    if (detail) Filter(length, lapply(names, intersect, repeated)) else repeated
}
