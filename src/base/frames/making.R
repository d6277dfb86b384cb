# Making data frames, and their row names.

.set_row_names <- function(n) if (n > 0) c(NA_integer_, -as.integer(n)) else integer()
.new_frame <- function(columns, rows) {
    attributes(columns) <- list(names = names(columns), class = "data.frame", row.names = rows)
    columns
}
list2DF <- function(x = list(), nrow = 0L) {
    if (length(unique(lengths(x))) > 1L) {
        stop("all variables should have the same length")
    }
    if (is.null(names(x))) {
        names(x) <- character(length(x))
    }
    .new_frame(x, .set_row_names(if (length(x)) length(x[[1L]]) else nrow))
}
I <- function(x) `class<-`(x, unique(c("AsIs", oldClass(x))))
`[.AsIs` <- function(x, i, ...) I(NextMethod("["))

dimnames.data.frame <- function(x) list(row.names(x), names(x))
`dimnames<-.data.frame` <- function(x, value) {
    if (!is.list(value) || length(value) != 2L || any(lengths(value) != dim(x))) {
        stop("invalid 'dimnames' given for data frame")
    }
    row.names(x) <- as.character(value[[1L]])
    names(x) <- as.character(value[[2L]])
    x
}
row.names <- function(x) UseMethod("row.names")
row.names.default <- function(x) if (!is.null(dim(x))) rownames(x)
row.names.data.frame <- function(x) as.character(attr(x, "row.names"))
`row.names<-` <- function(x, value) UseMethod("row.names<-")
`row.names<-.default` <- function(x, value) `rownames<-`(x, value)
`row.names<-.data.frame` <- function(x, value) `.rowNamesDF<-`(x, value = value)
`.rowNamesDF<-` <- function(x, make.names = FALSE, value) {
    n <- .row_names_info(x, 2L)
    if (!is.null(value)) {
        if (is.object(value) || !is.integer(value)) {
            value <- as.character(value)
        }
        if (length(value) != n && length(x) && !is.null(.row_names_info(x, 0L))) {
            stop("invalid 'row.names' length")
        }
        if (anyDuplicated(value) || anyNA(value)) {
            if (isFALSE(make.names)) {
                if (!anyDuplicated(value)) {
                    stop("missing values in 'row.names' are not allowed")
                }
                repeated <- sQuote(sort(unique(value[duplicated(value)])))
                warning(
                    "non-unique value",
                    if (length(repeated) > 1L) "s",
                    " when setting 'row.names': ",
                    toString(repeated),
                    call. = FALSE
                )
                stop("duplicate 'row.names' are not allowed")
            }
            value <- if (isTRUE(make.names)) make.names(value, unique = TRUE)
        }
    }
    attr(x, "row.names") <- if (is.null(value)) .set_row_names(n) else value
    x
}
.with_row_names <- function(x, row.names) if (is.null(row.names)) x else `.rowNamesDF<-`(x, value = row.names)
.usable_row_names <- function(labels) length(labels) && !anyDuplicated(labels) && !anyNA(labels)

.take_rows <- function(column, rows) if (length(dim(column)) == 2L) column[rows, , drop = FALSE] else column[rows]

# The column names that the part `frame` gets, from its argument's name and code.
.column_labels <- function(frame, name, code, fix.empty.names) {
    own <- names(frame)
    if (length(frame) != 1L) {
        if (is.null(own)) {
            own <- as.character(seq_along(frame))
        }
        return(if (nzchar(name)) paste(name, own, sep = ".", recycle0 = TRUE) else own)
    }
    if (length(own)) {
        return(own)
    }
    if (nzchar(name) || !fix.empty.names) {
        return(name)
    }
    deparse(if (is.call(code) && identical(code[[1L]], quote(I))) code[[2L]] else code)[1L]
}

.join_columns <- function(parts, codes, row.names, rows_given, check.names, fix.empty.names, stringsAsFactors) {
    given <- if (is.null(names(parts))) character(length(parts)) else names(parts)
    frames <- lapply(unname(parts), function(part) {
        if (is.character(part) || is.list(part)) {
            as.data.frame(part, optional = TRUE, stringsAsFactors = stringsAsFactors)
        } else {
            as.data.frame(part, optional = TRUE)
        }
    })
    heights <- vapply(frames, .row_names_info, 0L, 2L)
    n <- if (length(heights)) max(heights) else length(row.names)
    columns <- list()
    labels <- character()
    for (k in seq_along(frames)) {
        own <- .bare_columns(frames[[k]])
        if (heights[k] < n) {
            if (!heights[k] || n %% heights[k]) {
                stop(simpleError(
                    paste("arguments imply differing number of rows:", toString(unique(heights))),
                    sys.call(-1L)
                ))
            }
            own <- lapply(own, .take_rows, rep_len(seq_len(heights[k]), n))
        } else if (!rows_given && is.null(row.names) && .row_names_info(frames[[k]]) > 0L) {
            found <- attr(frames[[k]], "row.names")
            if (any(nzchar(found))) row.names <- found
        }
        labels <- c(labels, .column_labels(own, given[k], codes[[k]], fix.empty.names))
        columns <- c(columns, own)
    }
    if (check.names) {
        labels[fix.empty.names | nzchar(labels)] <- make.names(labels[fix.empty.names | nzchar(labels)], unique = TRUE)
    }
    names(columns) <- labels
    if (rows_given && length(row.names) == 1L && length(columns) && n != 1L) {
        chosen <- if (is.character(row.names)) match(row.names, labels) else row.names
        if (is.na(chosen) || chosen < 1L || chosen > length(columns)) {
            stop("'row.names' should specify one of the variables", call. = FALSE)
        }
        row.names <- columns[[chosen]]
        columns <- columns[-chosen]
    }
    if (length(row.names) && length(row.names) != n) {
        stop("row names supplied are of the wrong length", call. = FALSE)
    }
    if (anyNA(row.names)) {
        stop("row names contain missing values", call. = FALSE)
    }
    if (anyDuplicated(row.names)) {
        stop("duplicate row.names: ", toString(unique(row.names[duplicated(row.names)])), call. = FALSE)
    }
    frame <- .new_frame(columns, .set_row_names(n))
    if (!rows_given && identical(row.names, seq_len(n))) frame else .with_row_names(frame, row.names)
}

data.frame <- function(
    ...,
    row.names = NULL,
    check.rows = FALSE,
    check.names = TRUE,
    fix.empty.names = TRUE,
    stringsAsFactors = FALSE
) {
    parts <- list(...)
    if (!length(parts) && is.null(row.names)) {
        # The order of its attributes decides its hash.
        return(structure(list(), names = character(), row.names = integer(), class = "data.frame"))
    }
    if (check.rows && length(unique(Filter(is.character, lapply(parts, attr, "row.names")))) > 1L) {
        stop("mismatch of row names in arguments of 'data.frame'")
    }
    .join_columns(
        parts,
        as.list(substitute(list(...)))[-1L],
        row.names,
        !missing(row.names),
        check.names,
        fix.empty.names,
        stringsAsFactors
    )
}

as.vector.data.frame <- function(x, mode = "any") as.vector(as.list.data.frame(x), mode)

as.matrix.data.frame <- function(x, rownames.force = NA, ...) {
    rows <- if (isTRUE(rownames.force) || (is.na(rownames.force) && .row_names_info(x) > 0L)) row.names(x)
    if (any(dim(x) == 0L)) {
        return(array(NA, dim(x), list(rows, names(x))))
    }
    columns <- lapply(.bare_columns(x), function(column) if (is.data.frame(column)) as.matrix(column) else column)
    numbers <- vapply(columns, function(column) is.numeric(column) || is.logical(column) || is.complex(column), NA)
    as_text <- function(column) {
        if (is.character(column)) {
            column
        } else if (is.factor(column) || is.logical(column)) {
            as.character(column)
        } else {
            replace(format(column), is.na(column), NA)
        }
    }
    labels <- Map(
        function(column, name) {
            if (NCOL(column) == 1L) {
                return(if (is.na(name) && !is.null(colnames(column))) colnames(column) else name)
            }
            paste(name, colnames(column, FALSE, ""), sep = ".", recycle0 = TRUE)
        },
        columns,
        names(x) %||% NA
    )
    if (!all(vapply(columns, is.atomic, NA))) {
        columns <- lapply(columns, function(column) as.list(as.vector(column)))
    } else if (!all(numbers)) {
        columns <- lapply(columns, as_text)
    }
    labels <- unlist(labels, use.names = FALSE)
    matrix(unlist(columns, FALSE, FALSE), nrow(x), dimnames = list(rows, if (is.character(labels)) labels))
}
data.matrix <- function(frame, rownames.force = NA) {
    if (!is.data.frame(frame)) {
        return(as.matrix(frame))
    }
    frame[] <- lapply(frame, function(column) {
        if (is.numeric(column)) {
            column
        } else if (is.character(column)) {
            as.integer(factor(column))
        } else if (is.logical(column) || is.factor(column)) {
            as.integer(column)
        } else {
            as.numeric(column)
        }
    })
    cells <- as.matrix.data.frame(frame, rownames.force)
    if (length(cells)) cells else `storage.mode<-`(cells, typeof(c(integer(), unlist(frame))))
}
t.data.frame <- function(x) t(as.matrix(x))
is.na.data.frame <- function(x) {
    if (!length(x)) {
        return(matrix(FALSE, nrow(x), 0L, dimnames = list(row.names(x), NULL)))
    }
    as.matrix.data.frame(.new_frame(lapply(x, is.na), .row_names_info(x, 0L)))
}
anyNA.data.frame <- function(x, recursive = FALSE) any(vapply(x, anyNA, NA, recursive = recursive))

Ops.data.frame <- function(e1, e2 = NULL) {
    operator <- get(.Generic, baseenv())
    model <- if (is.data.frame(e1)) e1 else e2
    columns_of <- function(operand) {
        if (is.data.frame(operand) && !identical(dim(operand), dim(model))) {
            stop(sprintf("%s only defined for equally-sized data frames", sQuote(.Generic)), call. = FALSE)
        }
        if (is.list(operand)) {
            return(rep_len(.bare_columns(operand), length(model)))
        }
        lapply(seq_along(model), function(j) {
            if (length(operand) == 1L) {
                operand
            } else {
                operand[((j - 1) * nrow(model) + seq_len(nrow(model)) - 1) %% length(operand) + 1]
            }
        })
    }
    columns <- if (nargs() == 1L) lapply(e1, operator) else Map(operator, columns_of(e1), columns_of(e2))
    result <- .new_frame(`names<-`(lapply(columns, unname), names(model)), .row_names_info(model, 0L))
    if (.Generic %in% c("+", "-", "*", "/", "^", "%%", "%/%")) result else as.matrix.data.frame(result)
}
Math.data.frame <- function(x, ...) {
    usable <- vapply(x, function(column) is.numeric(column) || is.logical(column) || is.complex(column), NA)
    if (!all(usable)) {
        stop("non-numeric-alike variable(s) in data frame: ", toString(names(x)[!usable]))
    }
    x[] <- lapply(x, .Generic, ...)
    x
}
Summary.data.frame <- function(..., na.rm = FALSE) {
    matrices <- lapply(list(...), as.matrix)
    if (any(vapply(matrices, function(x) is.character(x) || is.list(x), NA))) {
        stop("only defined on a data frame with all numeric-alike variables")
    }
    do.call(.Generic, c(matrices, na.rm = na.rm))
}
