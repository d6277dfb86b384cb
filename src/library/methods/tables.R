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
    if (simpleInheritanceOnly || !is.null(genericFunction)) {
        .S4_unsupported("setGeneric() with 'simpleInheritanceOnly' or 'genericFunction'")
    }
    where <- as.environment(where)
    existing <- get0(name, where, "function")
    if (!.S4_is_internal(name, existing) && !(is.null(def) && !is.null(attr(existing, "signature")))) {
        .S4_define_generic(name, def, existing, valueClass, where, package, signature, useAsDefault, group)
    }
    name
}
.S4_set_group <- function(
    name,
    def = NULL,
    group = list(),
    valueClass = character(),
    knownMembers = list(),
    package = NULL,
    where = topenv(parent.frame())
) {
    where <- as.environment(where)
    def <- as.function(c(formals(def %||% get(name, where, "function")), call("standardGeneric", name)), where)
    kind <- "groupGenericFunction"
    generic <- .S4_define_generic(name, def, NULL, valueClass, where, package, NULL, FALSE, group, kind)
    assign(name, .S4_set_slot(generic, "groupMembers", as.list(knownMembers)), where)
    name
}
# Lists a generic among the members of a group that was defined at run time.
.S4_join <- function(group, name, where) {
    home <- Find(function(env) exists(group, env, inherits = FALSE), list(where, globalenv()))
    if (!is.null(home) && isS4(home[[group]]) && !bindingIsLocked(group, home)) {
        home[[group]]@groupMembers <- as.list(union(unlist(home[[group]]@groupMembers), name))
    }
}
.S4_checked_value <- function(value, classes, name) {
    if (!any(vapply(classes, function(class) .S4_is(value, class), NA))) {
        stop(
            sprintf(
                "invalid value from generic function %s, class %s, expected %s",
                sQuote(name),
                dQuote(class(value)[1L]),
                paste(dQuote(classes), collapse = " or ")
            ),
            call. = FALSE
        )
    }
    value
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
    useAsDefault = TRUE,
    group = list(),
    kind = "standardGeneric"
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
    # The methods package has forms of some base functions that suit methods better, most of them with `...`.
    implicit <- if (is.null(def) && isTRUE(useAsDefault)) asNamespace("methods")$.__IG__table[[name]]
    if (identical(attr(implicit, "package"), owner)) {
        default <- implicit@default
        signature <- signature %||% implicit@signature
    }
    if (!dispatches) {
        def <- as.function(c(formals(default %||% def %||% existing), call("standardGeneric", name)), where)
    }
    if (length(valueClass)) {
        body(def) <- call(".S4_checked_value", body(def), valueClass, name)
    }
    arguments <- formalArgs(def)
    generic <- .S4_make(
        kind,
        group = as.list(group),
        .Data = def,
        generic = structure(name, package = owner),
        package = owner,
        valueClass = valueClass,
        default = default,
        signature = signature %||% if (identical(arguments, "...")) arguments else setdiff(arguments, "...")
    )
    assign(name, generic, if (environmentIsLocked(where)) globalenv() else where)
    .S4_store(paste0("groups ", name, ":", owner), NULL)
    lapply(group, .S4_join, name, where)
    generic
}
# The tables that get a generic's new methods: the runtime's, and that of `where`.
.S4_tables <- function(name, generic, where) {
    key <- sprintf(".__T__%s:%s", if (name == "as.double") "as.numeric" else name, .S4_owners(generic)[1L])
    homes <- Filter(
        function(home) !is.null(home[[key]]) || !environmentIsLocked(home),
        c(.S4_defined, as.environment(where))
    )
    tables <- lapply(homes, function(home) home[[key]] %||% assign(key, new.env(parent = emptyenv()), home))
    # Packages read a primitive's methods from the table in its generic.
    basic <- if (is.null(generic)) asNamespace("methods")$.BasicFunsList[[name]]
    c(tables, if (is.function(basic)) environment(basic)$.MTable)
}
.S4_enter <- function(tables, key, method) {
    for (table in tables) {
        known <- names(table)[.S4_trimmed(names(table)) == .S4_trimmed(key)]
        if (length(known) && isS4(table[[known[1L]]]) && inherits(table[[known[1L]]], "SealedMethodDefinition")) {
            stop(sprintf("the method for signature %s is sealed and cannot be re-defined", sQuote(key)), call. = FALSE)
        }
        rm(list = known, envir = table)
        if (!is.null(method)) assign(key, method, table)
    }
    .S4_forget()
}
# The classes of a signature in the order of the generic's arguments.
.S4_in_order <- function(signature, arguments) {
    name_of <- function(class) if (is.character(class)) class else c(class@className)
    signature <- if (is.character(signature)) signature else unlist(lapply(c(signature), name_of))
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
# A function with the arguments of a generic that the base library dispatches on, where a method may leave some out.
.S4_model <- function(name) {
    if (name %in% c("Summary", .S4_groups$Summary)) function(x, ..., na.rm = FALSE) NULL else .S4_indexers[[name]]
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
    .refuse_arguments(valueClass = length(valueClass) > 0L)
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
    if (is.null(definition)) {
        .S4_remove_method(name, signature, where)
        return(invisible(name))
    }
    if (is.primitive(definition)) {
        definition <- local({
            primitive <- definition
            function(x, ...) primitive(x, ...)
        })
    }
    arguments <- attr(generic, "signature") %||%
        if (startsWith(name, "[")) {
            c("x", "i", "j", if (name == "[") "drop" else "value")
        } else if (name %in% c("Ops", .S4_groups$Ops, unlist(.S4_groups[.S4_groups$Ops]))) {
            c("e1", "e2")
        } else {
            setdiff(formalArgs(definition), "...")
        }
    classes <- .S4_in_order(signature, arguments)
    model <- generic %||% .S4_model(name)
    omitted <- !is.null(model) & !arguments[seq_along(classes)] %in% c(formalArgs(definition), NA)
    # An argument that the method leaves out must be missing, if the signature goes beyond it.
    classes[omitted & classes == "ANY" & seq_along(classes) < max(0L, which(classes != "ANY"))] <- "missing"
    omitted <- omitted & !classes %in% c("ANY", "missing")
    if (any(omitted)) {
        stop(
            sprintf(
                "in method for %s: formal arguments (%s) omitted in the method definition cannot be in the signature",
                sQuote(name),
                toString(arguments[which(omitted)])
            ),
            call. = FALSE
        )
    }
    if (!is.null(model)) {
        definition <- .S4_conformed(definition, model)
    }
    target <- .S4_signature_of(classes, arguments)
    kind <- if (sealed) "SealedMethodDefinition" else "MethodDefinition"
    method <- .S4_make(kind, .Data = definition, target = target, defined = target, generic = name)
    .S4_enter(.S4_tables(name, generic, where), paste(classes, collapse = "#"), method)
    invisible(name)
}
.S4_remove_method <- function(f, signature = character(), where = topenv(parent.frame())) {
    about <- .S4_describe(f, as.environment(where))
    tables <- .S4_tables(
        .S4_name(f),
        if (!.S4_is_internal(.S4_name(f), get0(.S4_name(f), baseenv()))) about$generic,
        where
    )
    classes <- .S4_in_order(signature, about$arguments %||% names(signature))
    key <- paste(classes, collapse = "#")
    if (!.S4_trimmed(key) %in% .S4_trimmed(unlist(lapply(tables, names)))) {
        warning(
            sprintf("no method found for function %s and signature %s", sQuote(.S4_name(f)), toString(dQuote(classes))),
            call. = FALSE
        )
        return(FALSE)
    }
    .S4_enter(tables, key, NULL)
    TRUE
}
# Removes a generic's methods, and the generic if `where` holds it. `removeMethods` puts a default of its own back.
.S4_remove_generic <- function(f, where = topenv(parent.frame()), restore = FALSE) {
    where <- as.environment(where)
    generic <- get0(f, where, "function", inherits = restore)
    is_internal <- .S4_is_internal(f, get0(f, baseenv()))
    if (!is_internal && !inherits(generic, "genericFunction")) {
        warning(sprintf("generic function %s not found for removal", sQuote(f)), call. = FALSE)
        return(FALSE)
    }
    for (table in .S4_tables(f, if (!is_internal) generic, where)) {
        rm(list = names(table), envir = table)
    }
    if (exists(f, where, inherits = FALSE) && isS4(generic)) {
        rm(list = f, envir = where)
        if (restore && is.function(generic@default) && generic@package == .S4_home(where)) {
            assign(f, generic@default, where)
        }
    }
    .S4_forget()
    TRUE
}
.S4_set_as <- function(from, to, def, replace = NULL, where = topenv(parent.frame())) {
    count <- length(formals(def))
    if (count > 2L && !identical(formalArgs(def), c("from", "to", "strict"))) {
        stop(sprintf(
            "'as' method should have one argument, or match the arguments of coerce(): got  (%s)",
            toString(formalArgs(def))
        ))
    }
    target <- to
    convert <- function(from, to, strict = TRUE) if (count < 2L) def(from) else def(from, target)
    .S4_set_method("coerce", c(from, to), convert, where)
    if (!is.null(replace)) {
        method <- function(from, to, value) replace(from, value)
        .S4_enter(.S4_tables("coerce<-", NULL, where), paste(from, to, sep = "#"), method)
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
