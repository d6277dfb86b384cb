# A device's graphical parameters, and the regions that they describe: outer margins, figure and plot.

.new_device <- function(settings) {
    par <- c(
        .initial_parameters,
        list(
            bg = settings$bg,
            fg = settings$fg,
            col = settings$fg,
            din = as.double(c(settings$width, settings$height)),
            ps = as.integer(settings$pointsize),
            cin = c(0.9, 1.2) * settings$pointsize / 72,
            cra = c(0.9, 1.2) * settings$pointsize
        )
    )
    # Each region can be given in several ways. `given` has the parameter that last gave it.
    given <- list(outer = "oma", figure = "layout", margins = "mar", plot = "pty")
    device <- list2env(list(par = par, given = given, has_plot = FALSE, kerns = settings$useKerning))
    .set_layout(device, matrix(1L))
    device
}
# fmt: skip
.initial_parameters <- list(
    xlog = FALSE, ylog = FALSE, adj = 0.5, ann = TRUE, ask = FALSE, bty = "o", cex = 1, cex.axis = 1, cex.lab = 1,
    cex.main = 1.2, cex.sub = 1, col.axis = "black", col.lab = "black", col.main = "black", col.sub = "black", crt = 0,
    err = 0L, family = "", font = 1L, font.axis = 1L, font.lab = 1L, font.main = 2L, font.sub = 1L, lab = c(5L, 5L, 7L),
    las = 0L, lend = "round", lheight = 1, ljoin = "round", lmitre = 10, lty = "solid", lwd = 1,
    mar = c(5.1, 4.1, 4.1, 2.1), mex = 1, mgp = c(3, 1, 0), mkh = 0.001, new = FALSE, oma = c(0, 0, 0, 0), pch = 1L,
    pty = "m", smo = 1, srt = 0, tck = NA_real_, tcl = -0.5, usr = c(0, 1, 0, 1), xaxp = c(0, 1, 5), xaxs = "r",
    xaxt = "s", xpd = FALSE, yaxp = c(0, 1, 5), yaxs = "r", yaxt = "s", ylbias = 0.2
)

# `cells` has the number of the figure in each cell. The sizes at `cm_widths` and `cm_heights` are in centimetres.
.set_layout <- function(
    device,
    cells,
    widths = rep(1, ncol(cells)),
    heights = rep(1, nrow(cells)),
    cm_widths = NULL,
    cm_heights = NULL,
    respect = FALSE
) {
    device$layout <- mget(c("cells", "widths", "heights", "cm_widths", "cm_heights", "respect"))
    device$figure <- max(cells)
    device$given$figure <- "layout"
    device$par$cex <- if (max(dim(cells)) > 2L) {
        0.66
    } else if (min(dim(cells)) == 2L) {
        0.83
    } else {
        1
    }
    device$par[c("mex", "mfrow", "mfcol")] <- list(1, dim(cells), dim(cells))
    .place_regions(device)
}

# The current figure, as fractions of an area of `inches`.
.figure_in_layout <- function(device, inches) {
    layout <- device$layout
    sizes <- layout[c("widths", "heights")]
    fixed <- Map(function(size, cm) seq_along(size) %in% cm, sizes, layout[c("cm_widths", "cm_heights")])
    unit <- (inches - mapply(function(size, cm) sum(size[cm]) / 2.54, sizes, fixed)) /
        mapply(function(size, cm) sum(size[!cm]), sizes, fixed)
    if (layout$respect) {
        unit[] <- min(unit)
    }
    cells <- which(layout$cells == device$figure, arr.ind = TRUE)
    span <- function(axis, taken) {
        edges <- cumsum(c(0, sizes[[axis]] * ifelse(fixed[[axis]], 1 / 2.54, unit[axis]))) / inches[axis]
        round(edges[range(taken) + 0:1] + (1 - max(edges)) / 2, 15L)
    }
    c(span(1L, cells[, 2L]), 1 - rev(span(2L, cells[, 1L])))
}

.extents <- function(box) box[c(2L, 4L)] - box[c(1L, 3L)]
.centred_box <- function(fractions, centre = c(0.5, 0.5)) {
    rep(centre, each = 2L) + c(-0.5, 0.5) * rep(fractions, each = 2L)
}
.box_within <- function(margins, inches) c(0, 1, 0, 1) + c(1, -1) * margins[c(2L, 4L, 1L, 3L)] / rep(inches, each = 2L)

# Works out every parameter of the regions from those that were given.
.place_regions <- function(device) {
    par <- device$par
    given <- device$given
    line <- par$mex * par$cex * par$cin[2L]
    par$omi <- switch(
        given$outer,
        oma = par$oma * line,
        omi = par$omi,
        omd = abs(c(0, 0, 1, 1) - par$omd[c(3L, 1L, 4L, 2L)]) * par$din[2:1]
    )
    par$oma <- if (given$outer == "oma") par$oma else par$omi / line
    par$omd <- .box_within(par$omi, par$din)
    inner <- .extents(par$omd) * par$din
    par$fig <- switch(
        given$figure,
        layout = .figure_in_layout(device, inner),
        fig = par$fig,
        fin = .centred_box(par$fin / inner)
    )
    par$fin <- .extents(par$fig) * inner
    if (given$margins == "mar") {
        par$mai <- par$mar * line
    } else {
        par$mar <- par$mai / line
    }
    par$plt <- switch(
        given$plot,
        pty = .box_within(par$mai, par$fin),
        plt = par$plt,
        pin = .centred_box(par$pin / par$fin)
    )
    if (given$plot == "pty" && par$pty == "s") {
        size <- .extents(par$plt)
        par$plt <- .centred_box(min(size * par$fin) / par$fin, par$plt[c(1L, 3L)] + size / 2)
    }
    par$pin <- .extents(par$plt) * par$fin
    device$par <- par
}

.get_parameter <- function(device, name) {
    par <- device$par
    cells <- device$layout$cells
    switch(
        name,
        csi = par$cex * par$cin[2L],
        cxy = par$cin * abs(.extents(par$usr)) / par$pin,
        mfg = c(arrayInd(match(device$figure, cells), dim(cells)), dim(cells)),
        page = if (par$new) !device$has_plot else device$figure == max(cells),
        par[[name]]
    )
}

# `value` in the type and spelling in which `par` gives the parameter back.
.parameter_value <- function(name, value, before) {
    is_colour <- name %in% c("bg", "fg") || startsWith(name, "col")
    lengths <- if (name == "mfg") c(2L, 4L) else length(before)
    if (!length(value) %in% lengths) {
        stop(sprintf("graphical parameter \"%s\" has the wrong length", name), call. = FALSE)
    }
    words <- switch(
        name,
        lty = c("blank", "solid", "dashed", "dotted", "dotdash", "longdash", "twodash"),
        lend = c("round", "butt", "square"),
        ljoin = c("round", "mitre", "bevel")
    )
    if (is.numeric(value) && (is_colour || length(words))) {
        return((words %||% c("transparent", grDevices::palette()))[value + 1L])
    }
    if (is_colour || name == "pch" && is.character(value)) {
        return(if (is.na(value)) "transparent" else as.vector(value))
    }
    value <- suppressWarnings(as.vector(value, if (name == "pch") "integer" else typeof(before)))
    is_size <- name %in% c("mar", "mai", "oma", "omi", "fin", "pin", "cex", "mex", "mfrow", "mfcol")
    if (anyNA(value) && !name %in% c("xpd", "tck", "tcl", "pch") || is_size && any(value < 0)) {
        stop(sprintf("invalid value specified for graphical parameter \"%s\"", name), call. = FALSE)
    }
    value
}

.set_parameter <- function(device, name, value) {
    before <- .get_parameter(device, name)
    if (is.null(before) || name %in% c("cin", "cra", "csi", "cxy", "din", "page")) {
        problem <- if (is.null(before)) {
            "\"%s\" is not a graphical parameter"
        } else {
            "graphical parameter \"%s\" cannot be set"
        }
        return(warning(sprintf(problem, name), call. = FALSE))
    }
    value <- .parameter_value(name, value, before)
    device$par[[name]] <- value
    switch(
        name,
        mfrow = ,
        mfcol = .set_layout(device, matrix(seq_len(prod(value)), value[1L], byrow = name == "mfrow")),
        mfg = {
            device$figure <- device$layout$cells[value[1L], value[2L]]
            device$par$new <- TRUE
        },
        fig = ,
        fin = {
            device$layout$cells <- matrix(device$figure <- 1L)
            device$par$mfrow <- device$par$mfcol <- c(1L, 1L)
            device$given$figure <- name
        },
        oma = ,
        omi = ,
        omd = {
            device$figure <- max(device$layout$cells)
            device$given$outer <- name
        },
        mar = ,
        mai = device$given[c("margins", "plot")] <- list(name, "pty"),
        plt = ,
        pin = ,
        pty = device$given$plot <- name,
        fg = device$par$col <- value,
        usr = .place_ticks(device),
        new = device$par$new <- value && device$has_plot
    )
    if (name %in% c("mfg", "fig", "fin", "oma", "omi", "omd", "mar", "mai", "mex", "plt", "pin")) {
        .place_regions(device)
    }
}

# What `par` does: sets the named elements of `requests`, and gives the earlier values of all that they name.
.exchange_parameters <- function(requests) {
    device <- .active_device()
    tags <- names(requests) %||% character(length(requests))
    before <- vector("list", length(requests))
    for (i in seq_along(requests)) {
        is_query <- !nzchar(tags[i])
        if (is_query && !is.character(requests[[i]])) {
            warning(sprintf("argument %d does not name a graphical parameter", i), call. = FALSE)
            next
        }
        tags[i] <- if (is_query) requests[[i]][1L] else tags[i]
        before[i] <- list(.get_parameter(device, tags[i]))
        if (!is_query) .set_parameter(device, tags[i], requests[[i]])
    }
    `names<-`(before, tags)
}
