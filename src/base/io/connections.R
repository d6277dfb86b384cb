# Connections, and reading and writing on them.

stdin <- function() getConnection(0L)
stdout <- function() getConnection(1L)
stderr <- function() getConnection(2L)
nullfile <- function() "/dev/null"
open <- function(con, ...) UseMethod("open")
close <- function(con, ...) UseMethod("close")
flush <- function(con) UseMethod("flush")
seek <- function(con, ...) UseMethod("seek")
truncate <- function(con, ...) UseMethod("truncate")
rawConnection <- function(object, open = "r") .rawConnection(deparse(substitute(object))[1L], object, open)
textConnection <- function(object, open = "r", local = FALSE, name = deparse(substitute(object))[1L], encoding = "") {
    if (identical(encoding, "bytes") && startsWith(open, "r")) {
        force(name)
        Encoding(object) <- "unknown"
    }
    .textConnection(name, object, open, if (local) parent.frame() else globalenv())
}

isOpen <- function(con, rw = "") {
    state <- summary.connection(con)
    state$opened == "opened" && all(state[c("can read", "can write")[pmatch(rw, c("read", "write"), 0L)]] == "yes")
}
isIncomplete <- function(con) {
    state <- summary.connection(con)
    if (state$class == "textConnection") .hasPartialLine(con) else pushBackLength(con) > 0L || .awaits_more(con)
}
print.connection <- function(x, ...) {
    if (unclass(x) %in% getAllConnections()) {
        cat("A connection with")
        print(`colnames<-`(cbind(unlist(summary.connection(x))), ""))
    } else {
        cat("A connection, specifically, ", sQuote(class(x)[1L]), ", but invalid.\n", sep = "")
    }
    invisible(x)
}
showConnections <- function(all = FALSE) {
    numbers <- getAllConnections()
    states <- matrix(
        unlist(lapply(numbers, summary.connection)),
        ncol = 7L,
        byrow = TRUE,
        dimnames = list(numbers, c("description", "class", "mode", "text", "isopen", "can read", "can write"))
    )
    states[all | numbers > 2L & states[, "isopen"] == "opened", , drop = FALSE]
}
closeAllConnections <- function() {
    sink(type = "message")
    while (sink.number() > 0L) {
        sink()
    }
    for (number in setdiff(getAllConnections(), 0:2)) {
        close(getConnection(number))
    }
}
readline <- function(prompt = "") {
    if (interactive()) {
        return(trimws(.read_console(as.character(prompt))))
    }
    cat(prompt, "\n", sep = "")
    ""
}

write <- function(x, file = "data", ncolumns = if (is.character(x)) 1 else 5, append = FALSE, sep = " ") {
    cat(x, file = file, sep = c(rep(sep, ncolumns - 1), "\n"), append = append)
}
scan <- function(
    file = "",
    what = double(),
    nmax = -1L,
    n = -1L,
    sep = "",
    quote = if (identical(sep, "\n")) "" else "'\"",
    dec = ".",
    skip = 0L,
    nlines = 0L,
    na.strings = "NA",
    flush = FALSE,
    fill = FALSE,
    strip.white = FALSE,
    quiet = FALSE,
    blank.lines.skip = TRUE,
    multi.line = TRUE,
    comment.char = "",
    allowEscapes = FALSE,
    fileEncoding = "",
    encoding = "unknown",
    text,
    skipNul = FALSE
) {
    if (missing(file) && !missing(text) || is.character(file) && nzchar(file)) {
        if (missing(file)) {
            encoding <- "UTF-8"
        }
        source <- if (missing(file)) textConnection(text) else file(file, "r", encoding = fileEncoding)
        on.exit(close(source))
    } else {
        source <- if (is.character(file)) stdin() else file
    }
    if (n > 0L) {
        nmax <- if (is.list(what)) n %/% length(what) else n
    }
    values <- .scan(
        source,
        what,
        nmax,
        sep,
        quote,
        dec,
        skip,
        nlines,
        na.strings,
        flush,
        fill,
        strip.white,
        blank.lines.skip,
        multi.line,
        comment.char,
        allowEscapes,
        encoding,
        skipNul
    )
    count <- if (is.list(what)) max(lengths(values)) else length(values)
    if (!quiet) {
        cat(
            "Read ",
            count,
            if (is.list(what)) " record" else " item",
            if (count != 1L) "s",
            "\n",
            sep = "",
            file = stderr()
        )
    }
    values
}

read.dcf <- function(file, fields = NULL, all = FALSE, keep.white = NULL) {
    found <- .controlFields(readLines(file, warn = FALSE), as.character(keep.white))
    records <- max(0L, found$record)
    if (all) {
        return(.dcf_frame(found, records))
    }
    fields <- fields %||% unique(found$tag)
    result <- matrix(NA_character_, records, length(fields), dimnames = if (length(fields)) list(NULL, fields))
    columns <- match(found$tag, fields)
    wanted <- !is.na(columns)
    result[(found$record + (columns - 1) * records)[wanted]] <- found$value[wanted]
    result
}
# A field that some record repeats is a column of vectors.
.dcf_frame <- function(found, records) {
    column <- function(places) {
        rows <- found$record[places]
        if (!anyDuplicated(rows)) {
            return(replace(rep(NA_character_, records), rows, found$value[places]))
        }
        replace(rep(list(NA_character_), records), unique(rows), split(found$value[places], rows))
    }
    list2DF(lapply(split(seq_along(found$tag), factor(found$tag, unique(found$tag))), column), records)
}
write.dcf <- function(
    x,
    file = "",
    append = FALSE,
    useBytes = FALSE,
    indent = 0.1 * getOption("width"),
    width = 0.9 * getOption("width"),
    keep.white = NULL
) {
    if (!is.matrix(x)) {
        x <- do.call(cbind, lapply(x, as.character))
    }
    field <- function(tag, value) {
        text <- paste0(tag, ": ", value)
        lines <- if (tag %in% keep.white) strsplit(text, "\n")[[1L]] else strwrap(text, width, exdent = indent)
        # A line that goes on a field starts with a blank, and a full stop stands for an empty one.
        later <- sub("^([^ \t])", " \\1", sub("^ [.]", "  .", lines[-1L]))
        c(lines[1L], replace(later, !nzchar(trimws(later)), " ."))
    }
    record <- function(row) c("", unlist(Map(field, colnames(x), x[row, ])[!is.na(x[row, ])]))
    lines <- as.character(unlist(lapply(seq_len(nrow(x)), record))[-1L])
    if (identical(file, "")) {
        file <- stdout()
    } else if (is.character(file)) {
        file <- file(file, if (append) "a" else "w")
        on.exit(close(file))
    }
    writeLines(lines, file, useBytes = useBytes)
}

save <- function(
    ...,
    list = character(),
    file = stop("'file' must be specified"),
    ascii = FALSE,
    version = NULL,
    envir = parent.frame(),
    compress = isTRUE(!ascii),
    compression_level,
    eval.promises = TRUE,
    precheck = TRUE
) {
    names <- c(list, vapply(substitute(...()), as.character, "", USE.NAMES = FALSE))
    if (!eval.promises) {
        stop("save(eval.promises = FALSE) is not supported by rsub")
    }
    absent <- if (precheck) names[!vapply(names, exists, NA, envir = envir)]
    if (length(absent)) {
        stop(sprintf("object%s %s not found", if (length(absent) > 1L) "s" else "", toString(sQuote(absent))))
    }
    objects <- `names<-`(lapply(names, get, envir = envir), names)
    .saveObjects(objects, file, ascii, version, compress, if (!missing(compression_level)) compression_level)
}
save.image <- function(file = ".RData", version = NULL, ascii = FALSE, compress = !ascii, safe = TRUE) {
    save(
        list = ls(globalenv(), all.names = TRUE),
        file = file,
        ascii = ascii,
        version = version,
        envir = globalenv(),
        compress = compress
    )
}
load <- function(file, envir = parent.frame(), verbose = FALSE) {
    if (is.character(file)) {
        file <- gzfile(file)
        on.exit(close(file))
    }
    objects <- .loadObjects(file)
    if (verbose) {
        cat("Loading objects:\n", sprintf("  %s\n", names(objects)), sep = "")
    }
    list2env(objects, envir)
    invisible(as.character(names(objects)))
}
