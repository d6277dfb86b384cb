# Counting, splitting and summarising by groups.

# The position of each observation in an array with one margin for each factor.
.cell_numbers <- function(factors) {
    if (length(unique(lengths(factors))) > 1L) {
        stop("all arguments must have the same length", call. = FALSE)
    }
    if (prod(vapply(factors, nlevels, 0L)) > .Machine$integer.max) {
        stop("attempt to make a table with >= 2^31 elements", call. = FALSE)
    }
    Reduce(function(f, cells) as.integer(f) + nlevels(f) * (cells - 1L), factors, 1L, right = TRUE)
}

table <- function(
    ...,
    exclude = if (useNA == "no") c(NA, NaN),
    useNA = c("no", "ifany", "always"),
    dnn = NULL,
    deparse.level = 1
) {
    given <- !missing(exclude)
    useNA <- if (missing(useNA) && given && !anyNA(exclude)) "ifany" else match.arg(useNA)
    variables <- list(...)
    force(exclude)
    if (length(variables) == 1L && is.list(..1) && !inherits(..1, "POSIXlt")) {
        variables <- as.list(..1)
        code <- substitute(...())[[1L]]
        stem <- ...names() %||% if (deparse.level == 2 || deparse.level == 1 && is.symbol(code)) deparse(code)[1L]
        if (is.null(names(variables))) {
            names(variables) <- if (length(variables) == 1L) stem %||% "" else paste0(stem, ".", seq_along(variables))
        }
    } else {
        label <- function(code) {
            if (deparse.level == 2 || (deparse.level == 1 && is.symbol(code))) deparse(code)[1L] else ""
        }
        labels <- vapply(as.list(substitute(list(...)))[-1L], label, "", USE.NAMES = FALSE)
        names(variables) <- if (is.null(names(variables))) {
            labels
        } else {
            ifelse(nzchar(names(variables)), names(variables), labels)
        }
    }
    if (!length(variables)) {
        stop("nothing to tabulate")
    }
    factors <- lapply(variables, function(x) {
        f <- if (!is.factor(x)) {
            factor(x, exclude = exclude)
        } else if (given) {
            kept <- setdiff(levels(x), exclude)
            .new_factor(match(levels(x), kept)[x], kept)
        } else {
            x
        }
        if (useNA == "no" || is.factor(x) && given && anyNA(exclude)) {
            return(f)
        }
        excluded <- is.na(f) & (!is.na(x) | (given && anyNA(exclude)))
        if (useNA == "always" || any(is.na(f) & is.na(x))) {
            f <- addNA(f)
        }
        is.na(f) <- excluded
        f
    })
    labels <- lapply(factors, levels)
    if (!is.null(dnn)) {
        names(labels) <- dnn
    }
    extents <- unname(lengths(labels))
    `class<-`(array(tabulate(.cell_numbers(factors), prod(extents)), extents, labels), "table")
}

is.table <- function(x) inherits(x, "table")
as.table <- function(x, ...) UseMethod("as.table")
as.table.default <- function(x, ...) {
    if (is.table(x)) {
        return(x)
    }
    if (!is.array(x) && !is.numeric(x)) {
        stop("cannot coerce to a table")
    }
    `class<-`(provideDimnames(as.array(x)), c("table", oldClass(x)))
}
aperm.table <- function(a, perm = NULL, resize = TRUE, keep.class = TRUE, ...) {
    `oldClass<-`(aperm.default(a, perm, resize), if (keep.class) class(a))
}
as.data.frame.table <- function(
    x,
    row.names = NULL,
    ...,
    responseName = "Freq",
    stringsAsFactors = TRUE,
    sep = "",
    base = list(LETTERS)
) {
    cells <- expand.grid(
        dimnames(provideDimnames(x, sep, base)),
        KEEP.OUT.ATTRS = FALSE,
        stringsAsFactors = stringsAsFactors
    )
    do.call(data.frame, c(cells, `names<-`(list(as.vector(x)), responseName), list(row.names = row.names)))
}

marginSums <- function(x, margin = NULL) {
    if (!is.array(x)) {
        if (!is.numeric(x)) {
            stop("'x' is not an array")
        }
        dim(x) <- length(x)
    }
    if (!length(margin)) {
        return(sum(x))
    }
    margin <- .margin_numbers(x, margin)
    `oldClass<-`(array(apply(x, margin, sum), dim(x)[margin], dimnames(x)[margin]), oldClass(x))
}
margin.table <- function(x, margin = NULL) marginSums(x, margin)
proportions <- function(x, margin = NULL) {
    totals <- if (length(margin) == 0L) {
        sum(x)
    } else {
        as.vector(marginSums(x, margin))[slice.index(as.array(x), .margin_numbers(as.array(x), margin))]
    }
    x / totals
}
prop.table <- function(x, margin = NULL) proportions(x, margin)

split <- function(x, f, drop = FALSE, ...) UseMethod("split")
split.default <- function(x, f, drop = FALSE, sep = ".", lex.order = FALSE, ...) {
    f <- if (is.list(f)) {
        interaction(f, drop = drop, sep = sep, lex.order = lex.order)
    } else if (drop) {
        factor(f)
    } else {
        as.factor(f)
    }
    if (is.object(x)) lapply(.split(seq_along(x), f), function(at) x[at]) else .split(x, f)
}
.row_groups <- function(x, f, drop, ...) split.default(seq_len(nrow(x)), .groups_in(x, f), drop, ...)
.groups_in <- function(data, groups) if (inherits(groups, "formula")) .formula2varlist(groups, data) else groups
# The variables that `~ a + b` or `~ list(a, b)` names, evaluated in `data`.
.formula2varlist <- function(formula, data, warnLHS = TRUE, ignoreLHS = warnLHS) {
    terms <- function(code) {
        is_join <- is.call(code) && (identical(code[[1L]], quote(`+`)) || identical(code[[1L]], quote(list)))
        if (is_join) do.call(c, lapply(as.list(code)[-1L], terms), quote = TRUE) else list(code)
    }
    has_left <- length(formula) == 3L
    if (has_left && warnLHS) {
        warning("Unexpected LHS in 'formula' has been ignored.", call. = FALSE)
    }
    codes <- c(if (has_left && !ignoreLHS) list(formula[[2L]]), terms(formula[[length(formula)]]))
    labels <- vapply(codes, deparse1, "")
    named <- nzchar(names(codes) %||% "")
    labels[named] <- names(codes)[named]
    `names<-`(lapply(codes, eval, data, environment(formula)), labels)
}
split.data.frame <- function(x, f, drop = FALSE, ...) {
    lapply(.row_groups(x, f, drop, ...), function(at) x[at, , drop = FALSE])
}
`split<-` <- function(x, f, drop = FALSE, ..., value) UseMethod("split<-")
`split<-.default` <- function(x, f, drop = FALSE, ..., value) {
    groups <- split(seq_along(x), f, drop = drop, ...)
    for (i in seq_along(groups)) {
        x[groups[[i]]] <- value[[(i - 1L) %% length(value) + 1L]]
    }
    x
}
`split<-.data.frame` <- function(x, f, drop = FALSE, ..., value) {
    groups <- .row_groups(x, f, drop, ...)
    for (i in seq_along(groups)) {
        x[groups[[i]], ] <- value[[(i - 1L) %% length(value) + 1L]]
    }
    x
}
unsplit <- function(value, f, drop = FALSE) {
    blank <- rep(NA_integer_, length(if (is.list(f)) f[[1L]] else f))
    if (!is.data.frame(value[[1L]])) {
        return(`split<-`(value[[1L]][blank], f, drop = drop, value = value))
    }
    whole <- `split<-`(value[[1L]][blank, , drop = FALSE], f, drop = drop, value = value)
    `row.names<-`(whole, unsplit(lapply(value, attr, "row.names"), f, drop))
}

tapply <- function(X, INDEX, FUN = NULL, ..., default = NA, simplify = TRUE) {
    if (!is.null(FUN)) {
        FUN <- match.fun(FUN)
    }
    if (is.data.frame(X)) {
        INDEX <- .groups_in(X, INDEX)
    }
    factors <- lapply(if (is.list(INDEX)) INDEX else list(INDEX), as.factor)
    if (!length(factors)) {
        stop("'INDEX' is of length zero")
    }
    if (any(lengths(factors) != if (is.data.frame(X)) nrow(X) else length(X))) {
        stop("arguments must have same length")
    }
    cells <- .cell_numbers(factors)
    if (is.null(FUN)) {
        return(cells)
    }
    labels <- lapply(factors, levels)
    filled <- sort(unique(cells))
    values <- lapply(split(X, .new_factor(match(cells, filled), as.character(filled))), FUN, ...)
    blank <- list(NULL)
    if (simplify && all(lengths(values) == 1L)) {
        values <- unlist(values, recursive = FALSE, use.names = FALSE)
        blank <- if (is.raw(values) && identical(default, NA)) raw(1L) else default
    }
    result <- array(blank, unname(lengths(labels)), labels)
    if (length(values)) {
        result[filled] <- values
    }
    result
}

by <- function(data, INDICES, FUN, ..., simplify = TRUE) UseMethod("by")
by.default <- function(data, INDICES, FUN, ..., simplify = TRUE) {
    FUN <- match.fun(FUN)
    if (inherits(INDICES, "formula")) {
        INDICES <- .groups_in(as.data.frame(data), INDICES)
    } else if (!is.list(INDICES)) {
        INDICES <- `names<-`(list(INDICES), deparse(substitute(INDICES))[1L])
    }
    if (length(dim(data)) > 1L) {
        data <- as.data.frame(data)
    }
    on_rows <- function(at) FUN(if (is.data.frame(data)) data[at, , drop = FALSE] else data[at], ...)
    structure(tapply(seq_len(NROW(data)), INDICES, on_rows, simplify = simplify), call = match.call(), class = "by")
}
by.data.frame <- by.default

array2DF <- function(x, responseName = "Value", sep = "", base = list(LETTERS), simplify = TRUE, allowLong = TRUE) {
    keys <- expand.grid(dimnames(provideDimnames(x, sep, base)), KEEP.OUT.ATTRS = FALSE, stringsAsFactors = FALSE)
    cells <- c(unclass(x))
    is_all <- function(test) simplify && is.list(cells) && all(vapply(cells, test, NA))
    if (allowLong && is_all(function(cell) is.atomic(cell) && is.null(names(cell)))) {
        cells <- lapply(cells, function(cell) list2DF(`names<-`(list(cell), responseName)))
    }
    if (is_all(function(cell) is.data.frame(cell) && identical(names(cell), names(cells[[1L]])))) {
        return(cbind(
            keys[rep(seq_along(cells), vapply(cells, nrow, 0L)), , drop = FALSE],
            do.call(rbind, unname(cells))
        ))
    }
    if (simplify && is.list(cells)) {
        cells <- simplify2array(unname(cells), higher = FALSE)
    }
    if (is.matrix(cells)) {
        labels <- rownames(cells) %||% paste(responseName, seq_len(nrow(cells)), sep = sep)
        columns <- `names<-`(c(asplit(cells, 1L)), labels)
    } else {
        columns <- `names<-`(list(cells), responseName)
    }
    list2DF(c(keys, columns))
}

expand.grid <- function(..., KEEP.OUT.ATTRS = TRUE, stringsAsFactors = TRUE) {
    axes <- if (...length() == 1L && is.list(..1)) as.list(..1) else list(...)
    if (!length(axes)) {
        return(data.frame())
    }
    extents <- lengths(axes)
    labels <- paste0("Var", seq_along(axes))
    names(axes) <- if (is.null(names(axes))) labels else ifelse(nzchar(names(axes)), names(axes), labels)
    count <- prod(extents)
    grid <- axes
    for (k in seq_along(axes)) {
        axis <- axes[[k]]
        if (stringsAsFactors && is.character(axis) && count > 0) {
            axis <- factor(axis, levels = unique(axis))
        }
        grid[[k]] <- axis[rep_len(rep(seq_along(axis), each = prod(extents[seq_len(k - 1L)])), count)]
    }
    if (KEEP.OUT.ATTRS) {
        describe <- function(axis, name) paste0(name, "=", if (is.numeric(axis)) format(axis) else axis)
        attr(grid, "out.attrs") <- list(dim = extents, dimnames = Map(describe, axes, names(axes)))
    }
    structure(grid, class = "data.frame", row.names = .set_row_names(count))
}

# A part of a table is a table while it has margins.
`[.table` <- function(x, i, j, ..., drop = TRUE) {
    part <- NextMethod()
    if (length(dim(part))) {
        oldClass(part) <- oldClass(x)
    }
    part
}
