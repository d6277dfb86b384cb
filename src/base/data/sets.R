# Duplicates, sets and runs.

duplicated <- function(x, incomparables = FALSE, ...) UseMethod("duplicated")
anyDuplicated <- function(x, incomparables = FALSE, ...) UseMethod("anyDuplicated")
unique <- function(x, incomparables = FALSE, ...) UseMethod("unique")

duplicated.default <- function(x, incomparables = FALSE, fromLast = FALSE, nmax = NA, ...) {
    .duplicated(x, incomparables, fromLast)
}
anyDuplicated.default <- function(x, incomparables = FALSE, fromLast = FALSE, ...) {
    .any_duplicated(x, incomparables, fromLast)
}
unique.default <- function(x, incomparables = FALSE, fromLast = FALSE, nmax = NA, ...) {
    kept <- .unique(x, incomparables, fromLast)
    if (!is.object(x)) {
        kept
    } else if (is.factor(x)) {
        structure(kept, levels = levels(x), class = c(if (is.ordered(x)) "ordered", "factor"))
    } else if (inherits(x, c("Date", "POSIXct", "difftime"))) {
        structure(kept, class = class(x), tzone = attr(x, "tzone"), units = attr(x, "units"))
    } else {
        kept
    }
}

.refuse_incomparables <- function(incomparables) {
    if (!isFALSE(incomparables)) stop("argument 'incomparables != FALSE' is not used (yet)", call. = FALSE)
}

# One integer for each row of a list of columns, equal exactly where the rows are.
.row_codes <- function(columns, n) {
    codes <- rep.int(1L, n)
    for (column in columns) {
        if (is.data.frame(column)) {
            column <- .row_codes(column, n)
        } else if (is.matrix(column)) {
            column <- .row_codes(asplit(column, 2L), n)
        }
        own <- match(column, column)
        # A double holds any pair of codes that are this small.
        pairs <- if (n < 2^26) codes + as.double(n) * own else complex(real = codes, imaginary = own)
        codes <- if (all(codes == 1L)) own else match(pairs, pairs)
    }
    codes
}

.slices <- function(x, MARGIN) {
    if (any(MARGIN > length(dim(x)))) {
        stop(sprintf("MARGIN = %s is invalid for dim = %s", toString(MARGIN), toString(dim(x))), call. = FALSE)
    }
    if (identical(as.numeric(MARGIN), 0)) as.vector(x) else lapply(asplit(unname(unclass(x)), MARGIN), as.vector)
}

duplicated.array <- function(x, incomparables = FALSE, MARGIN = 1L, fromLast = FALSE, ...) {
    .refuse_incomparables(incomparables)
    repeated <- .duplicated(.slices(x, MARGIN), FALSE, fromLast)
    if (MARGIN[1L] == 0) {
        MARGIN <- seq_along(dim(x))
    }
    array(repeated, dim(x)[MARGIN], dimnames(x)[MARGIN])
}
anyDuplicated.array <- function(x, incomparables = FALSE, MARGIN = 1L, fromLast = FALSE, ...) {
    .refuse_incomparables(incomparables)
    .any_duplicated(.slices(x, MARGIN), FALSE, fromLast)
}
unique.array <- function(x, incomparables = FALSE, MARGIN = 1, fromLast = FALSE, ...) {
    .refuse_incomparables(incomparables)
    subscripts <- lapply(dim(x), seq_len)
    subscripts[[MARGIN]] <- !.duplicated(.slices(x, MARGIN), FALSE, fromLast)
    do.call(`[`, c(list(x), subscripts, drop = FALSE))
}
duplicated.matrix <- duplicated.array
anyDuplicated.matrix <- anyDuplicated.array
unique.matrix <- unique.array

duplicated.data.frame <- function(x, incomparables = FALSE, fromLast = FALSE, ...) {
    .refuse_incomparables(incomparables)
    .duplicated(.row_codes(x, nrow(x)), FALSE, fromLast)
}
anyDuplicated.data.frame <- function(x, incomparables = FALSE, fromLast = FALSE, ...) {
    .refuse_incomparables(incomparables)
    .any_duplicated(.row_codes(x, nrow(x)), FALSE, fromLast)
}
unique.data.frame <- function(x, incomparables = FALSE, fromLast = FALSE, ...) {
    x[!duplicated(x, incomparables, fromLast = fromLast), , drop = FALSE]
}

# Two vector-like objects of one class keep it. Anything else is treated as a plain vector.
.set_operand <- function(x, other) {
    is_alike <- is.object(x) && identical(class(x), class(other))
    if (is_alike && (isS4(x) || is.null(dim(x)) && .follows("SetsKeepClasses"))) {
        return(unname(x))
    }
    if (is.list(x) && .follows("SetsKeepClasses")) unname(as.vector(x)) else as.vector(x)
}
union <- function(x, y) unique(c(.set_operand(x, y), .set_operand(y, x)))
intersect <- function(x, y) {
    if (is.null(x) || is.null(y)) {
        return(NULL)
    }
    left <- .set_operand(x, y)
    right <- .set_operand(y, x)
    c(left[!duplicated(left) & left %in% right], right[0L])
}
setdiff <- function(x, y) {
    left <- .set_operand(x, y)
    left[!duplicated(left) & !left %in% .set_operand(y, x)]
}
setequal <- function(x, y) {
    left <- .set_operand(x, y)
    right <- .set_operand(y, x)
    all(left %in% right, right %in% left)
}
is.element <- function(el, set) .set_operand(el, set) %in% .set_operand(set, el)
`%notin%` <- function(x, table) match(x, table, 0L) == 0L

rle <- function(x) {
    if (!is.vector(x) && !is.list(x)) {
        stop("'x' must be a vector of an atomic type")
    }
    n <- length(x)
    changes <- x[-1L] != x[-n]
    ends <- if (n) c(which(changes | is.na(changes)), n) else integer()
    structure(list(lengths = diff(c(0L, ends)), values = x[ends]), class = "rle")
}
inverse.rle <- function(x, ...) {
    if (length(x$lengths) != length(x$values) || is.null(x$lengths)) {
        stop("invalid 'rle' structure")
    }
    rep(x$values, x$lengths)
}

mtfrm <- function(x) UseMethod("mtfrm")
mtfrm.default <- function(x) {
    text <- as.character(x)
    if (length(text) == length(x)) text else vapply(x, function(part) paste(mtfrm(part), collapse = "\r"), "")
}

append <- function(x, values, after = length(x)) {
    if (after >= length(x)) {
        c(x, values)
    } else if (after <= 0) {
        c(values, x)
    } else {
        c(x[seq_len(after)], values, x[-seq_len(after)])
    }
}
