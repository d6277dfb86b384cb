# There is no byte code, and compiling changes nothing else about a function.
.for.compiler <- list(
    cmpfun = function(f, options = NULL) if (is.function(f)) f else stop("cannot compile a non-function"),
    compile = function(e, env = globalenv(), options = NULL, srcref = NULL) e,
    genCode = function(e, ...) e,
    enableJIT = function(level) 0L,
    compilePKGS = function(enable) FALSE
)
