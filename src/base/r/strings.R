# Strings, and what is built on regular expressions.

substring <- function(text, first, last = 1000000L) {
    count <- max(length(text), length(first), length(last))
    substr(if (length(text) && length(text) < count) rep_len(text, count) else text, first, last)
}
`substring<-` <- function(text, first, last = 1000000L, value) `substr<-`(text, first, last, value)
casefold <- function(x, upper = FALSE) if (upper) toupper(x) else tolower(x)
trimws <- function(x, which = c("both", "left", "right"), whitespace = "[ \t\r\n]") {
    which <- if (missing(which)) "both" else match.arg(which)
    if (which != "right") {
        x <- sub(paste0("^", whitespace, "+"), "", x, perl = TRUE)
    }
    if (which != "left") {
        x <- sub(paste0(whitespace, "+$"), "", x, perl = TRUE)
    }
    x
}

.quoteWith <- function(x, q, plain, curly, tex, custom) {
    marks <- if (isTRUE(q) || identical(q, "UTF-8")) {
        curly
    } else if (identical(q, "TeX")) {
        tex
    } else if (is.character(q) && length(q) >= 4L) {
        q[custom]
    } else {
        c(plain, plain)
    }
    paste0(marks[1L], x, marks[2L], recycle0 = TRUE)
}
sQuote <- function(x, q = getOption("useFancyQuotes", TRUE)) {
    .quoteWith(x, q, "'", c("\u2018", "\u2019"), c("`", "'"), 1:2)
}
dQuote <- function(x, q = getOption("useFancyQuotes", TRUE)) {
    .quoteWith(x, q, "\"", c("\u201c", "\u201d"), c("``", "''"), 3:4)
}
shQuote <- function(string, type = c("sh", "csh", "cmd", "cmd2")) {
    type <- match.arg(type)
    within <- function(mark, text) paste0(mark, text, mark, recycle0 = TRUE)
    switch(
        type,
        cmd = within("\"", sub("(\\\\+)$", "\\1\\1", gsub("(\\\\*)\"", "\\1\\1\\\\\"", string))),
        cmd2 = gsub("([()%!^\"<>&|])", "^\\1", string),
        sh = if (any(grepl("'", string, fixed = TRUE))) {
            within("\"", gsub("([\"$`\\\\])", "\\\\\\1", string))
        } else {
            within("'", string)
        },
        csh = within("'", gsub("'", "'\\''", string, fixed = TRUE))
    )
}

# rsub's messages are in English only.
gettext <- function(..., domain = NULL, trim = TRUE) unlist(lapply(list(...), as.character))
gettextf <- function(fmt, ..., domain = NULL, trim = TRUE) sprintf(fmt, ...)
ngettext <- function(n, msg1, msg2, domain = NULL) {
    if (length(n) != 1L || is.na(n) || n < 0) {
        stop("invalid 'n' argument")
    }
    if (n == 1) msg1 else msg2
}
bindtextdomain <- function(domain, dirname = NULL) dirname

grep <- function(
    pattern,
    x,
    ignore.case = FALSE,
    perl = FALSE,
    value = FALSE,
    fixed = FALSE,
    useBytes = FALSE,
    invert = FALSE
) {
    if (!is.character(x)) {
        x <- `names<-`(as.character(x), names(x))
    }
    found <- grepl(pattern, x, ignore.case, perl, fixed, useBytes) != invert & !is.na(x)
    if (value) c(x)[found] else seq_along(x)[found]
}
gregexec <- function(pattern, text, ignore.case = FALSE, perl = FALSE, fixed = FALSE, useBytes = FALSE) {
    groups <- .allGroups(pattern, text, ignore.case, perl, fixed, useBytes)
    lapply(groups, function(matches) {
        if (!isTRUE(matches[[1L]][1L] > 0L)) {
            return(matches[[1L]])
        }
        columns <- function(parts) do.call(cbind, lapply(parts, c))
        structure(
            columns(matches),
            match.length = columns(lapply(matches, attr, "match.length")),
            useBytes = attr(matches[[1L]], "useBytes"),
            index.type = "chars"
        )
    })
}
# The text of `x` from `first` to `last`, which count bytes if the match `m` does.
.matchedText <- function(x, first, last, m) {
    if (!isTRUE(attr(m, "useBytes"))) {
        return(substring(x, first, last))
    }
    `Encoding<-`(substring(`Encoding<-`(x, "bytes"), first, last), "unknown")
}
regmatches <- function(x, m, invert = FALSE) {
    if (length(x) != length(m)) {
        stop(sprintf("%s and %s must have the same length", sQuote("x"), sQuote("m")))
    }
    x <- `names<-`(as.character(x), names(x))
    if (!is.list(m)) {
        sizes <- attr(m, "match.length")
        if (isFALSE(invert)) {
            return(.matchedText(x, m, m + sizes - 1L, m)[which(m > 0L)])
        }
        m <- Map(structure, c(m), match.length = sizes, useBytes = isTRUE(attr(m, "useBytes")))
    }
    pieces <- function(text, at) {
        if (is.na(at[1L]) || at[1L] == -1L) {
            return(
                if (isFALSE(invert)) {
                    character()
                } else if (is.na(at[1L])) {
                    NA_character_
                } else {
                    text
                }
            )
        }
        after <- c(at) + c(attr(at, "match.length"))
        if (isFALSE(invert)) {
            return(`attributes<-`(.matchedText(text, at, after - 1L, at), .shapeOf(at)))
        }
        starts <- c(1L, rbind(c(at), after))
        all <- .matchedText(text, starts, c(starts[-1L] - 1L, .Machine$integer.max), at)
        if (is.na(invert)) all else all[c(TRUE, FALSE)]
    }
    `names<-`(Map(pieces, unname(x), m), names(x))
}
`regmatches<-` <- function(x, m, invert = FALSE, value) {
    pieces <- regmatches(x, m, NA)
    if (!is.list(m) && !invert) {
        found <- which(m > 0L)
        value <- `[<-`(vector("list", length(x)), found, as.list(rep_len(as.character(value), length(found))))
    }
    join <- function(parts, new) {
        replaced <- seq_along(parts) %% 2L == invert
        if (anyNA(parts) || !any(replaced)) {
            return(parts)
        }
        if (!length(new)) {
            stop("must have replacement values for matches")
        }
        if (anyNA(new)) {
            stop("missing replacement values are not allowed")
        }
        paste(`[<-`(parts, replaced, rep_len(as.character(new), sum(replaced))), collapse = "")
    }
    `names<-`(as.character(unlist(Map(join, pieces, rep_len(as.list(value), length(x))))), names(x))
}
grepRaw <- function(
    pattern,
    x,
    offset = 1L,
    ignore.case = FALSE,
    value = FALSE,
    fixed = FALSE,
    all = FALSE,
    invert = FALSE
) {
    bytes <- function(x) if (is.raw(x)) x else charToRaw(x)
    x <- bytes(x)
    found <- .findBytes(bytes(pattern), x, offset, ignore.case, fixed, all)
    if (!value) {
        return(found$start)
    }
    spans <- Map(seq.int, found$start, length.out = found$length)
    if (invert) {
        x[setdiff(seq_along(x), unlist(spans))]
    } else if (all) {
        lapply(spans, function(span) x[span])
    } else {
        x[unlist(spans)]
    }
}

strwrap <- function(
    x,
    width = 0.9 * getOption("width"),
    indent = 0,
    exdent = 0,
    prefix = "",
    simplify = TRUE,
    initial = prefix
) {
    x <- as.character(x)
    lines <- lapply(seq_along(x), function(i) {
        wrapped <- .wrapText(x[i], width - nchar(prefix, "width"), indent, exdent)
        paste0(c(if (i == 1L) initial else prefix, rep(prefix, length(wrapped) - 1L)), wrapped)
    })
    if (simplify) as.character(unlist(lines)) else lines
}
abbreviate <- function(
    names.arg,
    minlength = 4L,
    use.classes = TRUE,
    dot = FALSE,
    strict = FALSE,
    method = c("left.kept", "both.sides"),
    named = TRUE
) {
    full <- trimws(as.character(names.arg), whitespace = " ")
    distinct <- short <- unique(full)
    both <- match.arg(method) == "both.sides"
    reversed <- function(x) vapply(x, function(text) intToUtf8(rev(utf8ToInt(text))), "", USE.NAMES = FALSE)
    clashes <- function() short %in% short[duplicated(short)]
    pending <- rep(TRUE, length(short))
    while (any(pending)) {
        short[pending] <- .shorten(distinct[pending], minlength, use.classes)
        if (both) {
            short[duplicated(short)] <- reversed(.shorten(
                reversed(distinct[duplicated(short)]),
                minlength,
                use.classes
            ))
        }
        pending <- !strict & clashes()
        minlength <- minlength + 1L
    }
    short <- short[match(full, distinct)]
    if (dot) {
        short <- paste0(short, ifelse(short == full, "", "."))
    }
    `names<-`(short, if (named) names.arg)
}
make.names <- function(names, unique = FALSE, allow_ = TRUE) {
    names <- as.character(names)
    valid <- .syntacticNames(names, allow_)
    if (unique) {
        # Names that were already valid keep their spelling.
        unchanged <- !is.na(names) & valid == names
        priority <- c(which(unchanged), which(!unchanged))
        valid[priority] <- make.unique(valid[priority])
    }
    valid
}

l10n_info <- function() list(MBCS = TRUE, `UTF-8` = TRUE, `Latin-1` = FALSE, codeset = "UTF-8")
.localeNames <- c(
    LC_CTYPE = "C.UTF-8",
    LC_NUMERIC = "C",
    LC_TIME = "C.UTF-8",
    LC_COLLATE = "C.UTF-8",
    LC_MONETARY = "C.UTF-8",
    LC_MESSAGES = "C.UTF-8",
    LC_PAPER = "C.UTF-8",
    LC_MEASUREMENT = "C.UTF-8"
)
.LC.categories <- c("LC_ALL", names(.localeNames))
Sys.getlocale <- function(category = "LC_ALL") {
    if (!(category %in% .LC.categories)) {
        stop("invalid 'category' argument")
    }
    if (.collate_by_bytes()) {
        .localeNames[["LC_COLLATE"]] <- "C"
    }
    if (category == "LC_ALL") {
        paste(names(.localeNames), .localeNames, sep = "=", collapse = ";")
    } else {
        .localeNames[[category]]
    }
}
Sys.setlocale <- function(category = "LC_ALL", locale = "") {
    alike <- c("", "C.UTF-8", Sys.getlocale(category), if (!(category %in% c("LC_ALL", "LC_CTYPE"))) c("C", "POSIX"))
    if (category %in% c("LC_ALL", "LC_COLLATE") && locale %in% alike) {
        .collate_by_bytes(locale %in% c("C", "POSIX"))
    }
    if (locale %in% alike) {
        return(if (nzchar(locale)) locale else Sys.getlocale(category))
    }
    warning(sprintf("request to set locale to \"%s\" cannot be honored: rsub always uses C.UTF-8", locale))
    ""
}
Sys.localeconv <- function() {
    c(
        decimal_point = ".",
        thousands_sep = "",
        grouping = "",
        int_curr_symbol = "",
        currency_symbol = "",
        mon_decimal_point = "",
        mon_thousands_sep = "",
        mon_grouping = "",
        positive_sign = "",
        negative_sign = ""
    )
}
validEnc <- function(x) validUTF8(x) | Encoding(x) %in% c("latin1", "bytes")
letters <- strsplit("abcdefghijklmnopqrstuvwxyz", "")[[1L]]
LETTERS <- toupper(letters)
month.name <- format(.Date(31 * 0:11), "%B")
month.abb <- substr(month.name, 1L, 3L)
char.expand <- function(input, target, nomatch = stop("no match")) {
    found <- charmatch(input, target)
    if (is.na(found)) {
        eval(nomatch)
    }
    target[found]
}

# The rest of `defaults`, with the elements that `given` names in part or gives in order.
.filledIn <- function(defaults, given) {
    `[<-`(
        defaults,
        if (is.null(names(given))) seq_along(given) else pmatch(names(given), names(defaults)),
        as.double(given)
    )
}
.amatch_costs <- function(x = NULL) .filledIn(c(insertions = 1, deletions = 1, substitutions = 1), x)
.amatch_bounds <- function(x = 0.1) {
    bounds <- .filledIn(c(cost = NA, insertions = NA, deletions = NA, substitutions = NA, all = NA_real_), x)
    if (is.na(bounds[["cost"]])) {
        bounds[-1L][is.na(bounds[-1L])] <- if (is.na(bounds[["all"]])) 0.1 else bounds[["all"]]
    }
    bounds
}
agrepl <- function(pattern, x, max.distance = 0.1, costs = NULL, ignore.case = FALSE, fixed = TRUE, useBytes = FALSE) {
    if (!fixed || useBytes) {
        stop("the arguments 'fixed = FALSE' and 'useBytes = TRUE' are not supported by rsub")
    }
    if (length(pattern) != 1L || !nzchar(pattern)) {
        stop("'pattern' must be a non-empty character string")
    }
    weights <- .amatch_costs(costs)
    bounds <- .amatch_bounds(max.distance)
    bounds <- ifelse(
        is.na(bounds),
        Inf,
        ifelse(bounds < 1, ceiling(bounds * nchar(pattern) * c(max(weights), 1, 1, 1, 1)), bounds)
    )
    fold <- if (ignore.case) tolower else as.character
    .withinEdits(fold(pattern), fold(x), bounds, weights)
}
agrep <- function(
    pattern,
    x,
    max.distance = 0.1,
    costs = NULL,
    ignore.case = FALSE,
    value = FALSE,
    fixed = TRUE,
    useBytes = FALSE
) {
    found <- which(agrepl(pattern, x, max.distance, costs, ignore.case, fixed, useBytes))
    if (value) as.character(x)[found] else found
}
