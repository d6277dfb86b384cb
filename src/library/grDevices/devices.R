# Graphics devices that draw nothing. Each is an environment that keeps the graphical parameters: see `plot_regions.R`.

.Device <- "null device"
.Devices <- pairlist("null device")
# `open` has a device or NULL for each number. The first is the null device.
.devices <- list2env(list(open = list(NULL), current = 1L, has_told = FALSE), parent = emptyenv())

.open_devices <- function() which(!vapply(.devices$open, is.null, NA))
.select_device <- function(number) {
    .devices$current <- number
    names <- c("null device", ifelse(seq_along(.devices$open) %in% .open_devices(), "pdf", "")[-1L])
    values <- list(.Device = names[number], .Devices = as.pairlist(as.list(names)))
    for (name in names(values)) {
        unlockBinding(name, baseenv())
        assign(name, values[[name]], baseenv())
    }
    .numbered_device(number)
}
.numbered_device <- function(number) `names<-`(number, if (number > 1L) "pdf" else "null device")
# The open device after or before `from`, going round.
.neighbouring_device <- function(from, step) {
    open <- sort(.open_devices(), decreasing = step < 0L)
    c(open[(open - from) * step > 0L], open, 1L)[1L]
}
.active_device <- function() {
    if (.devices$current == 1L) {
        grDevices::dev.new()
    }
    .devices$open[[.devices$current]] %||% stop("no active device and default getOption(\"device\") is invalid")
}

.no_picture <- function(device, file) {
    where <- if (is.character(file)) sprintf(" to '%s'", file[1L]) else ""
    problem <- sprintf("%s() cannot draw%s: rsub makes no pictures. pdf(NULL) discards plots", device, where)
    stop(problem, call. = FALSE)
}
.discarding_pdf <- function(
    file,
    width,
    height,
    onefile,
    family,
    title,
    fonts,
    version,
    paper,
    encoding,
    bg,
    fg,
    pointsize,
    pagecentre,
    colormodel,
    useDingbats,
    useKerning,
    fillOddEven,
    compress,
    ...
) {
    picture <- if (!missing(file) && !identical(file, nullfile())) file
    # Test frameworks open a temporary file only to have a device. Its error waits for the first plot.
    if (!is.null(picture) && !identical(dirname(picture), tempdir())) {
        .no_picture("pdf", picture)
    }
    if (missing(file) && !.devices$has_told) {
        .devices$has_told <- TRUE
        cat("rsub draws nothing: plots are discarded\n", file = stderr())
    }
    settings <- grDevices::pdf.options()
    for (name in intersect(names(formals()), names(settings))) {
        if (!eval(call("missing", as.name(name)))) settings[[name]] <- get(name)
    }
    number <- setdiff(seq_len(length(.devices$open) + 1L)[-1L], .open_devices())[1L]
    .devices$open[[number]] <- .new_device(settings)
    .devices$open[[number]]$picture <- picture
    .select_device(number)
    invisible()
}

.device_functions <- list(
    pdf = .discarding_pdf,
    dev.new = function(..., noRStudioGD = FALSE) {
        device <- getOption("device")
        if (is.character(device)) {
            device <- get0(device, globalenv(), mode = "function") %||% getExportedValue("grDevices", device)
        }
        invisible(device(...))
    },
    dev.cur = function() .numbered_device(.devices$current),
    dev.next = function(which = grDevices::dev.cur()) .numbered_device(.neighbouring_device(which, 1L)),
    dev.prev = function(which = grDevices::dev.cur()) .numbered_device(.neighbouring_device(which, -1L)),
    dev.set = function(which = grDevices::dev.next()) {
        if (which == 1L || !length(.open_devices())) {
            grDevices::dev.new()
            return(grDevices::dev.cur())
        }
        .select_device(.neighbouring_device(which - 1L, 1L))
    },
    dev.off = function(which = grDevices::dev.cur()) {
        if (which == 1L) {
            stop("cannot shut down device 1 (the null device)")
        }
        .devices$open[intersect(which, .open_devices())] <- list(NULL)
        .select_device(.neighbouring_device(.devices$current - 1L, 1L))
    },
    dev.size = function(units = c("in", "cm", "px")) {
        .active_device()$par$din * c(`in` = 1, cm = 2.54, px = 72)[[match.arg(units)]]
    },
    dev.hold = function(level = 1L) invisible(0L),
    dev.flush = function(level = 1L) invisible(0L),
    dev.control = function(displaylist = c("inhibit", "enable")) {
        match.arg(displaylist)
        if (.devices$current == 1L) stop("dev.control() called without an open graphics device") else invisible()
    },
    dev.capabilities = function(what = NULL) {
        able <- list(
            semiTransparency = TRUE,
            transparentBackground = "semi",
            rasterImage = "yes",
            capture = FALSE,
            locator = FALSE,
            events = character()
        )
        if (is.null(what)) able else able[pmatch(what, names(able), 0L)]
    },
    devAskNewPage = function(ask = NULL) {
        before <- .active_device()$par$ask
        if (is.null(ask)) {
            return(before)
        }
        .set_parameter(.active_device(), "ask", ask)
        invisible(before)
    },
    # Nothing was drawn, so the display list is empty.
    recordPlot = function(load = NULL, attach = NULL) {
        if (.devices$current == 1L) {
            stop("no current device to record from")
        }
        structure(list(NULL), pid = Sys.getpid(), load = load, attach = attach, class = "recordedplot")
    },
    # An empty version means that the library is not used.
    grSoftVersion = function() `names<-`(character(6L), c("cairo", "cairoFT", "pango", "libpng", "jpeg", "libtiff")),
    recordGraphics = function(expr, list, env) eval(substitute(expr), list, env)
)
.picture_devices <- sapply(
    c("postscript", "xfig", "pictex", "png", "jpeg", "bmp", "tiff", "svg", "cairo_pdf", "cairo_ps", "x11", "X11"),
    function(device) {
        function(filename = file, ..., file = NULL) {
            if (!is.character(filename) || !identical(dirname(filename), tempdir())) {
                .no_picture(device, filename)
            }
            .discarding_pdf(filename)
            .devices$open[[.devices$current]]$format <- device
            invisible()
        }
    }
)
.for.grDevices <- c(.device_functions, .picture_devices, .Call = function(.NAME, ...) {
    own <- switch(deparse(substitute(.NAME)), C_R_CreateAtVector = .tick_places, C_R_GAxisPars = .axis_parameters)
    if (is.null(own)) .Call(.NAME, ...) else own(...)
})

# No device keeps a display list.
.Call.graphics <- function(.NAME, ...) invisible(.Call(.NAME, ...))
.External.graphics <- function(.NAME, ...) invisible(.External(.NAME, ...))
