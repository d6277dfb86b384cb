# print() and its methods for base classes.

print <- function(x, ...) UseMethod("print")
print.function <- function(x, useSource = TRUE, ...) {
    print.default(if (useSource || is.primitive(x)) x else `attr<-`(x, "srcref", NULL), ...)
    invisible(x)
}

# Right alignment is recorded as the name of the class.
noquote <- function(obj, right = FALSE) {
    classes <- oldClass(obj)
    mark <- `names<-`("noquote", if (right) "right")
    if (mark %in% classes) obj else `oldClass<-`(obj, c(classes, mark))
}
`[.noquote` <- function(x, ...) `oldClass<-`(unclass(x)[...], oldClass(x))
c.noquote <- function(..., recursive = FALSE) noquote(c(unlist(lapply(list(...), unclass), recursive = recursive)))
as.matrix.noquote <- function(x, ...) noquote(as.matrix(unclass(x), ...))
.withoutFirstClass <- function(x, class) `oldClass<-`(x, oldClass(x)[oldClass(x) != class])
print.noquote <- function(x, quote = FALSE, right = "right" %in% names(oldClass(x)), ...) {
    print(.withoutFirstClass(x, "noquote"), quote = quote, right = right, ...)
    invisible(x)
}
print.AsIs <- function(x, ...) {
    print(.withoutFirstClass(x, "AsIs"), ...)
    invisible(x)
}
print.simple.list <- function(x, ...) print(noquote(cbind(`_` = unlist(x))), ...)
`[.simple.list` <- function(x, i, ...) `oldClass<-`(unclass(x)[i], oldClass(x))
print.listof <- function(x, nl = TRUE, ...) {
    titles <- if (is.null(names(x))) paste("Component", seq_along(x)) else names(x)
    for (i in seq_along(x)) {
        cat(titles[i], ":\n")
        print(x[[i]], ...)
        if (nl) cat("\n")
    }
    invisible(x)
}
print.Dlist <- function(x, ...) {
    writeLines(formatDL(x, ...))
    invisible(x)
}
print.condition <- function(x, ...) {
    call <- conditionCall(x)
    cat(
        "<",
        class(x)[1L],
        if (!is.null(call)) c(" in ", deparse1(call, "", 60L)),
        ": ",
        conditionMessage(x),
        ">\n",
        sep = ""
    )
    invisible(x)
}
print.restart <- function(x, ...) {
    cat("<restart:", x[[1L]], ">\n")
    invisible(x)
}

print.factor <- function(x, quote = FALSE, max.levels = NULL, width = getOption("width"), ...) {
    if (length(x)) {
        print(
            `attributes<-`(as.character(x), attributes(x)[!names(attributes(x)) %in% c("levels", "class")]),
            quote = quote,
            ...
        )
    } else {
        cat(
            if (is.ordered(x)) "ordered" else "factor",
            if (.follows("EmptyFactorsPrintAsCalls")) "()\n" else "(0)\n",
            sep = ""
        )
    }
    if (identical(as.numeric(max.levels), 0)) {
        return(invisible(x))
    }
    levels <- encodeString(levels(x), quote = if (quote) "\"" else "")
    separator <- if (is.ordered(x)) " < " else " "
    if (is.null(max.levels)) {
        used <- cumsum(nchar(levels, "width") + nchar(separator))
        max.levels <- if (all(used <= width - 15L)) length(levels) else max(1L, sum(used <= width - 15L))
    }
    count <- length(levels)
    if (count > max.levels) {
        levels <- c(levels[seq_len(max(1L, max.levels - 1L))], "...", if (max.levels > 1L) levels[count])
    }
    cat(if (count > max.levels) paste0(count, " "), "Levels: ", paste(levels, collapse = separator), "\n", sep = "")
    if (repeated <- anyDuplicated(levels(x))) {
        warning(sprintf("duplicated level [%d] in factor", repeated))
    }
    invisible(x)
}

print.table <- function(
    x,
    digits = getOption("digits"),
    quote = FALSE,
    na.print = "",
    zero.print = "0",
    right = is.numeric(x),
    justify = "none",
    ...
) {
    if (any(dim(x) == 0L)) {
        cat("< table of extent", if (length(dim(x)) > 1L) paste(dim(x), collapse = " x ") else dim(x), ">\n")
        return(invisible(x))
    }
    values <- unclass(x)
    text <- format(values, digits = digits, justify = justify)
    text[is.na(values)] <- na.print
    if (zero.print != "0") {
        text[!is.na(values) & values == 0] <- zero.print
    }
    print(`attributes<-`(text, .shapeOf(x)), quote = quote, right = right, ...)
    invisible(x)
}

.column_label <- function(name) if (is.na(name) && !.follows("PlainFrameLabels")) "NA" else name
# A formatted column as a character matrix with a header for each of its own columns.
.columnBlock <- function(column, name) {
    name <- .column_label(name)
    if (length(dim(column)) > 2L) {
        column <- as.matrix(as.data.frame.array(unclass(column), optional = TRUE))
    } else if (is.data.frame(column)) {
        blocks <- unname(Map(.columnBlock, column, names(column)))
        column <- do.call(cbind, c(list(matrix("", nrow(column), 0L)), blocks))
    }
    if (length(dim(column)) != 2L) {
        return(matrix(unclass(column), ncol = 1L, dimnames = list(NULL, name)))
    }
    parts <- if (is.null(colnames(column))) seq_len(ncol(column)) else colnames(column)
    if (ncol(column) != 1L) {
        name <- sprintf("%s.%s", name, parts)
    } else if (!is.null(colnames(column))) {
        name <- parts
    }
    matrix(unclass(column), nrow(column), dimnames = list(NULL, name))
}
print.data.frame <- function(x, ..., digits = NULL, quote = FALSE, right = TRUE, row.names = TRUE, max = NULL) {
    rows <- length(attr(x, "row.names"))
    if (!length(x)) {
        cat("data frame with 0 columns and", rows, if (rows == 1L) "row\n" else "rows\n")
    } else if (!rows) {
        print.default(names(x), quote = FALSE)
        cat("<0 rows> (or 0-length row.names)\n")
    } else {
        if (is.null(max)) {
            max <- getOption("max.print", 99999L)
        }
        shown <- min(rows, max %/% length(x))
        part <- if (shown < rows) x[seq_len(shown), , drop = FALSE] else x
        columns <- .formatted_columns(part, digits = digits, na.encode = FALSE)
        text <- do.call(cbind, unname(Map(.columnBlock, columns, names(columns) %||% "")))
        rownames(text) <- if (isTRUE(row.names)) {
            row.names(part)
        } else if (isFALSE(row.names)) {
            rep("", shown)
        } else {
            row.names
        }
        print(text, ..., quote = quote, right = right, max = max)
        if (shown < rows) cat(" [ reached 'max' / getOption(\"max.print\") -- omitted", rows - shown, "rows ]\n")
    }
    invisible(x)
}
prmatrix <- function(x, rowlab = rownames(x), collab = colnames(x), quote = TRUE, right = FALSE, na.print = NULL) {
    x <- as.matrix(x)
    print.default(
        matrix(x, nrow(x), dimnames = list(rowlab, collab)),
        quote = quote,
        right = right,
        na.print = na.print
    )
    invisible(x)
}
`[.listof` <- `[.simple.list`
`[.Dlist` <- `[.simple.list`
as.data.frame.noquote <- function(x, ..., nm = deparse1(substitute(x))) as.data.frame.vector(x, ..., nm = nm)
