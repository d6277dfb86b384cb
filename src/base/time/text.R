# Times to and from text.

.fittingTimeFormat <- function(text, formats, optional) {
    text <- text[!is.na(text)]
    for (format in formats) {
        if (!anyNA(.parseDays(as.character(text), format))) return(format)
    }
    if (optional) {
        return(NA_character_)
    }
    stop(simpleError("character string is not in a standard unambiguous format", sys.call(-1L)))
}
strptime <- function(x, format, tz = "") {
    times <- .parseTime(as.character(x), format, tz)
    if (length(times$year) == length(x)) {
        names(times) <- names(x)
    }
    times
}
strftime <- function(x, format = "", tz = "", usetz = FALSE, ...) {
    format(as.POSIXlt(x, tz = tz), format, usetz, ...)
}

format.POSIXlt <- function(x, format = "", usetz = FALSE, digits = getOption("digits.secs"), ...) {
    seconds <- x$sec[is.finite(x$sec)]
    places <- min(max(digits, 0L), .mostSecondPlaces)
    needed <- .neededPlaces(seconds, places)
    if (!all(nzchar(format))) {
        at_midnight <- all(c(seconds, x$min, x$hour) == 0, na.rm = TRUE)
        format[!nzchar(format)] <- if (at_midnight) "%F" else sprintf("%%F %%H:%%M:%%OS%d", needed)
    }
    if (places > 0L) {
        places <- if (.follows("SecondsAreTruncated")) needed else min(max(getOption("digits.secs"), 0L), places)
    }
    text <- .formatTime(x, if (usetz) paste(format, "%Z") else format, .zoneOf(x), places)
    if (length(seconds) < length(x$sec)) {
        seconds <- rep_len(x$sec, length(text))
        text[!is.finite(seconds)] <- as.character(seconds[!is.finite(seconds)])
    }
    if (length(text) == length(x)) {
        names(text) <- names(x)
    }
    text
}
.mostSecondPlaces <- 6L
# The fewest decimals, up to `most`, that show all of `seconds` to within a microsecond.
.neededPlaces <- function(seconds, most) {
    if (most == 0L) {
        return(0L)
    }
    shorten <- if (.follows("SecondsAreTruncated")) function(x, places) trunc(x * 10^places) / 10^places else round
    Find(function(places) all(abs(seconds - shorten(seconds, places)) < 1e-6), 0:most, nomatch = as.integer(most))
}
format.POSIXct <- function(x, format = "", tz, usetz = FALSE, ...) {
    format.POSIXlt(as.POSIXlt(x, if (missing(tz)) .zoneOf(x) else tz), format, usetz, ...)
}
as.character.POSIXt <- function(x, digits = if (inherits(x, "POSIXlt")) 14L else 6L, OutDec = ".", ...) {
    if (!.follows("TimesAsExactText")) {
        # The second argument used to be the format.
        return(
            if (missing(digits)) {
                format(x, ...)
            } else if (is.character(digits)) {
                format(x, digits, ...)
            } else {
                format(x, digits = digits, ...)
            }
        )
    }
    .refuseFormat(...)
    force(digits)
    x <- balancePOSIXlt(as.POSIXlt(x))
    # A double holds 15 digits, of which two may be whole seconds.
    places <- as.integer(pmin(max(digits, 0L), 14L - (x$sec >= 10), na.rm = TRUE))
    seconds <- sub("(\\.[0-9]*[1-9])0+$|\\.0*$", "\\1", sprintf("%0*.*f", places + 2L + (places > 0L), places, x$sec))
    text <- as.vector(format.POSIXlt(x, "%F"))
    timed <- which(x$hour != 0L | x$min != 0L | seconds != "00" & is.finite(x$sec))
    text[timed] <- sprintf("%s %02d:%02d:%s", text, x$hour, x$min, sub(".", OutDec, seconds, fixed = TRUE))[timed]
    text
}
print.POSIXct <- function(x, tz = "", usetz = TRUE, max = NULL, digits = getOption("digits.secs"), ...) {
    if (!missing(digits) && !.follows("SecondsAreTruncated")) {
        digits <- getOption("digits.secs")
    }
    .printAsText(x, format(x, tz = if (missing(tz)) .zoneOf(x) else tz, usetz = usetz, digits = digits), max = max, ...)
}
print.POSIXlt <- print.POSIXct
