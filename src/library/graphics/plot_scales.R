# A plot's coordinates: its limits, its ticks, and conversions between units.

.begin_plot <- function() {
    device <- .active_device()
    if (!is.null(device$picture)) {
        .no_picture(device$format %||% "pdf", device$picture)
    }
    if (!device$par$new) {
        device$figure <- device$figure %% max(device$layout$cells) + 1L
    }
    .place_regions(device)
    if (any(device$par$pin <= 0)) {
        stop(simpleError("figure margins too large", quote(plot.new())))
    }
    device$has_plot <- TRUE
    device$par[c("xlog", "ylog")] <- FALSE
    .set_window(0:1, 0:1)
}

.set_window <- function(xlim, ylim, log = "", asp = NA, ...) {
    device <- .active_device()
    inline <- list(...)
    limits <- list(x = xlim, y = ylim)
    for (axis in names(limits)) {
        ends <- as.double(unclass(limits[[axis]]))
        is_log <- grepl(axis, log, fixed = TRUE) || device$par[[paste0(axis, "log")]]
        if (length(ends) != 2L || !all(is.finite(ends))) {
            stop(
                sprintf(if (length(ends) == 2L) "need finite '%slim' values" else "invalid '%slim' value", axis),
                call. = FALSE
            )
        } else if (is_log && any(ends < 0)) {
            stop("Logarithmic axis must have positive limits", call. = FALSE)
        }
        device$par[[paste0(axis, "log")]] <- is_log
        if (is_log && any(ends == 0)) {
            text <- "nonfinite axis=%d limits [GScale(%s,%s,..)]: log=TRUE -- corrected now"
            shown <- tolower(sprintf("%g", log10(ends)))
            warning(sprintf(text, match(axis, names(limits)), shown[1L], shown[2L]), call. = FALSE)
        }
        limits[[axis]] <- if (is_log) replace(log10(ends), ends == 0, -320) else ends
    }
    if (!nzchar(log) && isTRUE(is.finite(asp) && asp > 0)) {
        spans <- abs(vapply(limits, diff, 0)) * c(1 / asp, 1)
        wanted <- max(spans / device$par$pin) * device$par$pin
        added <- (if (any(spans > 0)) wanted - spans else 0.8 * rep(abs(xlim[1L]) + (xlim[1L] == 0), 2L)) * c(asp, 1)
        limits <- Map(function(ends, add) ends + c(-0.5, 0.5) * if (ends[2L] < ends[1L]) -add else add, limits, added)
    }
    styles <- lapply(c("xaxs", "yaxs"), function(name) inline[[name]] %||% device$par[[name]])
    device$par$usr <- unlist(Map(.axis_limits, limits, styles, device$par[c("xlog", "ylog")]), use.names = FALSE)
    .place_ticks(device, inline[["lab"]] %||% device$par$lab)
}

.axis_limits <- function(ends, style, is_log) {
    size <- max(abs(ends))
    if (size == 0) {
        ends <- c(-1, 1)
    } else if (abs(diff(ends)) < 16 * .Machine$double.eps * size) {
        ends <- ends + c(-1, 1) * size * if (ends[1L] == ends[2L]) 0.4 else 0.01
    }
    # The margin stops where numbers do.
    wide <- ends + c(-0.04, 0.04) * diff(ends)
    if (style == "r" && all(is.finite(wide))) {
        ends <- wide
    }
    if (is_log) pmin(pmax(ends, log10(1.01 * .Machine$double.xmin)), log10(0.99 * .Machine$double.xmax)) else ends
}

.place_ticks <- function(device, intervals = device$par$lab) {
    device$par$xaxp <- .tick_range(device$par$usr[1:2], device$par$xlog, intervals[1L])
    device$par$yaxp <- .tick_range(device$par$usr[3:4], device$par$ylog, intervals[2L])
}

# The outer ticks and their code, as `?par` describes `xaxp`.
.tick_range <- function(usr, log, intervals) {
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
.axis_parameters <- function(usr, log, intervals) {
    range <- .tick_range(usr, log, intervals)
    list(axp = range[1:2], n = as.integer(range[3L]))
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
    step <- if (axp[3L] == 1) max(1, abs(round(diff(log10(axp[1:2])))) %/% intervals) else 1
    powers <- seq(floor(log10(ends[1L])), ceiling(log10(ends[2L])))
    powers <- powers[(powers - round(log10(min(axp[1:2])))) %% step == 0]
    at <- as.vector(outer(list(1, c(1, 5), c(1, 2, 5))[[axp[3L]]], 10^powers))
    sort(at[at >= ends[1L] & at <= ends[2L]], decreasing = limits[1L] > limits[2L])
}

.axis_ticks <- function(side, at, ...) {
    par <- .plotting_device()$par
    if (length(at)) {
        return(sort(as.double(unclass(at)), na.last = TRUE))
    }
    axis <- 2L - side %% 2L
    name <- c("xaxp", "yaxp")[axis]
    log <- c(par$xlog, par$ylog)[axis]
    .tick_places(list(...)[[name]] %||% par[[name]], 10^par$usr[2L * axis - 1:0], par$lab[axis], log)
}

# `from` and `to` are the graphics package's numbers for the units.
.convert_coordinates <- function(axis, x, from, to) {
    par <- .active_device()$par
    ends <- 2L * axis - 1:0
    inside <- function(outer, fractions) outer[1L] + fractions * diff(outer)
    page <- c(0, par$din[axis])
    inner <- inside(page, par$omd[ends])
    figure <- inside(inner, par$fig[ends])
    plot <- inside(figure, par$plt[ends])
    # Where a unit's 0 and 1 are, in inches.
    anchors <- function(unit) {
        switch(
            as.character(unit),
            `1` = c(0, 1 / 72),
            `2` = page,
            `7` = inner,
            `8` = figure,
            `13` = inside(plot, (0:1 - par$usr[ends[1L]]) / diff(par$usr[ends])),
            `14` = 0:1,
            `15` = c(0, par$cin[2L] * par$cex * par$mex),
            `16` = c(0, par$cin[2L] * par$cex),
            `17` = plot,
            stop("invalid units")
        )
    }
    is_log <- function(unit) unit == 13L && c(par$xlog, par$ylog)[axis]
    x <- (inside(anchors(from), if (is_log(from)) log10(x) else x) - anchors(to)[1L]) / diff(anchors(to))
    if (is_log(to)) 10^x else x
}

# The matrix that `persp` gives, for `trans3d`. Points are rows.
.perspective <- function(x, y, z, xlim, ylim, zlim, theta, phi, r, d, scale, expand, ...) {
    limits <- cbind(xlim, ylim, zlim, deparse.level = 0L)
    radii <- abs(limits[2L, ] - limits[1L, ]) / 2
    shift <- function(by) rbind(cbind(diag(3L), 0), c(by, 1))
    turn <- function(plane, degrees) {
        rotation <- diag(4L)
        rotation[plane, plane] <- c(cospi(degrees / 180), sinpi(degrees / 180))[c(1L, 2L, 2L, 1L)] * c(1, -1, 1, 1)
        rotation
    }
    view <- shift(-colMeans(limits)) %*% diag(c(c(1, 1, expand) / if (scale) radii else max(radii), 1))
    view <- view %*% turn(2:3, -90) %*% turn(c(3L, 1L), -theta) %*% turn(2:3, phi) %*% shift(c(0, 0, -r - d))
    view[, 4L] <- view[, 4L] - view[, 3L] / d
    corners <- cbind(rep(xlim, 4L), rep(ylim, each = 2L), rep(zlim, each = 4L), 1) %*% view
    .begin_plot()
    .set_window(range(0, corners[, 1L] / corners[, 4L]), range(0, corners[, 2L] / corners[, 4L]), "", 1)
    view
}
