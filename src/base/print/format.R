# format() and its kin.

format <- function(x, ...) UseMethod("format")
format.default <- function(
    x,
    trim = FALSE,
    digits = NULL,
    nsmall = 0L,
    justify = "left",
    width = NULL,
    na.encode = TRUE,
    scientific = NA,
    big.mark = "",
    big.interval = 3L,
    small.mark = "",
    small.interval = 5L,
    decimal.mark = getOption("OutDec"),
    zero.print = NULL,
    drop0trailing = FALSE,
    ...
) {
    if (is.null(x)) {
        return("NULL")
    }
    if (is.environment(x)) {
        return(.describeEnvironment(as.environment(x)))
    }
    if (is.function(x) || is.call(x) || is.symbol(x)) {
        return(deparse(x, backtick = !is.symbol(x)))
    }
    if (is.expression(x)) {
        return(deparse(x))
    }
    if (typeof(x) == "S4") {
        return(sprintf(
            "<S4 class %s [package %s] with %d slot%s>",
            sQuote(class(x)),
            dQuote(attr(class(x), "package")),
            length(attributes(x)) - 1L,
            if (length(attributes(x)) == 2L) "" else "s"
        ))
    }
    if (is.list(x)) {
        if (missing(trim)) {
            trim <- TRUE
        }
        one <- function(element) {
            if (is.null(element)) {
                return("NULL")
            }
            if (is.object(element) && .follows("ListsFormatByMethod")) {
                return(toString(format(element, trim = trim, digits = digits, nsmall = nsmall, justify = justify, ...)))
            }
            paste(
                collapse = ", ",
                format.default(
                    if (is.list(element)) {
                        unlist(element)
                    } else if (is.atomic(element)) {
                        c(unclass(element))
                    } else {
                        element
                    },
                    trim = trim,
                    digits = digits,
                    nsmall = nsmall,
                    justify = justify,
                    width = width,
                    na.encode = na.encode,
                    scientific = scientific,
                    big.mark = big.mark,
                    decimal.mark = decimal.mark,
                    drop0trailing = drop0trailing,
                    ...
                )
            )
        }
        return(`attributes<-`(vapply(unclass(x), one, "", USE.NAMES = FALSE), .shapeOf(x)))
    }
    if (is.factor(x)) {
        return(format.factor(x, justify = justify, width = width, na.encode = na.encode))
    }
    text <- .formatAtoms(x, trim, digits, nsmall, justify, width, na.encode, scientific, decimal.mark)
    if (is.numeric(x) && !nzchar(decimal.mark)) {
        warning("'decimal.mark' is empty, so that fractions look like whole numbers")
    }
    if (!is.character(x) && (nzchar(big.mark) || nzchar(small.mark) || !is.null(zero.print) || drop0trailing)) {
        text <- prettyNum(
            text,
            big.mark,
            big.interval,
            small.mark,
            small.interval,
            decimal.mark,
            decimal.mark,
            if (trim) "none" else "individual",
            zero.print,
            FALSE,
            drop0trailing
        )
    }
    text
}
.withoutClass <- function(attributes) attributes[names(attributes) != "class"]
.shapeOf <- function(x) attributes(x)[names(attributes(x)) %in% c("names", "dim", "dimnames")]
format.factor <- function(x, ...) format(`attributes<-`(as.character(x), .shapeOf(x)), ...)
format.AsIs <- function(x, width = 12L, ...) {
    plain <- `oldClass<-`(x, setdiff(oldClass(x), "AsIs"))
    if (is.character(x) || is.matrix(x) && is.atomic(x)) {
        return(format(plain, ...))
    }
    elements <- if (is.object(plain)) lapply(seq_along(plain), function(i) plain[i]) else lapply(plain, unlist)
    cells <- vapply(elements, toString, "", width = width %||% 12L, USE.NAMES = FALSE)
    `attributes<-`(format(cells, justify = "right"), if (length(dim(x))) .shapeOf(x))
}
format.data.frame <- function(x, ..., justify = "none") {
    # A matrix or a data frame in a column gives a column for each of its own.
    spread <- function(column, name) {
        if (length(dim(column)) < 2L) {
            return(`names<-`(list(column), .column_label(name)))
        }
        block <- .columnBlock(column, name)
        parts <- lapply(seq_len(ncol(block)), function(j) if (is.list(column)) I(block[, j]) else block[, j])
        `names<-`(parts, colnames(block))
    }
    columns <- .formatted_columns(x, ..., justify = justify)
    columns <- do.call(c, c(list(list()), unname(Map(spread, columns, names(columns) %||% ""))))
    structure(columns, class = "data.frame", row.names = attr(x, "row.names"))
}
.formatted_columns <- function(x, ..., justify = "none") {
    columns <- lapply(unclass(x), function(column) {
        text <- format(column, ..., justify = justify)
        if (is.character(text)) `oldClass<-`(text, "AsIs") else text
    })
    columns[!vapply(columns, function(column) is.data.frame(column) && !length(column), NA)]
}

toString <- function(x, ...) UseMethod("toString")
toString.default <- function(x, width = NULL, collapse = ", ", ...) {
    text <- paste(x, collapse = collapse)
    if (is.null(width) || width == 0 || nchar(text, "width") <= width) {
        text
    } else {
        paste0(strtrim(text, max(6L, width) - 4L), "....")
    }
}

formatDL <- function(x, y, style = c("table", "list"), width = 0.9 * getOption("width"), indent = NULL) {
    if (is.list(x) && length(x) == 2L && missing(y)) {
        return(formatDL(x[[1L]], x[[2L]], style, width, indent))
    }
    if (missing(y) && is.matrix(x)) {
        return(formatDL(x[, 1L], x[, 2L], style, width, indent))
    }
    if (missing(y)) {
        return(formatDL(names(x), unname(x), style, width, indent))
    }
    tabular <- match.arg(style) == "table"
    if (is.null(indent)) {
        indent <- max(width / if (tabular) 3 else 9, 3)
    }
    if (!tabular) {
        return(strwrap(paste0(x, ": ", y), width, exdent = indent))
    }
    margin <- strrep(" ", indent)
    item <- function(term, text) {
        lines <- strwrap(text, width - indent)
        if (nchar(term, "width") > indent - 3) {
            c(term, paste0(margin, lines))
        } else {
            paste0(c(format(term, width = nchar(margin)), rep(margin, length(lines) - 1L)), lines)
        }
    }
    unlist(Map(item, as.character(x), as.character(y)), use.names = FALSE)
}
