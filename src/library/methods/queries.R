# Finding and listing S4 generics and methods.

.S4_name <- function(f) c(if (is.function(f)) attr(f, "generic") %||% .S4_primitive_name(f) else f)
.S4_primitive_name <- function(f) {
    if (is.primitive(f)) {
        sub('.*"(.*)".*', "\\1", deparse(f))
    } else {
        stop("the function is not an S4 generic", call. = FALSE)
    }
}
# The generic that a name stands for, with its own methods. NULL if it is no generic.
.S4_describe <- function(f, where = globalenv()) {
    name <- .S4_name(f)
    generic <- .S4_generic(f, where = where)
    if (is.null(generic) && !.S4_is_internal(name, get0(name, baseenv()))) {
        return(NULL)
    }
    .S4_note_groups(generic)
    owners <- if (name %in% c(names(.S4_groups), "coerce")) c("base", "methods") else .S4_owners(generic)
    methods <- c(list(), .S4_listed(name, owners))
    default <- attr(generic, "default")
    if (is.function(default) && !is.primitive(default) && !"ANY" %in% .S4_trimmed(names(methods))) {
        methods <- c(methods, ANY = default)
    }
    signatures <- strsplit(as.character(names(methods)), "#", fixed = TRUE)
    width <- max(1L, lengths(signatures))
    signatures <- lapply(signatures, function(classes) c(classes, rep("ANY", width - length(classes))))
    names(methods) <- vapply(signatures, paste, "", collapse = "#")
    named <- lapply(methods, function(method) attr(attr(method, "target"), "names"))
    arguments <- attr(generic, "signature") %||% unlist(named[which.max(lengths(named))], use.names = FALSE)
    sorted <- order(as.character(names(methods)))
    list(
        name = name,
        generic = generic,
        owners = owners,
        arguments = arguments,
        width = width,
        methods = methods[sorted],
        signatures = signatures[sorted]
    )
}

# What `getGeneric` gives. Functions that dispatch by themselves get an object that describes them.
.S4_get_generic <- function(f, mustFind = FALSE, where = parent.frame(), package = "") {
    if (nzchar(package) && package != ".GlobalEnv") {
        where <- asNamespace(package)
    }
    name <- if (is.character(f) || is.primitive(f)) .S4_name(f)
    if (isTRUE(name %in% c("show", "initialize"))) {
        own <- .for.methods[[name]]
        generic <- structure(name, package = "methods")
        return(.S4_make(
            "standardGeneric",
            .Data = own,
            generic = generic,
            package = "methods",
            signature = formalArgs(own)[1L]
        ))
    }
    basic <- if (!is.null(name) && .S4_is_internal(name, get0(name, baseenv()))) {
        asNamespace("methods")$.BasicFunsList[[name]]
    }
    if (is.function(basic)) basic else .S4_generic(f, mustFind, where)
}
.S4_is_generic <- function(f, where = parent.frame(), fdef = NULL, getName = FALSE) {
    about <- .S4_describe(fdef %||% f, as.environment(where))
    found <- !is.null(about$generic) || !is.null(about) && length(.S4_methods(about$name)) > 0L
    if (found && getName) attr(about$generic, "generic") %||% about$name else found
}

.S4_select <- function(f, signature = character(), optional = FALSE, useInherited = TRUE, ..., inherited = TRUE) {
    about <- .S4_describe(f)
    classes <- .S4_in_order(signature, about$arguments %||% names(signature))
    found <- if (is.null(about)) {
        NULL
    } else if (inherited) {
        classes <- c(classes, rep("ANY", max(0L, about$width - length(classes))))
        default <- if (about$name == "show") {
            function(object) if (isS4(object)) .S4_show_slots(object) else print(object)
        } else {
            attr(about$generic, "default") %||% get0(about$name, baseenv())
        }
        methods <- .S4_applicable(.S4_methods(about$name, about$owners), as.list(classes))
        exact <- which(!rep_len(useInherited, length(classes)))
        is_exact <- function(signature) all(c(signature, rep("ANY", length(classes)))[exact] == classes[exact])
        c(
            methods[vapply(strsplit(as.character(names(methods)), "#", fixed = TRUE), is_exact, NA)],
            if (is.function(default) && is_exact("ANY")) default
        )
    } else {
        about$methods[.S4_trimmed(names(about$methods)) == .S4_trimmed(paste(classes, collapse = "#"))]
    }
    if (!length(found)) {
        if (optional) {
            return(NULL)
        }
        stop(sprintf("no method found for function %s and signature %s", sQuote(.S4_name(f)), toString(classes)))
    }
    method <- found[[1L]]
    if (!is.null(attr(method, "defined"))) {
        width <- max(about$width, length(classes))
        about$arguments <- about$arguments %||% attr(attr(method, "defined"), "names")
        padded <- function(classes) .S4_signature_of(c(classes, rep("ANY", width))[seq_len(width)], about$arguments)
        attr(method, "defined") <- padded(attr(method, "defined")@.Data)
        attr(method, "target") <- padded(classes)
        if (attr(method, "generic") != about$name) attr(attr(method, "target"), "generic") <- about$name
    }
    method
}
.S4_signature_of <- function(classes, arguments) {
    .S4_make("signature", .Data = unname(classes), names = as.character(arguments[seq_along(classes)]))
}
.S4_has_method <- function(f, signature = character(), where = topenv(parent.frame())) {
    if (!length(signature)) {
        return(length(.S4_describe(f, as.environment(where))$methods) > 0L)
    }
    method <- .S4_select(f, signature, TRUE)
    !is.null(method) && !is.primitive(method)
}

# The names of the generics that have tables in these environments.
.S4_generics_in <- function(homes) {
    tables <- unlist(lapply(homes, function(home) grep("^[.]__T__", names(home), value = TRUE)))
    sort(unique(sub("^[.]__T__(.*):[^:]*$", "\\1", as.character(tables))))
}
# What `.S4_describe` gives, with only the methods that mention one of `classes`, and that `where` holds.
.S4_narrow <- function(about, classes, where) {
    tables <- if (!is.null(where)) {
        mget(paste0(".__T__", about$name, ":", about$owners), as.environment(where), ifnotfound = list(NULL))
    }
    kept <- (!length(classes) | vapply(about$signatures, function(signature) any(signature %in% classes), NA)) &
        (is.null(where) | .S4_trimmed(names(about$methods)) %in% .S4_trimmed(unlist(lapply(tables, names))))
    about$methods <- about$methods[kept]
    about$signatures <- about$signatures[kept]
    about
}
.S4_find_methods <- function(f, where = NULL, classes = character(), inherited = FALSE, package = "") {
    if (inherited) {
        .S4_unsupported("findMethods(inherited = TRUE)")
    }
    about <- .S4_describe(f, if (nzchar(package)) asNamespace(package) else parent.frame())
    about <- .S4_narrow(about %||% .S4_generic(f, TRUE), classes, where)
    found <- .S4_make(
        "listOfMethods",
        .Data = unname(about$methods),
        names = as.character(names(about$methods)),
        arguments = as.character(about$arguments[seq_len(about$width)]),
        signatures = about$signatures
    )
    if (is.null(about$generic)) found else .S4_set_slot(found, "generic", about$generic)
}

# rsub keeps no table of the methods that calls have inherited, so `inherited` has none to add.
.S4_show_methods <- function(
    f = character(),
    where = topenv(parent.frame()),
    classes = NULL,
    includeDefs = FALSE,
    inherited = !includeDefs,
    printTo = stdout(),
    showEmpty = !missing(f),
    fdef = NULL
) {
    .refuse_arguments(inherited = !missing(inherited) && inherited)
    force(showEmpty)
    only_in <- if (!missing(where)) where
    if (!length(f)) {
        f <- .S4_generics_in(
            if (is.null(only_in)) {
                c(.S4_defined, lapply(loadedNamespaces(), asNamespace))
            } else {
                list(as.environment(where))
            }
        )
    }
    lines_for <- function(generic) {
        name <- .S4_name(generic)
        about <- .S4_describe(fdef %||% generic, as.environment(where))
        about <- if (!is.null(about)) .S4_narrow(about, classes, only_in)
        visible <- if (is.function(generic)) generic else get0(name, as.environment(where), "function")
        if (is.null(about) || is.null(fdef) && !isS4(visible) && !.S4_is_internal(name, visible)) {
            return(c("", sprintf("Function \"%s\":", name), " <not an S4 generic function>"))
        }
        if (!showEmpty && !length(about$methods)) {
            return(NULL)
        }
        entry <- function(method, signature) {
            heading <- toString(sprintf("%s=\"%s\"", about$arguments[seq_along(signature)], signature))
            c(heading, if (includeDefs) c(deparse(method@.Data), "", ""))
        }
        owner <- if (name %in% c("coerce", "initialize", "show")) "methods" else about$owners[1L]
        heading <- sprintf("Function: %s (package %s)", name, owner)
        c(heading, unlist(Map(entry, about$methods, about$signatures), use.names = FALSE), "")
    }
    lines <- as.character(unlist(lapply(c(f), lines_for)))
    if (isFALSE(printTo)) {
        return(lines)
    }
    writeLines(lines, printTo)
    invisible(printTo)
}
# The S4 half of what `utils::methods` lists, for a generic or for a class.
.S4_method_listing <- function(generic.function, class) {
    byclass <- missing(generic.function)
    namespaces <- lapply(loadedNamespaces(), asNamespace)
    generics <- if (byclass) .S4_generics_in(c(.S4_defined, namespaces)) else generic.function
    lineage <- if (byclass) setdiff(.S4_lineage(class), "ANY")
    rows <- lapply(c(generics), function(generic) {
        about <- if (is.character(generic) || isS4(generic) || is.primitive(generic)) .S4_describe(generic)
        if (!is.null(about)) {
            about <- .S4_narrow(about, lineage, NULL)
            home <- function(method) environmentName(topenv(environment(method)))
            from <- vapply(about$methods, home, "", USE.NAMES = FALSE)
            labels <- sprintf("%s,%s-method", about$name, chartr("#", ",", names(about$methods)))
            cbind(labels, replace(from, from == "methods", ""), rep(about$name, length(from)))
        }
    })
    rows <- do.call(rbind, c(list(matrix("", 0L, 3L)), rows))
    always <- rep(TRUE, nrow(rows))
    info <- data.frame(
        visible = always,
        from = rows[, 2L],
        generic = rows[, 3L],
        isS4 = always,
        row.names = unname(rows[, 1L])
    )
    structure(unname(rows[, 1L]), info = info, byclass = byclass, class = "MethodsFunction")
}
.S4_dump_methods <- function(f, file = "", signature = NULL, methods = NULL, where = NULL) {
    methods <- methods %||% .S4_find_methods(f, where, signature)
    definition <- function(method) {
        if (!is.null(attr(method, "defined")) && !inherits(method, "derivedDefaultMethod")) {
            c(sprintf("setMethod(%s, %s,", deparse(f), deparse1(method@defined@.Data)), deparse(method@.Data), ")")
        }
    }
    writeLines(as.character(unlist(lapply(methods, definition))), if (identical(file, "")) stdout() else file)
}

.S4_group_names <- function(fdef, recursive = FALSE, where = topenv(parent.frame())) {
    about <- .S4_describe(fdef, as.environment(where))
    groups <- if (!is.null(about)) lapply(.S4_groups_of(about$name, about$owners), c)
    c(list(), groups, if (recursive) do.call(c, lapply(groups, .S4_group_names, TRUE, where)))
}
