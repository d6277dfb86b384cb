# Strings.

substring <- function(text, first, last = 1000000L) {
    count <- max(length(text), length(first), length(last))
    substr(if (length(text) && length(text) < count) rep_len(text, count) else text, first, if (!missing(last)) last)
}
`substring<-` <- function(text, first, last = 1000000L, value) `substr<-`(text, first, if (!missing(last)) last, value)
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
    marks <- if (isTRUE(q) && !.reads_ascii() || identical(q, "UTF-8")) {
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
    if (minlength <= 0L) {
        return(`names<-`(character(length(names.arg)), if (named) names.arg))
    }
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
