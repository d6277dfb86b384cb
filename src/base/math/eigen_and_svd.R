# Singular values and eigenvalues, through LAPACK.

La.svd <- function(x, nu = min(n, p), nv = min(n, p)) {
    x <- unname(.numeric_matrix(x, "x"))
    if (!all(is.finite(x))) {
        stop("infinite or missing values in 'x'")
    }
    n <- nrow(x)
    p <- ncol(x)
    k <- min(n, p)
    if (!k) {
        stop("a dimension is zero")
    }
    job <- if (max(nu, nv) > k) {
        "A"
    } else if (nu || nv) {
        "S"
    } else {
        "N"
    }
    blank <- function(rows, columns) matrix(vector(typeof(x), 1L), rows, columns)
    u <- switch(job, A = blank(n, n), S = blank(n, k), blank(1L, 1L))
    vt <- switch(job, A = blank(p, p), S = blank(k, p), blank(1L, 1L))
    result <- .lapack_with_work(if (is.complex(x)) "zgesdd" else "dgesdd", function(work, lwork) {
        c(
            list(job, n, p, x, n, d = double(k), u = u, nrow(u), vt = vt, nrow(vt), work = work, lwork),
            if (is.complex(x)) list(double(k * (5 * k + 2 * max(n, p) + 7))),
            list(integer(8L * k), info = 0L)
        )
    })
    c(
        list(d = result$d),
        if (nu) list(u = result$u[, seq_len(min(n, nu)), drop = FALSE]),
        if (nv) list(vt = result$vt[seq_len(min(p, nv)), , drop = FALSE])
    )
}
svd <- function(x, nu = min(n, p), nv = min(n, p), LINPACK = FALSE) {
    .refuse_LINPACK(missing(LINPACK))
    x <- as.matrix(x)
    n <- nrow(x)
    p <- ncol(x)
    parts <- La.svd(x, nu, nv)
    c(parts[names(parts) != "vt"], if (nv) list(v = if (is.complex(x)) Conj(t(parts$vt)) else t(parts$vt)))
}

.symmetric_eigen <- function(x, n, job) {
    if (is.complex(x)) {
        return(.lapack_with_work("zheev", function(work, lwork) {
            list(job, "L", n, vectors = x, n, values = double(n), work = work, lwork, double(3L * n), info = 0L)
        }))
    }
    .lapack_with_work("dsyevr", function(work, lwork) {
        list(
            job,
            "A",
            "L",
            n,
            x,
            n,
            0,
            0,
            0L,
            0L,
            0,
            0L,
            values = double(n),
            vectors = x,
            n,
            integer(2L * n),
            work = work,
            lwork,
            integer(10L * n),
            10L * n,
            info = 0L
        )
    })
}
.general_eigen <- function(x, n, job) {
    if (is.complex(x)) {
        return(.lapack_with_work("zgeev", function(work, lwork) {
            list(
                "N",
                job,
                n,
                x,
                n,
                values = complex(n),
                0i,
                1L,
                vectors = x,
                n,
                work = work,
                lwork,
                double(2L * n),
                info = 0L
            )
        }))
    }
    result <- .lapack_with_work("dgeev", function(work, lwork) {
        list(
            "N",
            job,
            n,
            x,
            n,
            values = double(n),
            imaginary = double(n),
            0,
            1L,
            vectors = x,
            n,
            work = work,
            lwork,
            info = 0L
        )
    })
    if (any(abs(result$imaginary) > 10 * .Machine$double.eps * abs(result$values))) {
        # A conjugate pair's vectors come as a real and an imaginary column.
        first <- which(result$imaginary > 0)
        paired <- complex(real = result$vectors[, first], imaginary = result$vectors[, first + 1L])
        result$vectors[, c(first, first + 1L)] <- c(paired, Conj(paired))
        result$values <- complex(real = result$values, imaginary = result$imaginary)
    }
    result
}
eigen <- function(x, symmetric, only.values = FALSE, EISPACK = FALSE) {
    x <- unname(.numeric_matrix(x, "x"))
    n <- nrow(x)
    if (!n) {
        stop("0 x 0 matrix")
    }
    if (n != ncol(x)) {
        stop("non-square matrix in 'eigen'")
    }
    if (!all(is.finite(x))) {
        stop("infinite or missing values in 'x'")
    }
    if (missing(symmetric)) {
        symmetric <- isSymmetric.matrix(x)
    }
    result <- (if (symmetric) .symmetric_eigen else .general_eigen)(matrix(x, n), n, if (only.values) "N" else "V")
    ranking <- if (symmetric) n:1L else order(Mod(result$values), decreasing = TRUE)
    if (only.values) {
        return(list(values = result$values[ranking], vectors = NULL))
    }
    structure(list(values = result$values[ranking], vectors = result$vectors[, ranking, drop = FALSE]), class = "eigen")
}
