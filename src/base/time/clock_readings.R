# The fields of POSIXlt objects, which may be out of range and of different lengths.

.eachField <- function(x, f, ...) {
    x <- balancePOSIXlt(x, fill.only = TRUE)
    `attributes<-`(lapply(unclass(x), f, ...), attributes(x))
}
.withField <- function(x, name, value) `attributes<-`(`[[<-`(unclass(x), name, value), attributes(x))
# `balanced` is TRUE when all fields are in range and of one length, and NA when they are only of one length.
.markBalance <- function(x, state) `attr<-`(x, "balanced", if (.follows("FullClockReadings")) state)
balancePOSIXlt <- function(x, fill.only = FALSE, classed = TRUE) {
    if (!inherits(x, "POSIXlt")) {
        stop("invalid 'x' argument")
    }
    state <- attr(x, "balanced")
    if (is.null(state)) {
        count <- length.POSIXlt(x)
        fill <- function(field) if (length(field) == count) field else rep(field, length.out = count)
        x <- .markBalance(`attributes<-`(lapply(unclass(x), fill), attributes(x)), NA)
    }
    if (!fill.only && !isTRUE(state)) {
        # Carrying needs no zone. The zone's own fields stay as they are.
        carried <- unclass(.civilTime(.clockTime(x, "UTC"), "UTC"))
        names(carried$year) <- names(x)
        for (name in c("sec", "min", "hour", "mday", "mon", "year", "wday", "yday")) {
            x <- .withField(x, name, carried[[name]])
        }
        x <- .markBalance(x, TRUE)
    }
    if (classed) x else unclass(x)
}
unCfillPOSIXlt <- function(x) balancePOSIXlt(x, fill.only = TRUE, classed = FALSE)
`$<-.POSIXlt` <- function(x, name, value) {
    stays_filled <- !is.null(attr(x, "balanced")) && length(value) == length(x)
    x <- NextMethod()
    attr(x, "balanced") <- if (stays_filled) NA
    x
}
length.POSIXlt <- function(x) max(lengths(unclass(x)))
names.POSIXlt <- function(x) names(x$year)
`names<-.POSIXlt` <- function(x, value) {
    if (is.null(value) && is.null(names(x$year))) x else .withField(x, "year", `names<-`(x$year, value))
}
`[.POSIXlt` <- function(x, i, j, drop = TRUE) {
    if (missing(i)) {
        i <- seq_len(length(x))
    } else if (is.character(i)) {
        i <- match(i, names(x))
    }
    if (!missing(j)) {
        return(unCfillPOSIXlt(x)[[j]][i])
    }
    part <- .eachField(x, `[`, i)
    if (anyNA(seq_len(length(x))[i])) .markBalance(part, NA) else part
}
`[[.POSIXlt` <- function(x, i, drop = TRUE) {
    if (is.character(i) && !(i %in% names(x))) {
        stop(sprintf("No element named \"%s\" found in x, did you mean x[, \"%s\"] instead?", i, i))
    }
    unname(x[i])
}
`[<-.POSIXlt` <- function(x, i, j, value) {
    if (missing(j)) {
        return(as.POSIXlt(`[<-`(as.POSIXct(x), i, value = value)))
    }
    x <- balancePOSIXlt(x, fill.only = TRUE)
    .markBalance(.withField(x, j, `[<-`(unclass(x)[[j]], i, value = value)), NA)
}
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
mtfrm.POSIXlt <- function(x) as.double(x)
is.finite.POSIXlt <- function(x) is.finite(as.POSIXct(x))
is.infinite.POSIXlt <- function(x) is.infinite(as.POSIXct(x))
is.nan.POSIXlt <- function(x) is.nan(as.POSIXct(x))
duplicated.POSIXlt <- function(x, ...) duplicated(as.POSIXct(x), ...)
unique.POSIXlt <- function(x, ...) x[!duplicated(x, ...)]
as.data.frame.POSIXlt <- function(x, ..., nm = deparse1(substitute(x))) {
    as.data.frame.vector(as.POSIXct(x), ..., nm = nm)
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
as.matrix.POSIXlt <- function(x, ...) as.matrix(as.data.frame(Filter(is.numeric, unCfillPOSIXlt(x))), ...)
