# `trace`: a function is replaced by a copy that runs some code on entry, on exit or before chosen steps.

.tracing <- list2env(list(on = TRUE), parent = emptyenv())
tracingState <- function(on = NULL) {
    before <- .tracing$on
    if (!is.null(on)) {
        assign("on", isTRUE(on), .tracing)
    }
    before
}
.doTrace <- function(expr, msg) {
    if (tracingState(FALSE)) {
        on.exit(tracingState(TRUE))
        if (!missing(msg)) {
            cat("Tracing", deparse(sys.call(sys.parent()))[1L], msg, "\n")
        }
        expr
    }
    invisible()
}

# The name that `code` gives or spells, and the environment that holds it.
.trace_target <- function(code, value, where) {
    is_qualified <- is.call(code) && is.symbol(code[[1L]]) && as.character(code[[1L]]) %in% c("::", ":::")
    name <- as.character(
        if (is.character(value) || is.symbol(value)) {
            value
        } else if (is_qualified) {
            code[[3L]]
        } else {
            code
        }
    )
    if (length(name) != 1L) {
        stop("only one function at a time can be traced by rsub", call. = FALSE)
    }
    home <- if (is_qualified) asNamespace(as.character(code[[2L]])) else as.environment(where)
    get(name, home, mode = "function")
    while (!exists(name, home, mode = "function", inherits = FALSE)) {
        home <- parent.env(home)
    }
    list(name = name, home = home)
}
# Puts `new` wherever a package's function is known by its name, and says which package that is.
.replace_traced <- function(target, new, verb) {
    name <- target$name
    old <- get(name, target$home)
    owner <- topenv(environment(old))
    places <- list(target$home)
    if (isNamespace(owner) && identical(get0(name, owner, inherits = FALSE), old)) {
        package <- getNamespaceName(owner)
        users <- lapply(getNamespaceUsers(owner), function(user) parent.env(asNamespace(user)))
        attached <- lapply(intersect(paste0("package:", package), search()), as.environment)
        places <- c(places, owner, attached, users)
        is_public <- name %in% getNamespaceExports(owner)
        message(sprintf('%s function "%s" in package "%s%s"', verb, name, if (is_public) "" else "namespace:", package))
    }
    for (place in Filter(function(place) identical(get0(name, place, inherits = FALSE), old), places)) {
        is_locked <- bindingIsLocked(name, place)
        unlockBinding(name, place)
        assign(name, new, place)
        if (is_locked) lockBinding(name, place)
    }
}
.traced_body <- function(code, tracer, exit, at, print) {
    step <- function(action, label) {
        action <- if (is.character(action)) as.name(action) else action
        as.call(c(quote(.doTrace), if (is.call(action)) action else as.call(list(action)), if (print) label))
    }
    for (place in if (!is.null(tracer)) as.list(at)) {
        code[[place]] <- call("{", step(tracer, paste("step", paste(place, collapse = ","))), code[[place]])
    }
    before <- c(
        if (!is.null(exit)) call("on.exit", step(exit, "on exit")),
        if (!is.null(tracer) && !length(at)) step(tracer, "on entry"),
        if (is.null(tracer) && is.null(exit)) quote(cat("trace:", deparse(sys.call())[1L], fill = TRUE))
    )
    if (length(before)) as.call(c(quote(`{`), before, list(code))) else code
}
trace <- function(
    what,
    tracer = NULL,
    exit = NULL,
    at = NULL,
    print = TRUE,
    signature = NULL,
    where = topenv(parent.frame()),
    edit = FALSE
) {
    .refuse_arguments(edit = !isFALSE(edit))
    target <- .trace_target(substitute(what), what, if (is.function(where)) environment(where) else where)
    original <- .untraced(.function_to_trace(target, signature))
    if (is.primitive(original)) {
        stop("tracing a primitive is not supported by rsub")
    }
    code <- .traced_body(body(original), tracer, exit, at, print)
    traced <- as.function(c(formals(original), list(code)), environment(original))
    kind <- paste0(if (isS4(original)) class(original) else "function", "WithTrace")
    marks <- list(original = original, class = structure(kind, package = "methods"))
    attributes(traced) <- c(attributes(original)[!names(attributes(original)) %in% c("class", "srcref")], marks)
    .put_traced(target, signature, asS4(traced), "Tracing")
    if (is.null(tracer) && is.null(exit)) invisible() else target$name
}
.untraced <- function(fun) attr(fun, "original") %||% fun
.function_to_trace <- function(target, signature) {
    if (is.null(signature)) get(target$name, target$home) else .S4_select(target$name, signature, inherited = FALSE)
}
.put_traced <- function(target, signature, new, verb) {
    if (is.null(signature)) {
        return(.replace_traced(target, new, verb))
    }
    generic <- .S4_describe(target$name)$generic
    .S4_enter(.S4_tables(target$name, generic, .S4_defined)[1L], paste(new@defined, collapse = "#"), new)
}
untrace <- function(what, signature = NULL, where = topenv(parent.frame())) {
    target <- .trace_target(substitute(what), what, if (is.function(where)) environment(where) else where)
    original <- attr(.function_to_trace(target, signature), "original")
    if (!is.null(original)) {
        .put_traced(target, signature, original, "Untracing")
    }
    invisible()
}
