# Prints one line for each argument: its value with sorted attributes and 12 digits, after any warning, or its error.
describe <- function(...) {
    tidy <- function(x) {
        if (!is.atomic(x) && !is.list(x) || is.null(x)) return(x)
        kept <- attributes(x)
        if (is.data.frame(x)) kept$row.names <- list(kept$row.names, .row_names_info(x) < 0)
        attributes(x) <- NULL
        if (is.list(x)) x <- lapply(x, tidy) else if (is.double(x) || is.complex(x)) x <- signif(x, 12)
        if (is.null(kept)) x else c(list(x), lapply(kept[sort(names(kept))], tidy))
    }
    for (code in as.list(substitute(list(...)))[-1]) {
        note <- function(w) {
            cat("warning:", conditionMessage(w), "; ")
            invokeRestart("muffleWarning")
        }
        cat(deparse(code, 500)[1], "=> ")
        cat(tryCatch(withCallingHandlers(deparse(tidy(eval(code, globalenv())), 500), warning = note),
                     error = function(e) paste("error:", conditionMessage(e))), "\n")
    }
}
