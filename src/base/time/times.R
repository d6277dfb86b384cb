# Times: seconds since 1970 (POSIXct), and readings of a clock (POSIXlt).

.POSIXct <- function(xx, tz = NULL, cl = c("POSIXct", "POSIXt")) `attr<-`(`class<-`(xx, cl), "tzone", tz)
.POSIXlt <- function(xx, tz = NULL, cl = c("POSIXlt", "POSIXt")) `attr<-`(`class<-`(xx, cl), "tzone", tz)
.zoneOf <- function(x) c(attr(x, "tzone"), "")[[1L]]
Sys.time <- function() .POSIXct(.now())
date <- function() format(Sys.time(), "%c")
.sys.timezone <- NA_character_
Sys.timezone <- function(location = TRUE) {
    .refuse_arguments(location = !location)
    if (nzchar(Sys.getenv("TZ"))) {
        return(Sys.getenv("TZ"))
    }
    link <- Sys.readlink("/etc/localtime")
    if (grepl("zoneinfo/", link, fixed = TRUE)) sub(".*zoneinfo/", "", link) else NA_character_
}
OlsonNames <- function(tzdir = NULL) {
    if (is.null(tzdir)) {
        tzdir <- Sys.getenv("TZDIR", c(Filter(dir.exists, .in_prefixes("share/zoneinfo")), "/usr/share/zoneinfo")[1L])
    }
    grep("^[A-Z]", list.files(tzdir, recursive = TRUE), value = TRUE)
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
        return(if (missing(tz)) x else .inZone(x, tz))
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
    `names<-.POSIXlt`(.civilTime(as.double(x), if (missing(tz) || is.null(tz)) .zoneOf(x) else tz), names(x))
}
# The zone only labels the date's midnight.
as.POSIXlt.Date <- function(x, tz = "UTC", ...) {
    times <- `names<-.POSIXlt`(.civilTime(floor(as.double(x)) * .daySeconds, "UTC"), names(x))
    if (!missing(tz) && nzchar(tz) && .follows("ConversionsSetZones")) {
        attr(times, "tzone") <- tz
        times <- .withField(times, "zone", rep_len(tz, length(x)))
    }
    times
}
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
    if (missing(format)) {
        format <- .fittingTimeFormat(x, tryFormats, optional)
    }
    strptime(x, format, tz)
}

as.POSIXct <- function(x, tz = "", ...) UseMethod("as.POSIXct")
as.POSIXct.default <- function(x, tz = "", ...) {
    if (inherits(x, "POSIXct")) {
        return(if (missing(tz)) x else .inZone(x, tz))
    }
    if (is.character(x) || is.factor(x)) {
        return(as.POSIXct(as.POSIXlt(x, tz, ...), tz))
    }
    if (is.null(x) || is.logical(x) && all(is.na(x))) {
        return(.POSIXct(as.double(x), tz))
    }
    stop(sprintf("do not know how to convert '%s' to class %s", deparse1(substitute(x)), dQuote("POSIXct")))
}
as.POSIXct.POSIXlt <- function(x, tz = "", ...) {
    if (missing(tz) || is.null(tz)) {
        tz <- .zoneOf(x)
    }
    .POSIXct(`names<-`(.clockTime(x, tz), names(x)), tz)
}
as.POSIXct.Date <- function(x, tz = "UTC", ...) {
    .POSIXct(unclass(x) * .daySeconds, if (.follows("ConversionsSetZones")) tz)
}
.inZone <- function(x, tz) if (.follows("ConversionsSetZones")) `attr<-`(x, "tzone", tz) else x
as.POSIXct.numeric <- function(x, tz = "", origin, ...) {
    .POSIXct(if (missing(origin)) x else as.double(as.POSIXct(origin, tz = "GMT", ...)) + x, tz)
}
as.double.POSIXlt <- function(x, ...) as.double(as.POSIXct(x))

# Sums keep the zone in its place among the attributes, which a hash of the object shows.
.zonedSeconds <- function(x) .timeOperand(if (inherits(x, "POSIXlt") || is.character(x)) as.POSIXct(x) else x, "secs")
.seconds <- function(x) `attr<-`(.zonedSeconds(x), "tzone", NULL)
.commonZone <- function(...) {
    zones <- setdiff(vapply(list(...), .zoneOf, ""), "")
    if (length(zones) > 1L) {
        warning("'tzone' attributes are inconsistent", call. = FALSE)
    }
    if (length(zones)) zones[[1L]]
}
`+.POSIXt` <- function(e1, e2) {
    if (nargs() == 1L) {
        return(e1)
    }
    if (inherits(e1, "POSIXt") && inherits(e2, "POSIXt")) {
        stop("binary '+' is not defined for \"POSIXt\" objects")
    }
    .POSIXct(.zonedSeconds(e1) + .zonedSeconds(e2), .commonZone(e1, e2))
}
`-.POSIXt` <- function(e1, e2) {
    if (!inherits(e1, "POSIXt")) {
        stop("can only subtract from \"POSIXt\" objects")
    }
    if (nargs() == 1L) {
        stop("unary '-' is not defined for \"POSIXt\" objects")
    }
    if (inherits(e2, "POSIXt")) {
        return(difftime(e1, e2))
    }
    .POSIXct(.zonedSeconds(e1) - .seconds(e2), attr(e1, "tzone")[1L])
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
Summary.POSIXlt <- function(..., na.rm, finite = FALSE) {
    as.POSIXlt(do.call(.Generic, c(lapply(list(...), as.POSIXct), na.rm = na.rm, if (finite) list(finite = TRUE))))
}
is.numeric.POSIXt <- function(x) FALSE
diff.POSIXt <- function(x, lag = 1L, differences = 1L, ...) diff.Date(as.POSIXct(x), lag, differences, ...)

.likeTime <- function(seconds, x) .POSIXct(seconds, attr(x, "tzone"), oldClass(x))
`[.POSIXct` <- function(x, ..., drop = TRUE) .likeTime(NextMethod("["), x)
`[[.POSIXct` <- function(x, ..., drop = TRUE) .likeTime(NextMethod("[["), x)
`[<-.POSIXct` <- function(x, ..., value) .assignCounts(x, as.POSIXct, ..., value = value)
`length<-.POSIXct` <- function(x, value) .likeTime(`length<-`(unclass(x), value), x)
c.POSIXct <- function(..., recursive = FALSE) {
    zones <- unique(lapply(list(...), attr, "tzone"))
    .POSIXct(unlist(lapply(list(...), function(x) unclass(as.POSIXct(x)))), if (length(zones) == 1L) zones[[1L]])
}
rep.POSIXct <- function(x, ...) .likeTime(rep(unclass(x), ...), x)
as.list.POSIXct <- function(x, ...) lapply(unclass(x), .likeTime, x)
mean.POSIXct <- function(x, ...) .likeTime(mean(unclass(x), ...), x)
xtfrm.POSIXct <- function(x) as.numeric(x)
mtfrm.POSIXct <- function(x) as.numeric(x)
as.data.frame.POSIXct <- function(x, ..., nm = deparse1(substitute(x))) as.data.frame.vector(x, ..., nm = nm)

trunc.POSIXt <- function(x, units = c("secs", "mins", "hours", "days", "months", "years"), ...) {
    depth <- match(match.arg(units), c("secs", "mins", "hours", "days", "months", "years")) - 1L
    x <- as.POSIXlt(x)
    x$sec <- floor(x$sec)
    for (field in c("sec", "min", "hour", "mday", "mon")[seq_len(depth)]) {
        values <- unclass(x)[[field]]
        x <- .withField(x, field, replace(values, is.finite(values), as.integer(field == "mday")))
    }
    if (depth >= 3L) {
        x$isdst[] <- -1L
    }
    as.POSIXlt(as.POSIXct(x))
}
round.POSIXt <- function(x, units = c("secs", "mins", "hours", "days", "months", "years")) {
    units <- if (identical(units, 0)) "secs" else match.arg(units)
    x <- as.POSIXct(x)
    if (!units %in% c("months", "years")) {
        return(trunc(x + .unitSeconds[[units]] / 2, units))
    }
    # Their lengths vary, so the next one is found from a day that is surely in it.
    start <- as.POSIXct(trunc(x, units))
    end <- as.POSIXct(trunc(start + .unitSeconds[["days"]] * if (units == "months") 32 else 367, units))
    trunc(x + (as.double(end) - as.double(start)) / 2, units)
}
check_tzones <- function(...) .commonZone(...)
.check_tzones <- check_tzones
.leap.seconds <- as.POSIXct(
    tz = "GMT",
    c(
        sprintf("%d-07-01", c(1972, 1981:1983, 1985, 1992:1994, 1997, 2012, 2015)),
        sprintf("%d-01-01", c(1973:1980, 1988, 1990, 1991, 1996, 1999, 2006, 2009, 2017))
    ) |>
        sort()
)
