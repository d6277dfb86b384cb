# Grouping and summarising dates and times.

cut.POSIXt <- function(x, breaks, labels = NULL, start.on.monday = TRUE, right = FALSE, ...) {
    x <- as.POSIXct(x)
    if (is.character(breaks) && length(breaks) == 1L) {
        breaks <- .periodStarts(range(x, na.rm = TRUE), breaks, start.on.monday)
    }
    if (inherits(breaks, c("POSIXt", "Date"))) {
        breaks <- sort(as.POSIXct(breaks))
        if (length(breaks) < 2L) {
            stop("invalid specification of 'breaks'")
        }
    } else if (!is.numeric(breaks) || length(breaks) != 1L) {
        stop("invalid specification of 'breaks'")
    }
    groups <- cut(as.double(x), as.double(breaks), labels = labels, right = right, ...)
    if (is.null(labels)) {
        starts <- if (length(breaks) > 1L) breaks[-length(breaks)] else x[match(levels(groups), groups)]
        levels(groups) <- as.character(starts)
    }
    groups
}
# The starts of the periods, such as "2 weeks", that cover `ends`, and the end of the last.
.periodStarts <- function(ends, by, monday) {
    units <- c("secs", "mins", "hours", "days", "DSTdays", "weeks", "months", "quarters", "years")
    unit <- units[pmatch(sub(".* ", "", by), units)]
    if (is.na(unit)) {
        stop("invalid specification of 'breaks'")
    }
    start <- trunc(ends[1L], switch(unit, DSTdays = , weeks = "days", quarters = "months", unit))
    if (unit == "weeks") {
        start$mday <- start$mday - (start$wday - monday) %% 7L
    }
    if (unit == "quarters") {
        start$mon <- start$mon - start$mon %% 3L
    }
    start$isdst <- -1L
    starts <- seq(as.POSIXct(start), ends[2L], by)
    seq(starts[1L], by = by, length.out = length(starts) + 1L)
}
cut.Date <- function(x, breaks, ...) {
    midnight <- function(x) if (inherits(x, "Date")) .POSIXct(floor(unclass(x)) * .daySeconds, "UTC") else x
    cut.POSIXt(midnight(x), midnight(breaks), ...)
}
split.Date <- function(x, f, drop = FALSE, ...) lapply(split(unclass(x), f, drop = drop, ...), .Date, oldClass(x))
split.POSIXct <- function(x, f, drop = FALSE, ...) lapply(split(unclass(x), f, drop = drop, ...), .likeTime, x)

.timeSummary <- function(x, ...) {
    structure(
        unclass(summary.default(as.double(x), ...))[1:6],
        class = c("summaryDefault", if (!.follows("RevisedSummaries")) "table", oldClass(x)),
        tzone = attr(x, "tzone"),
        units = attr(x, "units"),
        NAs = if (anyNA(x)) sum(is.na(x))
    )
}
summary.Date <- function(object, digits = 12L, ...) .timeSummary(object, digits = digits, ...)
summary.POSIXct <- function(object, digits = 15L, ...) .timeSummary(object, digits = digits, ...)
summary.POSIXlt <- function(object, digits = 15L, ...) summary(as.POSIXct(object), digits = digits, ...)
summary.difftime <- function(object, digits = getOption("digits"), ...) {
    if (.follows("RevisedSummaries")) .timeSummary(object, digits = digits, ...) else summary.default(object, ...)
}
