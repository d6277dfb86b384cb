# Regular sequences of dates and times.

# Whether the step is on the calendar, in `months` or `days`, or else a number of `seconds`.
.timeStep <- function(by, unit_seconds) {
    if (length(by) != 1L) {
        stop("'by' must be of length 1", call. = FALSE)
    }
    if (!is.character(by)) {
        return(list(seconds = if (inherits(by, "difftime")) as.double(by, units = "secs") else by * unit_seconds))
    }
    words <- strsplit(by, " ", fixed = TRUE)[[1L]]
    count <- if (length(words) > 1L) as.integer(words[1L]) else 1L
    known <- c(names(.unitSeconds)[.unitSeconds >= unit_seconds], "DSTdays", "months", "quarters", "years")
    unit <- known[pmatch(words[length(words)], known)]
    if (is.na(unit)) {
        stop("invalid string for 'by'", call. = FALSE)
    }
    switch(
        unit,
        DSTdays = list(days = count),
        months = list(months = count),
        quarters = list(months = 3L * count),
        years = list(months = 12L * count),
        list(seconds = count * .unitSeconds[[unit]])
    )
}
# Steps of whole days or months, `count` of them or from one end to the other. Either end may be NULL.
.calendarSteps <- function(from, to, count, step) {
    size <- step$months %||% step$days
    if (is.null(count)) {
        shortest <- if (is.null(step$months)) 23 * 3600 else 28 * .daySeconds
        count <- (as.double(to) - as.double(from)) %/% (size * shortest) + 2
    }
    times <- rep(as.POSIXlt(from %||% to), count)
    steps <- (seq_len(count) - if (is.null(from)) count else 1L) * size
    if (is.null(step$months)) {
        times$mday <- times$mday + steps
    } else {
        times$mon <- times$mon + steps
    }
    times$isdst[] <- -1L
    times <- as.POSIXct(times)
    if (is.null(from) || is.null(to)) times else times[(as.double(to) - as.double(times)) * size >= 0]
}
# The numbers of a sequence, from the three of its four terms that are not NULL.
.evenSteps <- function(from, to, by, count) {
    do.call(
        seq.int,
        Filter(length, list(from = as.vector(unclass(from)), to = as.vector(unclass(to)), by = by, length.out = count))
    )
}
.requireThreeTerms <- function(from, to, by, count) {
    ends <- list(from = from, to = to)
    if (sum(vapply(list(from, to, by, count), is.null, NA)) != 1L) {
        stop("exactly three of 'to', 'from', 'by' and 'length.out' / 'along.with' must be specified", call. = FALSE)
    }
    for (name in names(ends)) {
        if (!is.null(ends[[name]]) && length(ends[[name]]) != 1L) {
            stop(sprintf("'%s' must be of length 1", name), call. = FALSE)
        }
    }
}

seq.POSIXt <- function(from, to, by, length.out = NULL, along.with = NULL, ...) {
    from <- if (!missing(from)) as.POSIXct(from)
    to <- if (!missing(to)) as.POSIXct(to)
    step <- if (!missing(by)) .timeStep(by, 1L)
    count <- if (is.null(along.with)) length.out else length(along.with)
    .requireThreeTerms(from, to, step, count)
    if (length(step) && is.null(step$seconds)) {
        return(.calendarSteps(from, to, count, step))
    }
    .POSIXct(.evenSteps(from, to, step$seconds, count), attr(from %||% to, "tzone"))
}
seq.Date <- function(from, to, by, length.out = NULL, along.with = NULL, ...) {
    from <- if (!missing(from)) as.Date(from)
    to <- if (!missing(to)) as.Date(to)
    count <- if (is.null(along.with)) length.out else length(along.with)
    step <- if (!missing(by)) {
        .timeStep(by, .daySeconds)
    } else if (is.null(count)) {
        list(seconds = if (isTRUE(to < from)) -.daySeconds else .daySeconds)
    }
    .requireThreeTerms(from, to, step, count)
    if (length(step) && is.null(step$seconds)) {
        midnight <- function(date) if (!is.null(date)) .POSIXct(unclass(date) * .daySeconds, "UTC")
        return(as.Date(.calendarSteps(midnight(from), midnight(to), count, step)))
    }
    size <- step$seconds / .daySeconds
    days <- .evenSteps(from, to, if (isTRUE(size == trunc(size))) as.integer(size) else size, count)
    .Date(if (.follows("UnitStepsAreIntegers")) days else as.double(days))
}
