# Runs the examples on a package's help pages, as ordinary work for the compiler to learn from.
# usage: rsub run examples.R PACKAGE SECONDS
arguments <- commandArgs(trailingOnly = TRUE)
package <- arguments[[1]]
seconds <- as.numeric(arguments[[2]])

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
run_for <- function(code, seconds) {
    end <- proc.time()[["elapsed"]] + seconds
    repeat {
        if (!run(code) || proc.time()[["elapsed"]] > end) {
            break
        }
    }
}

library(package, character.only = TRUE)
examples <- lapply(tools::Rd_db(package), example_of)
examples <- Filter(function(code) length(code) > 0 && !any(all.names(code) %in% unsuited), examples)
for (code in examples) {
    grDevices::pdf(NULL)
    run_for(code, seconds / length(examples))
    grDevices::graphics.off()
}
