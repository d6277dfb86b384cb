# Profiling R code.

.Rprof <- function(
    filename = "Rprof.out",
    append = FALSE,
    interval = 0.02,
    memory.profiling = FALSE,
    gc.profiling = FALSE,
    line.profiling = FALSE,
    filter.callframes = FALSE,
    numfiles = 100L,
    bufsize = 10000L,
    event = c("default", "cpu", "elapsed")
) {
    is_elapsed <- match.arg(event) == "elapsed"
    .stop_profile()
    if (!is.null(filename) && !identical(filename, "")) {
        .start_profile(
            filename,
            append,
            interval,
            memory.profiling,
            gc.profiling,
            line.profiling,
            filter.callframes,
            is_elapsed
        )
    }
    invisible()
}
