# Runs the examples on a package's help pages, as ordinary work for the compiler to learn from.
# It also leaves a sample of those that are quick and work in FOLDER, as scripts: one for each two seconds.
# usage: rsub run examples.R FOLDER PACKAGE SECONDS
arguments <- commandArgs(trailingOnly = TRUE)
folder <- arguments[[1]]
package <- arguments[[2]]
seconds <- as.numeric(arguments[[3]])

# These change the session or the system, or wait, more than they compute.
unsuited <- c(
    "quit", "q", "sink", "detach", "unloadNamespace", "closeAllConnections", "setwd", "system", "system2", "pipe",
    "Sys.sleep", "Sys.setlocale", "setTimeLimit", "gctorture", "trace", "debug", "browser", "readline", "Rprof"
)

example_of <- function(page) {
    file <- tempfile()
    tools::Rd2ex(page, file, commentDonttest = TRUE)
    if (file.exists(file)) parse(file, keep.source = FALSE, encoding = "UTF-8") else expression()
}

# An example may need a package that is absent. What it did until then still counts.
run <- function(code) {
    setTimeLimit(elapsed = 1)
    on.exit(setTimeLimit())
    !inherits(try(source(exprs = code, local = new.env(), print.eval = TRUE), silent = TRUE), "try-error")
}

# A quick example is repeated, so that its functions get compiled, and so that each has about the same weight.
# Gives how many runs ended in time.
run_for <- function(code, seconds) {
    end <- proc.time()[["elapsed"]] + seconds
    runs <- 0
    while (run(code) && proc.time()[["elapsed"]] <= end) {
        runs <- runs + 1
    }
    runs
}

write_script <- function(code, file) {
    script <- bquote({
        suppressMessages(library(.(package)))
        grDevices::pdf(NULL)
        for (turn in 1:10) {
            try(source(exprs = quote(.(as.call(c(as.name("{"), code)))), local = new.env()), silent = TRUE)
        }
    })
    writeLines(deparse(script), file)
}

library(package, character.only = TRUE)
examples <- lapply(tools::Rd_db(package), example_of)
examples <- Filter(function(code) length(code) > 0 && !any(all.names(code) %in% unsuited), examples)
runs <- vapply(examples, FUN.VALUE = 0, function(code) {
    grDevices::pdf(NULL)
    on.exit(grDevices::graphics.off())
    run_for(code, seconds / length(examples))
})

quick <- examples[runs > 0]
set.seed(1)
for (chosen in sample(length(quick), min(length(quick), ceiling(seconds / 2)))) {
    write_script(quick[[chosen]], file.path(folder, paste0(package, "-", chosen, ".R")))
}
