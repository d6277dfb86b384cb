# Applying functions over lists.

lapply <- function(X, FUN, ...) {
    if (!is.function(FUN)) {
        FUN <- match.fun(FUN)
    }
    .lapply(X)
}

sapply <- function(X, FUN, ..., simplify = TRUE, USE.NAMES = TRUE) {
    if (!is.function(FUN)) {
        FUN <- match.fun(FUN)
    }
    values <- lapply(X = X, FUN = FUN, ...)
    if (USE.NAMES && is.character(X) && is.null(names(values))) {
        names(values) <- X
    }
    .simplified(values, simplify)
}

.simplified <- function(values, how) if (isFALSE(how)) values else simplify2array(values, higher = how == "array")

simplify2array <- function(x, higher = TRUE, except = c(0L, 1L)) {
    size <- .common_length(x)
    if (size == 0L) {
        return(x)
    }
    if (size == 1L && (missing(except) || 1L %in% except)) {
        joined <- unlist(x, recursive = FALSE)
        return(if (length(joined) == length(x)) joined else x)
    }
    joined <- unlist(x, recursive = FALSE, use.names = FALSE)
    if (length(joined) != size * length(x)) {
        return(x)
    }
    shape <- dim(x[[1L]])
    if (higher && !is.null(shape) && all(vapply(x, function(value) identical(dim(value), shape), NA))) {
        .stacked(joined, shape, dimnames(x[[1L]]), length(x), names(x))
    } else {
        .stacked(joined, size, if (!is.null(names(x[[1L]]))) list(names(x[[1L]])), length(x), names(x))
    }
}

# `count` values of one shape, laid end to end in `data`, as an array with one more dimension.
.stacked <- function(data, shape, labels, count, names) {
    data <- as.vector(data)
    dim(data) <- c(shape, count)
    if (!is.null(labels) || !is.null(names)) {
        dimnames(data) <- c(labels %||% vector("list", length(shape)), list(names))
    }
    data
}

vapply <- function(X, FUN, FUN.VALUE, ..., USE.NAMES = TRUE) {
    if (!is.function(FUN)) {
        FUN <- match.fun(FUN)
    }
    done <- .vapply(X, FUN.VALUE)
    # A method of `names` may itself use `vapply`.
    names <- if (USE.NAMES) attr(X, "names", exact = TRUE) %||% if (is.character(X)) X
    if (length(FUN.VALUE) == 1L) {
        return(if (is.null(names)) done[[1L]] else `names<-`(done[[1L]], names))
    }
    shape <- dim(FUN.VALUE)
    labels <- if (USE.NAMES) (if (is.null(shape)) names(FUN.VALUE) else dimnames(FUN.VALUE)) %||% done[[2L]]
    if (is.null(shape) && !is.null(labels)) {
        labels <- list(labels)
    }
    .stacked(done[[1L]], shape %||% length(FUN.VALUE), labels, length(X), names)
}

mapply <- function(FUN, ..., MoreArgs = NULL, SIMPLIFY = TRUE, USE.NAMES = TRUE) {
    FUN <- match.fun(FUN)
    if (!is.list(MoreArgs) && !is.null(MoreArgs)) {
        stop("argument 'MoreArgs' of 'mapply' is not a list or pairlist")
    }
    dots <- list(...)
    values <- .mapply_in_frame(dots, MoreArgs)
    if (USE.NAMES && length(dots)) {
        names <- names(dots[[1L]]) %||% if (is.character(dots[[1L]])) dots[[1L]]
        if (!is.null(names)) names(values) <- if (length(values)) names else character()
    }
    .simplified(values, SIMPLIFY)
}

.mapply <- function(FUN, dots, MoreArgs) .mapply_in_frame(dots, MoreArgs)
Map <- function(f, ...) mapply(FUN = match.fun(f), ..., SIMPLIFY = FALSE)
eapply <- function(env, FUN, ..., all.names = FALSE, USE.NAMES = TRUE) {
    values <- lapply(as.list.environment(env, all.names = all.names), match.fun(FUN), ...)
    if (USE.NAMES) values else unname(values)
}
replicate <- function(n, expr, simplify = "array") {
    sapply(integer(n), as.function(c(alist(... = ), list(substitute(expr))), parent.frame()), simplify = simplify)
}

rapply <- function(object, f, classes = "ANY", deflt = NULL, how = c("unlist", "replace", "list"), ...) {
    how <- match.arg(how)
    f <- match.fun(f)
    visit <- function(x) {
        if (typeof(x) == "list" || is.expression(x)) {
            values <- lapply(unclass(x), visit)
            if (how == "replace") `attributes<-`(as.vector(values, typeof(x)), attributes(x)) else values
        } else if (is.null(x)) {
            if (how != "replace") list()
        } else if (identical(classes, "ANY") || any(class(x) %in% classes)) {
            f(x, ...)
        } else if (how == "replace") {
            x
        } else {
            deflt
        }
    }
    if (!is.list(object) && !is.expression(object)) {
        stop("'object' must be a list or expression")
    }
    if (how == "unlist") unlist(visit(object)) else visit(object)
}

Reduce <- function(f, x, init, right = FALSE, accumulate = FALSE, simplify = TRUE) {
    f <- match.fun(f)
    items <- unname(as.list(x))
    if (right) {
        items <- rev(items)
    }
    if (!missing(init)) {
        items <- c(list(init), items)
    }
    if (!length(items)) {
        return(if (accumulate) list())
    }
    value <- items[[1L]]
    for (i in seq_along(items)[-1L]) {
        value <- if (right) forceAndCall(2L, f, items[[i]], value) else forceAndCall(2L, f, value, items[[i]])
        if (accumulate) items[i] <- list(value)
    }
    if (!accumulate) {
        return(value)
    }
    if (right) {
        items <- rev(items)
    }
    if (simplify && all(lengths(items) == 1L)) unlist(items, recursive = FALSE) else items
}

Filter <- function(f, x) x[which(as.logical(unlist(lapply(x, match.fun(f)))))]
Position <- function(f, x, right = FALSE, nomatch = NA_integer_) {
    f <- match.fun(f)
    for (i in if (right) rev(seq_along(x)) else seq_along(x)) {
        if (f(x[[i]])) return(i)
    }
    nomatch
}
Find <- function(f, x, right = FALSE, nomatch = NULL) {
    position <- Position(match.fun(f), x, right, 0L)
    if (position) x[[position]] else nomatch
}
