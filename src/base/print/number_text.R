# Numbers as text, with marks and in C's formats.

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
        is_zero <- grepl("^ *[-+]?0[.,]?0*(e[-+]0+)? *$", x)
        text[is_zero] <- .format.zeros(text[is_zero], zero.print, numeric(sum(is_zero)), replace.zero)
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

.format.zeros <- function(
    x,
    zero.print,
    nx = suppressWarnings(as.numeric(x)),
    replace = FALSE,
    warn.non.fitting = TRUE
) {
    zero <- which(nx == 0)
    if (is.null(zero.print) || !length(zero)) {
        return(x)
    }
    if (is.logical(zero.print)) {
        zero.print <- if (zero.print) "0" else " "
    }
    # The mark takes the place of the first digit, and blanks that of the rest.
    padding <- strrep(" ", pmax(nchar(sub("^[^0]*", "", x[zero])) - nchar(zero.print), 0L))
    widths <- nchar(x[zero])
    if (!replace && warn.non.fitting && any(nchar(zero.print) > widths)) {
        warning("'zero.print' is truncated to fit into formatted zeros; consider 'replace=TRUE'", call. = FALSE)
    }
    # A long mark takes the blanks before the zero too.
    before <- substr(sub("0.*", "", x[zero]), 1L, widths - nchar(zero.print))
    x[zero] <- if (replace) zero.print else substr(paste0(before, zero.print, padding), 1L, widths)
    x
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
    `attr<-`(`attributes<-`(text, .withoutClass(attributes(x))), "Csingle", NULL)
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
