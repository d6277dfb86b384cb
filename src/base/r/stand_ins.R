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
# The jobs run one after another, in this process.
.for.parallel <- list(
    mclapply = function(
        X,
        FUN,
        ...,
        mc.preschedule,
        mc.set.seed,
        mc.silent,
        mc.cores,
        mc.cleanup,
        mc.allow.recursive,
        affinity.list
    ) {
        lapply(X, match.fun(FUN), ...)
    },
    mcmapply = function(FUN, ..., mc.preschedule, mc.set.seed, mc.silent, mc.cores, mc.cleanup, affinity.list) {
        mapply(match.fun(FUN), ...)
    },
    pvec = function(v, FUN, ..., mc.set.seed, mc.silent, mc.cores, mc.cleanup) match.fun(FUN)(v, ...),
    nextRNGStream = function(seed) .skip_ahead(seed, 127L),
    nextRNGSubStream = function(seed) .skip_ahead(seed, 76L),
    isChild = function() FALSE,
    cleanup = function(...) NULL
)
# The state of L'Ecuyer's MRG32k3a after 2^power draws.
.skip_ahead <- function(seed, power) {
    if (!is.integer(seed) || length(seed) != 7L || seed[1L] %% 100L != 7L) {
        stop("invalid value of 'seed'", call. = FALSE)
    }
    advance <- function(state, modulus, coefficients) {
        # Splitting one factor keeps each product exact.
        times <- function(a, b) (((a %/% 65536) %*% b %% modulus) * 65536 + (a %% 65536) %*% b) %% modulus
        step <- rbind(c(0, 1, 0), c(0, 0, 1), coefficients %% modulus)
        for (i in seq_len(power)) {
            step <- times(step, step)
        }
        times(step, state %% 2^32)
    }
    state <- c(
        advance(seed[2:4], 4294967087, c(-810728, 1403580, 0)),
        advance(seed[5:7], 4294944443, c(-1370589, 0, 527612))
    )
    c(seed[1L], as.integer(state - 2^32 * (state >= 2^31)))
}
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
.Call.graphics <- .no_graphics
.External.graphics <- .no_graphics
.Internal.recordGraphics <- .no_graphics
.Device <- "null device"
.Devices <- pairlist("null device")
