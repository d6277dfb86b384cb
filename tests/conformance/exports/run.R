# Runs the cases in a library. A function that the runtime lacks fails only the case that calls it.
dyn.load(commandArgs(TRUE), now = FALSE)
invisible(withCallingHandlers(
    .Call("cases"),
    warning = function(w) {
        .Call("report", "warning", conditionMessage(w))
        invokeRestart("muffleWarning")
    },
    error = function(e) {
        .Call("report", "error", conditionMessage(e))
        .Call("finish")
    },
    interrupt = function(i) {
        .Call("report", "interrupt", "")
        .Call("finish")
    }
))
