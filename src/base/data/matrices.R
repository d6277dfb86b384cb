# Building matrices and arrays, and naming their margins.

nrow <- function(x) dim(x)[1L]
ncol <- function(x) dim(x)[2L]
NROW <- function(x) {
    extents <- dim(x)
    if (length(extents)) extents[1L] else length(x)
}
NCOL <- function(x) {
    extents <- dim(x)
    if (length(extents) > 1L) extents[2L] else as.integer(!is.null(x) || !.follows("NullHasNoColumns"))
}


as.matrix <- function(x, ...) UseMethod("as.matrix")
as.matrix.default <- function(x, ...) {
    if (is.matrix(x)) {
        return(x)
    }
    column <- array(x, dim = c(length(x), 1L))
    rownames(column) <- names(x)
    column
}
as.array <- function(x, ...) UseMethod("as.array")
as.array.default <- function(x, ...) {
    if (is.array(x)) {
        return(x)
    }
    labels <- names(x)
    dim(x) <- length(x)
    if (length(labels)) {
        dimnames(x) <- list(labels)
    }
    x
}

t <- function(x) UseMethod("t")
aperm <- function(a, perm, ...) UseMethod("aperm")
# The elements alone, in their new order.
.permute <- function(a, perm) `dim<-`(aperm.default(a, perm, resize = FALSE), NULL)

slice.index <- function(x, MARGIN) {
    extents <- if (is.null(dim(x))) length(x) else dim(x)
    if (is.character(MARGIN)) {
        MARGIN <- match(MARGIN, names(dimnames(x)))
    }
    if (anyNA(MARGIN) || any(MARGIN < 1L | MARGIN > length(extents))) {
        stop("incorrect value for 'MARGIN'")
    }
    arrangement <- c(MARGIN, seq_along(extents)[-MARGIN])
    aperm(array(seq_len(prod(extents[MARGIN])), extents[arrangement]), order(arrangement))
}
.margin_index <- function(x, index, labels) {
    if (length(dim(x)) != 2L) {
        stop("a matrix-like object is required as argument to 'row'/'col'", call. = FALSE)
    }
    if (isFALSE(labels)) index(dim(x)) else `dim<-`(factor(index(dim(x)), labels = labels), dim(x))
}
row <- function(x, as.factor = FALSE) .margin_index(x, .row, if (as.factor) rownames(x, FALSE, "") else FALSE)
col <- function(x, as.factor = FALSE) .margin_index(x, .col, if (as.factor) colnames(x, FALSE, "") else FALSE)
.as_two_way <- function(x) if (length(dim(x)) == 2L) dim(x) else dim(as.matrix(x))
upper.tri <- function(x, diag = FALSE) .triangle(.as_two_way(x), diag, FALSE)
lower.tri <- function(x, diag = FALSE) .triangle(.as_two_way(x), diag, TRUE)

diag <- function(x = 1, nrow, ncol, names = TRUE) {
    if (is.matrix(x)) {
        if (!missing(nrow) || !missing(ncol)) {
            stop("'nrow' or 'ncol' cannot be specified when 'x' is a matrix")
        }
        values <- if (is.object(x) || !is.null(names(x))) {
            c(x)[.diagonal_of(seq_along(x), dim(x))]
        } else {
            .diagonal_of(x, dim(x))
        }
        if (is.null(dimnames(x))) {
            return(values)
        }
        labels <- rownames(x)[seq_along(values)]
        if (names && length(labels) && identical(labels, colnames(x)[seq_along(values)])) {
            names(values) <- labels
        }
        return(values)
    }
    if (length(dim(x)) > 1L) {
        stop("'x' is an array, but not one-dimensional.")
    }
    if (missing(nrow)) {
        nrow <- length(x)
        if (nrow == 1L && missing(ncol)) {
            nrow <- as.integer(x)
            x <- 1
        }
    }
    if (missing(ncol)) {
        ncol <- nrow
    }
    .diagonal_matrix(x, nrow, ncol)
}
`diag<-` <- function(x, value) {
    if (length(dim(x)) != 2L) {
        stop("only matrix diagonals can be replaced")
    }
    at <- seq_len(min(dim(x)))
    if (length(value) != 1L && length(value) != length(at)) {
        stop("replacement diagonal has wrong length")
    }
    if (length(at)) {
        x[cbind(at, at)] <- value
    }
    x
}

rownames <- function(x, do.NULL = TRUE, prefix = "row") {
    labels <- dimnames(x)[[1L]]
    if (do.NULL || !is.null(labels)) labels else paste0(prefix, seq_len(NROW(x)), recycle0 = TRUE)
}
colnames <- function(x, do.NULL = TRUE, prefix = "col") {
    labels <- if (do.NULL && is.data.frame(x)) {
        names(x)
    } else if (length(dimnames(x)) > 1L) {
        dimnames(x)[[2L]]
    }
    if (do.NULL || !is.null(labels)) labels else paste0(prefix, seq_len(NCOL(x)), recycle0 = TRUE)
}
.name_margin <- function(x, margin, value, complaint) {
    labels <- dimnames(x)
    if (is.null(labels) && is.null(value)) {
        return(x)
    }
    if (length(dim(x)) < margin) {
        stop(complaint, call. = FALSE)
    }
    if (is.null(labels)) {
        labels <- vector("list", length(dim(x)))
    }
    labels[margin] <- list(value)
    dimnames(x) <- labels
    x
}
`rownames<-` <- function(x, value) {
    if (is.data.frame(x)) {
        `row.names<-`(x, value)
    } else {
        .name_margin(x, 1L, value, "attempt to set 'rownames' on an object with no dimensions")
    }
}
`colnames<-` <- function(x, value) {
    if (is.data.frame(x)) {
        `names<-`(x, value)
    } else {
        .name_margin(x, 2L, value, "attempt to set 'colnames' on an object with less than two dimensions")
    }
}
provideDimnames <- function(x, sep = "", base = list(LETTERS), unique = TRUE, use.names = FALSE) {
    labels <- if (is.null(dimnames(x))) vector("list", length(dim(x))) else dimnames(x)
    for (i in which(lengths(labels) == 0L & dim(x) > 0L)) {
        made <- rep_len(base[[(i - 1L) %% length(base) + 1L]], dim(x)[i])
        labels[[i]] <- if (unique) make.unique(made, sep = sep) else made
    }
    if (use.names) {
        margins <- names(labels) %||% character(length(labels))
        names(labels) <- make.unique(replace(margins, !nzchar(margins), "."), sep = "")
    }
    dimnames(x) <- labels
    x
}

which <- function(x, arr.ind = FALSE, useNames = TRUE) {
    positions <- .which(x)
    if (arr.ind && !is.null(dim(x))) arrayInd(positions, dim(x), dimnames(x), useNames) else positions
}
arrayInd <- function(ind, .dim, .dimnames = NULL, useNames = FALSE) {
    index <- matrix(0L, length(ind), length(.dim))
    rest <- as.vector(ind) - 1L
    for (k in seq_along(.dim)) {
        index[, k] <- as.integer(rest %% .dim[k]) + 1L
        rest <- rest %/% .dim[k]
    }
    if (useNames) {
        margins <- names(.dimnames)
        if (!any(nzchar(margins))) {
            margins <- if (length(.dim) == 2L) c("row", "col") else paste0("dim", seq_along(.dim))
        }
        dimnames(index) <- list(.dimnames[[1L]][index[, 1L]], margins)
    }
    index
}

max.col <- function(m, ties.method = c("random", "first", "last")) .max_columns(as.matrix(m), match.arg(ties.method))

isSymmetric <- function(object, ...) UseMethod("isSymmetric")
isSymmetric.matrix <- function(object, tol = 100 * .Machine$double.eps, tol1 = 8 * tol, trans = "C", ...) {
    if (!is.matrix(object) || nrow(object) != ncol(object)) {
        return(FALSE)
    }
    mirrored <- if (is.complex(object) && trans == "C") Conj(t(object)) else t(object)
    if (identical(object, mirrored)) {
        return(TRUE)
    }
    # One row settles most other cases.
    (is.null(tol1) || isTRUE(all.equal(object[1L, ], mirrored[1L, ], tolerance = tol1, ...))) &&
        isTRUE(all.equal(object, mirrored, tolerance = tol, ...))
}

mat.or.vec <- function(nr, nc) if (nc == 1L) numeric(nr) else matrix(0, nr, nc)
