# What is built on regular expressions.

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
    .found_strings(x, found, is.na(pattern[1L]), value)
}
# The strings that were found, or their positions. A missing pattern gives a missing answer for each.
.found_strings <- function(x, found, is_unknown, value) {
    if (is_unknown) {
        return(if (value) `names<-`(rep(NA_character_, length(x)), names(x)) else rep(NA_integer_, length(x)))
    }
    if (value) c(x)[found] else seq_along(x)[found]
}
grepv <- function(
    pattern,
    x,
    ignore.case = FALSE,
    perl = FALSE,
    value = TRUE,
    fixed = FALSE,
    useBytes = FALSE,
    invert = FALSE
) {
    grep(pattern, x, ignore.case, perl, value, fixed, useBytes, invert)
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
        if (!length(at)) {
            at <- -1L
        }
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
