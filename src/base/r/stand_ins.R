# Stand-ins for the parts of R's own packages that lean on GNU R's internals. Those for methods are in `methods.R`.

# NAMESPACE files ask this, and should not have to load tools for it.
.for.tools <- list(.OStype = function() "unix")
# There is no byte code, and compiling changes nothing else about a function.
.for.compiler <- list(
    cmpfun = function(f, options = NULL) if (is.function(f)) f else stop("cannot compile a non-function"),
    compile = function(e, env = globalenv(), options = NULL, srcref = NULL) e,
    genCode = function(e, ...) e,
    enableJIT = function(level) 0L,
    compilePKGS = function(enable) FALSE
)
# `hist(plot = FALSE)` draws nothing, but counts with a routine of the graphics library.
.for.graphics <- list(
    C_BinCount = function(x, breaks, right, lowest) tabulate(.bincode(x, breaks, right, lowest), length(breaks) - 1L),
    .Call = function(routine, ...) routine(...)
)
.no_graphics <- function(...) stop("graphics are not supported by rsub", call. = FALSE)
.for.grDevices <- sapply(
    c(
        "dev.new",
        "pdf",
        "postscript",
        "xfig",
        "pictex",
        "png",
        "jpeg",
        "bmp",
        "tiff",
        "svg",
        "cairo_pdf",
        "cairo_ps",
        "x11",
        "X11"
    ),
    function(device) .no_graphics
)
.Call.graphics <- function(.NAME, ...) {
    # Arguments are evaluated first, and may assign.
    list(...)
    .no_graphics()
}
.External.graphics <- .Call.graphics
.Internal.recordGraphics <- .no_graphics
.Device <- "null device"
.Devices <- pairlist("null device")
