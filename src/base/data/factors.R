# Factors.

is.ordered <- function(x) inherits(x, "ordered")
.new_factor <- function(codes, levels, ordered = FALSE) {
    attr(codes, "levels") <- levels
    class(codes) <- c(if (ordered) "ordered", "factor")
    codes
}

factor <- function(x = character(), levels, labels = levels, exclude = NA, ordered = is.ordered(x), nmax = NA) {
    force(ordered)
    if (is.null(x)) {
        x <- character()
    }
    grouped <- if (missing(levels)) .sorted_groups(x)
    if (!is.null(grouped)) {
        levels <- .unique(grouped[[1L]], FALSE, FALSE)
    } else if (missing(levels)) {
        distinct <- unique(x)
        levels <- unique(as.character(distinct)[order(distinct)])
    }
    levels <- levels[!levels %in% exclude]
    codes <- if (!is.null(grouped)) {
        match(grouped[[1L]], levels)[grouped[[2L]]]
    } else if (is.integer(x) && is.integer(levels) && !is.object(x) && !is.object(levels)) {
        # Integers are equal just when their texts are.
        match(x, levels)
    } else {
        match(as.character(x), levels)
    }
    if (missing(labels)) {
        labels <- as.character(levels)
        if (repeated <- anyDuplicated(labels)) stop(sprintf("factor level [%d] is duplicated", repeated))
    } else if (length(labels) == length(levels)) {
        given <- as.character(labels)
        labels <- unique(given)
        codes <- match(given, labels)[codes]
    } else if (length(labels) == 1L) {
        labels <- paste0(labels, seq_along(levels))
    } else {
        stop(sprintf("invalid 'labels'; length %d should be 1 or %d", length(labels), length(levels)))
    }
    names(codes) <- names(x)
    .new_factor(codes, labels, ordered)
}
as.factor <- function(x) if (is.factor(x)) x else factor(x)
ordered <- function(x = character(), ...) factor(x, ..., ordered = TRUE)
as.ordered <- function(x) if (is.ordered(x)) x else factor(x, ordered = TRUE)
addNA <- function(x, ifany = FALSE) {
    x <- as.factor(x)
    if (ifany && !anyNA(x)) x else factor(x, levels = union(levels(x), NA), exclude = NULL)
}
gl <- function(n, k, length = n * k, labels = seq_len(n), ordered = FALSE) {
    if (repeated <- anyDuplicated(labels)) {
        stop(sprintf("factor level [%d] is duplicated", repeated))
    }
    .new_factor(rep_len(rep(seq_len(n), each = k), length), as.character(labels), ordered)
}

levels <- function(x) UseMethod("levels")
levels.default <- function(x) attr(x, "levels")
nlevels <- function(x) length(levels(x))
.valid.factor <- function(object) {
    repeated <- anyDuplicated(levels(object))
    if (!is.character(levels(object))) {
        "factor levels must be \"character\""
    } else if (repeated) {
        sprintf("duplicated level [%d] in factor", repeated)
    } else {
        TRUE
    }
}
`levels<-.factor` <- function(x, value) {
    old <- levels(x)
    if (is.list(value)) {
        labels <- names(value)
        renamed <- rep(labels, lengths(value))[match(old, unlist(value, use.names = FALSE))]
    } else {
        if (length(value) < length(old)) {
            stop("number of levels differs")
        }
        renamed <- as.character(value)
        labels <- renamed[!is.na(renamed)]
    }
    shape <- attributes(x)
    shape$levels <- unique(labels)
    `attributes<-`(match(renamed, shape$levels)[unclass(x)], shape)
}
droplevels <- function(x, ...) UseMethod("droplevels")
droplevels.factor <- function(x, exclude = if (anyNA(levels(x))) NULL else NA, ...) factor(x, exclude = exclude)
droplevels.data.frame <- function(x, except = NULL, exclude, ...) {
    chosen <- vapply(x, is.factor, NA)
    chosen[except] <- FALSE
    x[chosen] <- if (missing(exclude)) {
        lapply(x[chosen], droplevels)
    } else {
        lapply(x[chosen], droplevels, exclude = exclude)
    }
    x
}

as.character.factor <- function(x, ...) as.character(levels(x))[unclass(x)]
as.logical.factor <- function(x, ...) as.logical(levels(x))[unclass(x)]
as.list.factor <- function(x, ...) `names<-`(lapply(seq_along(x), function(i) x[[i]]), names(x))
as.vector.factor <- function(x, mode = "any") {
    if (mode == "list") {
        as.list.factor(x)
    } else {
        as.vector(if (mode %in% c("any", "character", "logical")) as.character.factor(x) else unclass(x), mode)
    }
}

# Codes taken from the factor `x`, as a factor like it.
`[.factor` <- function(x, ..., drop = FALSE) {
    part <- .like_factor(.subset(x, ...), x)
    if (drop) droplevels.factor(part) else part
}
`[[.factor` <- function(x, ...) .like_factor(.subset2(x, ...), x)
rep.factor <- function(x, ...) `attr<-`(`class<-`(rep(unclass(x), ...), oldClass(x)), "levels", attr(x, "levels"))
`length<-.factor` <- function(x, value) .like_factor(`length<-`(unclass(x), value), x)
.codes_for <- function(x, value) {
    codes <- match(value, levels(x))
    if (any(is.na(codes) & !is.na(value))) {
        warning(simpleWarning("invalid factor level, NA generated", sys.call(-1L)))
    }
    codes
}
`[<-.factor` <- function(x, ..., value) {
    codes <- unclass(x)
    codes[...] <- .codes_for(x, value)
    .like_factor(codes, x)
}
`[[<-.factor` <- function(x, ..., value) {
    codes <- unclass(x)
    codes[[...]] <- .codes_for(x, value)
    .like_factor(codes, x)
}
`is.na<-` <- function(x, value) UseMethod("is.na<-")
`is.na<-.default` <- function(x, value) `[<-`(x, value, value = NA)
`is.na<-.factor` <- function(x, value) .like_factor(`[<-`(unclass(x), value, value = NA), x)
c.factor <- function(..., recursive = TRUE) {
    parts <- list(...)
    joined <- unlist(parts, recursive = recursive)
    alike <- function(part) is.ordered(part) && identical(levels(part), levels(parts[[1L]]))
    if (is.factor(joined) && all(vapply(parts, alike, NA))) {
        class(joined) <- c("ordered", "factor")
    }
    joined
}

Math.factor <- function(x, ...) stop(sprintf("%s not meaningful for factors", sQuote(.Generic)))
Summary.factor <- function(..., na.rm) stop(sprintf("%s not meaningful for factors", sQuote(.Generic)))
.compare_labels <- function(operator, e1, e2) {
    if (is.factor(e1) && is.factor(e2) && !setequal(levels(e1), levels(e2))) {
        stop("level sets of factors are different", call. = FALSE)
    }
    # A level that is itself NA still equals only itself.
    labels <- function(x) if (is.factor(x)) replace(levels(x), is.na(levels(x)), "  NA ")[unclass(x)] else x
    get(operator, baseenv())(labels(e1), labels(e2))
}
Ops.factor <- function(e1, e2) {
    if (.Generic %in% c("==", "!=")) {
        return(.compare_labels(.Generic, e1, e2))
    }
    warning(sprintf("%s not meaningful for factors", sQuote(.Generic)))
    rep.int(NA, max(length(e1), if (!missing(e2)) length(e2)))
}
Ops.ordered <- function(e1, e2) {
    if (.Generic %in% c("==", "!=")) {
        return(.compare_labels(.Generic, e1, e2))
    }
    if (!.Generic %in% c("<", ">", "<=", ">=")) {
        warning(sprintf("'%s' is not meaningful for ordered factors", .Generic))
        return(rep.int(NA, max(length(e1), if (!missing(e2)) length(e2))))
    }
    if (is.ordered(e1) && is.ordered(e2) && !identical(levels(e1), levels(e2))) {
        stop("level sets of factors are different")
    }
    scale <- levels(if (is.ordered(e1)) e1 else e2)
    get(.Generic, baseenv())(match(e1, scale), match(e2, scale))
}
Summary.ordered <- function(..., na.rm = FALSE) {
    if (!.Generic %in% c("max", "min", "range")) {
        stop(sprintf("'%s' not defined for ordered factors", .Generic))
    }
    joined <- c.factor(...)
    if (!is.ordered(joined)) {
        stop(sprintf("'%s' is only meaningful for ordered factors if all arguments have the same level sets", .Generic))
    }
    .like_factor(get(.Generic, baseenv())(as.integer(joined), na.rm = na.rm), joined)
}

interaction <- function(..., drop = FALSE, sep = ".", lex.order = FALSE) {
    factors <- if (...length() == 1L && is.list(..1)) ..1 else list(...)
    if (!length(factors)) {
        stop("No factors specified")
    }
    cross <- function(left, right) {
        fast <- if (lex.order) right else left
        slow <- if (lex.order) left else right
        cells <- as.integer(fast) + (as.integer(slow) - 1) * nlevels(fast)
        kept <- if (drop) sort(unique(cells)) else seq_len(nlevels(fast) * nlevels(slow))
        parts <- list(levels(fast)[(kept - 1) %% nlevels(fast) + 1], levels(slow)[(kept - 1) %/% nlevels(fast) + 1])
        labels <- paste(parts[[1L + lex.order]], parts[[2L - lex.order]], sep = sep)
        .new_factor(match(labels, unique(labels))[match(cells, kept)], unique(labels))
    }
    crossed <- Reduce(cross, lapply(factors, function(x) as.factor(x)[, drop = drop]))
    .new_factor(as.integer(crossed), levels(crossed))
}

.bincode <- function(x, breaks, right = TRUE, include.lowest = FALSE) {
    if (length(breaks) < 2L) {
        stop("invalid 'breaks' argument")
    }
    bins <- findInterval(x, breaks, rightmost.closed = include.lowest, left.open = right)
    replace(bins, bins %in% c(0L, length(breaks)), NA)
}
cut <- function(x, ...) UseMethod("cut")
cut.default <- function(
    x,
    breaks,
    labels = NULL,
    include.lowest = FALSE,
    right = TRUE,
    dig.lab = 3L,
    ordered_result = FALSE,
    ...
) {
    if (!is.numeric(x)) {
        stop("'x' must be numeric")
    }
    if (!length(breaks)) {
        stop("invalid 'breaks' argument")
    } else if (length(breaks) == 1L) {
        if (is.na(breaks) || breaks < 2L) {
            stop("invalid number of intervals")
        }
        ends <- range(x, na.rm = TRUE)
        widened <- ends + c(-1, 1) * c(diff(ends)[diff(ends) > 0], abs(ends[ends != 0]), 1)[1L] / 1000
        if (ends[1L] == ends[2L]) {
            ends <- widened
        }
        breaks <- seq.int(ends[1L], ends[2L], length.out = as.integer(breaks) + 1L)
        breaks[c(1L, length(breaks))] <- widened
    } else {
        breaks <- sort.int(as.double(breaks))
    }
    if (anyDuplicated(breaks)) {
        stop("'breaks' are not unique")
    }
    codes <- .bincode(x, breaks, right, include.lowest)
    bins <- seq_len(length(breaks) - 1L)
    if (isFALSE(labels)) {
        return(codes)
    }
    if (is.null(labels)) {
        for (digits in dig.lab:max(12L, dig.lab)) {
            if (!anyDuplicated(shown <- formatC(breaks + 0, digits = digits, width = 1L))) break
        }
        opening <- ifelse(!right | (include.lowest & bins == 1L), "[", "(")
        closing <- ifelse(right | (include.lowest & bins == length(bins)), "]", ")")
        labels <- if (anyDuplicated(shown)) {
            paste0("Range_", bins)
        } else {
            paste0(opening, shown[bins], ",", shown[-1L], closing)
        }
    } else if (length(labels) != length(bins)) {
        stop("number of intervals and length of 'labels' differ")
    }
    factor(codes, bins, labels, ordered = ordered_result)
}
