# Ordering, sorting and ranking.

xtfrm <- function(x) {
    if (isS4(x) && length(methods <- .S4_methods_for("xtfrm", x))) {
        return(.S4_invoke(methods, "xtfrm", x))
    }
    if (is.object(x)) UseMethod("xtfrm") else xtfrm.default(x)
}
xtfrm.default <- function(x) {
    if (is.numeric(x)) unclass(x) else as.vector(rank(x, ties.method = "min", na.last = "keep"))
}
xtfrm.factor <- function(x) c(unclass(x))
xtfrm.data.frame <- function(x) {
    warning("cannot xtfrm data frames")
    xtfrm(unlist(x, use.names = FALSE))
}
xtfrm.AsIs <- function(x) {
    oldClass(x) <- setdiff(oldClass(x), "AsIs")
    xtfrm(x)
}

order <- function(..., na.last = TRUE, decreasing = FALSE, method = c("auto", "shell", "radix")) {
    radix <- !missing(method) && match.arg(method) == "radix"
    keys <- list(...)
    for (i in seq_along(keys)) {
        if (is.object(keys[[i]])) keys[[i]] <- as.vector(xtfrm(keys[[i]]))
    }
    .order(keys, na.last, decreasing, radix)
}

sort.list <- function(
    x,
    partial = NULL,
    na.last = TRUE,
    decreasing = FALSE,
    method = c("auto", "shell", "quick", "radix")
) {
    method <- match.arg(method)
    if (!is.atomic(x)) {
        stop("'x' must be atomic for 'sort.list', method \"shell\" and \"quick\"\nHave you called 'sort' on a list?")
    }
    if (!is.null(partial)) {
        stop("argument 'partial' is not used (yet)")
    }
    if (is.na(na.last)) {
        x <- x[!is.na(x)]
    }
    if (method == "quick") {
        return(sort.int(x, decreasing = decreasing, method = "quick", index.return = TRUE)$ix)
    }
    order(x, na.last = na.last, decreasing = decreasing, method = method)
}

sort <- function(x, decreasing = FALSE, ...) {
    if (!is.logical(decreasing) || length(decreasing) != 1L) {
        stop("'decreasing' must be a length-1 logical vector.\nDid you intend to set 'partial'?")
    }
    UseMethod("sort")
}
sort.default <- function(x, decreasing = FALSE, na.last = NA, ...) {
    if (!is.object(x)) {
        return(sort.int(x, ..., decreasing = decreasing, na.last = na.last))
    }
    # An object is ranked and rearranged by its own methods.
    ranking <- order(x, decreasing = decreasing, na.last = na.last)
    x[ranking]
}
sort_by <- function(x, y, ...) UseMethod("sort_by")
sort_by.default <- function(x, y, ...) x[.order_by(y, ...)]
sort_by.data.frame <- function(x, y, ...) x[.order_by(.groups_in(x, y), ...), , drop = FALSE]
.order_by <- function(keys, ...) do.call(order, c(if (is.list(keys)) unname(as.list(keys)) else list(keys), list(...)))
.gt <- function(x, i, j) {
    if (x[i] == x[j]) {
        0L
    } else if (x[i] > x[j]) {
        1L
    } else {
        -1L
    }
}
.gtn <- function(x, strictly) {
    falls <- if (strictly) `>=` else `>`
    any(falls(x[-length(x)], x[-1L]))
}
# GNU R notes here that a vector is sorted, which changes no value.
.doSortWrap <- function(vec, decr, nalast, noNA = NA) vec
.doWrap <- .doSortWrap

sort.int <- function(
    x,
    partial = NULL,
    na.last = NA,
    decreasing = FALSE,
    method = c("auto", "shell", "quick", "radix"),
    index.return = FALSE
) {
    method <- if (missing(method)) "auto" else match.arg(method)
    if (is.null(x)) {
        return(NULL)
    }
    if (!is.atomic(x)) {
        stop("'x' must be atomic")
    }
    if (!is.null(partial)) {
        if (decreasing || index.return || is.factor(x)) {
            stop("unsupported options for partial sorting")
        }
        absent <- is.na(x)
        sorted <- .partial_sort(x[!absent], partial)
        return(if (is.na(na.last)) sorted else unname(if (na.last) c(sorted, x[absent]) else c(x[absent], sorted)))
    }
    if (!index.return && isFALSE(decreasing)) {
        sorted <- if (.is_ascending(x)) x else .counted_sort(x)
        if (!is.null(sorted)) {
            return(sorted)
        }
    }
    if (index.return && method != "radix" && is.na(na.last)) {
        x <- x[!is.na(x)]
    }
    positions <- if (method == "quick" && is.numeric(x) && !anyNA(x)) {
        .quick_order(if (decreasing) -x else x)
    } else {
        .order(list(x), na.last, decreasing, method == "radix")
    }
    sorted <- x[positions]
    if (index.return) list(x = sorted, ix = positions) else sorted
}

is.unsorted <- function(x, na.rm = FALSE, strictly = FALSE) {
    if (length(x) <= 1L) {
        return(FALSE)
    }
    if (anyNA(x)) {
        if (!na.rm) {
            return(NA)
        }
        x <- x[!is.na(x)]
    }
    .Internal.is.unsorted(x, strictly)
}
# Packages pass `strictly` last, after `x` or after `x` and a flag that has no effect in GNU R either.
.Internal.is.unsorted <- function(x, ...) {
    strictly <- ...elt(...length())
    if (is.object(x)) {
        for (class in .class2(x)) {
            method <- get0(paste0("is.unsorted.", class), globalenv(), "function")
            if (!is.null(method)) return(method(x, strictly = strictly))
        }
        x <- as.vector(xtfrm(x))
    }
    if (is.atomic(x) || is.null(x)) .is_unsorted(x %||% logical(), strictly) else NA
}

rank <- function(x, na.last = TRUE, ties.method = c("average", "first", "last", "random", "max", "min")) {
    ties.method <- match.arg(ties.method)
    absent <- as.vector(is.na(x))
    present <- x[!absent]
    n <- length(present)
    if (is.object(present)) {
        present <- if (is.list(present)) .beaten_counts(present) else as.vector(unclass(present))
        present <- if (is.raw(present)) as.integer(present) else present
    }
    positions <- switch(
        ties.method,
        last = order(present, -seq_len(n)),
        random = order(present, stats::runif(n)),
        order(present)
    )
    # Tied values form runs in sorted order.
    sorted <- unname(present)[positions]
    if (is.character(sorted)) {
        # Different strings may collate alike.
        sorted <- cumsum(c(TRUE, sorted[-n] < sorted[-1L]))[seq_len(n)]
    }
    lowest <- function() match(sorted, sorted)
    highest <- function() n + 1L - match(sorted, rev(sorted))
    ranks <- switch(ties.method, average = (lowest() + highest()) / 2, min = lowest(), max = highest(), seq_len(n))
    ranks[positions] <- ranks
    result <- rep(ranks[NA_integer_], length(absent))
    result[!absent] <- if (isFALSE(na.last)) ranks + sum(absent) else ranks
    if (isTRUE(na.last) || isFALSE(na.last)) {
        result[absent] <- seq_len(sum(absent)) + if (na.last) n else 0L
    }
    names(result) <- names(x)
    if (is.na(na.last)) result[!absent] else result
}

# For objects that only their own methods can compare: how many elements each one exceeds.
.beaten_counts <- function(x) vapply(seq_along(x), function(i) sum(x[i] > x), 0L)

grouping <- function(...) {
    keys <- lapply(list(...), function(key) if (is.object(key)) as.vector(xtfrm(key)) else key)
    keys <- lapply(keys, function(key) if (is.character(key)) match(key, key) else key)
    positions <- do.call(order, c(unname(keys), method = "radix"))
    sizes <- rle(.row_codes(keys, length(positions))[positions])$lengths
    structure(positions, ends = cumsum(sizes), maxgrpn = max(sizes, 0L), class = c("grouping", "integer"))
}
rev <- function(x) UseMethod("rev")
rev.default <- function(x) if (length(x)) x[length(x):1L] else x
