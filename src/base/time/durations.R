# Differences between times.

.unitSeconds <- c(secs = 1, mins = 60, hours = 3600, days = 86400, weeks = 604800)
.difftime <- function(xx, units, cl = "difftime") `attr<-`(`class<-`(xx, cl), "units", units)
.likeDuration <- function(counts, x) .difftime(counts, attr(x, "units"), oldClass(x))

difftime <- function(time1, time2, tz, units = c("auto", "secs", "mins", "hours", "days", "weeks")) {
    seconds <- if (missing(tz)) {
        .seconds(as.POSIXct(time1)) - .seconds(as.POSIXct(time2))
    } else {
        .seconds(as.POSIXct(time1, tz)) - .seconds(as.POSIXct(time2, tz))
    }
    units <- match.arg(units)
    if (units == "auto") {
        sizes <- abs(seconds[is.finite(seconds)])
        units <- names(.unitSeconds)[if (length(sizes)) max(1L, which(.unitSeconds[1:4] <= min(sizes))) else 1L]
    }
    .difftime(seconds / .unitSeconds[[units]], units)
}
as.difftime <- function(tim, format = "%X", units = "auto", tz = "UTC") {
    if (inherits(tim, "difftime")) {
        return(tim)
    }
    if (is.character(tim)) {
        return(difftime(strptime(tim, format, tz), strptime("0", "%H", tz), units = units))
    }
    if (!is.numeric(tim)) {
        stop("'tim' is not character or numeric")
    }
    if (units == "auto") {
        stop("need explicit units for numeric conversion")
    }
    if (!(units %in% names(.unitSeconds))) {
        stop("invalid units specified")
    }
    .difftime(`names<-`(as.double(tim), names(tim)), units)
}

units <- function(x) UseMethod("units")
`units<-` <- function(x, value) UseMethod("units<-")
units.difftime <- function(x) attr(x, "units")
`units<-.difftime` <- function(x, value) {
    if (!(value %in% names(.unitSeconds))) {
        stop("invalid units specified")
    }
    .difftime(unclass(x) * (.unitSeconds[[units(x)]] / .unitSeconds[[value]]), value, oldClass(x))
}
.durationCounts <- function(x, unit = units(x)) {
    if (inherits(x, "difftime")) {
        `attr<-`(unclass(`units<-.difftime`(`oldClass<-`(x, "difftime"), unit)), "units", NULL)
    } else {
        x
    }
}
as.double.difftime <- function(x, units = "auto", ...) {
    as.double(if (units == "auto") unclass(x) else .durationCounts(x, units))
}

format.difftime <- function(x, ..., with.units = TRUE) {
    text <- format(.durationCounts(x), ...)
    if (with.units) {
        text[] <- paste(text, units(x))
    }
    text
}
print.difftime <- function(x, digits = getOption("digits"), ...) {
    if (length(x) == 1L && !is.array(x)) {
        cat("Time difference of ", format(x, digits = digits), "\n", sep = "")
    } else if (length(x)) {
        cat("Time differences in ", units(x), "\n", sep = "")
        print(.durationCounts(x), digits = digits)
    } else {
        cat(class(x)[1L], "of length 0\n")
    }
    invisible(x)
}

# The unit that all durations among the arguments share, or else seconds.
.commonUnit <- function(...) {
    found <- unique(unlist(lapply(list(...), attr, "units")))
    if (length(found) == 1L) found else "secs"
}
Ops.difftime <- function(e1, e2) {
    operator <- get(.Generic, baseenv())
    additive <- .Generic %in% c("+", "-")
    if (nargs() == 1L && additive) {
        return(.likeDuration(operator(unclass(e1)), e1))
    }
    if (!additive) {
        .requireComparison(.Generic, nargs(), "difftime")
    }
    unit <- .commonUnit(e1, e2)
    value <- operator(.durationCounts(e1, unit), .durationCounts(e2, unit))
    if (additive) .difftime(value, unit) else value
}
`*.difftime` <- function(e1, e2) {
    if (inherits(e1, "difftime") && inherits(e2, "difftime")) {
        stop("both arguments of * cannot be \"difftime\" objects")
    }
    .difftime(.durationCounts(e1) * .durationCounts(e2), .commonUnit(e1, e2))
}
`/.difftime` <- function(e1, e2) {
    if (!inherits(e1, "difftime")) {
        stop("second argument of / cannot be a \"difftime\" object")
    }
    if (inherits(e2, "difftime")) {
        .durationCounts(e1, "secs") / .durationCounts(e2, "secs")
    } else {
        .likeDuration(unclass(e1) / e2, e1)
    }
}
Math.difftime <- function(x, ...) {
    if (
        !(.Generic %in% c("abs", "sign", "floor", "ceiling", "trunc", "round", "signif", "cumsum", "cummax", "cummin"))
    ) {
        stop(sprintf("'%s' not defined for \"difftime\" objects", .Generic))
    }
    .likeDuration(get(.Generic, baseenv())(unclass(x), ...), x)
}
Summary.difftime <- function(..., na.rm) {
    if (!(.Generic %in% c("min", "max", "range", "sum"))) {
        stop(sprintf("'%s' not defined for \"difftime\" objects", .Generic))
    }
    joined <- c.difftime(...)
    .likeDuration(get(.Generic, baseenv())(unclass(joined), na.rm = na.rm), joined)
}
c.difftime <- function(..., recursive = FALSE) {
    unit <- .commonUnit(...)
    .difftime(unlist(lapply(list(...), .durationCounts, unit)), unit)
}
`[.difftime` <- function(x, ..., drop = TRUE) .likeDuration(NextMethod("["), x)
`[<-.difftime` <- function(x, i, value) .likeDuration(`[<-`(unclass(x), i, .durationCounts(value, units(x))), x)
rep.difftime <- function(x, ...) .likeDuration(rep(unclass(x), ...), x)
mean.difftime <- function(x, ...) .likeDuration(mean(unclass(x), ...), x)
diff.difftime <- function(x, ...) diff.Date(x, ...)
as.list.difftime <- function(x, ...) lapply(unclass(x), .likeDuration, x)
is.numeric.difftime <- function(x) FALSE
xtfrm.difftime <- function(x) as.numeric(x)
as.data.frame.difftime <- function(x, ..., nm = deparse1(substitute(x))) as.data.frame.vector(x, ..., nm = nm)

proc.time <- function() {
    structure(
        .processTimes(),
        names = c("user.self", "sys.self", "elapsed", "user.child", "sys.child"),
        class = "proc_time"
    )
}
system.time <- function(expr, gcFirst = TRUE) {
    if (gcFirst) {
        gc()
    }
    start <- proc.time()
    expr
    proc.time() - start
}
print.proc_time <- function(x, ...) {
    print(summary.proc_time(x), ...)
    invisible(x)
}
`length<-.difftime` <- function(x, value) .likeDuration(`length<-`(unclass(x), value), x)
summary.proc_time <- function(object, ...) {
    c(user = object[[1L]] + object[[4L]], system = object[[2L]] + object[[5L]], elapsed = object[[3L]])
}
