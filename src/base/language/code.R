# R code in files and strings.

parse <- function(
    file = "",
    n = NULL,
    text = NULL,
    prompt = "?",
    keep.source = getOption("keep.source"),
    srcfile = NULL,
    encoding = "unknown"
) {
    name <- if (!is.null(text)) {
        "<text>"
    } else if (is.character(file)) {
        file
    } else {
        summary.connection(file)$description
    }
    is_file <- is.null(text) && is.character(file) && nzchar(file)
    if (is.null(text)) {
        text <- readLines(if (identical(file, "")) stdin() else file, warn = FALSE, encoding = encoding)
    }
    if (is.null(srcfile) && isTRUE(keep.source)) {
        srcfile <- srcfilecopy(name, text, if (is_file) file.mtime(file) else Sys.time(), is_file)
    }
    .parseLines(
        text,
        n,
        if (is.character(srcfile)) {
            srcfile
        } else if (is.environment(srcfile)) {
            srcfile$filename
        } else {
            name
        },
        srcfile
    )
}
str2expression <- function(text) if (is.character(text)) .parseLines(text) else stop("argument must be character")
str2lang <- function(s) {
    if (!is.character(s) || length(s) != 1L) {
        stop("argument must be a character string")
    }
    parsed <- .parseLines(s)
    if (length(parsed) != 1L) {
        stop(sprintf("parsing result not of length one, but %d", length(parsed)))
    }
    parsed[[1L]]
}
deparse1 <- function(expr, collapse = " ", width.cutoff = 500L, ...) {
    paste(deparse(expr, width.cutoff, ...), collapse = collapse)
}
..deparseOpts <- c("all", .deparse_options(), "exact")
dput <- function(x, file = "", control = c("keepNA", "keepInteger", "niceNames", "showAttributes")) {
    cat(paste0(deparse(x, 60L, TRUE, control), "\n"), file = file, sep = "")
    invisible(x)
}
dget <- function(file, keep.source = FALSE) eval(parse(file, keep.source = keep.source))
dump <- function(list, file = "dumpdata.R", append = FALSE, control = "all", envir = parent.frame(), evaluate = TRUE) {
    .refuse_arguments(evaluate = !evaluate)
    list <- list[vapply(list, exists, NA, envir = envir)]
    definition <- function(name) {
        c(paste(deparse(as.name(name), backtick = TRUE), "<-"), deparse(get(name, envir), 60L, TRUE, control))
    }
    cat(sprintf("%s\n", unlist(lapply(list, definition))), file = file, sep = "", append = append)
    invisible(list)
}

.widest_deparse <- 500L
source <- function(
    file,
    local = FALSE,
    echo = verbose,
    print.eval = echo,
    exprs,
    spaced = missing(exprs),
    verbose = FALSE,
    prompt.echo = getOption("prompt", "> "),
    max.deparse.length = 150,
    width.cutoff = 60L,
    deparseCtrl = "showAttributes",
    chdir = FALSE,
    catch.aborts = FALSE,
    encoding = "unknown",
    continue.echo = getOption("continue", "+ "),
    skip.echo = 0,
    keep.source = getOption("keep.source")
) {
    envir <- if (is.environment(local)) {
        local
    } else if (local) {
        parent.frame()
    } else {
        globalenv()
    }
    force(spaced)
    if (missing(exprs)) {
        exprs <- parse(file, encoding = encoding, keep.source = keep.source)
    }
    if (chdir && is.character(file)) {
        before <- setwd(dirname(file))
        on.exit(setwd(before))
    }
    result <- NULL
    references <- attr(exprs, "srcref")
    exprs <- as.expression(exprs)
    show <- function(lines, prompted) {
        text <- paste0(ifelse(seq_along(lines) <= prompted, prompt.echo, continue.echo), lines, collapse = "\n")
        if (nchar(text) > max.deparse.length) {
            text <- paste(substr(text, 1L, max.deparse.length), ".... [TRUNCATED] ")
        }
        cat(if (spaced) "\n", text, "\n", sep = "")
    }
    # Shows the source up to line `last`, of which the lines up to `first` start at the prompt.
    show_source <- function(first, last) {
        lines <- getSrcLines(attr(exprs, "srcfile"), skip.echo + 1L, last)
        blanks <- sum(cumsum(nzchar(trimws(lines))) == 0L)
        if (blanks < length(lines)) {
            show(lines[seq_along(lines) > blanks], first - skip.echo - blanks)
        }
        skip.echo <<- max(skip.echo, last)
    }
    for (index in seq_along(exprs)) {
        code <- exprs[[index]]
        if (echo && is.list(references)) {
            show_source(references[[index]][1L], references[[index]][3L])
        } else if (echo) {
            # Lines break where they would inside `expression(...)`.
            lines <- deparse(unname(exprs[index]), min(width.cutoff, .widest_deparse), control = deparseCtrl)
            lines[1L] <- sub("^expression\\(", "", lines[1L])
            lines[length(lines)] <- sub("\\)$", "", lines[length(lines)])
            show(lines, 1L)
        }
        result <- if (catch.aborts) try(withVisible(eval(code, envir))) else withVisible(eval(code, envir))
        if (print.eval && is.list(result) && result$visible) print(result$value)
    }
    if (echo && is.list(references)) {
        show_source(Inf, Inf)
    }
    invisible(result)
}
sys.source <- function(
    file,
    envir = baseenv(),
    chdir = FALSE,
    keep.source = getOption("keep.source.pkgs", FALSE),
    keep.parse.data = getOption("keep.parse.data.pkgs", FALSE),
    toplevel.env = envir
) {
    before <- options(keep.parse.data = keep.parse.data, topLevelEnvironment = as.environment(toplevel.env))
    on.exit(options(before))
    source(file, as.environment(envir), chdir = chdir, keep.source = keep.source)
    invisible()
}
withAutoprint <- function(
    exprs,
    evaluated = FALSE,
    local = parent.frame(),
    print. = TRUE,
    echo = TRUE,
    max.deparse.length = Inf,
    width.cutoff = max(20, getOption("width")),
    deparseCtrl = c("keepInteger", "showAttributes", "keepNA"),
    ...
) {
    if (!evaluated) {
        exprs <- substitute(exprs)
    }
    if (is.call(exprs) && identical(exprs[[1L]], quote(`{`))) {
        exprs <- as.list(exprs)[-1L]
    }
    source(
        exprs = exprs,
        local = local,
        print.eval = print.,
        echo = echo,
        max.deparse.length = max.deparse.length,
        width.cutoff = width.cutoff,
        deparseCtrl = deparseCtrl,
        ...
    )
}
