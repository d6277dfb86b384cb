# Dates: days since 1970-01-01.

.Date <- function(xx, cl = "Date") `class<-`(xx, cl)
.daySeconds <- 86400
Sys.Date <- function() as.Date(as.POSIXlt(Sys.time()))

as.Date <- function(x, ...) UseMethod("as.Date")
as.Date.default <- function(x, ...) {
    if (inherits(x, "Date")) {
        return(x)
    }
    if (is.null(x) || is.logical(x) && all(is.na(x))) {
        return(.Date(as.numeric(x)))
    }
    stop(sprintf("do not know how to convert '%s' to class %s", deparse1(substitute(x)), dQuote("Date")))
}
as.Date.numeric <- function(x, origin, ...) if (missing(origin)) .Date(x) else as.Date(origin, ...) + x
as.Date.factor <- function(x, ...) as.Date(as.character(x), ...)
as.Date.character <- function(x, format, tryFormats = c("%Y-%m-%d", "%Y/%m/%d"), optional = FALSE, ...) {
    if (missing(format)) {
        # Programs know the error by this call.
        charToDate <- function(x) .fittingTimeFormat(x[!is.na(x) & nzchar(x)][1L], tryFormats, optional)
        format <- charToDate(x)
    }
    days <- .parseDays(as.character(x), format)
    if (length(days) == length(x)) {
        names(days) <- names(x)
    }
    .Date(days)
}
as.Date.POSIXct <- function(x, tz = "UTC", ...) {
    if (identical(tz, "UTC") || identical(tz, "GMT")) {
        return(.Date(`attr<-`(floor(unclass(x) / .daySeconds), "tzone", NULL)))
    }
    as.Date(as.POSIXlt(x, tz = tz))
}
as.Date.POSIXlt <- function(x, ...) {
    x <- unclass(x)
    x$sec[is.finite(x$sec)] <- x$min[] <- x$hour[] <- 0L
    .Date(`names<-`(.clockTime(x, "UTC") / .daySeconds, names(x$year)))
}

format.Date <- function(x, format = "", ...) {
    if (...length()) {
        return(format(as.POSIXlt(x), format, ...))
    }
    text <- .formatDays(x, format)
    names(text) <- names(x)
    text
}
as.character.Date <- function(x, ...) {
    if (!.follows("TimesAsExactText")) {
        return(format(x, ...))
    }
    .refuseFormat(...)
    as.vector(format.Date(x))
}
.refuseFormat <- function(...) {
    if ("format" %in% ...names()) {
        warning("as.character(td, ..) no longer obeys a 'format' argument; use format(td, ..) ?", call. = FALSE)
    }
}
print.Date <- function(x, max = NULL, ...) .printAsText(x, format(x), max = max, ...)
.printAsText <- function(x, text, max = NULL, ...) {
    max <- max %||% getOption("max.print")
    if (length(x) == 0L) {
        writeLines(paste(class(x)[1L], "of length 0"))
    } else if (length(x) > max) {
        print(text[seq_len(max)], max = max, ...)
        cat(" [ reached 'max' / getOption(\"max.print\") -- omitted", length(x) - max, "entries ]\n")
    } else {
        print(text, max = max, ...)
    }
    invisible(x)
}

# The plain numbers of an operand, with a time difference counted in `unit`.
.timeOperand <- function(x, unit) {
    if (!inherits(x, "difftime")) {
        return(unclass(x))
    }
    count <- `names<-`(as.double(x, units = unit), names(x))
    if (unit == "days") round(count) else count
}
`+.Date` <- function(e1, e2) {
    if (nargs() == 1L) {
        return(e1)
    }
    if (inherits(e1, "Date") && inherits(e2, "Date")) {
        stop("binary + is not defined for \"Date\" objects")
    }
    .Date(.timeOperand(e1, "days") + .timeOperand(e2, "days"))
}
`-.Date` <- function(e1, e2) {
    if (!inherits(e1, "Date")) {
        stop("can only subtract from \"Date\" objects")
    }
    if (nargs() == 1L) {
        stop("unary - is not defined for \"Date\" objects")
    }
    if (inherits(e2, "Date")) difftime(e1, e2, units = "days") else .Date(unclass(e1) - .timeOperand(e2, "days"))
}
.requireComparison <- function(operator, operands, class) {
    if (operands == 1L) {
        stop(sprintf("unary %s not defined for \"%s\" objects", operator, class), call. = FALSE)
    }
    if (!(operator %in% c("==", "!=", "<", "<=", ">", ">="))) {
        stop(sprintf("%s not defined for \"%s\" objects", operator, class), call. = FALSE)
    }
}
Ops.Date <- function(e1, e2) {
    .requireComparison(.Generic, nargs(), "Date")
    days <- function(x) unclass(if (is.character(x)) as.Date(x) else x)
    get(.Generic, baseenv())(days(e1), days(e2))
}
Math.Date <- function(x, ...) stop(sprintf("%s not defined for \"Date\" objects", .Generic))
Summary.Date <- function(..., na.rm) {
    if (!(.Generic %in% c("min", "max", "range"))) {
        stop(sprintf("%s not defined for \"Date\" objects", .Generic))
    }
    .Date(NextMethod(.Generic), oldClass(..1))
}

`[.Date` <- function(x, ..., drop = TRUE) .Date(NextMethod("["), oldClass(x))
`[[.Date` <- function(x, ..., drop = TRUE) .Date(NextMethod("[["), oldClass(x))
`[<-.Date` <- function(x, ..., value) .assignCounts(x, as.Date, ..., value = value)
# Replaces some of the numbers behind dates or times with those that `convert` finds in `value`.
.assignCounts <- function(x, convert, ..., value) {
    counts <- unclass(x)
    if (length(value) > 0L) {
        counts[...] <- unclass(convert(value))
    }
    `oldClass<-`(counts, oldClass(x))
}
`length<-.Date` <- function(x, value) .Date(`length<-`(unclass(x), value), oldClass(x))
c.Date <- function(..., recursive = FALSE) .Date(unlist(lapply(list(...), function(x) unclass(as.Date(x)))))
rep.Date <- function(x, ...) .Date(rep(unclass(x), ...), oldClass(x))
as.list.Date <- function(x, ...) lapply(unclass(x), .Date, oldClass(x))
mean.Date <- function(x, ...) .Date(mean(unclass(x), ...))
is.numeric.Date <- function(x) FALSE
xtfrm.Date <- function(x) as.numeric(x)
mtfrm.Date <- function(x) as.numeric(x)
range.Date <- function(..., na.rm = FALSE, finite = FALSE) {
    x <- c(...)
    if (finite && .follows("TimesTakeNumberOptions")) {
        x <- x[is.finite(x)]
    }
    `mostattributes<-`(range(as.vector(unclass(x)), na.rm = na.rm), attributes(unname(x)))
}
range.POSIXct <- range.Date
as.data.frame.Date <- function(x, ..., nm = deparse1(substitute(x))) as.data.frame.vector(x, ..., nm = nm)
round.Date <- function(x, ...) .Date(round(unclass(x), ...), oldClass(x))
trunc.Date <- function(x, units = c("secs", "mins", "hours", "days", "months", "years"), ...) {
    as.Date(trunc(as.POSIXlt(.Date(floor(unclass(x)))), match.arg(units)))
}
diff.Date <- function(x, lag = 1L, differences = 1L, ...) {
    for (step in seq_len(differences)) {
        kept <- seq_len(max(length(x) - lag, 0L))
        x <- x[kept + lag] - x[kept]
    }
    unit <- list(...)[["units"]] %||% "auto"
    if (unit != "auto" && .follows("TimesTakeNumberOptions")) {
        units(x) <- match.arg(unit, names(.unitSeconds))
    }
    x
}

weekdays <- function(x, abbreviate) UseMethod("weekdays")
weekdays.Date <- function(x, abbreviate = FALSE) format(x, ifelse(abbreviate, "%a", "%A"))
weekdays.POSIXt <- function(x, abbreviate = FALSE) format(x, ifelse(abbreviate, "%a", "%A"))
months <- function(x, abbreviate) UseMethod("months")
months.Date <- function(x, abbreviate = FALSE) format(x, ifelse(abbreviate, "%b", "%B"))
months.POSIXt <- function(x, abbreviate = FALSE) format(x, ifelse(abbreviate, "%b", "%B"))
quarters <- function(x, abbreviate) UseMethod("quarters")
quarters.Date <- function(x, ...) sprintf("Q%d", as.POSIXlt(x)$mon %/% 3L + 1L)
quarters.POSIXt <- function(x, ...) quarters.Date(x)
julian <- function(x, ...) UseMethod("julian")
julian.Date <- function(x, origin = as.Date("1970-01-01"), ...) structure(unclass(x) - unclass(origin), origin = origin)
julian.POSIXt <- function(x, origin = as.POSIXct("1970-01-01", tz = "GMT"), ...) {
    structure(difftime(x, origin, units = "days"), origin = origin)
}
