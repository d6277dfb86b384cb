# The ticks of an axis, which the graphics engine gives to every drawing system.

# The outer ticks and their code, as `?par` describes `xaxp`.
.tick_range <- function(usr, log, intervals) {
    if (!all(is.finite(usr)) || !isTRUE(intervals > 0L)) {
        stop(sprintf("invalid axis extents [GEPretty(%g,%g, n=%d)]", usr[1L], usr[2L], intervals), call. = FALSE)
    }
    if (usr[1L] > usr[2L]) {
        return(.tick_range(rev(usr), log, intervals)[c(2L, 1L, 3L)])
    }
    if (log) {
        slack <- if (floor(usr[2L]) <= ceiling(usr[1L]) && diff(usr) > 1) 0.5 else 0
        powers <- c(ceiling(usr[1L] - slack), floor(usr[2L] + slack))
        if (diff(powers) <= 0) {
            return(.tick_range(10^usr, FALSE, intervals) * c(1, 1, -1))
        }
        return(c(10^powers, 3 - findInterval(diff(powers), 3:4)))
    }
    scale <- .pretty(usr, intervals, 1L, 0.25, 0.8, 1.7, 2L, bounds = FALSE)
    first <- scale$ns + (scale$nu > scale$ns && scale$ns < usr[1L] / scale$unit - 1e-10)
    last <- scale$nu - (scale$nu > first + 1 && scale$nu > usr[2L] / scale$unit + 1e-10)
    if (last == first) c(usr, 1) else c(c(first, last) * scale$unit, last - first)
}

# For a logarithmic axis `limits` are the values at its ends, not their logarithms.
.tick_places <- function(axp, limits, intervals, log) {
    if (!log || axp[3L] < 0) {
        count <- max(1, abs(round(axp[3L])))
        # Halves do not overflow.
        half <- axp[2L] / 2 - axp[1L] / 2
        at <- 2 * (axp[1L] / 2 + 0:count / count * half)
        return(replace(at, abs(at) < abs(half) / (50 * count), 0))
    }
    ends <- c(min(limits, axp[1:2]), max(limits)) * (1 + c(-1e-12, 1e-12))
    ends[1L] <- max(ends[1L], min(axp[1:2]) / 10 * (1 + 1e-12))
    step <- if (axp[3L] == 1) max(1, abs(round(diff(log10(axp[1:2])))) %/% intervals) else 1
    powers <- seq(floor(log10(ends[1L])), ceiling(log10(ends[2L])))
    powers <- powers[(powers - round(log10(min(axp[1:2])))) %% step == 0]
    at <- as.vector(outer(list(1, c(1, 5), c(1, 2, 5))[[axp[3L]]], 10^powers))
    sort(at[at >= ends[1L] & at <= ends[2L]], decreasing = limits[1L] > limits[2L])
}
