# Summaries and element-wise helpers for numbers.

.Machine <- list(
    double.eps = 2^-52,
    double.neg.eps = 2^-53,
    double.xmin = 2^-1022,
    double.xmax = (2 - 2^-52) * 2^1023,
    double.base = 2L,
    double.digits = 53L,
    double.rounding = 5L,
    double.guard = 0L,
    double.ulp.digits = -52L,
    double.neg.ulp.digits = -53L,
    double.exponent = 11L,
    double.min.exp = -1022L,
    double.max.exp = 1024L,
    integer.max = 2147483647L,
    sizeof.long = 8L,
    sizeof.longlong = 8L,
    sizeof.longdouble = 16L,
    sizeof.pointer = 8L,
    sizeof.time_t = 8L,
    longdouble.eps = 2^(1L - .long_double_digits()),
    longdouble.neg.eps = 2^-.long_double_digits(),
    longdouble.digits = .long_double_digits(),
    longdouble.rounding = 5L,
    longdouble.guard = 0L,
    longdouble.ulp.digits = 1L - .long_double_digits(),
    longdouble.neg.ulp.digits = -.long_double_digits(),
    longdouble.exponent = 15L,
    longdouble.min.exp = -16382L,
    longdouble.max.exp = 16384L
)

xor <- function(x, y) (x | y) & !(x & y)
logb <- function(x, base = exp(1)) if (missing(base)) log(x) else log(x, base)
factorial <- function(x) gamma(x + 1)
lfactorial <- function(x) lgamma(x + 1)
besselI <- function(x, nu, expon.scaled = FALSE) .bessel_i(x, nu, 1 + as.logical(expon.scaled))
besselK <- function(x, nu, expon.scaled = FALSE) .bessel_k(x, nu, 1 + as.logical(expon.scaled))

zapsmall <- function(x, digits = getOption("digits"), mFUN = function(x, ina) max(abs(x[!ina])), min.d = 0L) {
    if (!is.numeric(digits)) {
        stop("invalid 'digits'")
    }
    absent <- is.na(x)
    if (all(absent)) {
        return(x)
    }
    size <- as.numeric(mFUN(x, absent))
    round(x, if (size > 0) max(min.d, digits - log10(size)) else digits)
}

mean <- function(x, ...) UseMethod("mean")
mean.default <- function(x, trim = 0, na.rm = FALSE, ...) {
    if (!is.numeric(x) && !is.logical(x) && !is.complex(x)) {
        warning("argument is not numeric or logical: returning NA")
        return(NA_real_)
    }
    if (na.rm) {
        x <- x[!is.na(x)]
    }
    if (!is.numeric(trim) || length(trim) != 1L) {
        stop("'trim' must be numeric of length one")
    }
    if (trim > 0 && length(x)) {
        if (is.complex(x)) {
            stop("trimmed means are not defined for complex data")
        }
        if (anyNA(x)) {
            return(NA_real_)
        }
        dropped <- min(floor(length(x) * trim), (length(x) - 1) %/% 2)
        ends <- c(dropped + 1, length(x) - dropped)
        x <- sort.int(x, partial = ends)[ends[1L]:ends[2L]]
    }
    .mean(x)
}

range.default <- function(..., na.rm = FALSE, finite = FALSE) {
    .rangeNum(..., na.rm = na.rm, finite = finite, isNumeric = is.numeric)
}
.rangeNum <- function(..., na.rm, finite, isNumeric) {
    x <- c(..., recursive = TRUE)
    if (finite) {
        x <- x[if (isNumeric(x)) is.finite(x) else !is.na(x)]
    }
    c(min(x, na.rm = na.rm), max(x, na.rm = na.rm))
}

# Plain vectors go to `fast`. Objects are compared by their own methods, and `beats(a, b)` says that `a` wins.
.parallel_extreme <- function(values, na.rm, fast, beats) {
    if (!length(values)) {
        stop("no arguments", call. = FALSE)
    }
    first <- values[[1L]]
    if (!any(vapply(values, is.object, NA))) {
        result <- do.call(fast, c(unname(values), na.rm = na.rm))
    } else if (any(lengths(values) == 0L)) {
        result <- first[0L]
    } else {
        result <- first
        for (other in values[-1L]) {
            if (length(result) < length(other) && is.null(dim(result))) {
                result <- rep(result, length.out = length(other))
            }
            if (length(other) < length(result) && !is.list(result)) {
                other <- rep(other, length.out = length(result))
            }
            taken <- beats(other, result)
            taken <- if (isS4(taken)) as.vector(taken) else taken
            undecided <- is.na(taken)
            taken[undecided] <- rep_len(as.vector(is.na(if (na.rm) result else other)), length(taken))[undecided]
            if (any(taken)) {
                result[taken] <- if (length(other) == 1L && !is.list(other)) other else other[taken]
            }
        }
    }
    if (!isS4(first) && !is.null(attributes(first))) {
        mostattributes(result) <- attributes(first)
    }
    result
}
pmin <- function(..., na.rm = FALSE) {
    if (.are_bare(...)) pmin.int(..., na.rm = na.rm) else .parallel_extreme(list(...), na.rm, pmin.int, `<`)
}
pmax <- function(..., na.rm = FALSE) {
    if (.are_bare(...)) pmax.int(..., na.rm = na.rm) else .parallel_extreme(list(...), na.rm, pmax.int, `>`)
}

# One test chooses any single object, even a function.
.stands_alone <- function(x) length(x) == 1L && (.are_bare(x) || is.function(x))
ifelse <- function(test, yes, no) {
    if (
        .are_bare(test) &&
            is.logical(test) &&
            length(test) == 1L &&
            !is.na(test) &&
            .stands_alone(if (test) yes else no)
    ) {
        return(if (test) yes else no)
    }
    if (isS4(test)) {
        test <- methods::as(test, "logical")
    }
    if (!is.logical(test)) {
        shape <- attributes(test)
        test <- as.logical(test)
        attributes(test) <- shape[!names(shape) %in% c("levels", if (!is.null(shape$levels)) "class")]
        return(ifelse(test, yes, no))
    }
    result <- .interleave(test, if (any(test, na.rm = TRUE)) yes else NA, if (all(test, na.rm = TRUE)) NA else no)
    if (!is.null(result)) {
        return(result)
    }
    result <- test
    chosen <- which(test)
    if (length(chosen)) {
        result[chosen] <- rep(yes, length.out = length(test))[chosen]
    }
    chosen <- which(!test)
    if (length(chosen)) {
        result[chosen] <- rep(no, length.out = length(test))[chosen]
    }
    result
}

diff <- function(x, ...) UseMethod("diff")
diff.default <- function(x, lag = 1L, differences = 1L, ...) {
    if (length(lag) != 1L || length(differences) != 1L || lag < 1L || differences < 1L) {
        stop("'lag' and 'differences' must be integers >= 1")
    }
    if (lag * differences >= NROW(x)) {
        return(if (is.matrix(x) && .follows("EmptyDifferencesKeepShape")) x[0L, , drop = FALSE] else x[0L])
    }
    values <- unclass(x)
    for (round in seq_len(differences)) {
        count <- NROW(values)
        later <- (lag + 1L):count
        earlier <- seq_len(count - lag)
        values <- if (is.matrix(values)) {
            values[later, , drop = FALSE] - values[earlier, , drop = FALSE]
        } else {
            values[later] - values[earlier]
        }
    }
    oldClass(values) <- oldClass(x)
    values
}

findInterval <- function(
    x,
    vec,
    rightmost.closed = FALSE,
    all.inside = FALSE,
    left.open = FALSE,
    checkSorted = TRUE,
    checkNA = TRUE
) {
    vec <- as.double(vec)
    if (checkSorted && !isFALSE(is.unsorted(vec)) || checkNA && anyNA(vec)) {
        stop("'vec' must be sorted non-decreasingly and not contain NAs")
    }
    .find_interval(as.double(x), vec, rightmost.closed, all.inside, left.open)
}

complex <- function(length.out = 0L, real = numeric(), imaginary = numeric(), modulus = 1, argument = 0) {
    if (!missing(modulus) || !missing(argument)) {
        return(complex(length.out, modulus * cos(argument), modulus * sin(argument)))
    }
    .complex(length.out, as.double(real), as.double(imaginary))
}
