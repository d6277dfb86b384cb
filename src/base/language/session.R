# The state of the session: its warnings, handlers and limits, and the debugger that it lacks.

warnings <- function(...) {
    calls <- .last_warnings()
    if (length(calls) || .follows("WarningsAreNeverNull")) {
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
c.warnings <- function(..., recursive = FALSE) {
    structure(do.call(c, lapply(list(...), unclass)), dots = attr(..1, "dots"), class = "warnings")
}
summary.warnings <- function(object, ...) {
    lines <- .warning_lines(object)
    structure(
        unclass(object)[!duplicated(lines)],
        class = "summary.warnings",
        counts = tabulate(match(lines, unique(lines)), sum(!duplicated(lines)))
    )
}
print.summary.warnings <- function(x, ...) {
    counts <- attr(x, "counts")
    if (length(x) == 0L) {
        cat("No warnings\n")
    } else if (length(x) == 1L) {
        print.warnings(x, tags = NULL, header = sprintf("%d identical warnings:\n", counts))
    } else {
        print.warnings(
            x,
            tags = paste0(format(counts), "x : "),
            header = sprintf("Summary of (a total of %d) warning messages:\n", sum(counts))
        )
    }
    invisible(x)
}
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
    if (!all(vapply(added, is.function, NA))) {
        stop("condition handlers must be functions")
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
        calls <- rev(as.list(sys.calls()))
        x <- calls[seq_along(calls) > x]
    }
    shown <- function(call) {
        lines <- if (is.character(call)) call else deparse(call, nlines = if (max.lines >= 0L) max.lines + 1L else -1L)
        is_long <- max.lines >= 0L && length(lines) > max.lines
        if (is_long) structure(lines[seq_len(max.lines)], truncated = TRUE) else lines
    }
    if (length(x)) as.pairlist(lapply(x, shown))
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
isdebugged <- function(fun, signature = NULL) FALSE
.memory_limit <- function(size) {
    if (is.finite(size) && size > 0) stop("memory limits are not supported by rsub", call. = FALSE) else Inf
}
mem.maxVSize <- function(vsize = 0) .memory_limit(vsize)
mem.maxNSize <- function(nsize = 0) .memory_limit(nsize)
# Nothing can be debugged, so this switch is always off.
debuggingState <- function(on = NULL) if (isTRUE(on)) stop("debugging is not supported by rsub") else FALSE
gctorture2 <- function(step, wait = step, inhibit_release = FALSE) {
    .refuse_arguments(wait = wait != step && wait > 0L, inhibit_release = inhibit_release)
    max(as.integer(gctorture(step == 1L)), .collect_every(if (step > 1L) step else 0L))
}
tracemem <- function(x) stop("tracing copies is not supported by rsub")
retracemem <- function(x, previous = NULL) if (is.null(previous)) invisible() else tracemem(x)
untracemem <- function(x) invisible()
Sys.setLanguage <- function(lang, unset = "en") {
    if (!grepl("^(en|C$)", lang)) {
        warning("rsub's messages are in English only")
    }
    invisible(structure(unset, ok = grepl("^(en|C$)", lang)))
}
sys.save.image <- function(name) save.image(name)
sys.load.image <- function(name, quiet) {
    if (file.exists(name)) {
        load(name, globalenv())
        if (!quiet) cat("[Previously saved workspace restored]\n\n")
    }
    invisible()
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
# Refuses the named arguments of its caller, if they are TRUE.
.refuse_arguments <- function(...) {
    asked <- c(...)
    if (any(asked)) {
        complaint <- sprintf("this value of the argument '%s' is not supported by rsub", names(which(asked))[1L])
        stop(simpleError(complaint, sys.call(-1L)))
    }
}
