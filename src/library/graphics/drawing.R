# The routines behind the graphics package, on a device that draws nothing.

.plotting_device <- function() {
    device <- .active_device()
    if (device$has_plot) device else stop("plot.new has not been called yet", call. = FALSE)
}
.draw_nothing <- function(...) {
    device <- .plotting_device()
    device$par$new <- FALSE
    NULL
}

# Helvetica's widths and kerning pairs for ASCII, in units of the font's size, from the files that grDevices ships.
.read_font <- function(name) {
    lines <- readLines(system.file("afm", paste0(name, ".afm.gz"), package = "grDevices", mustWork = TRUE))
    fields <- function(start, columns) {
        do.call(rbind, lapply(strsplit(lines[startsWith(lines, start)], " "), `[`, columns))
    }
    glyphs <- fields("C ", c(2L, 5L, 8L))
    pairs <- fields("KPX ", 2:4)
    names <- glyphs[match(1:126, glyphs[, 1L]), 3L]
    names[utf8ToInt("-")] <- "minus"
    list(
        names = names,
        widths = `names<-`(as.double(glyphs[, 2L]) / 1000, glyphs[, 3L]),
        kerning = `names<-`(as.double(pairs[, 3L]) / 1000, paste(pairs[, 1L], pairs[, 2L]))
    )
}
.plain_font <- .read_font("Helvetica")
.bold_font <- .read_font("Helvetica-Bold")
.capital_height <- 0.718

# `units` is 1 for the plot's coordinates, 2 for fractions of the figure and 3 for inches.
.measure_text <- function(axis, s, units, cex, font, ...) {
    device <- if (units == 1L) .plotting_device() else .active_device()
    par <- device$par
    cex <- par$cex * (cex %||% 1)[1L]
    size <- floor(cex * par$ps + 0.5) / 72
    width <- function(line) {
        metrics <- if ((font %||% par$font)[1L] %in% c(2L, 4L)) .bold_font else .plain_font
        glyphs <- metrics$names[utf8ToInt(enc2utf8(line))]
        glyphs[is.na(glyphs)] <- "n"
        kerning <- if (device$kerns) metrics$kerning[paste(glyphs[-length(glyphs)], glyphs[-1L])]
        size * sum(metrics$widths[glyphs], kerning, na.rm = TRUE)
    }
    height <- function(lines) size * .capital_height + (length(lines) - 1L) * par$lheight * cex * 1.2 * par$ps / 72
    text <- as.character(if (is.call(s)) as.expression(s) else s)
    measure <- if (axis == 1L) function(lines) max(vapply(lines, width, 0)) else height
    inches <- vapply(strsplit(paste0(text, "\n", recycle0 = TRUE), "\n", fixed = TRUE), measure, 0) * !is.na(text)
    inches * c(.extents(par$usr)[axis] / par$pin[axis], 1 / par$fin[axis], 1)[units]
}

.lay_out <- function(rows, columns, cells, figures, widths, heights, cm_widths, cm_heights, respect, ...) {
    if (respect > 1L) {
        stop("layout() with a matrix for 'respect' is not supported by rsub", call. = FALSE)
    }
    .set_layout(.active_device(), matrix(cells, rows), widths, heights, cm_widths, cm_heights, respect == 1L)
}

.graphics_routines <- c(
    sapply(
        c(
            "C_abline",
            "C_arrows",
            "C_box",
            "C_dend",
            "C_filledcontour",
            "C_image",
            "C_mtext",
            "C_path",
            "C_plotXY",
            "C_polygon",
            "C_raster",
            "C_rect",
            "C_segments",
            "C_symbols",
            "C_text",
            "C_title"
        ),
        function(name) .draw_nothing
    ),
    C_contour = function(x, y, z, levels, ...) {
        if (place <- match(FALSE, is.finite(levels), 0L)) {
            stop(sprintf("non-finite level values: levels[%d] = %s", place, tolower(levels[place])), call. = FALSE)
        }
        .draw_nothing()
    },
    C_par = .exchange_parameters,
    C_plot_new = .begin_plot,
    C_plot_window = .set_window,
    C_axis = .axis_ticks,
    C_persp = .perspective,
    C_clip = function(...) NULL,
    C_erase = function(...) NULL,
    C_contourDef = function() FALSE,
    C_convertX = function(...) .convert_coordinates(1L, ...),
    C_convertY = function(...) .convert_coordinates(2L, ...),
    C_strWidth = function(...) .measure_text(1L, ...),
    C_strHeight = function(...) .measure_text(2L, ...),
    C_dendwindow = function(n, merge, height, ...) .set_window(c(1, n + 1), range(height)),
    C_xspline = function(x, y, shape, open, repEnds, draw, ...) {
        if (draw) .draw_nothing() else stop("xspline(draw = FALSE) is not supported by rsub", call. = FALSE)
    },
    C_layout = function(...) do.call(.lay_out, unname(list(...))),
    C_BinCount = function(x, breaks, right, lowest) tabulate(.bincode(x, breaks, right, lowest), length(breaks) - 1L)
)

# The graphics package's library cannot be loaded, so its calls go by the routine's name.
.call_graphics <- function(.NAME, ...) {
    name <- deparse(substitute(.NAME))
    routine <- .graphics_routines[[name]] %||%
        stop(sprintf("the routine %s of 'graphics' is not supported by rsub", name))
    # Arguments are evaluated first, and may assign.
    value <- do.call(routine, list(...), quote = TRUE)
    if (name %in% c("C_strWidth", "C_strHeight", "C_convertX", "C_convertY")) value else invisible(value)
}
.for.graphics <- c(
    sapply(c(".Call", ".External", ".External2", ".Call.graphics", ".External.graphics"), function(name) {
        .call_graphics
    }),
    locator = function(n = 512, type = "n", ...) NULL,
    identify.default = function(x, ...) integer()
)
