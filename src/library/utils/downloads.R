# Downloading files.

.download_file <- function(
    url,
    destfile,
    method,
    quiet = FALSE,
    mode = "w",
    cacheOK = TRUE,
    extra = getOption("download.file.extra"),
    headers = NULL,
    ...
) {
    if (missing(method)) {
        method <- getOption("download.file.method", "auto")
    }
    method <- match.arg(method, c("auto", "internal", "libcurl", "wget", "curl"))
    if (method %in% c("wget", "curl")) {
        return(asNamespace("utils")$.own.download.file(url, destfile, method, quiet, mode, cacheOK, extra, headers))
    }
    if (!is.character(url) || !is.character(destfile) || !length(url) || length(url) != length(destfile)) {
        stop("'url' and 'destfile' must be character vectors of the same length")
    }
    headers <- c(.http_headers(headers), if (!cacheOK) c(Pragma = "no-cache"))
    download <- function(address, path) .download_one(address, path.expand(path), quiet, startsWith(mode, "a"), headers)
    if (length(url) == 1L) {
        download(url, destfile)
        return(invisible(0L))
    }
    status <- function(i) {
        failed <- function(error) {
            warning(conditionMessage(error), call. = FALSE)
            1L
        }
        tryCatch(download(url[i], destfile[i]), error = failed)
    }
    statuses <- vapply(seq_along(url), status, 0L)
    if (all(statuses != 0L)) {
        stop("cannot download any files")
    } else if (any(statuses != 0L)) {
        warning("some files were not downloaded")
    }
    invisible(structure(0L, retvals = statuses))
}

# The destination is not touched until all has come, so a failure leaves an earlier file whole.
.download_one <- function(address, path, quiet, appends, headers) {
    is_local <- startsWith(address, "file://")
    source <- if (is_local) file(.local_file(address), raw = TRUE) else url(address, headers = headers)
    on.exit(close(source))
    if (!quiet && !is_local) {
        cat("trying URL '", address, "'\n", sep = "", file = stderr())
    }
    withCallingHandlers(open(source, "rb"), error = function(error) {
        if (startsWith(conditionMessage(error), "cannot open the connection")) {
            stop(sprintf("cannot open URL '%s'", address), call. = FALSE)
        }
    })
    whole <- tempfile("download")
    on.exit(unlink(whole), add = TRUE)
    size <- .copy_bytes(source, whole, "wb")
    reading <- file(whole, "rb")
    on.exit(close(reading), add = TRUE)
    .copy_bytes(reading, path, if (appends) "ab" else "wb")
    if (!quiet && !is_local) {
        cat(sprintf("downloaded %.0f bytes\n\n", size), file = stderr())
    }
    0L
}
.local_file <- function(address) {
    paths <- c(substring(address, 8L), utils::URLdecode(substring(address, 8L)))
    if (!any(file.exists(paths))) {
        stop(sprintf("cannot open URL '%s', reason 'No such file or directory'", address), call. = FALSE)
    }
    paths[file.exists(paths)][1L]
}
# Gives how many there were.
.copy_bytes <- function(source, path, mode) {
    writing <- file(path, mode)
    on.exit(close(writing))
    size <- 0
    while (length(bytes <- readBin(source, "raw", 2^20))) {
        writeBin(bytes, writing)
        size <- size + length(bytes)
    }
    size
}
