# Combining, filtering and computing within data frames.

cbind.data.frame <- function(..., deparse.level = 1) data.frame(..., check.names = FALSE)

# One column of the result of `rbind`, from its pieces.
.stack_column <- function(pieces, exclude = NULL) {
    first <- pieces[[1L]]
    if (length(dim(first)) == 2L) {
        return(do.call(rbind, pieces))
    }
    labels <- lapply(pieces, function(piece) if (is.factor(piece)) as.character(piece) else piece)
    if (is.factor(first)) {
        offered <- lapply(pieces, function(piece) {
            if (is.factor(piece)) {
                levels(piece)
            } else if (is.character(piece)) {
                piece[!is.na(piece)]
            }
        })
        return(factor(
            unlist(labels),
            unique(unlist(offered)),
            exclude = exclude,
            ordered = all(vapply(Filter(is.factor, pieces), is.ordered, NA))
        ))
    }
    if (!is.object(first)) {
        return(`mostattributes<-`(do.call(c, lapply(labels, unclass)), attributes(unname(first))))
    }
    is_alike <- function(piece) identical(attributes(piece), attributes(first))
    is_time <- class(first)[1L] %in% c("Date", "POSIXct", "difftime")
    if (is_time && is.null(names(first)) && all(vapply(pieces, is_alike, NA))) {
        return(`attributes<-`(unlist(pieces, use.names = FALSE), attributes(first)))
    }
    for (piece in labels[-1L]) {
        added <- length(first) + seq_along(piece)
        first[added] <- piece
        if (!is.null(names(first)) && !is.null(names(piece)) && is.atomic(first)) names(first)[added] <- names(piece)
    }
    first
}

.stacked_row_names <- function(parts, heights) {
    given <- if (is.null(names(parts))) character(length(parts)) else names(parts)
    if (!any(nzchar(given)) && all(vapply(parts, .row_names_info, 0L) <= 0L)) {
        return(NULL)
    }
    rows <- vector("list", length(parts))
    counted <- 0L
    for (k in seq_along(parts)) {
        numbers <- seq_len(heights[k])
        own <- if (is.data.frame(parts[[k]])) attr(parts[[k]], "row.names") else numbers
        if (nzchar(given[k])) {
            own <- if (heights[k] > 1L) paste(given[k], own, sep = ".") else given[k]
        }
        # Numbering runs on only while every part so far has been numbered from 1.
        counted <- if (identical(own, numbers) || identical(own, numbers + counted)) counted + heights[k] else NA
        rows[[k]] <- if (is.na(counted)) own else numbers + (counted - heights[k])
    }
    rows <- unlist(rows)
    if (anyDuplicated(rows)) make.unique(as.character(rows), sep = "") else rows
}

# The values of argument number `place` of `rbind`, in the order of the columns of `model`.
.aligned_row <- function(part, place, model) {
    if (!is.list(part)) {
        if (length(model) %% length(part)) {
            text <- "number of columns of result, %d, is not a multiple of vector length %d of arg %d"
            warning(sprintf(text, length(model), length(part), place), call. = FALSE)
        }
        return(rep_len(as.list(part), length(model)))
    }
    if (length(part) != length(model)) {
        stop("numbers of columns of arguments do not match", call. = FALSE)
    }
    if (is.null(names(part)) || is.null(names(model)) || identical(names(part), names(model))) {
        return(.bare_columns(part))
    }
    if (!setequal(names(part), names(model))) {
        stop("names do not match previous names", call. = FALSE)
    }
    .bare_columns(part)[match(make.unique(names(model)), make.unique(names(part)))]
}

rbind.data.frame <- function(
    ...,
    deparse.level = 1,
    make.row.names = TRUE,
    stringsAsFactors = FALSE,
    factor.exclude = TRUE
) {
    places <- which(lengths(list(...)) > 0L)
    parts <- lapply(list(...)[places], function(part) {
        if (is.matrix(part)) as.data.frame(part, stringsAsFactors = stringsAsFactors) else part
    })
    if (!length(parts)) {
        return(data.frame())
    }
    heights <- vapply(
        parts,
        function(part) {
            if (is.data.frame(part)) {
                nrow(part)
            } else if (is.list(part)) {
                length(part[[1L]])
            } else {
                1L
            }
        },
        0L
    )
    if (!any(heights)) {
        return(parts[[1L]])
    }
    parts <- parts[heights > 0L]
    places <- places[heights > 0L]
    heights <- unname(heights[heights > 0L])
    model <- Find(is.data.frame, parts) %||% if (is.list(parts[[1L]])) parts[[1L]] else unname(parts[[1L]])
    aligned <- Map(.aligned_row, unname(parts), places, MoreArgs = list(model))
    exclude <- if (!isTRUE(factor.exclude)) factor.exclude
    columns <- lapply(seq_along(model), function(j) .stack_column(lapply(aligned, `[[`, j), exclude))
    has_rows <- make.row.names && any(vapply(parts, is.list, NA))
    rows <- if (has_rows) .stacked_row_names(parts, heights)
    if (!is.data.frame(model)) {
        model <- as.data.frame(`names<-`(columns, names(model)), stringsAsFactors = stringsAsFactors)
        return(.with_row_names(model, if (!identical(rows, seq_along(rows))) rows))
    }
    if (is.null(rows) || identical(rows, seq_along(rows))) {
        rows <- .set_row_names(sum(heights))
    }
    .rebuild_frame(model, `names<-`(columns, names(model)), rows)
}

merge <- function(x, y, ...) UseMethod("merge")
merge.default <- function(x, y, ...) merge(as.data.frame(x), as.data.frame(y), ...)

# The frame, with its row names as a column if they are a key, and the positions of its keys.
.merge_side <- function(x, by) {
    if (is.logical(by)) {
        by <- which(by)
    }
    at <- unique(if (is.character(by)) match(by, c("row.names", names(x))) - 1L else as.integer(by))
    if (anyNA(at) || any(at > length(x)) || is.character(by) && any(by %in% names(x)[duplicated(names(x))])) {
        stop("'by' must specify a uniquely valid column", call. = FALSE)
    }
    if (!0L %in% at) {
        return(list(frame = x, keys = at))
    }
    list(
        frame = cbind(Row.names = if (.follows("PlainFrameLabels")) row.names(x) else I(row.names(x)), x),
        keys = at + 1L
    )
}

merge.data.frame <- function(
    x,
    y,
    by = intersect(names(x), names(y)),
    by.x = by,
    by.y = by,
    all = FALSE,
    all.x = all,
    all.y = all,
    sort = TRUE,
    suffixes = c(".x", ".y"),
    no.dups = TRUE,
    incomparables = NULL,
    ...
) {
    y <- as.data.frame(y)
    left <- .merge_side(x, by.x)
    right <- .merge_side(y, by.y)
    if (length(left$keys) != length(right$keys)) {
        stop("'by.x' and 'by.y' specify different numbers of columns")
    }
    if (!length(left$keys)) {
        # Every row meets every other, so none is left over.
        all.x <- all.y <- FALSE
    }
    x <- .bare_columns(left$frame)
    y <- .bare_columns(right$frame)
    in_x <- seq_len(nrow(left$frame))
    in_y <- seq_len(nrow(right$frame))
    keys <- Map(function(a, b) .stack_column(list(a, b)), x[left$keys], y[right$keys])
    codes <- .row_codes(keys, length(in_x) + length(in_y))
    if (length(keys) == 1L) {
        codes[keys[[1L]] %in% incomparables] <- NA
    }
    # The rows of x with one code are a run in `by_code`, and each row of y takes one whole run.
    by_code <- order(codes[in_x], na.last = NA)
    run_lengths <- tabulate(codes[in_x], length(codes))
    runs <- codes[length(in_x) + in_y]
    partners <- replace(run_lengths[runs], is.na(runs), 0L)
    from_x <- by_code[sequence(partners, cumsum(run_lengths)[runs] - partners + 1L)]
    from_y <- rep.int(in_y, partners)
    # An inner join orders several keys as one string. Rows with equal keys come in the order that Shell's sort leaves
    # them in.
    rank <- if (length(keys) > 1L) {
        do.call(paste, c(unname(keys), sep = "\r"))
    } else if (length(keys)) {
        keys[[1L]]
    }
    sorted_x <- .shell_order(replace(codes[in_x], !in_x %in% from_x, 0L))
    sorted_y <- .shell_order(replace(codes[length(in_x) + in_y], !in_y %in% from_y, 0L))
    arrangement <- if (!length(keys)) {
        seq_along(from_x)
    } else {
        order(codes[from_x], match(from_x, sorted_x), match(from_y, sorted_y))
    }
    lone_x <- if (all.x) setdiff(sorted_x, from_x)
    lone_y <- if (all.y) setdiff(sorted_y, from_y)
    from_y <- c(from_y[arrangement], rep(NA, length(lone_x)), lone_y)
    from_x <- c(from_x[arrangement], lone_x, rep(NA, length(lone_y)))
    from_keys <- ifelse(is.na(from_x), length(in_x) + from_y, from_x)
    ranks <- if (all.x || all.y) unname(keys) else list(rank)
    arrangement <- if (sort && length(keys)) do.call(order, lapply(ranks, `[`, from_keys)) else seq_along(from_keys)
    if (!length(lone_y)) {
        keys <- x[left$keys]
    }
    x <- x[setdiff(seq_along(x), left$keys)]
    y <- y[setdiff(seq_along(y), right$keys)]
    shared <- intersect(names(x), names(y))
    clashing <- names(y) %in% c(shared, if (no.dups) names(keys))
    names(y)[clashing] <- paste0(names(y)[clashing], suffixes[2L])
    names(x)[names(x) %in% shared] <- paste0(names(x)[names(x) %in% shared], suffixes[1L])
    taken <- function(columns, rows) lapply(columns, .take_rows, rows[arrangement])
    columns <- c(taken(keys, from_keys), taken(x, from_x), taken(y, from_y))
    if (repeated <- anyDuplicated(names(columns))) {
        warning(sprintf("column name %s is duplicated in the result", sQuote(names(columns)[repeated])))
    }
    rows <- .set_row_names(length(arrangement))
    merged <- .new_frame(columns, rows)
    # Sorting takes rows, which puts the class last.
    if (sort && length(keys)) .rebuild_frame(merged, columns, rows) else merged
}

.kept_rows <- function(condition) {
    if (!is.logical(condition)) {
        stop("'subset' must be logical", call. = FALSE)
    }
    condition & !is.na(condition)
}
.selected <- function(code, labels, env) eval(code, as.list(`names<-`(seq_along(labels), labels)), env)
subset <- function(x, ...) UseMethod("subset")
subset.default <- function(x, subset, ...) x[.kept_rows(subset)]
subset.data.frame <- function(x, subset, select, drop = FALSE, ...) {
    if (...length() && .follows("FramesCheckArguments")) {
        chkDots(...)
    }
    rows <- if (missing(subset)) rep_len(TRUE, nrow(x)) else .kept_rows(eval(substitute(subset), x, parent.frame()))
    x[rows, if (missing(select)) seq_along(x) else .selected(substitute(select), names(x), parent.frame()), drop = drop]
}
subset.matrix <- function(x, subset = TRUE, select, drop = FALSE, ...) {
    x[
        .kept_rows(subset),
        if (missing(select)) TRUE else .selected(substitute(select), colnames(x), parent.frame()),
        drop = drop
    ]
}

with <- function(data, expr, ...) UseMethod("with")
with.default <- function(data, expr, ...) eval(substitute(expr), data, parent.frame())
within <- function(data, expr, ...) UseMethod("within")
within.list <- function(data, expr, keepAttrs = TRUE, ...) {
    scope <- eval(quote(environment()), data, parent.frame())
    eval(substitute(expr), scope)
    variables <- as.list(scope, all.names = TRUE)
    for (name in union(names(data), names(variables))) {
        is_kept_null <- name %in% names(variables) && is.null(variables[[name]]) && !is.data.frame(data)
        if (is_kept_null) data[name] <- list(NULL) else data[[name]] <- variables[[name]]
    }
    if (keepAttrs) data else variables
}
within.data.frame <- within.list

transform <- function(`_data`, ...) UseMethod("transform")
transform.default <- function(`_data`, ...) transform.data.frame(data.frame(`_data`), ...)
transform.data.frame <- function(`_data`, ...) {
    values <- eval(substitute(list(...)), `_data`, parent.frame())
    replaces <- names(values) %in% names(`_data`)
    `_data`[names(values)[replaces]] <- values[replaces]
    do.call(data.frame, c(list(`_data`), values[!replaces], check.names = !.follows("TransformKeepsNames")))
}
