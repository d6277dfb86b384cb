# Defining S4 generics and methods, in the form in which installed packages store them.

.S4_set_generic <- function(
    name,
    def = NULL,
    group = list(),
    valueClass = character(),
    where = topenv(parent.frame()),
    package = NULL,
    signature = NULL,
    useAsDefault = TRUE,
    genericFunction = NULL,
    simpleInheritanceOnly = FALSE
) {
    if (length(group) || !is.null(genericFunction)) {
        .S4_unsupported("setGeneric() with 'group' or 'genericFunction'")
    }
    where <- as.environment(where)
    existing <- get0(name, where, "function")
    if (!.S4_is_internal(name, existing) && !(is.null(def) && !is.null(attr(existing, "signature")))) {
        .S4_define_generic(name, def, existing, valueClass, where, package, signature, useAsDefault)
    }
    name
}
# Whether the base library itself looks for this generic's methods.
.S4_is_internal <- function(name, existing) {
    name %in%
        c(
            names(.S4_groups),
            "show",
            "initialize",
            "coerce",
            "as.vector",
            "unlist",
            "lengths",
            "rep_len",
            "rep.int",
            "xtfrm"
        ) ||
        is.primitive(existing)
}
.S4_define_generic <- function(
    name,
    def,
    existing,
    valueClass,
    where,
    package = NULL,
    signature = NULL,
    useAsDefault = TRUE
) {
    if (is.null(def) && is.null(existing)) {
        stop(
            sprintf("must supply a function skeleton for %s, explicitly or via an existing function", sQuote(name)),
            call. = FALSE
        )
    }
    dispatches <- !is.null(def) && "standardGeneric" %in% all.names(body(def))
    if (!is.null(attr(existing, "signature"))) {
        existing <- attr(existing, "default")
    }
    default <- if (is.function(useAsDefault)) {
        useAsDefault
    } else if (!useAsDefault) {
        NULL
    } else if (!dispatches) {
        def %||% existing
    } else if (is.function(existing) && identical(formalArgs(existing), formalArgs(def))) {
        existing
    }
    owner <- package %||% .S4_home(if (is.null(def)) environment(existing) else where)
    if (!dispatches) {
        def <- as.function(c(formals(default %||% def %||% existing), call("standardGeneric", name)), where)
    }
    arguments <- formalArgs(def)
    generic <- .S4_make(
        "standardGeneric",
        .Data = def,
        generic = structure(name, package = owner),
        package = owner,
        valueClass = valueClass,
        default = default,
        signature = signature %||% if (identical(arguments, "...")) arguments else setdiff(arguments, "...")
    )
    assign(name, generic, if (environmentIsLocked(where)) globalenv() else where)
    .S4_forget()
    generic
}
.S4_table <- function(name, generic) {
    key <- sprintf(
        ".__T__%s:%s",
        if (name == "as.double") "as.numeric" else name,
        attr(attr(generic, "generic"), "package") %||% "base"
    )
    .S4_defined[[key]] %||% .S4_store(key, new.env(parent = emptyenv()))
}
# The classes of a signature in the order of the generic's arguments.
.S4_in_order <- function(signature, arguments) {
    signature <- unlist(signature)
    given <- names(signature) %||% character(length(signature))
    places <- match(given, arguments, incomparables = "")
    if (anyNA(places[nzchar(given)])) {
        stop(
            "there are named arguments in the signature that the generic lacks: ",
            toString(setdiff(given, c("", arguments))),
            call. = FALSE
        )
    }
    places[!nzchar(given)] <- setdiff(seq_len(length(arguments) + length(given)), places)[seq_len(sum(!nzchar(given)))]
    replace(rep("ANY", max(places, 1L)), places, signature)
}
# A method takes the arguments that it leaves out, and the defaults that it lacks, from its generic.
.S4_conformed <- function(method, generic) {
    own <- as.list(formals(method))
    all <- as.list(formals(generic))
    if (all(names(own) %in% names(all))) {
        own <- c(own, all)[names(all)]
    }
    for (name in intersect(names(own), names(all))) {
        if (identical(own[[name]], quote(expr = ))) own[name] <- all[name]
    }
    as.function(c(own, list(body(method))), environment(method))
}
.S4_set_method <- function(
    f,
    signature = character(),
    definition,
    where = topenv(parent.frame()),
    valueClass = NULL,
    sealed = FALSE
) {
    where <- as.environment(where)
    name <- if (is.character(f)) c(f) else c(attr(f, "generic"))
    generic <- if (is.function(f)) f else get0(name, where, "function") %||% .S4_generic(name)
    if (.S4_is_internal(name, generic)) {
        generic <- NULL
    } else if (is.null(generic)) {
        stop(sprintf("no existing definition for function %s", sQuote(name)), call. = FALSE)
    } else if (is.null(attr(generic, "signature"))) {
        generic <- .S4_define_generic(name, NULL, generic, character(), where)
    }
    if (is.primitive(definition)) {
        definition <- local({
            primitive <- definition
            function(x, ...) primitive(x, ...)
        })
    }
    if (!is.null(generic)) {
        definition <- .S4_conformed(definition, generic)
    }
    arguments <- attr(generic, "signature") %||%
        if (startsWith(name, "[")) {
            c("x", "i", "j", if (name == "[") "drop" else "value")
        } else {
            setdiff(formalArgs(definition), "...")
        }
    classes <- .S4_in_order(signature, arguments)
    target <- .S4_make("signature", .Data = classes, names = arguments[seq_along(classes)])
    assign(
        paste(classes, collapse = "#"),
        envir = .S4_table(name, generic),
        .S4_make("MethodDefinition", .Data = definition, target = target, defined = target, generic = name)
    )
    .S4_forget()
    invisible(name)
}
.S4_remove_method <- function(f, signature = character(), where = topenv(parent.frame())) {
    generic <- .S4_generic(f, where = where)
    table <- .S4_table(f, generic)
    key <- paste(.S4_in_order(signature, attr(generic, "signature") %||% names(signature)), collapse = "#")
    if (is.null(table[[key]])) {
        return(FALSE)
    }
    rm(list = key, envir = table)
    .S4_forget()
    TRUE
}
.S4_set_as <- function(from, to, def, replace = NULL, where = topenv(parent.frame())) {
    force(def)
    .S4_set_method("coerce", c(from, to), function(from, to, strict = TRUE) def(from), where)
    if (!is.null(replace)) {
        assign(paste(from, to, sep = "#"), function(from, to, value) replace(from, value), .S4_table("coerce<-", NULL))
    }
    invisible("coerce")
}
# The loader runs these after `.onLoad`.
.S4_set_load_action <- function(action, aname = "", where = topenv(parent.frame())) {
    names <- get0(".__A__", where, inherits = FALSE)
    if (!nzchar(aname)) {
        aname <- paste0(".", length(names) + 1L)
    }
    assign(paste0(".__A__", aname), action, where)
    assign(".__A__", union(names, aname), where)
}
