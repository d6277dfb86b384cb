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
