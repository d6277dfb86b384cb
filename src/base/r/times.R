# Times: seconds since 1970 (POSIXct), and readings of a clock (POSIXlt).

.POSIXct <- function(xx, tz = NULL, cl = c("POSIXct", "POSIXt")) `attr<-`(`class<-`(xx, cl), "tzone", tz)
.POSIXlt <- function(xx, tz = NULL, cl = c("POSIXlt", "POSIXt")) `attr<-`(`class<-`(xx, cl), "tzone", tz)
.zoneOf <- function(x) c(attr(x, "tzone"), "")[[1L]]
Sys.time <- function() .POSIXct(.now())
date <- function() format(Sys.time(), "%c")
.sys.timezone <- NA_character_
Sys.timezone <- function(location = TRUE) {
    if (nzchar(Sys.getenv("TZ"))) {
        return(Sys.getenv("TZ"))
    }
    link <- Sys.readlink("/etc/localtime")
    if (grepl("zoneinfo/", link, fixed = TRUE)) sub(".*zoneinfo/", "", link) else NA_character_
}
OlsonNames <- function(tzdir = NULL) {
    if (is.null(tzdir)) {
        tzdir <- Sys.getenv("TZDIR", "/usr/share/zoneinfo")
    }
    grep("^[A-Z]", list.files(tzdir, recursive = TRUE), value = TRUE)
}

.fittingTimeFormat <- function(text, formats, optional) {
    text <- text[!is.na(text)]
    for (format in formats) {
        if (!anyNA(strptime(text, format, "UTC")$year)) return(format)
    }
    if (optional) {
        return(NA_character_)
    }
    stop(simpleError("character string is not in a standard unambiguous format", sys.call(-1L)))
}
strptime <- function(x, format, tz = "") {
    times <- .parseTime(as.character(x), format, tz)
    if (length(times$year) == length(x)) {
        names(times$year) <- names(x)
    }
    times
}
strftime <- function(x, format = "", tz = "", usetz = FALSE, ...) {
    format(as.POSIXlt(x, tz = tz), format, usetz, ...)
}
ISOdatetime <- function(year, month, day, hour, min, sec, tz = "") {
    as.POSIXct(strptime(sprintf("%s-%s-%s %s:%s:%s", year, month, day, hour, min, sec), "%F %H:%M:%OS", tz), tz)
}
ISOdate <- function(year, month, day, hour = 12, min = 0, sec = 0, tz = "GMT") {
    ISOdatetime(year, month, day, hour, min, sec, tz)
}

as.POSIXlt <- function(x, tz = "", ...) UseMethod("as.POSIXlt")
as.POSIXlt.default <- function(x, tz = "", optional = FALSE, ...) {
    if (inherits(x, "POSIXlt")) {
        return(x)
    }
    if (is.null(x) || is.logical(x) && all(is.na(x))) {
        return(.civilTime(as.double(x), tz))
    }
    if (optional) {
        return(.civilTime(rep(NA_real_, length(x)), tz))
    }
    stop(sprintf("do not know how to convert '%s' to class %s", deparse1(substitute(x)), dQuote("POSIXlt")))
}
as.POSIXlt.POSIXct <- function(x, tz = "", ...) {
    `names<-`(.civilTime(as.double(x), if (missing(tz) || is.null(tz)) .zoneOf(x) else tz), names(x))
}
as.POSIXlt.Date <- function(x, ...) `names<-`(.civilTime(floor(as.double(x)) * 86400, "UTC"), names(x))
as.POSIXlt.factor <- function(x, ...) as.POSIXlt(`names<-`(as.character(x), names(x)), ...)
as.POSIXlt.numeric <- function(x, tz = "", origin, ...) as.POSIXlt(as.POSIXct(x, tz, origin, ...), tz)
as.POSIXlt.character <- function(
    x,
    tz = "",
    format,
    tryFormats = c(
        "%Y-%m-%d %H:%M:%OS",
        "%Y/%m/%d %H:%M:%OS",
        "%Y-%m-%d %H:%M",
        "%Y/%m/%d %H:%M",
        "%Y-%m-%d",
        "%Y/%m/%d"
    ),
    optional = FALSE,
    ...
) {
    strptime(x, if (missing(format)) .fittingTimeFormat(x, tryFormats, optional) else format, tz)
}

as.POSIXct <- function(x, tz = "", ...) UseMethod("as.POSIXct")
as.POSIXct.default <- function(x, tz = "", ...) {
    if (inherits(x, "POSIXct")) {
        return(x)
    }
    if (is.character(x) || is.factor(x)) {
        return(as.POSIXct(as.POSIXlt(x, tz, ...), tz))
    }
    if (is.null(x) || is.logical(x) && all(is.na(x))) {
        return(.POSIXct(as.double(x)))
    }
    stop(sprintf("do not know how to convert '%s' to class %s", deparse1(substitute(x)), dQuote("POSIXct")))
}
as.POSIXct.POSIXlt <- function(x, tz = "", ...) {
    if (missing(tz) || is.null(tz)) {
        tz <- .zoneOf(x)
    }
    .POSIXct(`names<-`(.clockTime(x, tz), names(x)), tz)
}
as.POSIXct.Date <- function(x, ...) .POSIXct(unclass(x) * 86400)
as.POSIXct.numeric <- function(x, tz = "", origin, ...) {
    .POSIXct(if (missing(origin)) x else as.double(as.POSIXct(origin, tz = "GMT", ...)) + x, tz)
}
as.double.POSIXlt <- function(x, ...) as.double(as.POSIXct(x))

format.POSIXlt <- function(x, format = "", usetz = FALSE, digits = getOption("digits.secs"), ...) {
    seconds <- x$sec[is.finite(x$sec)]
    most <- min(max(digits, 0L), 6L)
    if (!all(nzchar(format))) {
        needed <- Find(function(places) all(abs(seconds - round(seconds, places)) < 1e-6), 0:most, nomatch = most)
        at_midnight <- all(c(seconds, x$min, x$hour) == 0, na.rm = TRUE)
        format[!nzchar(format)] <- if (at_midnight) "%F" else sprintf("%%F %%H:%%M:%%OS%d", needed)
    }
    text <- .formatTime(x, if (usetz) paste(format, "%Z") else format, .zoneOf(x), most)
    if (length(text) == length(x)) {
        names(text) <- names(x)
    }
    text
}
format.POSIXct <- function(x, format = "", tz, usetz = FALSE, ...) {
    format.POSIXlt(as.POSIXlt(x, if (missing(tz)) .zoneOf(x) else tz), format, usetz, ...)
}
as.character.POSIXt <- function(x, ...) format(x, ...)
print.POSIXct <- function(x, tz = "", usetz = TRUE, max = NULL, ...) {
    if (!length(x)) {
        cat(class(x)[1L], "of length 0\n")
    } else {
        print(format(x, tz = if (missing(tz)) .zoneOf(x) else tz, usetz = usetz), max = max, ...)
    }
    invisible(x)
}
print.POSIXlt <- function(x, ...) print.POSIXct(x, ...)

.seconds <- function(x) .timeOperand(if (inherits(x, "POSIXlt") || is.character(x)) as.POSIXct(x) else x, "secs")
.commonZone <- function(...) {
    zones <- setdiff(vapply(list(...), .zoneOf, ""), "")
    if (length(zones) > 1L) {
        warning("'tzone' attributes are inconsistent", call. = FALSE)
    }
    if (length(zones)) zones[[1L]] else attr(..1, "tzone")[1L]
}
`+.POSIXt` <- function(e1, e2) {
    if (nargs() == 1L) {
        return(e1)
    }
    if (inherits(e1, "POSIXt") && inherits(e2, "POSIXt")) {
        stop("binary '+' is not defined for \"POSIXt\" objects")
    }
    .POSIXct(.seconds(e1) + .seconds(e2), .commonZone(e1, e2))
}
`-.POSIXt` <- function(e1, e2) {
    if (!inherits(e1, "POSIXt")) {
        stop("can only subtract from \"POSIXt\" objects")
    }
    if (nargs() == 1L) {
        stop("unary '-' is not defined for \"POSIXt\" objects")
    }
    if (inherits(e2, "POSIXt")) difftime(e1, e2) else .POSIXct(.seconds(e1) - .seconds(e2), attr(e1, "tzone")[1L])
}
Ops.POSIXt <- function(e1, e2) {
    .requireComparison(.Generic, nargs(), "POSIXt")
    get(.Generic, baseenv())(.seconds(e1), .seconds(e2))
}
Math.POSIXt <- function(x, ...) stop(sprintf("'%s' not defined for \"POSIXt\" objects", .Generic))
Summary.POSIXct <- function(..., na.rm) {
    if (!(.Generic %in% c("min", "max", "range"))) {
        stop(sprintf("'%s' not defined for \"POSIXt\" objects", .Generic))
    }
    .POSIXct(get(.Generic, baseenv())(unlist(lapply(list(...), .seconds)), na.rm = na.rm), .commonZone(...))
}
Summary.POSIXlt <- function(..., na.rm) as.POSIXlt(do.call(.Generic, c(lapply(list(...), as.POSIXct), na.rm = na.rm)))
is.numeric.POSIXt <- function(x) FALSE
diff.POSIXt <- function(x, ...) diff.Date(as.POSIXct(x), ...)

.likeTime <- function(seconds, x) .POSIXct(seconds, attr(x, "tzone"), oldClass(x))
`[.POSIXct` <- function(x, ..., drop = TRUE) .likeTime(NextMethod("["), x)
`[[.POSIXct` <- function(x, ..., drop = TRUE) .likeTime(NextMethod("[["), x)
`[<-.POSIXct` <- function(x, ..., value) {
    if (!length(value)) {
        return(x)
    }
    value <- unclass(as.POSIXct(value))
    .likeTime(NextMethod(.Generic), x)
}
`length<-.POSIXct` <- function(x, value) .likeTime(`length<-`(unclass(x), value), x)
c.POSIXct <- function(..., recursive = FALSE) {
    zones <- unique(lapply(list(...), attr, "tzone"))
    .POSIXct(unlist(lapply(list(...), function(x) unclass(as.POSIXct(x)))), if (length(zones) == 1L) zones[[1L]])
}
rep.POSIXct <- function(x, ...) .likeTime(rep(unclass(x), ...), x)
as.list.POSIXct <- function(x, ...) lapply(unclass(x), .likeTime, x)
mean.POSIXct <- function(x, ...) .likeTime(mean(unclass(x), ...), x)
xtfrm.POSIXct <- function(x) as.numeric(x)
as.data.frame.POSIXct <- function(x, ..., nm = deparse1(substitute(x))) as.data.frame.vector(x, ..., nm = nm)

.eachField <- function(x, f, ...) `attributes<-`(lapply(unclass(x), f, ...), attributes(x))
length.POSIXlt <- function(x) max(lengths(unclass(x)))
names.POSIXlt <- function(x) names(x$year)
`names<-.POSIXlt` <- function(x, value) {
    names(x$year) <- value
    x
}
`[.POSIXlt` <- function(x, i, j, drop = TRUE) {
    if (missing(i)) {
        i <- seq_len(length(x))
    } else if (is.character(i)) {
        i <- match(i, names(x))
    }
    if (missing(j)) .eachField(x, `[`, i) else unclass(x)[[j]][i]
}
`[[.POSIXlt` <- function(x, i, drop = TRUE) {
    if (is.character(i) && !(i %in% names(x))) unclass(x)[[i]] else unname(x[i])
}
`[<-.POSIXlt` <- function(x, i, value) as.POSIXlt(`[<-`(as.POSIXct(x), i, value = value))
c.POSIXlt <- function(..., recursive = FALSE) as.POSIXlt(do.call(c, lapply(list(...), as.POSIXct)))
rep.POSIXlt <- function(x, ...) .eachField(x, rep, ...)
as.list.POSIXlt <- function(x, ...) lapply(as.list(as.POSIXct(x)), as.POSIXlt)
as.vector.POSIXlt <- function(x, mode = "any") {
    as.vector(if (mode %in% c("any", "list")) as.list(x) else as.POSIXct(x), mode)
}
is.na.POSIXlt <- function(x) is.na(as.POSIXct(x))
anyNA.POSIXlt <- function(x, recursive = FALSE) anyNA(as.POSIXct(x))
mean.POSIXlt <- function(x, ...) as.POSIXlt(mean(as.POSIXct(x), ...))
xtfrm.POSIXlt <- function(x) as.double(x)
duplicated.POSIXlt <- function(x, ...) duplicated(as.POSIXct(x), ...)
unique.POSIXlt <- function(x, ...) x[!duplicated(x, ...)]
as.data.frame.POSIXlt <- function(x, ..., nm = deparse1(substitute(x))) {
    as.data.frame.vector(as.POSIXct(x), ..., nm = nm)
}

trunc.POSIXt <- function(x, units = c("secs", "mins", "hours", "days", "months", "years"), ...) {
    depth <- match(match.arg(units), c("secs", "mins", "hours", "days", "months", "years")) - 1L
    x <- as.POSIXlt(x)
    x$sec <- floor(x$sec)
    for (field in c("sec", "min", "hour", "mday", "mon")[seq_len(depth)]) {
        x <- `attributes<-`(`[[<-`(unclass(x), field, unclass(x)[[field]] * 0L + (field == "mday")), attributes(x))
    }
    if (depth >= 3L) {
        x$isdst[] <- -1L
    }
    as.POSIXlt(as.POSIXct(x))
}
round.POSIXt <- function(x, units = c("secs", "mins", "hours", "days")) {
    units <- if (identical(units, 0)) "secs" else match.arg(units)
    trunc(as.POSIXct(x) + .unitSeconds[[units]] / 2, units)
}
seq.POSIXt <- function(from, to, by, length.out = NULL, along.with = NULL, ...) {
    if (!is.null(along.with)) {
        length.out <- length(along.with)
    }
    if (missing(to) + missing(by) + is.null(length.out) != 1L) {
        stop("exactly two of 'to', 'by' and 'length.out' / 'along.with' must be specified")
    }
    from <- as.POSIXct(from)
    start <- as.double(from)
    end <- if (!missing(to)) as.double(as.POSIXct(to))
    if (missing(by)) {
        return(.likeTime(seq(start, end, length.out = length.out), from))
    }
    if (is.character(by)) {
        words <- strsplit(by, " ", fixed = TRUE)[[1L]]
        count <- if (length(words) > 1L) as.integer(words[1L]) else 1L
        unit <- pmatch(words[length(words)], c(names(.unitSeconds), "DSTdays", "months", "quarters", "years"))
        if (is.na(unit)) {
            stop("invalid string for 'by'")
        }
        if (unit > 5L) {
            return(.calendarSteps(from, end, length.out, count * c(1L, 1L, 3L, 12L)[unit - 5L], unit > 6L))
        }
        by <- count * .unitSeconds[[unit]]
    }
    by <- .timeOperand(by, "secs")
    .likeTime(if (is.null(end)) seq(start, by = by, length.out = length.out) else seq(start, end, by), from)
}
# Steps of whole days or months on the calendar, `count` of them or until `end`.
.calendarSteps <- function(from, end, count, step, monthly) {
    if (!is.null(end)) {
        count <- (end - as.double(from)) %/% (step * if (monthly) 28 * 86400 else 23 * 3600) + 2
    }
    times <- rep(as.POSIXlt(from), count)
    steps <- (seq_len(count) - 1L) * step
    if (monthly) {
        times$mon <- times$mon + steps
    } else {
        times$mday <- times$mday + steps
    }
    times$isdst[] <- -1L
    times <- as.POSIXct(times)
    if (is.null(end)) times else times[(end - as.double(times)) * step >= 0]
}
`[[<-.POSIXlt` <- function(x, i, value) {
    if (is.character(i) && !(i %in% names(x))) {
        `oldClass<-`(`[[<-`(unclass(x), i, value), oldClass(x))
    } else {
        `[<-`(x, i, value = value)
    }
}
`length<-.POSIXlt` <- function(x, value) x[seq_len(value)]
sort.POSIXlt <- function(x, decreasing = FALSE, na.last = NA, ...) {
    x[order(x, na.last = na.last, decreasing = decreasing)]
}
as.matrix.POSIXlt <- function(x, ...) as.matrix(as.data.frame(unclass(x)), ...)
check_tzones <- function(...) .commonZone(...)
.leap.seconds <- as.POSIXct(
    tz = "GMT",
    c(
        sprintf("%d-07-01", c(1972, 1981:1983, 1985, 1992:1994, 1997, 2012, 2015)),
        sprintf("%d-01-01", c(1973:1980, 1988, 1990, 1991, 1996, 1999, 2006, 2009, 2017))
    ) |>
        sort()
)
