# `example` for packages that `rsub install` built, which have their examples but no help.

# The file of a topic's example, named by its package, or NULL.
.example_file <- function(topic, package, lib.loc) {
    for (folder in find.package(package, lib.loc, quiet = TRUE)) {
        index <- file.path(folder, "R-ex", "topics")
        entries <- if (file.exists(index)) readLines(index)
        found <- entries[startsWith(as.character(entries), paste0(topic, "\t"))]
        if (length(found)) {
            return(`names<-`(file.path(folder, "R-ex", sub(".*\t", "", found[1L])), basename(folder)))
        }
    }
}
.example <- function(
    topic,
    package = NULL,
    lib.loc = NULL,
    character.only = FALSE,
    give.lines = FALSE,
    local = FALSE,
    type = "console",
    echo = TRUE,
    verbose = FALSE,
    setRNG = FALSE,
    ask = FALSE,
    prompt.prefix = abbreviate(topic, 6),
    catch.aborts = FALSE,
    run.dontrun = FALSE,
    run.donttest = FALSE
) {
    if (!character.only) {
        topic <- substitute(topic)
        topic <- if (is.character(topic)) topic else deparse1(topic)
    }
    file <- .example_file(topic, package, lib.loc)
    if (is.null(file)) {
        call <- match.call()
        call[[1L]] <- asNamespace("utils")$.own.example
        call[c("topic", "character.only")] <- list(topic, TRUE)
        return(eval(call, parent.frame()))
    }
    .refuse_arguments(
        type = type != "console",
        verbose = verbose,
        setRNG = !isFALSE(setRNG),
        ask = isTRUE(ask),
        catch.aborts = catch.aborts,
        run.dontrun = run.dontrun,
        run.donttest = run.donttest
    )
    if (give.lines) {
        return(readLines(file))
    }
    library(names(file), lib.loc = lib.loc, character.only = TRUE)
    source(
        file,
        local = if (isTRUE(local)) new.env(parent = globalenv()) else local,
        echo = echo,
        prompt.echo = paste0(prompt.prefix, getOption("prompt")),
        continue.echo = paste0(prompt.prefix, getOption("continue")),
        max.deparse.length = Inf
    )
}
