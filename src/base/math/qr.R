# QR decompositions: LINPACK's with limited pivoting by default, LAPACK's on request and for complex matrices.

qr <- function(x, ...) UseMethod("qr")
is.qr <- function(x) is.list(x) && inherits(x, "qr")
as.qr <- function(x) stop("you cannot be serious")

qr.default <- function(x, tol = 1e-07, LAPACK = FALSE, ...) {
    x <- .numeric_matrix(x, "x")
    if (LAPACK || is.complex(x)) {
        k <- min(dim(x))
        parts <- .lapack_with_work(if (is.complex(x)) "zgeqp3" else "dgeqp3", function(work, lwork) {
            c(
                list(
                    nrow(x),
                    ncol(x),
                    qr = x,
                    nrow(x),
                    pivot = integer(ncol(x)),
                    qraux = vector(typeof(x), k),
                    work = work,
                    lwork
                ),
                if (is.complex(x)) list(double(2L * ncol(x))),
                list(info = 0L)
            )
        })
        result <- list(qr = parts$qr, rank = k, qraux = parts$qraux, pivot = parts$pivot)
        if (!is.complex(x)) attr(result, "useLAPACK") <- TRUE
    } else {
        if (!all(is.finite(x))) {
            stop("NA/NaN/Inf in foreign function call (arg 1)")
        }
        result <- .qr_decompose(x, tol)
    }
    if (!is.null(colnames(x))) {
        colnames(result$qr) <- colnames(x)[result$pivot]
    }
    `class<-`(result, "qr")
}

.qr_is_lapack <- function(qr) {
    if (!is.qr(qr)) {
        stop("argument is not a QR decomposition", call. = FALSE)
    }
    is.complex(qr$qr) || isTRUE(attr(qr, "useLAPACK"))
}

# Q or its transpose times `y`, with the attributes of `y`.
.qr_multiply <- function(qr, y, transposed, k = qr$rank) {
    complex <- is.complex(qr$qr)
    n <- nrow(qr$qr)
    lapack <- .qr_is_lapack(qr)
    if (NROW(y) != n) {
        stop("'qr' and 'y' must have the same number of rows", call. = FALSE)
    }
    if (!lapack) {
        if (is.data.frame(y)) {
            y <- as.matrix(y)
        }
        y[] <- .qr_reflect(qr$qr, k, qr$qraux, y, transposed)
        return(y)
    }
    .lapack_with_work(if (complex) "zunmqr" else "dormqr", function(work, lwork) {
        list(
            "L",
            if (!transposed) {
                "N"
            } else if (complex) {
                "C"
            } else {
                "T"
            },
            n,
            NCOL(y),
            length(qr$qraux),
            qr$qr,
            n,
            qr$qraux,
            y = .numeric_matrix(y, "y", complex),
            n,
            work = work,
            lwork,
            info = 0L
        )
    })$y
}
qr.qy <- function(qr, y) .qr_multiply(qr, y, FALSE)
qr.qty <- function(qr, y) .qr_multiply(qr, y, TRUE)

qr.coef <- function(qr, y) {
    if (!is.qr(qr)) {
        stop("first argument must be a QR decomposition")
    }
    if (NROW(y) != nrow(qr$qr)) {
        stop("'qr' and 'y' must have the same number of rows")
    }
    used <- seq_len(qr$rank)
    rotated <- qr.qty(qr, if (is.object(y)) as.matrix(y) else y)
    coefficients <- matrix(qr$qr[NA_integer_], ncol(qr$qr), NCOL(y))
    if (length(used) && is.complex(qr$qr)) {
        triangle <- qr.R(qr)[used, used, drop = FALSE]
        if (any(diag(triangle) == 0)) {
            stop("exact singularity in 'qr.coef'")
        }
        coefficients[qr$pivot[used], ] <- solve(triangle, rotated[used, , drop = FALSE])
    } else if (length(used)) {
        coefficients[qr$pivot[used], ] <- .qr_solve(qr$qr, qr$rank, rotated)
    }
    if (!is.null(dimnames(qr$qr))) {
        rownames(coefficients) <- colnames(qr$qr)[order(qr$pivot)]
    }
    if (is.matrix(y)) `colnames<-`(coefficients, colnames(y)) else coefficients[, 1L]
}

# The part of `y` inside, or outside, the span of the first `k` columns.
.qr_project <- function(qr, y, k, inside) {
    if (.qr_is_lapack(qr)) {
        stop("not supported for LAPACK QR", call. = FALSE)
    }
    if (k > qr$rank) {
        stop("'k' is too large", call. = FALSE)
    }
    rotated <- .qr_multiply(qr, y, TRUE, k)
    rotated[(seq_len(NROW(y)) <= k) != inside] <- 0
    .qr_multiply(qr, rotated, FALSE, k)
}
qr.resid <- function(qr, y) .qr_project(qr, y, qr$rank, FALSE)
qr.fitted <- function(qr, y, k = qr$rank) .qr_project(qr, y, k, TRUE)

qr.Q <- function(qr, complete = FALSE, Dvec) {
    extents <- dim(qr$qr)
    columns <- if (complete) extents[1L] else min(extents)
    scales <- rep.int(1, columns)
    if (!missing(Dvec)) {
        scales[seq_len(min(columns, length(Dvec)))] <- Dvec[seq_len(min(columns, length(Dvec)))]
    }
    qr.qy(qr, diag(scales, extents[1L], columns))
}
qr.R <- function(qr, complete = FALSE) {
    if (!is.qr(qr)) {
        stop("argument is not a QR decomposition")
    }
    triangle <- if (complete) qr$qr else qr$qr[seq_len(min(dim(qr$qr))), , drop = FALSE]
    triangle[lower.tri(triangle)] <- 0
    triangle
}
qr.X <- function(qr, complete = FALSE, ncol = if (complete) nrow(R) else min(dim(R))) {
    R <- qr.R(qr, complete = TRUE)
    own <- seq_len(min(ncol, length(qr$pivot)))
    if (length(own) < length(qr$pivot) && is.unsorted(qr$pivot)) {
        stop("need larger value of 'ncol' as pivoting occurred")
    }
    widened <- diag(1, nrow(R), ncol)
    widened[, qr$pivot[own]] <- R[, own]
    x <- qr.qy(qr, widened)
    if (!is.null(dimnames(qr$qr)) && ncol <= length(qr$pivot)) {
        dimnames(x) <- list(rownames(qr$qr), colnames(R)[order(qr$pivot)][seq_len(ncol)])
    }
    x
}

solve.qr <- function(a, b, ...) {
    if (!is.qr(a)) {
        stop("this is the \"qr\" method for the generic function solve()")
    }
    if (a$rank != min(dim(a$qr))) {
        stop("singular matrix 'a' in 'solve'")
    }
    if (missing(b)) {
        if (nrow(a$qr) != ncol(a$qr)) {
            stop("only square matrices can be inverted")
        }
        b <- `colnames<-`(diag(1, nrow(a$qr)), rownames(a$qr))
    }
    solution <- qr.coef(a, b)
    solution[is.na(solution)] <- 0
    solution
}
qr.solve <- function(a, b, tol = 1e-7) {
    if (!is.qr(a)) {
        a <- qr(a, tol = tol)
    }
    if (a$rank != min(dim(a$qr))) {
        stop("singular matrix 'a' in solve")
    }
    solve.qr(a, b)
}

kappa <- function(z, ...) UseMethod("kappa")
kappa.default <- function(
    z,
    exact = FALSE,
    norm = NULL,
    method = c("qr", "direct"),
    inv_z = solve(z),
    triangular = FALSE,
    uplo = "U",
    ...
) {
    z <- as.matrix(z)
    if (exact && (is.null(norm) || norm == "2")) {
        values <- svd(z, 0L, 0L)$d
        max(values) / min(if (.follows("SingularConditionIsInfinite")) values else values[values > 0])
    } else if (exact) {
        base::norm(z, norm) * base::norm(inv_z, norm)
    } else if (match.arg(method) == "direct") {
        1 / rcond(z, norm %||% "O", triangular, uplo, ...)
    } else if (triangular) {
        .kappa_tri(z, norm = norm, uplo = uplo, ...)
    } else {
        kappa.qr(qr(if (nrow(z) < ncol(z)) t(z) else z), norm = norm, ...)
    }
}
kappa.qr <- function(z, ...) .kappa_tri(qr.R(z), ...)
.kappa_tri <- function(z, exact = FALSE, LINPACK = TRUE, norm = NULL, uplo = "U", ...) {
    z[if (uplo == "U") lower.tri(z) else upper.tri(z)] <- 0
    if (exact) {
        kappa.default(z, TRUE, norm)
    } else if (LINPACK && uplo == "U" && !identical(norm, "I")) {
        1 / .triangle_condition(z)
    } else {
        1 / rcond(z, if (identical(norm, "I")) "I" else "O", TRUE, uplo)
    }
}
kappa.lm <- function(z, ...) kappa.qr(z$qr, ...)
