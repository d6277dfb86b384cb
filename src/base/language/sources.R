# References to stretches of source text.

srcfile <- function(filename, encoding = "native.enc", Enc = "unknown") {
    details <- list(filename = filename, wd = getwd(), encoding = encoding, Enc = Enc, timestamp = file.mtime(filename))
    `class<-`(list2env(details, parent = emptyenv()), "srcfile")
}
srcfilecopy <- function(filename, lines, timestamp = Sys.time(), isFile = FALSE) {
    details <- list(
        filename = filename,
        wd = getwd(),
        lines = .split_lines(as.character(lines)),
        fixedNewlines = TRUE,
        Enc = "unknown",
        timestamp = timestamp,
        isFile = isFile
    )
    `class<-`(list2env(details, parent = emptyenv()), c("srcfilecopy", "srcfile"))
}
.split_lines <- function(text) {
    if (any(grepl("\n", text, fixed = TRUE, useBytes = TRUE))) unlist(strsplit(paste0(text, "\n"), "\n")) else text
}
srcfilealias <- function(filename, srcfile) {
    `class<-`(
        list2env(list(filename = filename, original = srcfile), parent = emptyenv()),
        c("srcfilealias", "srcfile")
    )
}
print.srcfile <- function(x, ...) {
    cat(x$filename, "\n")
    invisible(x)
}
getSrcLines <- function(srcfile, first, last) {
    if (inherits(srcfile, "srcfilealias")) {
        srcfile <- srcfile$original
    }
    lines <- if (is.null(srcfile$lines)) {
        readLines(srcfile$filename, warn = FALSE)
    } else {
        .split_lines(srcfile$lines)
    }
    lines[seq_along(lines) >= first & seq_along(lines) <= last]
}

# The first line and byte, the last line and byte, the two columns, and the two lines as parsed.
srcref <- function(srcfile, lloc) {
    # Columns that are left out equal the bytes, and parsed lines the lines.
    sources <- switch(
        as.character(length(lloc)),
        `4` = c(1:4, 2L, 4L, 1L, 3L),
        `6` = c(1:6, 1L, 3L),
        `8` = 1:8,
        stop("'lloc' must have 4, 6 or 8 elements")
    )
    `attributes<-`(as.integer(lloc)[sources], list(srcfile = srcfile, class = "srcref"))
}
summary.srcref <- function(object, useSource = FALSE, ...) print.srcref(object, useSource)
summary.srcfile <- function(object, ...) {
    writeLines(c(
        file.path(object$wd, object$filename),
        if (inherits(object$timestamp, "POSIXt")) paste("Timestamp:", format(object$timestamp, usetz = TRUE)),
        sprintf("Encoding: \"%s\"", object$encoding %||% object$Enc)
    ))
    invisible(object)
}
.isOpen <- function(srcfile) !is.null(srcfile$conn) && isOpen(srcfile$conn)
# A connection from which `line` is read next.
open.srcfile <- function(con, line, ...) {
    close.srcfile(con)
    con$conn <- textConnection(getSrcLines(con, line, Inf))
    con$line <- line
    invisible(con$conn)
}
open.srcfilecopy <- open.srcfile
open.srcfilealias <- function(con, line, ...) open(con$original, line, ...)
close.srcfile <- function(con, ...) {
    if (!is.null(con$conn)) {
        close(con$conn)
        rm(list = c("conn", "line"), envir = con)
    }
    invisible()
}
close.srcfilealias <- function(con, ...) close(con$original, ...)
as.character.srcref <- function(x, useSource = TRUE, to = x, ...) {
    file <- attr(x, "srcfile")
    if (!useSource) {
        return(sprintf("<srcref: file \"%s\" chars %d:%d to %d:%d>", file$filename, x[1L], x[5L], to[3L], to[6L]))
    }
    lines <- `Encoding<-`(getSrcLines(file, x[7L], to[8L]), "bytes")
    lines[length(lines)] <- substr(lines[length(lines)], 1L, to[4L])
    lines[1L] <- substring(lines[1L], x[2L])
    `Encoding<-`(lines, "UTF-8")
}
print.srcref <- function(x, useSource = TRUE, ...) {
    writeLines(as.character(x, useSource))
    invisible(x)
}
