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
    if (is.double(x) && !is.object(x) && is.matrix(x) && !complex) {
        return(x)
    }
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

# The reciprocal condition number, from the LU factors of a matrix whose norm of that `type` is `size`.
.lu_condition <- function(lu, type, size) {
    n <- nrow(lu)
    if (is.complex(lu)) {
        .lapack("zgecon", type, n, lu, n, size, rcond = 0, complex(2L * n), double(2L * n), 0L)$rcond
    } else {
        .lapack("dgecon", type, n, lu, n, size, rcond = 0, double(4L * n), integer(n), 0L)$rcond
    }
}

solve <- function(a, b, ...) UseMethod("solve")
solve.default <- function(a, b, tol = .Machine$double.eps, LINPACK = FALSE, ...) {
    .refuse_LINPACK(missing(LINPACK))
    if (inherits(a, "qr")) {
        return(solve.qr(a, b, tol))
    }
    complex <- is.complex(a) || (!missing(b) && is.complex(b))
    a <- .numeric_matrix(a, "a", complex)
    if (complex && !.follows("ComplexSolveHasTolerance")) {
        tol <- 0
    }
    if (missing(b)) {
        return(.solve(a, NULL, tol))
    }
    x <- .solve(a, .numeric_matrix(b, "b", complex), tol)
    if (is.matrix(b)) x else `names<-`(as.vector(x), colnames(a))
}

chol <- function(x, ...) UseMethod("chol")
chol.default <- function(x, pivot = FALSE, LINPACK = FALSE, tol = -1, ...) {
    .refuse_LINPACK(missing(LINPACK))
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
    x <- .from_upper(x, FALSE)
    if (!pivot) {
        result <- .lapack("dpotrf", "U", n, factor = x, n, info = 0L)
        if (result$info > 0L) {
            stop(
                "the leading minor of order ",
                result$info,
                " is not positive",
                if (!.follows("CholeskySaysNotPositive")) " definite"
            )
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
        warning(
            "the matrix is either rank-deficient or ",
            if (.follows("CholeskySaysNotPositive")) "not positive definite" else "indefinite"
        )
    }
    factor <- result$factor
    factor[row(x) > result$rank & row(x) < col(x)] <- 0
    colnames(factor) <- colnames(x)[result$pivot]
    structure(factor, pivot = result$pivot, rank = result$rank)
}

chol2inv <- function(x, size = NCOL(x), LINPACK = FALSE) {
    .refuse_LINPACK(missing(LINPACK))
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
    .from_upper(result$inverse, TRUE)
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
    # In doubles, where `sum` and `prod` would keep more bits.
    modulus <- if (logarithm) 0 else 1
    for (size in abs(diagonal)) {
        modulus <- if (logarithm) modulus + log(size) else modulus * size
    }
    if (lu$info > 0L) {
        modulus <- if (logarithm) -Inf else 0
    }
    structure(list(modulus = structure(modulus, logarithm = logarithm), sign = 1L - 2L * flips %% 2L), class = "det")
}
det <- function(x, ...) {
    parts <- determinant(x, logarithm = TRUE, ...)
    as.vector(parts$sign * exp(parts$modulus))
}

norm <- function(x, type = c("O", "I", "F", "M", "2")) {
    type <- toupper(type[1L])
    if (type == "2" && length(x)) {
        return(if (anyNA(x)) NA_real_ else svd(x, 0L, 0L)$d[1L])
    }
    if (!is.matrix(x) || !(is.numeric(x) || is.logical(x) || is.complex(x))) {
        stop("'A' must be a numeric matrix")
    }
    if (!type %in% c("O", "1", "I", "F", "E", "M", "2")) {
        stop(sprintf("argument type[1]='%s' must be one of 'M','1','O','I','F' or 'E'", type))
    }
    if (!length(x)) {
        return(0)
    }
    switch(type, I = max(rowSums(abs(x))), M = max(abs(x)) + 0, O = , "1" = max(colSums(abs(x))), {
        plain <- sqrt(sum(as.double(abs(x))^2))
        if (isTRUE(plain > 1e-140 && plain < 1e140)) {
            return(plain)
        }
        largest <- max(abs(x))
        if (is.finite(largest) && largest > 0) largest * sqrt(sum((abs(x) / largest)^2)) else largest + 0
    })
}

rcond <- function(x, norm = c("O", "I", "1"), triangular = FALSE, uplo = "U", ...) {
    norm <- match.arg(norm)
    x <- if (triangular) .real_matrix(x, "x") else .numeric_matrix(x, "x")
    n <- nrow(x)
    if (n != ncol(x)) {
        return(rcond(qr.R(qr(if (n < ncol(x)) t(x) else x)), norm, ...))
    }
    if (triangular) {
        return(
            .lapack(
                "dtrcon",
                norm,
                match.arg(uplo, c("U", "L")),
                "N",
                n,
                x,
                n,
                rcond = 0,
                double(3L * n),
                integer(n),
                0L
            )$rcond
        )
    }
    lu <- .lapack(if (is.complex(x)) "zgetrf" else "dgetrf", n, n, lu = x, n, integer(n), info = 0L)
    if (lu$info > 0L) {
        0
    } else {
        .lu_condition(lu$lu, norm, norm(x, norm))
    }
}

La_version <- function() paste(.lapack("ilaver", 0L, 0L, 0L), collapse = ".")

.refuse_LINPACK <- function(is_missing) {
    if (!is_missing) stop(simpleError("the LINPACK argument has been defunct since R 3.1.0", sys.call(-1L)))
}
