# Version numbers.

.make_numeric_version <- function(x, strict = TRUE, regexp, classes = NULL) {
    if (!is.character(x) && length(x) && !is.numeric_version(x) && .follows("VersionsAreText")) {
        stop(sprintf("invalid non-character version specification 'x' (type: %s)", typeof(x)), call. = FALSE)
    }
    text <- `names<-`(as.character(x), names(x))
    valid <- grepl(paste0("^(", regexp, ")$"), text)
    if (strict && !all(valid)) {
        stop("invalid version specification ", paste(sQuote(unique(text[!valid])), collapse = ", "), call. = FALSE)
    }
    text[!valid] <- ""
    `class<-`(lapply(strsplit(text, "[-.]"), as.integer), c(classes, "numeric_version"))
}
numeric_version <- function(x, strict = TRUE) .make_numeric_version(x, strict, "[0-9]+([-.][0-9]+)*")
package_version <- function(x, strict = TRUE) {
    if (is.list(x) && all(c("major", "minor") %in% names(x))) {
        return(R_system_version(paste(x$major, x$minor, sep = ".")))
    }
    .make_numeric_version(x, strict, "[0-9]+([-.][0-9]+)+", "package_version")
}
R_system_version <- function(x, strict = TRUE) {
    .make_numeric_version(x, strict, "[0-9]+([-.][0-9]+){2}", c("R_system_version", "package_version"))
}
.standard_regexps <- function() {
    list(
        valid_package_name = "[[:alpha:]][[:alnum:].]*[[:alnum:]]",
        valid_package_version = "([[:digit:]]+[.-]){1,}[[:digit:]]+",
        valid_R_system_version = "[[:digit:]]+\\.[[:digit:]]+\\.[[:digit:]]+",
        valid_numeric_version = "([[:digit:]]+[.-])*[[:digit:]]+"
    )
}
is.numeric_version <- function(x) inherits(x, "numeric_version")
is.package_version <- function(x) inherits(x, "package_version")
as.numeric_version <- function(x) if (is.numeric_version(x)) x else numeric_version(x)
as.package_version <- function(x) if (is.package_version(x)) x else package_version(x)

format.numeric_version <- function(x, ...) {
    join <- function(parts) if (length(parts)) paste(sprintf("%d", parts), collapse = ".") else NA_character_
    vapply(unclass(x), join, "")
}
as.character.numeric_version <- function(x, ...) as.character(format(x))
toString.numeric_version <- function(x, ...) toString(as.character(x), ...)
print.numeric_version <- function(x, quote = FALSE, ...) {
    if (!length(x)) {
        cat("<0 elements>\n")
    } else if (quote) {
        print(format(x), ...)
    } else {
        print(ifelse(is.na(x), NA_character_, sQuote(format(x))), quote = FALSE, ...)
    }
    invisible(x)
}
.versionKey <- function(x) .version_keys(as.numeric_version(if (is.numeric(x)) as.character(x) else x))
xtfrm.numeric_version <- function(x) match(.versionKey(x), sort(.versionKey(x)))
Ops.numeric_version <- function(e1, e2) {
    .requireComparison(.Generic, nargs(), "numeric_version")
    get(.Generic, baseenv())(.versionKey(e1), .versionKey(e2))
}
Summary.numeric_version <- function(..., na.rm) {
    if (!(.Generic %in% c("min", "max", "range"))) {
        stop(sprintf("%s not defined for \"numeric_version\" objects", .Generic))
    }
    x <- c.numeric_version(...)
    x[match(get(.Generic, baseenv())(xtfrm(x), na.rm = na.rm), xtfrm(x))]
}
c.numeric_version <- function(..., recursive = FALSE) {
    parts <- lapply(list(...), as.numeric_version)
    classes <- unique(lapply(parts, class))
    `class<-`(do.call(c, lapply(parts, unclass)), if (length(classes) == 1L) classes[[1L]] else "numeric_version")
}
`[.numeric_version` <- function(x, i, j) {
    chosen <- lapply(unclass(x)[i], as.integer)
    `class<-`(if (missing(j)) chosen else lapply(chosen, function(parts) parts[j][!is.na(parts[j])]), class(x))
}
`[[.numeric_version` <- function(x, ..., exact = NULL) {
    exact <- exact %||% TRUE
    if (...length() > 1L) {
        unclass(x)[[..1, exact = exact]][..2]
    } else {
        `class<-`(list(unclass(x)[[..1, exact = exact]]), class(x))
    }
}
`[<-.numeric_version` <- function(x, i, j, value) {
    parts <- unclass(x)
    if (missing(j)) {
        parts[i] <- unclass(as.numeric_version(value))
    } else {
        parts[i] <- Map(function(old, new) replace(old, j, as.integer(new)), parts[i], value)
    }
    `class<-`(parts, class(x))
}
# Each part in octal, to a common width, so that the text sorts as the versions do.
.encode_numeric_version <- function(x) {
    parts <- unclass(x)
    width <- max(nchar(sprintf("%o", unlist(parts))), 1L)
    spell <- function(own) {
        paste(sprintf("%0*o", width, c(own, integer(max(lengths(parts)) - length(own)))), collapse = "")
    }
    structure(
        replace(vapply(parts, spell, ""), is.na(x), NA),
        width = width,
        lens = lengths(parts),
        .classes = class(x)
    )
}
.decode_numeric_version <- function(x) {
    width <- attr(x, "width")
    read <- function(text, count) {
        strtoi(substring(text, seq_len(count) * width - width + 1L, seq_len(count) * width), 8L)
    }
    parts <- Map(function(text, count) if (count) read(text, count) else integer(), c(x), attr(x, "lens"))
    `class<-`(unname(parts), union(attr(x, ".classes"), "numeric_version"))
}
`[[<-.numeric_version` <- function(x, ..., value) {
    place <- c(...)
    value <- if (length(place) > 1L) as.integer(value) else unclass(as.numeric_version(value))[[1L]]
    `class<-`(`[[<-`(unclass(x), place, value), class(x))
}
`$.package_version` <- function(x, name) vapply(unclass(x), `[`, 0L, pmatch(name, c("major", "minor", "patchlevel")))
is.na.numeric_version <- function(x) lengths(unclass(x)) == 0L
anyNA.numeric_version <- function(x, recursive = FALSE) any(is.na(x))
rep.numeric_version <- function(x, ...) `class<-`(rep(unclass(x), ...), class(x))
duplicated.numeric_version <- function(x, ...) duplicated(.versionKey(x), ...)
unique.numeric_version <- function(x, ...) x[!duplicated(x, ...)]
as.list.numeric_version <- function(x, ...) lapply(unclass(x), function(parts) `class<-`(list(parts), class(x)))
as.data.frame.numeric_version <- function(x, ..., nm = deparse1(substitute(x))) as.data.frame.vector(x, ..., nm = nm)
`is.na<-.numeric_version` <- function(x, value) `class<-`(`[<-`(unclass(x), value, list(integer())), class(x))
