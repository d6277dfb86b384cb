# Integers that are shown in hexadecimal or octal.

.asMode <- function(x, base, mode) {
    if (is.character(x)) {
        x <- `[<-`(strtoi(x, base), is.na(x), NA)
    } else if (is.double(x) && all(x == round(x), na.rm = TRUE)) {
        x <- as.integer(x)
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
as.character.hexmode <- function(x, keepStr = !.follows("ModesAsPlainText"), ...) {
    text <- sub("^0+(.)", "\\1", format(x, ...))
    if (keepStr) text else as.vector(text)
}
as.character.octmode <- as.character.hexmode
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
