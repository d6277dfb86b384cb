# `callNextMethod` and `callGeneric`.

# The frame of the method that `frame` belongs to: a method with extra arguments runs them in an inner function.
.S4_method_frame <- function(frame) {
    if (exists(".S4_later", frame, inherits = FALSE)) {
        return(frame)
    }
    # The call may be in a promise that other methods force, so the search starts from the frame that made it.
    frames <- sys.frames()
    own <- Position(function(other) identical(other, frame), frames, nomatch = length(frames))
    for (candidate in frames[own:1L]) {
        if (exists(".S4_later", candidate, inherits = FALSE)) return(candidate)
    }
    stop("called from outside a method dispatch", call. = FALSE)
}

# Calls `target` with the arguments that the method's frame was given, at their current values.
.S4_pass_on <- function(target, generic, frame, method_frame = frame) {
    given <- .S4_supplied(frame)[[2L]]
    arguments <- lapply(given, as.name)
    is_unnamed <- given == "..." |
        seq_along(given) == 1L & !(is.name(target) && !is.primitive(get0(generic, baseenv())))
    names(arguments) <- replace(given, is_unnamed, "")
    if (generic == "[" || generic == "[<-") {
        # An empty subscript counts, so these go by position.
        names(arguments)[1L] <- ""
        count <- .S4_supplied(method_frame)[[1L]] - 1L
        subscripts <- lapply(c("i", "j")[seq_len(min(max(count, 0L), 2L))], function(name) {
            if (name %in% given) as.name(name) else quote(expr = )
        })
        arguments <- c(
            arguments[1L],
            subscripts,
            arguments[!given %in% c(given[1L], c("i", "j")[seq_along(subscripts)])]
        )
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
    if (nargs()) target(...) else .S4_pass_on(target, generic, parent.frame(), frame)
}

.S4_call_generic <- function(...) {
    frame <- .S4_method_frame(parent.frame())
    generic <- as.name(frame$.Generic)
    if (!nargs()) {
        return(.S4_pass_on(generic, frame$.Generic, parent.frame(), frame))
    }
    call <- sys.call()
    call[[1L]] <- generic
    eval(call, parent.frame())
}
