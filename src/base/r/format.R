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
            "<S4 class %s [package %s] with %d slots>",
            sQuote(class(x)),
            dQuote(attr(class(x), "package")),
            length(attributes(x)) - 1L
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
    if (is.character(x) || length(oldClass(x)) > 1L && is.atomic(x)) {
        return(format(`oldClass<-`(x, setdiff(oldClass(x), "AsIs")), ...))
    }
    cell <- function(element) toString(format.default(unlist(element), ...), width = if (is.null(width)) 12L else width)
    `attributes<-`(format(vapply(unclass(x), cell, "", USE.NAMES = FALSE), justify = "right"), .shapeOf(x))
}
format.data.frame <- function(x, ..., justify = "none") {
    columns <- lapply(unclass(x), function(column) {
        text <- format(column, ..., justify = justify)
        if (is.character(text)) `oldClass<-`(text, "AsIs") else text
    })
    structure(columns, class = "data.frame", row.names = attr(x, "row.names"))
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

prettyNum <- function(
    x,
    big.mark = "",
    big.interval = 3L,
    small.mark = "",
    small.interval = 5L,
    decimal.mark = getOption("OutDec"),
    input.d.mark = decimal.mark,
    preserve.width = c("common", "individual", "none"),
    zero.print = NULL,
    replace.zero = FALSE,
    drop0trailing = FALSE,
    is.cmplx = NA,
    ...
) {
    preserve.width <- if (is.character(x) || !missing(preserve.width)) match.arg(preserve.width) else "none"
    if (!is.character(x)) {
        x <- `attributes<-`(vapply(x, format, "", ..., decimal.mark = input.d.mark, USE.NAMES = FALSE), .shapeOf(x))
    }
    text <- .markNumbers(
        x,
        big.mark,
        big.interval,
        small.mark,
        small.interval,
        input.d.mark,
        decimal.mark,
        drop0trailing
    )
    if (!is.null(zero.print)) {
        if (is.logical(zero.print)) {
            zero.print <- if (zero.print) "0" else " "
        }
        zero <- grepl("^ *[-+]?0[.,]?0*(e[-+]0+)? *$", x)
        blanks <- function(text) strrep(" ", nchar(text))
        text[zero] <- if (replace.zero) {
            zero.print
        } else {
            paste0(
                sub("0.*", "", x[zero]),
                zero.print,
                substring(blanks(sub("^[^0]*0", "", x[zero])), nchar(zero.print))
            )
        }
    }
    grown <- nchar(text) > nchar(x)
    if (preserve.width != "none" && any(grown, na.rm = TRUE)) {
        # Marks use up the padding before they widen a number.
        least <- if (preserve.width == "common") max(nchar(x), nchar(trimws(text, "left"))) else nchar(x)
        if (preserve.width == "common" || length(unique(nchar(x))) == 1L) {
            least <- max(least, nchar(trimws(text, "left")))
        }
        text <- sprintf("%*s", least, trimws(text, "left"))
    }
    `attributes<-`(text, attributes(x))
}

formatC <- function(
    x,
    digits = NULL,
    width = NULL,
    format = NULL,
    flag = "",
    mode = NULL,
    big.mark = "",
    big.interval = 3L,
    small.mark = "",
    small.interval = 5L,
    decimal.mark = getOption("OutDec"),
    preserve.width = "individual",
    zero.print = NULL,
    replace.zero = TRUE,
    drop0trailing = FALSE
) {
    if (!length(x)) {
        return(character())
    }
    if (length(flag) != 1L) {
        stop("'flag' must be a string, i.e., of length 1")
    }
    if (!is.null(digits) && digits < 0L) {
        digits <- 6L
    }
    if (is.null(width)) {
        width <- if (is.null(digits) || is.character(x)) 0L else digits + 1L
    } else if (width == 0L && !is.null(digits)) {
        width <- digits
    }
    if (is.null(format)) {
        format <- if (is.character(x)) {
            "s"
        } else if ((mode %||% typeof(x)) %in% c("integer", "logical")) {
            "d"
        } else {
            "g"
        }
    }
    if (!(format %in% c("s", "d", "o", "x", "X", "f", "e", "E", "g", "G", "fg"))) {
        stop("'format' must be one of (\"f\", \"e\", \"E\", \"g\", \"G\", \"fg\", \"s\")")
    }
    values <- as.vector(unclass(x))
    flag <- as.character(flag)
    left <- grepl("-", flag, fixed = TRUE) || width < 0L
    if (format == "s" || is.character(x)) {
        blanks <- strrep(" ", pmax.int(0L, abs(width) - nchar(values <- as.character(values), "width")))
        text <- if (left) paste0(values, blanks) else paste0(blanks, values)
    } else if (is.complex(x)) {
        part <- function(values, flag) formatC(values, digits, width, format, flag)
        text <- paste0(part(Re(values), flag), part(Im(values), paste0(flag, "+")), "i")
    } else {
        text <- .formatNumbers(
            as.double(values),
            width,
            if (format == "d") -1L else digits %||% if (format %in% c("o", "x", "X")) -1L else 4L,
            format,
            flag
        )
        # The values that are not finite share one width.
        if (!all(finite <- is.finite(values))) {
            text[!finite] <- format.default(text[!finite], justify = if (left) "left" else "right")
        }
        text <- prettyNum(
            text,
            big.mark,
            big.interval,
            small.mark,
            small.interval,
            decimal.mark,
            ".",
            preserve.width,
            zero.print,
            replace.zero,
            drop0trailing
        )
    }
    `attributes<-`(text, .withoutClass(attributes(x)))
}
format.pval <- function(
    pv,
    digits = max(1L, getOption("digits") - 2L),
    eps = .Machine$double.eps,
    na.form = "NA",
    ...
) {
    text <- rep(na.form, length(pv))
    tiny <- !is.na(pv) & pv < eps
    plain <- !is.na(pv) & !tiny & (pv == 0 | pv >= 1e-3 | pv >= 1e-4 & digits > 1L)
    for (group in list(plain, !is.na(pv) & !tiny & !plain)) {
        text[group] <- format(pv[group], digits = digits, ...)
    }
    digits <- max(1L, digits - 2L)
    room <- if (all(tiny | is.na(pv))) Inf else max(nchar(text[!tiny & !is.na(pv)]))
    if (digits > 1L && digits + 6L > room) {
        digits <- max(1L, room - 7L)
    }
    text[tiny] <- paste0(if (digits == 1L && (room <= 6L || room == Inf)) "<" else "< ", format(eps, digits = digits))
    text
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

.asMode <- function(x, base, mode) {
    if (is.character(x)) {
        x <- `[<-`(strtoi(x, base), is.na(x), NA)
    } else if (is.double(x) && all(x == round(x), na.rm = TRUE)) {
        storage.mode(x) <- "integer"
    }
    if (!is.integer(x)) {
        stop(sprintf("'x' cannot be coerced to class \"%s\"", mode))
    }
    `class<-`(x, mode)
}
.formatMode <- function(x, letter, width) {
    values <- as.vector(unclass(x))
    text <- sprintf(
        paste0("%0*", letter),
        max(width, nchar(sprintf(paste0("%", letter), values[!is.na(values)])), 0L),
        values
    )
    `attributes<-`(`[<-`(text, is.na(values), NA), .shapeOf(x))
}
as.hexmode <- function(x) .asMode(x, 16L, "hexmode")
as.octmode <- function(x) .asMode(x, 8L, "octmode")
format.hexmode <- function(x, width = NULL, upper.case = FALSE, ...) .formatMode(x, if (upper.case) "X" else "x", width)
format.octmode <- function(x, width = NULL, ...) .formatMode(x, "o", width)
as.character.hexmode <- function(x, ...) sub("^0+(.)", "\\1", format(x, ...))
as.character.octmode <- function(x, ...) as.character.hexmode(x, ...)
print.hexmode <- function(x, ...) {
    if (length(x)) {
        print(format(x), ...)
    } else {
        cat("<0-length ", class(x)[1L], ">\n", sep = "")
    }
    invisible(x)
}
print.octmode <- function(x, ...) print.hexmode(x, ...)
`[.hexmode` <- function(x, i) `oldClass<-`(NextMethod("["), oldClass(x))
`[.octmode` <- function(x, i) `oldClass<-`(NextMethod("["), oldClass(x))
`&.hexmode` <- function(a, b) as.hexmode(bitwAnd(as.hexmode(a), as.hexmode(b)))
`|.hexmode` <- function(a, b) as.hexmode(bitwOr(as.hexmode(a), as.hexmode(b)))
`!.hexmode` <- function(a) as.hexmode(bitwNot(a))
`&.octmode` <- function(a, b) as.octmode(bitwAnd(as.octmode(a), as.octmode(b)))
`|.octmode` <- function(a, b) as.octmode(bitwOr(as.octmode(a), as.octmode(b)))
`!.octmode` <- function(a) as.octmode(bitwNot(a))
