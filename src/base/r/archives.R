# Reading zip archives, as PKWARE's APPNOTE lays them out.

.zip_number <- function(bytes, at, size) sum(as.double(bytes[at + seq_len(size)]) * 256^(seq_len(size) - 1L))
# One list for each entry of the central directory. `packed()` gives an entry's bytes as they are stored.
.zip_entries <- function(path) {
    bytes <- if (file.exists(path)) readBin(path, "raw", file.size(path)) else raw()
    number <- function(at, size) .zip_number(bytes, at, size)
    ends <- grepRaw(as.raw(c(0x50, 0x4b, 5, 6)), bytes, max(1, length(bytes) - 65557), fixed = TRUE, all = TRUE) - 1
    if (!length(ends)) {
        stop(sprintf("zip file '%s' cannot be opened", path), call. = FALSE)
    }
    at <- number(max(ends) + 16, 4L)
    lapply(seq_len(number(max(ends) + 10, 2L)), function(i) {
        start <- at
        if (number(start, 4L) != 0x02014b50) {
            stop(sprintf("zip file '%s' is damaged, or too large for rsub", path), call. = FALSE)
        }
        at <<- start + 46 + number(start + 28, 2L) + number(start + 30, 2L) + number(start + 32, 2L)
        local <- number(start + 42, 4L)
        stamp <- number(start + 12, 4L) %/% 2^c(25, 21, 16, 11, 5) %% c(128, 16, 32, 32, 64)
        list(
            name = rawToChar(bytes[start + 46 + seq_len(number(start + 28, 2L))]),
            size = number(start + 24, 4L),
            time = sprintf("%d-%02d-%02d %02d:%02d", stamp[1L] + 1980, stamp[2L], stamp[3L], stamp[4L], stamp[5L]),
            method = if (number(start + 8, 2L) %% 2) NA else number(start + 10, 2L),
            checks = bytes[start + c(17:20, 25:28)],
            packed = function() {
                bytes[local + 30 + number(local + 26, 2L) + number(local + 28, 2L) + seq_len(number(start + 20, 4L))]
            }
        )
    })
}
.zip_contents <- function(entry) {
    if (!entry$method %in% c(0, 8)) {
        stop(sprintf("the compression or encryption of '%s' is not supported by rsub", entry$name), call. = FALSE)
    }
    # Deflated data lack only a header and the checks to be a gzip file.
    if (entry$method == 0) {
        entry$packed()
    } else {
        memDecompress(c(as.raw(c(0x1f, 0x8b, 8, integer(7L))), entry$packed(), entry$checks), "gzip")
    }
}
.unzip <- function(
    zipfile,
    files = NULL,
    list = FALSE,
    overwrite = TRUE,
    junkpaths = FALSE,
    exdir = ".",
    unzip = "internal",
    setTimes = FALSE
) {
    entries <- .zip_entries(path.expand(zipfile))
    field <- function(name, type) vapply(entries, `[[`, type, name)
    if (list) {
        return(data.frame(
            Name = field("name", ""),
            Length = field("size", 0),
            Date = as.POSIXct(field("time", ""), "UTC", "%Y-%m-%d %H:%M")
        ))
    }
    if (!all(files %in% field("name", ""))) {
        warning("requested file not found in the zip file")
    }
    extract <- function(entry) {
        if (".." %in% strsplit(entry$name, "/", fixed = TRUE)[[1L]]) {
            stop(sprintf("'%s' would be outside 'exdir'", entry$name), call. = FALSE)
        }
        path <- file.path(exdir, if (junkpaths) basename(entry$name) else entry$name)
        is_folder <- endsWith(entry$name, "/")
        dir.create(if (is_folder && !junkpaths) path else dirname(path), showWarnings = FALSE, recursive = TRUE)
        if (is_folder || !overwrite && file.exists(path)) {
            return(NULL)
        }
        writeBin(.zip_contents(entry), path)
        if (setTimes) {
            Sys.setFileTime(path, entry$time)
        }
        path
    }
    invisible(as.character(unlist(lapply(
        if (is.null(files)) entries else entries[match(files, field("name", ""), 0L)],
        extract
    ))))
}
.for.utils <- list(unzip = .unzip)
unz <- function(description, filename, open = "", encoding = getOption("encoding")) {
    entry <- Find(function(entry) entry$name == filename, .zip_entries(path.expand(description)))
    if (is.null(entry)) {
        stop(sprintf("cannot locate file '%s' in zip file '%s'", filename, description))
    }
    writeBin(.zip_contents(entry), copy <- tempfile())
    file(copy, open, encoding = encoding)
}
