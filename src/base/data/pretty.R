# Round numbers for axes, and noise that parts ties.

pretty <- function(x, ...) UseMethod("pretty")
pretty.default <- function(
    x,
    n = 5L,
    min.n = n %/% 3L,
    shrink.sml = 0.75,
    high.u.bias = 1.5,
    u5.bias = 0.5 + 1.5 * high.u.bias,
    eps.correct = 0L,
    f.min = 2^-20,
    ...
) {
    x <- as.numeric(x)
    x <- x[is.finite(x)]
    if (!length(x)) {
        return(x)
    }
    scale <- .pretty_scale(x, n, min.n, shrink.sml, high.u.bias, u5.bias, eps.correct, f.min)
    ends <- .pretty_ends(x, scale)
    ticks <- seq.int(ends$l, ends$u, length.out = scale$n + 1L)
    is_noise <- !eps.correct & abs(ticks) < 1e-14 * scale$unit
    if (scale$n > 0L && any(is_noise)) replace(ticks, is_noise, 0) else ticks
}
.pretty <- function(
    x,
    n = 5L,
    min.n = n %/% 3L,
    shrink.sml = 0.75,
    high.u.bias = 1.5,
    u5.bias = 0.5 + 1.5 * high.u.bias,
    eps.correct = 0L,
    f.min = 2^-20,
    bounds = TRUE
) {
    scale <- .pretty_scale(x[is.finite(x)], n, min.n, shrink.sml, high.u.bias, u5.bias, eps.correct, f.min)
    if (bounds) .pretty_ends(x[is.finite(x)], scale) else scale
}
# Rounding must not leave a value outside the first and the last tick.
.pretty_ends <- function(x, scale) {
    list(l = min(scale$ns * scale$unit, x), u = max(scale$nu * scale$unit, x), n = scale$n)
}
# A round unit, and the first and last of its multiples that cover `x`.
.pretty_scale <- function(x, n, min.n, shrink.sml, high.u.bias, u5.bias, eps.correct, f.min) {
    if (min.n < 0 || min.n > n) {
        stop("invalid 'min.n' argument", call. = FALSE)
    }
    ends <- range(x)
    width <- ends[2L] - ends[1L]
    size <- max(abs(ends))
    resolution <- 1 + if (u5.bias >= 1.5 * high.u.bias + 0.5) 1 / (1 + high.u.bias) else 1.5 / (1 + u5.bias)
    if (size == 0 || width < size * (3 * resolution * max(1, n) * .Machine$double.eps)) {
        cell <- if (size == 0) {
            1
        } else if (size > 10) {
            9 + size / 10
        } else {
            size
        }
        cell <- cell * shrink.sml / max(1, min.n)
    } else {
        cell <- if (is.finite(width)) width / max(1, n) else diff(ends / max(1, n))
    }
    usable <- min(max(cell, f.min * .Machine$double.xmin), .Machine$double.xmax / 1.25)
    if (usable != cell) {
        extreme <- if (usable > cell) "small" else "large"
        warning(sprintf("R_pretty(): very %s range 'cell'=%g, corrected to %g", extreme, cell, usable), call. = FALSE)
        cell <- usable
    }
    # The unit is 1, 2, 5 or 10 times a power of ten; the biases favour the larger ones.
    unit <- decade <- 10^floor(log10(cell))
    for (k in 1:3) {
        larger <- c(2, 5, 10)[k] * decade
        if (larger - cell >= c(high.u.bias, u5.bias, high.u.bias)[k] * (cell - unit)) {
            break
        }
        unit <- larger
    }
    if (eps.correct > 1 || (eps.correct == 1 && width > 0)) {
        wider <- ends * (1 + c(-1, 1) * .Machine$double.eps)
        ends <- ifelse(is.finite(wider), wider, ends)
    }
    steps <- c(floor(ends[1L] / unit + 1e-7), ceiling(ends[2L] / unit - 1e-7))
    if (steps[1L] * unit > ends[1L] + 1e-10 * unit) {
        steps[1L] <- steps[1L] - 1
    }
    if (steps[2L] * unit < ends[2L] - 1e-10 * unit) {
        steps[2L] <- steps[2L] + 1
    }
    # A multiple that overflows gives way to the next one inwards.
    steps <- steps + c(1, -1) * !is.finite(steps * unit)
    lacking <- min.n - (steps[2L] - steps[1L])
    if (lacking > 0) {
        shares <- c(lacking - lacking %/% 2, lacking %/% 2)
        # A range that ends at zero grows away from it.
        if (size > 0 && any(ends == 0)) {
            shares <- c(0, lacking)
        }
        steps <- steps + c(-1, 1) * if (all(steps >= 0)) shares else rev(shares)
    }
    list(ns = steps[1L], nu = steps[2L], n = as.integer(steps[2L] - steps[1L]), unit = unit)
}

jitter <- function(x, factor = 1, amount = NULL) {
    if (!length(x)) {
        return(x)
    }
    if (!is.numeric(x)) {
        stop("'x' must be numeric")
    }
    ends <- range(x, finite = TRUE)
    width <- c(diff(ends), abs(ends[1L]), 1)
    width <- width[width != 0][1L]
    if (is.null(amount)) {
        distinct <- unique(sort(round(x, 3 - floor(log10(width)))))
        gap <- if (length(distinct) > 1L) {
            min(diff(distinct))
        } else if (distinct != 0) {
            distinct / 10
        } else {
            width / 10
        }
        amount <- factor / 5 * abs(gap)
    } else if (amount == 0) {
        amount <- factor * (width / 50)
    }
    x + stats::runif(length(x), -amount, amount)
}
