# Files, folders and other programs.

.Platform <- list(
    OS.type = "unix",
    file.sep = "/",
    dynlib.ext = ".so",
    GUI = "unknown",
    endian = if (serialize(NULL, NULL, xdr = FALSE)[3L] == 0) "big" else "little",
    pkgType = "source",
    path.sep = ":",
    r_arch = ""
)
capabilities <- function(what = NULL, Xchk = FALSE) {
    known <- c(
        "jpeg",
        "png",
        "tiff",
        "tcltk",
        "X11",
        "aqua",
        "http/ftp",
        "sockets",
        "libxml",
        "fifo",
        "cledit",
        "iconv",
        "NLS",
        "Rprof",
        "profmem",
        "cairo",
        "ICU",
        "long.double",
        "libcurl"
    )
    if (!is.null(what)) {
        known <- what[what %in% known]
    }
    # In a bundle without pictures too: `png` then fails and says why, where it would otherwise try X11.
    drawing <- c("jpeg", "png", "tiff", "cairo")
    network <- c("sockets", "http/ftp", "libcurl")
    `names<-`(known %in% c("iconv", "long.double", "fifo", "Rprof", drawing, network), known)
}

file.exists <- function(...) .fileExists(c(...))
file.create <- function(..., showWarnings = TRUE) .createFiles(c(...), showWarnings)
file.remove <- function(...) .removeFiles(c(...))
file.append <- function(file1, file2) .appendFiles(file2, file1)
unlink <- function(x, recursive = FALSE, force = FALSE, expand = TRUE) {
    x <- as.character(x)
    if (expand) {
        # A pattern names itself only if it matches nothing. The home folder is never meant.
        x <- unlist(lapply(setdiff(x, "~"), function(pattern) Find(length, list(Sys.glob(pattern), pattern))))
    } else {
        x <- ifelse(startsWith(x, "~"), file.path(".", x), x)
    }
    x <- as.character(x)
    if (force && recursive) {
        lapply(x, .open_tree)
    }
    invisible(as.integer(!all(.deleteTrees(x, recursive))))
}
# Lets the owner empty a folder and those in it. Links are not followed.
.open_tree <- function(path) {
    if (dir.exists(path) && !nzchar(Sys.readlink(sub("(.)/+$", "\\1", path, useBytes = TRUE)))) {
        Sys.chmod(path, file.mode(path) | "700", use_umask = FALSE)
        lapply(file.path(path, .directoryEntries(path)), .open_tree)
    }
}
file.copy <- function(from, to, overwrite = recursive, recursive = FALSE, copy.mode = TRUE, copy.date = FALSE) {
    if (length(to) == 1L && dir.exists(to)) {
        to <- file.path(to, basename(from))
    }
    if (length(from) > length(to)) {
        stop("more 'from' files than 'to' files")
    }
    copy <- function(from, to) {
        if (dir.exists(from)) {
            if (!recursive) {
                return(FALSE)
            }
            entries <- file.path(from, .directoryEntries(from))
            dir.create(to, showWarnings = FALSE)
            return(all(file.copy(entries, to, overwrite, TRUE, copy.mode, copy.date)))
        }
        if (!file.exists(from) || file.exists(to) && !overwrite) {
            return(FALSE)
        }
        if (normalizePath(from) == normalizePath(to, mustWork = FALSE)) {
            stop("file can't be copied both 'from' and 'to'")
        }
        copied <- if (copy.mode) .copyFiles(from, to) else file.create(to) && file.append(to, from)
        copied && (!copy.date || Sys.setFileTime(to, file.mtime(from)))
    }
    if (length(from)) as.logical(unlist(Map(copy, from, to), use.names = FALSE)) else logical()
}
file.info <- function(..., extra_cols = TRUE) {
    structure(.fileDetails(c(...), extra_cols), class = "data.frame", row.names = c(...))
}
Sys.setFileTime <- function(path, time) {
    seconds <- rep_len(as.double(as.POSIXct(time)), length(path))
    invisible(as.logical(unlist(Map(.setFileTime, path, seconds), use.names = FALSE)))
}
file.size <- function(...) .fileDetails(c(...), FALSE)$size
file.mtime <- function(...) .fileDetails(c(...), FALSE)$mtime
file.mode <- function(...) .fileDetails(c(...), FALSE)$mode
Sys.umask <- function(mode = NA) {
    before <- as.octmode(sub("Umask:\\s*", "", grep("^Umask:", readLines("/proc/thread-self/status"), value = TRUE)))
    if (is.na(mode)) {
        return(before)
    }
    if (as.octmode(mode) != before) {
        .change_umask(as.octmode(mode))
    }
    invisible(before)
}
Sys.chmod <- function(paths, mode = "0777", use_umask = TRUE) {
    mode <- bitwAnd(as.octmode(mode), bitwNot(if (use_umask) Sys.umask() else 0L))
    invisible(as.logical(unlist(Map(.setModes, paths, mode), use.names = FALSE)))
}

# Everything under `folder`, relative to it.
.walkDirectory <- function(folder, hidden, recursive) {
    entries <- .directoryEntries(folder)
    if (!hidden) {
        entries <- entries[!startsWith(entries, ".")]
    }
    inner <- if (recursive) entries[dir.exists(file.path(folder, entries))]
    c(
        entries,
        unlist(lapply(inner, function(name) file.path(name, .walkDirectory(file.path(folder, name), hidden, TRUE))))
    )
}
list.files <- function(
    path = ".",
    pattern = NULL,
    all.files = FALSE,
    full.names = FALSE,
    recursive = FALSE,
    ignore.case = FALSE,
    include.dirs = FALSE,
    no.. = FALSE,
    fixed = FALSE
) {
    listing <- function(folder) {
        names <- c(if (all.files && !recursive && !no..) c(".", ".."), .walkDirectory(folder, all.files, recursive))
        if (recursive && !include.dirs) {
            names <- names[!dir.exists(file.path(folder, names))]
        }
        if (!is.null(pattern)) {
            stems <- basename(names)
            # A name that is not UTF-8 is matched by its bytes.
            is_text <- validUTF8(stems) & validUTF8(pattern)
            matches <- grepl(pattern, stems, ignore.case, fixed = fixed, useBytes = TRUE)
            matches[is_text] <- grepl(pattern, stems[is_text], ignore.case, fixed = fixed)
            names <- names[matches]
        }
        if (full.names) file.path(if (folder == "/") "" else folder, names) else names
    }
    sort(as.character(unlist(lapply(path.expand(path[dir.exists(path)]), listing))))
}
dir <- list.files
list.dirs <- function(path = ".", full.names = TRUE, recursive = TRUE) {
    listing <- function(folder) {
        names <- .walkDirectory(folder, TRUE, recursive)
        names <- names[dir.exists(file.path(folder, names))]
        if (full.names) c(if (recursive) folder, file.path(folder, names)) else c(if (recursive) "", names)
    }
    sort(as.character(unlist(lapply(path.expand(path[dir.exists(path)]), listing))))
}

Sys.which <- function(names) {
    folders <- strsplit(Sys.getenv("PATH"), ":", fixed = TRUE)[[1L]]
    locate <- function(name) {
        places <- if (grepl("/", name, fixed = TRUE)) name else file.path(folders, name)
        c(places[file.access(places, 1L) == 0L & !dir.exists(places)], "")[1L]
    }
    vapply(as.character(names), locate, "")
}
system <- function(
    command,
    intern = FALSE,
    ignore.stdout = FALSE,
    ignore.stderr = FALSE,
    wait = TRUE,
    input = NULL,
    show.output.on.console = TRUE,
    minimized = FALSE,
    invisible = TRUE,
    timeout = 0,
    receive.console.signals = wait
) {
    if (!missing(show.output.on.console) || !missing(minimized) || !missing(invisible)) {
        message("arguments 'show.output.on.console', 'minimized' and 'invisible' are for Windows only")
    }
    line <- if (timeout > 0) paste("timeout", timeout, "sh -c", shQuote(command)) else command
    if (!is.null(input)) {
        feed <- tempfile()
        writeLines(input, feed)
        line <- paste(line, "<", shQuote(feed))
    }
    line <- paste(line, if (ignore.stdout) ">/dev/null", if (ignore.stderr) "2>/dev/null", if (!wait && !intern) "&")
    ended <- .runShell(line, intern, !wait && !intern && !receive.console.signals)
    if (ended$status == 127L) {
        (if (intern) stop else warning)("error in running command")
    }
    if (!intern) {
        return(invisible(ended$status))
    }
    if (ended$status == 0L) {
        return(ended$lines)
    }
    warning(sprintf("running command '%s' had status %d", command, ended$status))
    structure(ended$lines, status = ended$status)
}
system2 <- function(
    command,
    args = character(),
    stdout = "",
    stderr = "",
    stdin = "",
    input = NULL,
    env = character(),
    wait = TRUE,
    minimized = FALSE,
    invisible = TRUE,
    timeout = 0,
    receive.console.signals = wait
) {
    if (!missing(minimized) || !missing(invisible)) {
        message("arguments 'minimized' and 'invisible' are for Windows only")
    }
    redirection <- function(arrow, place) {
        if (is.null(place) || isFALSE(place)) {
            place <- nullfile()
        }
        if (is.character(place) && nzchar(place)) paste(arrow, shQuote(place))
    }
    merged <- isTRUE(stderr) || is.character(stderr) && nzchar(stderr) && identical(stderr, stdout)
    words <- c(
        env,
        shQuote(command),
        args,
        if (!isTRUE(stderr)) redirection(">", stdout),
        if (merged) "2>&1" else redirection("2>", stderr),
        redirection("<", stdin)
    )
    system(
        paste(words, collapse = " "),
        isTRUE(stdout) || isTRUE(stderr),
        wait = wait,
        input = input,
        receive.console.signals = receive.console.signals,
        timeout = timeout
    )
}
readRenviron <- function(path) {
    if (!file.exists(path)) {
        warning(sprintf("file '%s' cannot be opened for reading", path))
        return(invisible(FALSE))
    }
    lines <- gsub("^\\s+|\\s+$", "", readLines(path, warn = FALSE), useBytes = TRUE)
    lines <- lines[nzchar(lines) & !startsWith(lines, "#")]
    is_setting <- grepl("^[^=]+=", lines, useBytes = TRUE)
    if (!all(is_setting)) {
        ignored <- paste0("      ", lines[!is_setting], "\n", collapse = "")
        message(sprintf("\n   File %s contains invalid line(s)\n%s   They were ignored", path, ignored))
    }
    for (line in lines[is_setting]) {
        value <- .expand_variables(sub("^[^=]*=\\s*", "", line, useBytes = TRUE))
        if (nzchar(value)) {
            do.call(Sys.setenv, `names<-`(list(.unquote(value)), sub("\\s*=.*", "", line, useBytes = TRUE)))
        }
    }
    invisible(TRUE)
}
# Replaces `${name}`, `${name-default}` and `${name:-default}`, of which the defaults may hold more.
.expand_variables <- function(text) {
    uses <- gregexpr("\\$\\{(?:(?R)|[^}])*+\\}", text, perl = TRUE, useBytes = TRUE)
    lookup <- function(use) {
        parts <- regmatches(use, regexec("^..([^:-]*)(:?-?)(.*).$", use, useBytes = TRUE))[[1L]]
        value <- Sys.getenv(parts[2L], NA)
        if (is.na(value) || parts[3L] == ":-" && !nzchar(value)) .expand_variables(parts[4L]) else value
    }
    regmatches(text, uses) <- list(vapply(regmatches(text, uses)[[1L]], lookup, ""))
    text
}
# Takes away quotes and backslashes as a shell does, but that a backslash in quotes escapes only the quote.
.unquote <- function(text) {
    parts <- gregexpr("([\"'])(?:\\\\\\1|.)*?(?:\\1|$)|\\\\.", text, perl = TRUE, useBytes = TRUE)
    bare <- function(part) {
        mark <- rawToChar(charToRaw(part)[1L])
        if (mark == "\\") {
            return(sub("^.", "", part, useBytes = TRUE))
        }
        gsub(sprintf("\\\\(%1$s)|%1$s", mark), "\\1", part, useBytes = TRUE)
    }
    regmatches(text, parts) <- list(vapply(regmatches(text, parts)[[1L]], bare, ""))
    text
}
file.show <- function(
    ...,
    header = "",
    title = "R Information",
    delete.file = FALSE,
    pager = getOption("pager"),
    encoding = ""
) {
    files <- c(...)
    header <- rep_len(header, length(files))
    if (is.function(pager)) {
        return(invisible(pager(files, header, title, delete.file)))
    }
    for (i in seq_along(files)) {
        lines <- c(if (nzchar(header[i])) c(header[i], ""), readLines(files[i], encoding = encoding), "")
        if (is.null(pager)) .page(paste0(lines, "\n", collapse = "")) else system(pager, input = lines)
    }
    if (delete.file) {
        unlink(files)
    }
    invisible()
}
