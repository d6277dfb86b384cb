# Time limits and profiles.
reason <- function(x) tryCatch(x, error = conditionMessage)
spin <- function() repeat {}
limited <- function(work, ...) {
    setTimeLimit(..., transient = TRUE)
    work
}
reason(limited(spin(), elapsed = 0.1))
reason(limited(spin(), cpu = 0.1))
reason(limited(for (i in 1:600) Sys.sleep(0.05), elapsed = 0.1))
limited("in time", elapsed = 0.2)
reason(for (i in 1:6) Sys.sleep(0.05))
setTimeLimit(elapsed = 1)
reason(spin())
reason(spin())
setTimeLimit()
setSessionTimeLimit(elapsed = 1)
reason(spin())

code <- tempfile(fileext = ".R")
writeLines(c("busy <- function(x) {", "    for (i in 1:20) sum(sin(x))", "}", "outer_one <- function(x) busy(x)"), code)
source(code, keep.source = TRUE)
x <- runif(1e6)
profile <- tempfile()
Rprof(profile, interval = 0.01, memory.profiling = TRUE, gc.profiling = TRUE, line.profiling = TRUE)
try(outer_one(x))
Rprof(NULL)
readLines(profile, 1)
totals <- summaryRprof(profile)$by.total
totals[c('"outer_one"', '"busy"', '"try"'), "total.pct"] > 70
rownames(summaryRprof(profile, lines = "show")$by.self)[1] == paste0(basename(code), "#2")
Rprof(profile, interval = 0.01, filter.callframes = TRUE)
(function() try(outer_one(x)))()
Rprof(NULL)
c('"busy"', '"try"') %in% rownames(summaryRprof(profile)$by.total)
