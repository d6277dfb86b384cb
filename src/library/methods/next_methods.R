# `callNextMethod` and `callGeneric`.

# The frame of the method that `frame` belongs to: a method with extra arguments runs them in an inner function.
.S4_method_frame <- function(frame) {
    for (candidate in c(frame, rev(sys.frames()))) {
        if (exists(".S4_later", candidate, inherits = FALSE)) return(candidate)
    }
    stop("called from outside a method dispatch", call. = FALSE)
}

# Calls `target` with the arguments that the method's frame was given, at their current values.
.S4_pass_on <- function(target, generic, frame) {
    supplied <- .S4_supplied(frame)
    number <- supplied[[1L]]
    given <- supplied[[2L]]
    arguments <- lapply(given, as.name)
    names(arguments) <- replace(given, given == "..." | seq_along(given) == 1L, "")
    if (generic %in% c("[", "[<-")) {
        # An empty subscript counts, so these go by position.
        empty <- sum(!nzchar(names(sys.call(number))[-1L] %||% character(length(sys.call(number)) - 1L))) - 1L
        subscripts <- lapply(c("i", "j")[seq_len(min(empty, 2L))], function(name) {
            if (name %in% given) as.name(name) else quote(expr = )
        })
        arguments <- c(arguments[1L], subscripts, arguments[!given %in% c(given[1L], "i", "j")])
    }
    eval(as.call(c(target, arguments)), frame)
}

# A base function's own code, which an S4 bit on its first two arguments would send back to the methods.
.S4_internal <- function(.generic, .x, ...) {
    plain <- function(value) asS4(value, FALSE, FALSE)
    internal <- get(.generic, baseenv())
    is_binary <- ...length() == 1L && .generic %in% unlist(.S4_groups[c("Arith", "Compare", "Logic", "matrixOps")])
    value <- if (is_binary) internal(plain(.x), plain(..1)) else internal(plain(.x), ...)
    is_like <- function(operand) isS4(operand) && identical(class(value), class(operand))
    if (is_like(.x) || is_binary && is_like(..1)) asS4(value) else value
}

.S4_next_method <- function(...) {
    frame <- .S4_method_frame(parent.frame())
    generic <- frame$.Generic
    target <- if (length(frame$.S4_later)) {
        function(...) .S4_invoke(frame$.S4_later, generic, ...)
    } else if (generic == "initialize") {
        .S4_fill_slots
    } else if (generic == "show") {
        function(object) .S4_show_slots(object)
    } else {
        function(...) .S4_internal(generic, ...)
    }
    if (nargs()) target(...) else .S4_pass_on(target, generic, parent.frame())
}

.S4_call_generic <- function(...) {
    frame <- .S4_method_frame(parent.frame())
    generic <- get(frame$.Generic, frame, mode = "function")
    if (nargs()) generic(...) else .S4_pass_on(generic, frame$.Generic, parent.frame())
}
