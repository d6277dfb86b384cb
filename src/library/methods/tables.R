# Defining S4 generics and methods, in the form in which installed packages store them.

.S4_set_generic <- function(
    name,
    def = NULL,
    group = list(),
    valueClass = character(),
    where = topenv(parent.frame()),
    package = NULL,
    signature = NULL,
    useAsDefault = NULL,
    genericFunction = NULL,
    simpleInheritanceOnly = NULL
) {
    where <- as.environment(where)
    existing <- get0(name, where, "function")
    if (is.primitive(existing) && !is.null(def)) {
        text <- "methods can be defined, but the generic function is implicit, and cannot be changed."
        stop(sQuote(name), " dispatches internally;  ", text, call. = FALSE)
    }
    if (.S4_is_internal(name, existing) || is.null(def) && !is.null(attr(existing, "signature"))) {
        return(name)
    }
    kind <- if (is.null(genericFunction)) "standardGeneric" else class(genericFunction)
    useAsDefault <- useAsDefault %||% TRUE
    generic <- .S4_define_generic(name, def, existing, valueClass, where, package, signature, useAsDefault, group, kind)
    if (isTRUE(simpleInheritanceOnly) || !is.null(genericFunction)) {
        generic <- .S4_copy_slots(
            generic,
            genericFunction,
            setdiff(.S4_slot_names(kind), .S4_slot_names("genericFunction"))
        )
        attr(attr(generic, "signature"), "simpleOnly") <- if (isTRUE(simpleInheritanceOnly)) TRUE
        assign(name, generic, if (environmentIsLocked(where)) globalenv() else where)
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
    # The generic for an existing function belongs to that function's package, unless it dispatches differently.
    is_implicit <- is.null(signature) &&
        (is.null(def) || dispatches && identical(default, existing) && !is.null(default))
    owner <- package %||% .S4_home(if (is_implicit && !is.primitive(existing)) environment(existing) else where)
    # The methods package has forms of some base functions that suit methods better, most of them with `...`.
    implicit <- if (is.null(def) && isTRUE(useAsDefault)) {
        topenv(environment(existing))$.__IG__table[[name]] %||% asNamespace("methods")$.__IG__table[[name]]
    }
    if (identical(attr(implicit, "package"), owner)) {
        default <- implicit@default
        signature <- signature %||% implicit@signature
    }
    if (!dispatches) {
        def <- as.function(c(formals(default %||% def %||% existing), call("standardGeneric", name)), where)
    }
    is_standard <- identical(body(def), call("standardGeneric", c(name)))
    if (length(valueClass)) {
        body(def) <- as.call(list(quote(methods::.valueClassTest), body(def), valueClass, name))
    }
    arguments <- formalArgs(def)
    if (!all(signature %in% arguments)) {
        stop("non-argument found in the signature: ", toString(setdiff(signature, arguments)), call. = FALSE)
    }
    signature <- signature %||% if (identical(arguments, "...")) arguments else setdiff(arguments, "...")
    name <- structure(c(name), package = owner)
    environment(def) <- list2env(
        list(.Generic = name, .SigArgs = lapply(signature, as.name)),
        parent = environment(def)
    )
    generic <- .S4_make(
        if (identical(kind, "standardGeneric") && !is_standard) "nonstandardGenericFunction" else kind,
        group = as.list(group),
        .Data = def,
        generic = name,
        package = owner,
        valueClass = valueClass,
        default = .S4_default_method(default, name, signature),
        signature = signature,
        skeleton = as.call(c(as.name(name), lapply(arguments, as.name)))
    )
    # The methods of an earlier generic of this name stay only if they fit the new one.
    for (table in .S4_tables(name, generic, where)) {
        is_unfit <- unlist(eapply(table, function(method) !identical(formalArgs(method), arguments)))
        rm(list = as.character(names(which(is_unfit %||% FALSE))), envir = table)
    }
    .S4_forget()
    assign(name, generic, if (environmentIsLocked(where)) globalenv() else where)
    .S4_store(paste0("groups ", name, ":", owner), NULL)
    lapply(group, .S4_join, name, where)
    generic
}
.S4_default_method <- function(default, name, arguments) {
    if (is.null(default) || is.primitive(default)) {
        return(default)
    }
    any <- .S4_signature_of("ANY", arguments)
    plain <- if (isS4(default)) default@.Data else default
    .S4_make("derivedDefaultMethod", .Data = plain, target = any, defined = any, generic = name)
}
# The tables that get a generic's new methods: the runtime's, and that of `where`.
.S4_tables <- function(name, generic, where) {
    owner <- if (name %in% c("show", "initialize", "coerce", "coerce<-")) "methods" else .S4_owners(generic)[1L]
    key <- sprintf(".__T__%s:%s", if (name == "as.double") "as.numeric" else name, owner)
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
    rm(list = names(.S4_inherited), envir = .S4_inherited)
    .S4_forget()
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
    name <- .S4_name(f)
    generic <- if (isS4(f) && is.function(f)) f else get0(name, where, "function") %||% .S4_generic(name)
    if (.S4_is_internal(name, generic) || is.primitive(get0(name, baseenv())) && isS4(f)) {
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
    model <- generic %||% .S4_model(name)
    if (isFALSE(model) || is.null(attr(model, "signature")) && !name %in% c(.S4_groups$matrixOps, "matrixOps", "@<-")) {
        stop(sprintf("methods may not be defined for primitive function %s", sQuote(name)), call. = FALSE)
    } else if (is.primitive(definition)) {
        stop("primitive functions cannot be methods; they must be enclosed in a regular function", call. = FALSE)
    }
    # Before R 4.4 the methods package knows only one of the matrix operators.
    model <- model %||% definition
    arguments <- c(attr(model, "signature") %||% setdiff(formalArgs(model), "..."))
    definition <- .S4_renamed(if (isS4(definition)) definition@.Data else definition, model, name)
    classes <- .S4_full_signature(name, signature, arguments, formalArgs(definition))
    if (
        is.primitive(get0(name, baseenv())) &&
            is.null(generic) &&
            all(classes %in% c(.S4_data_classes, "NULL")) &&
            length(classes) >= min(length(arguments), 2L)
    ) {
        text <- "the method for function %s and signature %s is sealed and cannot be re-defined"
        stop(
            sprintf(text, sQuote(name), toString(sprintf("%s=\"%s\"", arguments[seq_along(classes)], classes))),
            call. = FALSE
        )
    }
    definition <- .S4_conformed(definition, model, name)
    target <- .S4_signature_of(classes, arguments)
    kind <- if (sealed) "SealedMethodDefinition" else "MethodDefinition"
    method <- .S4_make(
        kind,
        .Data = definition,
        target = target,
        defined = target,
        generic = attr(model, "generic") %||% name
    )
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
    if (is_internal && !length(.S4_listed(f, c("base", "methods"), FALSE)) && !f %in% .S4_generics_in(c(.S4_defined))) {
        return(FALSE)
    }
    for (table in .S4_tables(f, if (!is_internal) generic, where)) {
        rm(list = names(table), envir = table)
    }
    if (exists(f, where, inherits = FALSE) && isS4(generic)) {
        rm(list = f, envir = where)
        if (restore && is.function(generic@default) && generic@package == .S4_home(where)) {
            assign(f, if (isS4(generic@default)) generic@default@.Data else generic@default, where)
        }
    }
    .S4_forget()
    TRUE
}
# `setGenericImplicit`: the generic becomes the form that `setGeneric(name)` gives, and the plain function comes back.
.S4_make_implicit <- function(name, where = topenv(parent.frame()), restore = TRUE) {
    where <- as.environment(where)
    generic <- .S4_generic(name, TRUE, where)
    table <- where$.__IG__table %||% assign(".__IG__table", new.env(), where)
    assign(name, generic, table)
    if (restore && is.function(generic@default)) {
        assign(name, generic@default@.Data, where)
    }
    generic
}
# `cacheMetaData`: makes the classes and methods that an environment holds known, or forgets them.
.S4_take_metadata <- function(where, attach = TRUE, searchWhere = as.environment(where), doCheck = TRUE) {
    where <- as.environment(where)
    for (key in if (!isNamespace(where)) grep("^[.]__[CT]__", names(where), value = TRUE)) {
        if (startsWith(key, ".__C__") && attach) {
            .S4_store(key, where[[key]], NULL)
        } else if (startsWith(key, ".__C__")) {
            rm(list = intersect(key, names(.S4_defined)), envir = .S4_defined)
        } else {
            table <- .S4_defined[[key]] %||% assign(key, new.env(parent = emptyenv()), .S4_defined)
            if (attach) {
                list2env(as.list(where[[key]], all.names = TRUE), table)
            } else {
                rm(list = intersect(names(where[[key]]), names(table)), envir = table)
            }
        }
    }
    .S4_forget()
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
