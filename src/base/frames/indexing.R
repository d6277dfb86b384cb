# Taking and replacing parts of data frames.

.distinct_labels <- function(rows) make.unique(replace(as.character(rows), is.na(rows), "NA"))

`[.data.frame` <- function(x, i, j, drop = if (missing(i)) TRUE else length(x) == 1L) {
    if (nargs() + missing(drop) < 4L) {
        if (!missing(drop)) {
            warning("'drop' argument will be ignored")
        }
        return(
            if (missing(i)) {
                x
            } else if (is.matrix(i)) {
                as.matrix(x)[i]
            } else {
                .select_columns(x, i)
            }
        )
    }
    if (
        !missing(i) && !missing(j) && is.character(j) && length(j) == 1L && !j %in% names(x) && (missing(drop) || drop)
    ) {
        return(NULL)
    }
    if (!missing(j)) {
        x <- .select_columns(x, j)
    }
    if (missing(i)) {
        columns <- .bare_columns(x)
        if (drop && length(columns) == 1L) {
            return(columns[[1L]])
        }
        if (!missing(j)) {
            attributes(x) <- list(names = names(x), class = oldClass(x), row.names = .row_names_info(x, 0L))
        }
        return(if (drop && !missing(drop) && nrow(x) == 1L) columns else `oldClass<-`(x, oldClass(x)))
    }
    if (is.character(i)) {
        i <- pmatch(i, row.names.data.frame(x), duplicates.ok = TRUE)
    }
    columns <- .rows_of_columns(x, i)
    if (drop && length(columns) == 1L) {
        return(columns[[1L]])
    }
    rows <- .chosen_row_names(x, i)
    if (drop && length(rows) == 1L) columns else .rebuild_frame(x, columns, rows)
}

`[[.data.frame` <- function(x, ..., exact = TRUE) {
    if (...length() < 2L) {
        if (is.matrix(..1)) {
            return(as.matrix(x)[[..1]])
        }
        return(if (missing(exact)) .subset2(x, ..1) else .subset2(x, ..1, exact = exact))
    }
    .subset2(x, ..2, exact = exact)[[if (is.character(..1)) pmatch(..1, row.names(x), duplicates.ok = TRUE) else ..1]]
}

.fit_column <- function(value, n) {
    height <- NROW(value)
    if (height != n) {
        if (height > n || !height || n %% height || length(dim(value)) > 1L) {
            stop(simpleError(
                sprintf("replacement has %d row%s, data has %d", height, if (height == 1L) "" else "s", n),
                sys.call(-1L)
            ))
        }
        value <- rep(value, length.out = n)
    }
    if (is.atomic(value) && !is.null(names(value))) {
        names(value) <- NULL
    }
    value
}
`[[<-.data.frame` <- function(x, i, j, value) {
    if (nargs() > 3L) {
        row <- .row_targets(x, i)
        columns <- unclass(.add_rows(x, row))
        columns[[j]][[row]] <- value
        return(`class<-`(columns, oldClass(x)))
    }
    x <- .with_column(x, i, if (!is.null(value)) .fit_column(value, .row_names_info(x, 2L)))
    if (is.numeric(i) && !is.null(value) && identical(attr(x, "names")[i], "")) {
        attr(x, "names")[i] <- paste0("V", i)
    }
    x
}
`$<-.data.frame` <- function(x, name, value) {
    .with_column(x, name, if (!is.null(value)) .fit_column(value, .row_names_info(x, 2L)))
}

# The positions that a subscript assigns to among `labels`, which it may extend. New labels name their positions.
.targets <- function(labels, index) {
    if (anyNA(index)) {
        stop("missing values are not allowed in subscripted assignments of data frames", call. = FALSE)
    }
    if (is.character(index)) {
        return(`names<-`(match(index, c(labels, setdiff(index, labels))), index))
    }
    if (is.logical(index) || any(index < 0)) seq_along(labels)[index] else as.integer(index[index > 0])
}
.row_targets <- function(x, i) .targets(attr(x, "row.names"), i)
xpdrows.data.frame <- function(x, old.rows, new.rows) {
    `attr<-`(.add_rows(x, length(old.rows) + seq_along(new.rows)), "row.names", c(old.rows, new.rows))
}
.add_rows <- function(x, targets) {
    n <- nrow(x)
    if (!any(targets > n)) {
        return(x)
    }
    added <- (n + 1L):max(targets)
    labels <- if (is.null(names(targets))) added else names(targets)[match(added, targets)]
    rows <- c(attr(x, "row.names"), labels)
    if (anyDuplicated(rows)) {
        rows <- make.unique(as.character(rows))
    }
    .rebuild_frame(x, .rows_of_columns(x, c(seq_len(n), rep(NA, length(added)))), rows)
}

# `x[cells] <- value`, for a logical matrix or a matrix of rows and columns.
.assign_cells <- function(x, cells, value) {
    if (anyNA(cells) && length(value) > 1L) {
        stop("NAs are not allowed in subscripted assignments", call. = FALSE)
    }
    if (is.logical(cells)) {
        cells <- which(cells, arr.ind = TRUE)
    }
    if (length(value) != 1L && nrow(cells) %% length(value)) {
        stop("'value' is the wrong length", call. = FALSE)
    }
    value <- rep(value, length.out = nrow(cells))
    for (j in unique(cells[, 2L])) {
        x[[j]][cells[cells[, 2L] == j, 1L]] <- value[cells[, 2L] == j]
    }
    x
}

# One value for each of the `width` columns that are assigned to.
.column_values <- function(value, height, width) {
    if (is.null(value)) {
        return(vector("list", width))
    }
    if (is.list(value) && !inherits(value, "POSIXlt")) {
        if (length(value) > width) {
            warning(sprintf("provided %d variables to replace %d variables", length(value), width), call. = FALSE)
        }
        return(.bare_columns(value)[rep_len(seq_along(value), width)])
    }
    if (width == 1L && NCOL(value) == 1L) {
        return(list(value))
    }
    if (width == 1L && NROW(value) == height) {
        return(list(value))
    }
    if (height * width > 0L && (!length(value) || (height * width) %% length(value))) {
        stop(sprintf("replacement has %d items, need %d", length(value), height * width), call. = FALSE)
    }
    lapply(seq_len(width), function(k) value[((k - 1) * height + seq_len(height) - 1) %% length(value) + 1])
}

`[<-.data.frame` <- function(x, i, j, value) {
    if (nargs() < 4L) {
        if (!missing(i) && is.matrix(i) && (is.logical(i) || ncol(i) == 2L)) {
            return(.assign_cells(x, i, value))
        }
        return(if (missing(i)) `[<-.data.frame`(x, , , value) else `[<-.data.frame`(x, , i, value))
    }
    rows <- if (!missing(i)) .row_targets(x, i)
    x <- .add_rows(x, rows)
    n <- nrow(x)
    targets <- if (missing(j)) seq_along(x) else .targets(names(x), j)
    if (!length(targets) || (!missing(i) && !length(rows) && all(targets <= length(x)))) {
        return(`oldClass<-`(x, oldClass(x)))
    }
    if (max(targets) > length(x) && !all(seq_len(max(targets)) %in% c(seq_along(x), targets))) {
        stop("new columns would leave holes after existing columns")
    }
    values <- .column_values(value, if (missing(i)) n else length(rows), length(targets))
    columns <- .bare_columns(x)
    for (k in if (length(targets) > 1L) order(targets) else 1L) {
        target <- targets[[k]]
        value <- values[[k]]
        is_new <- target > length(columns)
        if (missing(i)) {
            column <- if (!is.null(value)) .fit_column(if (NROW(value) || !n) value else value[NA_integer_], n)
        } else {
            column <- if (is_new) .take_rows(value, rep(NA_integer_, n)) else columns[[target]]
            if (length(dim(column)) == 2L) {
                column[rows, ] <- value
            } else if (length(rows)) {
                column[rows] <- .fit_column(value, length(rows))
            }
        }
        columns[target] <- list(column)
        if (is_new) {
            names(columns)[target] <- Find(
                function(name) length(name) && nzchar(name),
                list(names(targets)[k], names(values)[k], paste0("V", target))
            )
        }
    }
    if (length(columns) > length(x) && anyDuplicated(names(columns))) {
        names(columns) <- make.unique(names(columns))
    }
    if (missing(i)) {
        columns <- columns[!vapply(columns, is.null, NA)]
    }
    .rebuild_frame(x, columns, .row_names_info(x, 0L))
}
