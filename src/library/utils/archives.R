# Reading zip archives.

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
    if (!identical(unzip, "internal") && !identical(unzip, getOption("unzip"))) {
        stop("unzip() with another program is not supported by rsub", call. = FALSE)
    }
    entries <- .zipEntries(zipfile)
    if (list) {
        minutes <- as.POSIXct(entries$time, "UTC", "%Y-%m-%d %H:%M")
        return(data.frame(Name = entries$name, Length = entries$size, Date = minutes))
    }
    if (!all(files %in% entries$name)) {
        warning("requested file not found in the zip file")
    }
    chosen <- if (is.null(files)) seq_along(entries$name) else match(intersect(files, entries$name), entries$name)
    names <- entries$name[chosen]
    escaping <- grepl("(^|/)[.][.](/|$)", names, useBytes = TRUE)
    if (any(escaping)) {
        stop(sprintf("'%s' would be outside 'exdir'", names[escaping][1L]), call. = FALSE)
    }
    paths <- file.path(exdir, if (junkpaths) basename(names) else names)
    is_folder <- endsWith(names, "/")
    for (folder in unique(c(exdir, dirname(paths), if (!junkpaths) paths[is_folder]))) {
        dir.create(folder, showWarnings = FALSE, recursive = TRUE)
    }
    wanted <- !is_folder & (overwrite | !file.exists(paths))
    .zipExtract(zipfile, chosen[wanted], paths[wanted])
    if (setTimes) {
        Sys.setFileTime(paths[wanted], entries$time[chosen[wanted]])
    }
    invisible(paths[wanted])
}
unz <- function(description, filename, open = "", encoding = getOption("encoding")) {
    entry <- match(filename, .zipEntries(description)$name)
    if (is.na(entry)) {
        stop(sprintf("cannot locate file '%s' in zip file '%s'", filename, description))
    }
    copy <- tempfile()
    .zipExtract(description, entry, copy)
    file(copy, open, encoding = encoding)
}
