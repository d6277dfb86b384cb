# Working along the margins of arrays.

.margin_totals <- function(x, na.rm, dims, by_row, average) {
    if (is.data.frame(x)) {
        x <- as.matrix(x)
    }
    extents <- dim(x)
    if (length(extents) < 2L) {
        stop(simpleError("'x' must be an array of at least two dimensions", sys.call(-1L)))
    }
    if (dims < 1L || dims >= length(extents)) {
        stop(simpleError("invalid 'dims'", sys.call(-1L)))
    }
    leading <- seq_len(dims)
    total <- function(x) .totals(x, prod(extents[leading]), prod(extents[-leading]), na.rm, by_row, average)
    if (is.complex(x) && na.rm) {
        x[is.na(x)] <- NA_complex_
    }
    totals <- if (is.complex(x)) complex(real = total(Re(x)), imaginary = total(Im(x))) else total(x)
    kept <- if (by_row) leading else seq_along(extents)[-leading]
    if (length(kept) > 1L) array(totals, extents[kept], dimnames(x)[kept]) else `names<-`(totals, dimnames(x)[[kept]])
}
rowSums <- function(x, na.rm = FALSE, dims = 1L) .margin_totals(x, na.rm, dims, TRUE, FALSE)
colSums <- function(x, na.rm = FALSE, dims = 1L) .margin_totals(x, na.rm, dims, FALSE, FALSE)
rowMeans <- function(x, na.rm = FALSE, dims = 1L) .margin_totals(x, na.rm, dims, TRUE, TRUE)
colMeans <- function(x, na.rm = FALSE, dims = 1L) .margin_totals(x, na.rm, dims, FALSE, TRUE)
.rowSums <- function(x, m, n, na.rm = FALSE) .totals(x, m, n, na.rm, TRUE, FALSE)
.colSums <- function(x, m, n, na.rm = FALSE) .totals(x, m, n, na.rm, FALSE, FALSE)
.rowMeans <- function(x, m, n, na.rm = FALSE) .totals(x, m, n, na.rm, TRUE, TRUE)
.colMeans <- function(x, m, n, na.rm = FALSE) .totals(x, m, n, na.rm, FALSE, TRUE)

rowsum <- function(x, group, reorder = TRUE, ...) UseMethod("rowsum")
rowsum.default <- function(x, group, reorder = TRUE, na.rm = FALSE, ...) {
    if (!is.numeric(x)) {
        stop("'x' must be numeric")
    }
    if (length(group) != NROW(x)) {
        stop("incorrect length for 'group'")
    }
    if (anyNA(group)) {
        warning("missing values for 'group'")
    }
    groups <- if (reorder) sort(unique(group), na.last = TRUE) else unique(group)
    sums <- as.vector(.group_sums(x, match(group, groups), length(groups), na.rm), typeof(x))
    matrix(sums, length(groups), NCOL(x), dimnames = list(as.character(groups), colnames(x)))
}
rowsum.data.frame <- function(x, group, reorder = TRUE, na.rm = FALSE, ...) {
    sums <- lapply(x, rowsum.default, group, reorder, na.rm)
    structure(lapply(sums, as.vector), row.names = rownames(sums[[1L]]), class = "data.frame")
}

.margin_numbers <- function(x, MARGIN) {
    if (is.character(MARGIN)) {
        if (is.null(names(dimnames(x)))) {
            stop("'X' must have named dimnames", call. = FALSE)
        }
        MARGIN <- match(MARGIN, names(dimnames(x)))
        if (anyNA(MARGIN)) stop("not all elements of 'MARGIN' are names of dimensions", call. = FALSE)
    }
    MARGIN <- seq_along(dim(x))[MARGIN]
    if (anyNA(MARGIN)) {
        stop("'MARGIN' does not match dim(X)", call. = FALSE)
    }
    MARGIN
}

# A function that gives the i-th slice. With `flatten`, a slice with one dimension is a named vector.
.slicer <- function(x, MARGIN, flatten) {
    within <- seq_along(dim(x))[-MARGIN]
    extents <- dim(x)[within]
    labels <- dimnames(x)[within]
    values <- .permute(x, c(within, MARGIN))
    size <- prod(extents)
    is_array <- length(within) > !!flatten
    names <- unlist(labels, use.names = FALSE)
    function(i) {
        slice <- if (i && size) values[((i - 1) * size + 1):(i * size)] else vector(typeof(values), size)
        if (is_array) array(slice, extents, labels) else `names<-`(slice, names)
    }
}

asplit <- function(x, MARGIN, drop = FALSE) {
    if (!length(dim(x))) {
        stop("dim(x) must have a positive length")
    }
    x <- if (length(dim(x)) == 2L) as.matrix(x) else as.array(x)
    MARGIN <- .margin_numbers(x, MARGIN)
    slice <- .slicer(x, MARGIN, FALSE)
    array(
        lapply(seq_len(prod(dim(x)[MARGIN])), if (drop) function(i) c(slice(i)) else slice),
        dim(x)[MARGIN],
        dimnames(x)[MARGIN]
    )
}

apply <- function(X, MARGIN, FUN, ..., simplify = TRUE) {
    FUN <- match.fun(FUN)
    if (!length(dim(X))) {
        stop("dim(X) must have a positive length")
    }
    if (is.object(X)) {
        X <- if (length(dim(X)) == 2L) as.matrix(X) else as.array(X)
    }
    MARGIN <- .margin_numbers(X, MARGIN)
    slice <- .slicer(X, MARGIN, TRUE)
    extents <- dim(X)[MARGIN]
    labels <- dimnames(X)[MARGIN]
    shaped <- function(x) if (length(MARGIN) > 1L) array(x, extents, labels) else `names<-`(x, labels[[1L]])
    if (prod(extents) == 0) {
        return(if (!is.null(example <- FUN(slice(0L), ...))) shaped(as.vector(example)[0L]))
    }
    results <- lapply(seq_len(prod(extents)), function(i) FUN(slice(i), ...))
    size <- unique(lengths(results))
    if (!simplify || is.recursive(results[[1L]]) || length(size) > 1L) {
        return(shaped(results))
    }
    values <- unlist(results, use.names = FALSE)
    if (size == 0L) {
        return(values)
    }
    if (size == 1L) {
        return(shaped(values))
    }
    inner <- unique(lapply(results, names))
    inner <- if (length(inner) == 1L) inner else list(NULL)
    across <- names(dimnames(X))[-MARGIN]
    if (length(across) == 1L && length(inner[[1L]]) == length(dimnames(X)[-MARGIN][[1L]])) {
        names(inner) <- across
    }
    if (is.null(labels)) {
        labels <- vector("list", length(MARGIN))
    }
    labels <- c(inner, labels)
    array(values, c(size, extents), if (any(lengths(labels)) || any(nzchar(names(labels)))) labels)
}

sweep <- function(x, MARGIN, STATS, FUN = "-", check.margin = TRUE, ...) {
    FUN <- match.fun(FUN)
    MARGIN <- .margin_numbers(x, MARGIN)
    extents <- dim(x)
    if (check.margin && length(STATS)) {
        cells <- prod(extents[MARGIN])
        if (length(STATS) > cells) {
            warning("STATS is longer than the extent of 'dim(x)[MARGIN]'")
        } else if (cells %% length(STATS)) {
            warning("STATS does not recycle exactly across MARGIN")
        }
    }
    arrangement <- c(MARGIN, seq_along(extents)[-MARGIN])
    FUN(x, aperm(array(STATS, extents[arrangement]), order(arrangement)), ...)
}

scale <- function(x, center = TRUE, scale = TRUE) UseMethod("scale")
scale.default <- function(x, center = TRUE, scale = TRUE) {
    x <- as.matrix(x)
    per_column <- function(values, name) {
        if (length(values) != ncol(x)) {
            stop(sprintf("length of '%s' must equal the number of columns of 'x'", name), call. = FALSE)
        }
        rep(as.numeric(values), each = nrow(x))
    }
    if (isTRUE(center)) {
        center <- colMeans(x, na.rm = TRUE)
    }
    if (!isFALSE(center)) {
        x <- x - per_column(center, "center")
    }
    if (isTRUE(scale)) {
        scale <- sqrt(colSums(x^2, na.rm = TRUE) / pmax.int(1, colSums(!is.na(x)) - 1))
    }
    if (!isFALSE(scale)) {
        x <- x / per_column(scale, "scale")
    }
    if (!isFALSE(center)) {
        attr(x, "scaled:center") <- center
    }
    if (!isFALSE(scale)) {
        attr(x, "scaled:scale") <- scale
    }
    x
}

.outer_extents <- function(x) if (is.array(x)) dim(x) else length(x)

.outer_labels <- function(x) {
    if (!is.array(x)) {
        list(names(x))
    } else if (is.null(dimnames(x))) {
        vector("list", length(dim(x)))
    } else {
        dimnames(x)
    }
}

outer <- function(X, Y, FUN = "*", ...) {
    result <- if (identical(FUN, "*")) {
        tcrossprod(as.vector(X), as.vector(Y))
    } else {
        match.fun(FUN)(rep(X, times = length(Y)), rep(Y, each = length(X)), ...)
    }
    dim(result) <- c(.outer_extents(X), .outer_extents(Y))
    if (is.null(attributes(X)) && is.null(attributes(Y))) {
        return(result)
    }
    both <- c(.outer_labels(X), .outer_labels(Y))
    if (any(lengths(both))) {
        dimnames(result) <- both
    }
    result
}
`%o%` <- function(X, Y) outer(X, Y)

kronecker <- function(X, Y, FUN = "*", make.dimnames = FALSE, ...) {
    methods <- if (isS4(X) || isS4(Y)) .S4_own(.S4_applicable(.S4_methods("kronecker"), list(class(X), class(Y))))
    if (!length(methods)) {
        .kronecker(X, Y, FUN, make.dimnames, ...)
    } else {
        .S4_invoke(methods, "kronecker", X, Y, FUN = FUN, make.dimnames = make.dimnames, ...)
    }
}
.kronecker <- function(X, Y, FUN = "*", make.dimnames = FALSE, ...) {
    X <- as.array(if (is.data.frame(X)) as.matrix(X) else X)
    Y <- as.array(if (is.data.frame(Y)) as.matrix(Y) else Y)
    rank <- max(length(dim(X)), length(dim(Y)))
    padded <- function(x) array(x, c(dim(x), rep.int(1L, rank - length(dim(x)))))
    left <- padded(X)
    right <- padded(Y)
    result <- .permute(outer(left, right, FUN, ...), rbind(rank + seq_len(rank), seq_len(rank)))
    dim(result) <- dim(left) * dim(right)
    if (make.dimnames && length(c(dimnames(X), dimnames(Y)))) {
        labels <- function(x, extents, k) if (length(own <- dimnames(x)[k][[1L]])) own else character(extents[k])
        dimnames(result) <- lapply(seq_len(rank), function(k) {
            paste(rep(labels(X, dim(left), k), each = dim(right)[k]), labels(Y, dim(right), k), sep = ":")
        })
    }
    result
}
`%x%` <- function(X, Y) kronecker(X, Y)
