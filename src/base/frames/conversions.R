# Other objects as data frames.

as.data.frame <- function(x, row.names = NULL, optional = FALSE, ...) {
    if (is.null(x)) data.frame() else UseMethod("as.data.frame")
}
as.data.frame.default <- function(x, ...) {
    if (!is.vector(x) && !(is.atomic(x) && .follows("AtomicObjectsAreColumns"))) {
        stop(sprintf("cannot coerce class %s to a data.frame", sQuote(deparse(class(x))[1L])))
    }
    as.data.frame.vector(x, ...)
}
as.data.frame.data.frame <- function(x, row.names = NULL, ...) {
    classes <- oldClass(x)
    class(x) <- classes[match("data.frame", classes):length(classes)]
    .with_row_names(x, row.names)
}
as.data.frame.vector <- function(x, row.names = NULL, optional = FALSE, ..., nm = deparse1(substitute(x))) {
    if (!optional) {
        force(nm)
    }
    if (!is.null(row.names) && length(row.names) != length(x)) {
        if (.follows("FramesCheckArguments")) {
            stop(sprintf("'row.names' is not a character or integer vector of length %d", length(x)))
        }
        warning(sprintf(
            "'row.names' is not a character vector of length %d -- omitting it. Will be an error!",
            length(x)
        ))
        row.names <- NULL
    }
    if (is.null(row.names)) {
        row.names <- if (length(names(x)) && !anyDuplicated(names(x))) names(x) else .set_row_names(length(x))
    }
    if (!is.null(names(x)) && !inherits(x, "AsIs")) {
        names(x) <- NULL
    }
    .new_frame(`names<-`(list(x), if (!optional) nm), row.names)
}
as.data.frame.logical <- as.data.frame.vector
as.data.frame.integer <- as.data.frame.vector
as.data.frame.numeric <- as.data.frame.vector
as.data.frame.complex <- as.data.frame.vector
as.data.frame.raw <- as.data.frame.vector
as.data.frame.factor <- as.data.frame.vector
as.data.frame.ordered <- as.data.frame.vector
as.data.frame.ts <- function(x, ...) if (is.matrix(x)) as.data.frame.matrix(x, ...) else as.data.frame.vector(x, ...)
as.data.frame.character <- function(x, ..., stringsAsFactors = FALSE, nm = deparse1(substitute(x))) {
    as.data.frame.vector(if (stringsAsFactors) factor(x) else x, ..., nm = nm)
}
as.data.frame.model.matrix <- function(x, row.names = NULL, optional = FALSE, ..., nm = deparse1(substitute(x))) {
    if (is.null(row.names)) {
        row.names <- if (.usable_row_names(rownames(x))) rownames(x) else .set_row_names(nrow(x))
    }
    .new_frame(`names<-`(list(x), if (!optional) nm), row.names)
}
as.data.frame.AsIs <- function(x, row.names = NULL, optional = FALSE, ...) {
    (if (length(dim(x)) == 2L) as.data.frame.model.matrix else as.data.frame.vector)(x, row.names, optional, nm = "x")
}
.longest_column_name <- 256L
as.data.frame.list <- function(
    x,
    row.names = NULL,
    optional = FALSE,
    ...,
    cut.names = FALSE,
    col.names = names(x),
    fix.empty.names = TRUE,
    new.names = !missing(col.names),
    check.names = !optional,
    stringsAsFactors = FALSE
) {
    force(new.names)
    if (!new.names && anyNA(col.names) && .follows("PlainFrameLabels")) {
        col.names[is.na(col.names)] <- "NA"
    }
    if (!isFALSE(cut.names)) {
        longest <- if (isTRUE(cut.names)) .longest_column_name else cut.names
        long <- which(nchar(col.names) > longest)
        col.names[long] <- paste(substr(col.names[long], 1L, longest - 6L), "...")
    }
    parts <- `names<-`(unclass(x), col.names)
    .join_columns(parts, parts, row.names, !missing(row.names), check.names, fix.empty.names, stringsAsFactors)
}
as.data.frame.matrix <- function(
    x,
    row.names = NULL,
    optional = FALSE,
    make.names = TRUE,
    ...,
    stringsAsFactors = FALSE
) {
    cells <- unname(unclass(x))
    columns <- lapply(seq_len(ncol(x)), function(j) {
        if (stringsAsFactors && is.character(x)) factor(cells[, j]) else cells[, j]
    })
    numbered <- paste0("V", seq_len(ncol(x)), recycle0 = TRUE)
    names(columns) <- if (!is.null(colnames(x))) {
        ifelse(nzchar(colnames(x)), colnames(x), numbered)
    } else if (!optional) {
        numbered
    }
    # Packages pass `FALSE`, or other labels of the wrong length, to have the rows numbered.
    labels <- row.names %||% rownames(x)
    `.rowNamesDF<-`(.new_frame(columns, .set_row_names(nrow(x))), make.names, if (length(labels) == nrow(x)) labels)
}
as.data.frame.array <- function(x, row.names = NULL, optional = FALSE, ...) {
    if (length(dim(x)) == 1L) {
        return(as.data.frame.vector(c(x), row.names, optional, nm = deparse1(substitute(x))))
    }
    flat <- matrix(x, nrow(x))
    if (!is.null(dimnames(x))) {
        labels <- Map(function(own, n) if (is.null(own)) seq_len(n) else own, dimnames(x)[-1L], dim(x)[-1L])
        dimnames(flat) <- list(rownames(x), do.call(paste, c(unname(expand.grid(labels)), sep = ".")))
    }
    as.data.frame.matrix(flat, row.names, optional, ...)
}
