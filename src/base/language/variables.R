# Finding, listing and removing variables.

.GlobalEnv <- globalenv()
pos.to.env <- function(x) if (x == -1L) parent.frame(2L) else as.environment(x)
ls <- function(name, pos = -1L, envir = as.environment(pos), all.names = FALSE, pattern, sorted = TRUE) {
    if (!missing(name)) {
        pos <- name
    }
    if (missing(envir)) {
        envir <- if (!is.object(pos) && is.numeric(pos) && pos == -1) parent.frame() else as.environment(pos)
    }
    found <- .ls(envir, all.names, sorted)
    if (missing(pattern)) found else grep(pattern, found, value = TRUE)
}
objects <- ls
rm <- function(..., list = character(), pos = -1, envir, inherits = FALSE) {
    if (missing(envir)) {
        envir <- if (is.numeric(pos) && pos == -1) parent.frame() else as.environment(pos)
    }
    .remove(c(list, vapply(substitute(...()), as.character, "")), envir, inherits)
}
remove <- rm
mget <- function(x, envir = parent.frame(), mode = "any", ifnotfound, inherits = FALSE, pos = -1L) {
    if (missing(envir) && !identical(as.vector(pos), -1L) && !identical(pos, -1)) {
        envir <- as.environment(pos)
    }
    if (!is.environment(envir)) {
        stop("invalid 'envir' argument")
    }
    fallback <- if (!missing(ifnotfound)) rep_len(as.list(ifnotfound), length(x))
    mode <- rep_len(mode, length(x))
    values <- vector("list", length(x))
    for (i in seq_along(x)) {
        values[i] <- list(
            if (exists(x[i], envir = envir, mode = mode[i], inherits = inherits)) {
                if (inherits) get(x[i], envir = envir, mode = mode[i]) else .subset2(envir, x[i])
            } else if (is.null(fallback)) {
                stop(sprintf("value for %s not found", sQuote(x[i])), call. = FALSE)
            } else if (is.function(fallback[[i]])) {
                fallback[[i]](x[i])
            } else {
                fallback[[i]]
            }
        )
    }
    `names<-`(values, x)
}
dynGet <- function(x, ifnotfound = stop(sprintf("%s not found", sQuote(x))), minframe = 1L, inherits = FALSE) {
    for (number in rev(seq_len(sys.nframe() - 1L))) {
        if (number >= minframe && exists(x, envir = sys.frame(number), inherits = inherits)) {
            return(get(x, envir = sys.frame(number)))
        }
    }
    ifnotfound
}
