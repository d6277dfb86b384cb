# Linear algebra through LAPACK. `.lapack(name, ...)` calls a routine on copies of its arguments, and lists them.

# Calls a routine twice: first to ask how much workspace it wants. `arguments(work, lwork)` lists its arguments.
.lapack_with_work <- function(routine, arguments) {
    type <- if (startsWith(routine, "z")) "complex" else "double"
    size <- as.integer(Re(do.call(.lapack, c(routine, arguments(vector(type, 1L), -1L)))$work))
    result <- do.call(.lapack, c(routine, arguments(vector(type, size), size)))
    if (result$info != 0L) {
        stop(sprintf("error code %d from Lapack routine '%s'", result$info, routine), call. = FALSE)
    }
    result
}

.numeric_matrix <- function(x, name, complex = is.complex(x)) {
    x <- as.matrix(x)
    if (!is.numeric(x) && !is.logical(x) && !is.complex(x)) {
        stop(sprintf("'%s' must be a numeric matrix", name), call. = FALSE)
    }
    storage.mode(x) <- if (complex) "complex" else "double"
    x
}
.real_matrix <- function(x, name) {
    if (is.complex(x)) {
        stop(sprintf("a complex '%s' is not supported here", name), call. = FALSE)
    }
    .numeric_matrix(x, name)
}

solve <- function(a, b, ...) UseMethod("solve")
solve.default <- function(a, b, tol = .Machine$double.eps, LINPACK = FALSE, ...) {
    if (inherits(a, "qr")) {
        return(solve.qr(a, b, tol))
    }
    complex <- is.complex(a) || (!missing(b) && is.complex(b))
    a <- .numeric_matrix(a, "a", complex)
    n <- nrow(a)
    if (n == 0L) {
        stop("'a' is 0-diml")
    }
    if (n != ncol(a)) {
        stop(sprintf("'a' (%d x %d) must be square", n, ncol(a)))
    }
    if (missing(b)) {
        b <- `colnames<-`(diag(1, n), rownames(a))
    }
    right <- .numeric_matrix(b, "b", complex)
    if (nrow(right) != n) {
        stop(sprintf("'b' (%d x %d) must be compatible with 'a' (%d x %d)", nrow(right), ncol(right), n, n))
    }
    routine <- if (complex) "zgesv" else "dgesv"
    solved <- .lapack(routine, n, ncol(right), lu = a, n, integer(n), x = right, n, info = 0L)
    if (solved$info > 0L) {
        stop(sprintf("Lapack routine %s: system is exactly singular: U[%d,%d] = 0", routine, solved$info, solved$info))
    }
    if (!complex && isTRUE(tol > 0)) {
        reciprocal <- .lapack("dgecon", "1", n, solved$lu, n, norm(a), rcond = 0, double(4L * n), integer(n), 0L)$rcond
        if (isTRUE(reciprocal < tol)) {
            stop(sprintf("system is computationally singular: reciprocal condition number = %g", reciprocal))
        }
    }
    x <- as.vector(solved$x)
    if (!is.matrix(b)) {
        return(`names<-`(x, colnames(a)))
    }
    matrix(x, n, dimnames = if (length(c(colnames(a), colnames(b)))) list(colnames(a), colnames(b)))
}

chol <- function(x, ...) UseMethod("chol")
chol.default <- function(x, pivot = FALSE, LINPACK = FALSE, tol = -1, ...) {
    if (is.complex(x)) {
        stop("complex matrices not permitted at present")
    }
    x <- .numeric_matrix(x, "a")
    n <- nrow(x)
    if (n != ncol(x)) {
        stop("'a' must be a square matrix")
    }
    if (n == 0L) {
        stop("'a' must have dims > 0")
    }
    x[lower.tri(x)] <- 0
    if (!pivot) {
        result <- .lapack("dpotrf", "U", n, factor = x, n, info = 0L)
        if (result$info > 0L) {
            stop(sprintf("the leading minor of order %d is not positive definite", result$info))
        }
        return(result$factor)
    }
    result <- .lapack(
        "dpstrf",
        "U",
        n,
        factor = x,
        n,
        pivot = integer(n),
        rank = 0L,
        as.double(tol),
        double(2L * n),
        info = 0L
    )
    if (result$info > 0L) {
        warning("the matrix is either rank-deficient or indefinite")
    }
    factor <- result$factor
    factor[row(x) > result$rank & row(x) < col(x)] <- 0
    colnames(factor) <- colnames(x)[result$pivot]
    structure(factor, pivot = result$pivot, rank = result$rank)
}

chol2inv <- function(x, size = NCOL(x), LINPACK = FALSE) {
    x <- .real_matrix(x, "a")
    size <- as.integer(size)
    if (size > min(dim(x))) {
        stop(sprintf("'size' cannot exceed ncol(x) = %d", ncol(x)))
    }
    result <- .lapack(
        "dpotri",
        "U",
        size,
        inverse = unname(x[seq_len(size), seq_len(size), drop = FALSE]),
        size,
        info = 0L
    )
    if (result$info > 0L) {
        stop(sprintf("element (%d, %d) is zero, so the inverse cannot be computed", result$info, result$info))
    }
    inverse <- result$inverse
    inverse[lower.tri(inverse)] <- t(inverse)[lower.tri(inverse)]
    inverse
}

backsolve <- function(r, x, k = ncol(r), upper.tri = TRUE, transpose = FALSE) {
    r <- .real_matrix(r, "r")
    right <- .real_matrix(x, "x")
    k <- as.integer(k)
    if (is.na(k) || k < 1L || k > min(dim(r), nrow(right))) {
        stop("invalid 'k' argument")
    }
    zero <- match(0, diag(r)[seq_len(k)])
    if (!is.na(zero)) {
        stop(sprintf("singular matrix in 'backsolve'. First zero in diagonal [%d]", zero))
    }
    solved <- .lapack(
        "dtrsm",
        "L",
        if (upper.tri) "U" else "L",
        if (transpose) "T" else "N",
        "N",
        k,
        ncol(right),
        1,
        r,
        nrow(r),
        x = unname(right[seq_len(k), , drop = FALSE]),
        k
    )$x
    if (is.matrix(x)) solved else drop(solved)
}
forwardsolve <- function(l, x, k = ncol(l), upper.tri = FALSE, transpose = FALSE) {
    backsolve(l, x, k, upper.tri, transpose)
}

determinant <- function(x, logarithm = TRUE, ...) UseMethod("determinant")
determinant.matrix <- function(x, logarithm = TRUE, ...) {
    n <- nrow(x)
    if (n != ncol(x)) {
        stop("'x' must be a square matrix")
    }
    if (is.complex(x)) {
        stop("'determinant' not currently defined for complex matrices")
    }
    lu <- .lapack("dgetrf", n, n, lu = .numeric_matrix(x, "a"), max(n, 1L), pivots = integer(n), info = 0L)
    diagonal <- diag(lu$lu, names = FALSE)
    flips <- if (lu$info > 0L) 0L else sum(lu$pivots != seq_len(n), diagonal < 0, na.rm = TRUE)
    modulus <- if (logarithm) Reduce(`+`, log(abs(diagonal)), 0) else Reduce(`*`, abs(diagonal), 1)
    structure(list(modulus = structure(modulus, logarithm = logarithm), sign = 1L - 2L * flips %% 2L), class = "det")
}
det <- function(x, ...) {
    parts <- determinant(x, logarithm = TRUE, ...)
    as.vector(parts$sign * exp(parts$modulus))
}

norm <- function(x, type = c("O", "I", "F", "M", "2")) {
    type <- toupper(type[1L])
    if (type == "2") {
        return(if (anyNA(x)) NA_real_ else svd(x, 0L, 0L)$d[1L])
    }
    if (!is.matrix(x) || !(is.numeric(x) || is.logical(x))) {
        stop("'A' must be a numeric matrix")
    }
    if (!type %in% c("O", "1", "I", "F", "E", "M")) {
        stop(sprintf("argument type[1]='%s' must be one of 'M','1','O','I','F' or 'E'", type))
    }
    if (!length(x)) {
        return(0)
    }
    switch(type, I = max(rowSums(abs(x))), M = max(abs(x)) + 0, O = , "1" = max(colSums(abs(x))), {
        plain <- sqrt(sum(as.double(x)^2))
        if (isTRUE(plain > 1e-140 && plain < 1e140)) {
            return(plain)
        }
        largest <- max(abs(x))
        if (is.finite(largest) && largest > 0) largest * sqrt(sum((x / largest)^2)) else largest + 0
    })
}

rcond <- function(x, norm = c("O", "I", "1"), triangular = FALSE, ...) {
    norm <- match.arg(norm)
    x <- .real_matrix(x, "x")
    n <- nrow(x)
    if (n != ncol(x)) {
        return(rcond(qr.R(qr(if (n < ncol(x)) t(x) else x)), norm, ...))
    }
    if (triangular) {
        return(.lapack("dtrcon", norm, "U", "N", n, x, n, rcond = 0, double(3L * n), integer(n), 0L)$rcond)
    }
    lu <- .lapack("dgetrf", n, n, lu = x, n, integer(n), info = 0L)
    if (lu$info > 0L) {
        0
    } else {
        .lapack("dgecon", norm, n, lu$lu, n, norm(x, norm), rcond = 0, double(4L * n), integer(n), 0L)$rcond
    }
}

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

La_version <- function() paste(.lapack("ilaver", 0L, 0L, 0L), collapse = ".")
