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
    owners <- if (name %in% names(.S4_groups)) c("base", "methods") else .S4_owners(generic)
    methods <- c(list(), .S4_listed(name, owners))
    if (name == "coerce") {
        basic <- as.list(environment(asNamespace("methods")$coerce)$.MTable)
        methods <- c(methods, basic[setdiff(names(basic), names(methods))])
    }
    default <- attr(generic %||% asNamespace("methods")$.BasicFunsList[[name]], "default")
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
        return(asNamespace("methods")[[name]])
    }
    basic <- if (!is.null(name) && .S4_is_internal(name, get0(name, baseenv()))) {
        .S4_remember(c("basic", name), .stored_element(asNamespace("methods"), ".BasicFunsList", name))
    }
    if (is.function(basic)) basic else .S4_generic(f, mustFind, where)
}
.S4_is_generic <- function(f, where = parent.frame(), fdef = NULL, getName = FALSE) {
    about <- .S4_describe(fdef %||% f, as.environment(where))
    found <- !is.null(about$generic) || !is.null(about) && length(.S4_methods(about$name)) > 0L
    if (found && getName) attr(about$generic, "generic") %||% about$name else found
}

.S4_select <- function(
    f,
    signature = character(),
    optional = FALSE,
    useInherited = TRUE,
    mlist,
    fdef = NULL,
    verbose = FALSE,
    doCache = FALSE,
    inherited = TRUE
) {
    .refuse_arguments(mlist = !missing(mlist), verbose = verbose)
    about <- .S4_describe(fdef %||% f)
    classes <- .S4_in_order(signature, about$arguments %||% names(signature))
    found <- if (is.null(about)) {
        NULL
    } else if (inherited) {
        classes <- c(classes, rep("ANY", max(0L, about$width - length(classes))))
        default <- switch(
            about$name,
            show = .S4_default_method(.S4_show_default, "show", "object"),
            initialize = .S4_default_method(.S4_fill_slots, "initialize", ".Object"),
            coerce = about$methods[[paste0("ANY#", classes[2L])]],
            if (is.null(about$generic)) get0(about$name, baseenv()) else attr(about$generic, "default")
        )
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
        whose <- if (inherited) "" else sprintf("function '%s' and ", .S4_name(f))
        stop(sprintf("no method found for %ssignature %s", whose, toString(classes)), call. = FALSE)
    }
    method <- found[[1L]]
    if (!isS4(method) && !is.primitive(method) && nzchar(names(found)[1L] %||% "")) {
        defined <- .S4_signature_of(strsplit(names(found)[1L], "#", fixed = TRUE)[[1L]], formalArgs(method))
        method <- .S4_make("MethodDefinition", .Data = method, defined = defined, generic = about$name)
    }
    if (!is.null(attr(method, "defined"))) {
        width <- about$width
        about$arguments <- about$arguments %||% attr(attr(method, "defined"), "names")
        padded <- function(classes) .S4_signature_of(c(classes, rep("ANY", width))[seq_len(width)], about$arguments)
        attr(method, "defined") <- padded(attr(method, "defined")@.Data)
        attr(method, "target") <- padded(classes)
        if (attr(method, "generic") != about$name) attr(attr(method, "target"), "generic") <- about$name
    }
    method
}
.S4_signature_of <- function(classes, arguments) {
    .S4_make(
        "signature",
        .Data = unname(classes),
        names = as.character(arguments[seq_along(classes)]),
        package = vapply(classes, .S4_package_of, "", USE.NAMES = FALSE)
    )
}
# Only a class that is at hand is asked, since a search for it might load packages.
.S4_package_of <- function(class) attr(.S4_defined[[paste0(".__C__", class)]], "package") %||% ""
.S4_has_method <- function(f, signature = character(), where = topenv(parent.frame())) {
    if (!length(signature)) {
        return(length(.S4_describe(f, as.environment(where))$methods) > 0L)
    }
    method <- .S4_select(f, signature, TRUE)
    !is.null(method) && (!is.primitive(method) || length(.S4_methods(.S4_name(f))) > 0L)
}

.S4_all_homes <- function() c(globalenv(), lapply(loadedNamespaces(), asNamespace))
# The environments whose definitions code in `where` sees.
.S4_visible_from <- function(where) {
    imports <- if (isNamespace(where)) lapply(setdiff(names(getNamespaceImports(where)), c("base", "")), asNamespace)
    c(where, imports)
}
# The tables of an attached package are in its namespace.
.S4_holder <- function(env) {
    if (startsWith(environmentName(env), "package:")) asNamespace(.rmpkg(environmentName(env))) else env
}
.S4_table_names <- function(homes) {
    homes <- lapply(homes, .S4_holder)
    sort(unique(as.character(unlist(lapply(homes, function(home) grep("^[.]__T__", names(home), value = TRUE))))))
}
# The names of the generics that have tables in these environments.
.S4_generics_in <- function(homes) sort(unique(sub("^[.]__T__(.*):[^:]*$", "\\1", .S4_table_names(homes))))
.S4_list_generics <- function(where, searchForm = FALSE) {
    tables <- .S4_table_names(if (missing(where)) c(.S4_defined, .S4_all_homes()) else list(as.environment(where)))
    packages <- sub(".*:", "", tables)
    if (searchForm) {
        packages <- ifelse(packages == ".GlobalEnv", packages, paste0("package:", packages))
    }
    .S4_make("ObjectsWithPackage", .Data = sub("^[.]__T__(.*):[^:]*$", "\\1", tables), package = packages)
}
# Those of `homes` that hold a method with this very signature.
.S4_method_homes <- function(f, signature, homes) {
    about <- .S4_describe(f)
    key <- .S4_trimmed(paste(.S4_in_order(signature, about$arguments %||% names(signature)), collapse = "#"))
    holds <- function(home) key %in% .S4_trimmed(names(.S4_narrow(about, NULL, home)$methods))
    if (is.null(about)) list() else Filter(holds, homes)
}
.S4_has_methods <- function(f, where, package = "") {
    about <- .S4_describe(f, if (nzchar(package) && package != ".GlobalEnv") asNamespace(package) else parent.frame())
    if (is.null(about) || missing(where)) {
        return(length(about$methods) > 0L)
    }
    length(.S4_narrow(about, NULL, where)$methods) > 0L
}
# What `.S4_describe` gives, with the methods that calls have inherited, each under the classes of the call.
.S4_with_inherited <- function(about) {
    sources <- .S4_inherited[[about$name]]
    places <- match(.S4_trimmed(sources), .S4_trimmed(names(about$methods)))
    padded <- function(key) c(strsplit(key, "#", fixed = TRUE)[[1L]], rep("ANY", about$width))[seq_len(about$width)]
    added <- lapply(names(sources)[!is.na(places)], padded)
    places <- places[!is.na(places)]
    methods <- c(about$methods, `names<-`(about$methods[places], vapply(added, paste, "", collapse = "#")))
    sorted <- order(as.character(names(methods)))
    about$sources <- `names<-`(about$signatures[places], names(methods)[length(about$methods) + seq_along(places)])
    about$signatures <- c(about$signatures, added)[sorted]
    about$methods <- methods[sorted]
    about
}
# What `.S4_describe` gives, with only the methods that mention one of `classes`, and that `where` holds.
.S4_narrow <- function(about, classes, where) {
    tables <- if (!is.null(where)) {
        mget(
            paste0(".__T__", about$name, ":", about$owners),
            .S4_holder(as.environment(where)),
            ifnotfound = list(NULL)
        )
    }
    kept <- (!length(classes) | vapply(about$signatures, function(signature) any(signature %in% classes), NA)) &
        (is.null(where) | .S4_trimmed(names(about$methods)) %in% .S4_trimmed(unlist(lapply(tables, names))))
    about$methods <- about$methods[kept]
    about$signatures <- about$signatures[kept]
    about
}
.S4_find_methods <- function(f, where = NULL, classes = character(), inherited = FALSE, package = "") {
    about <- .S4_describe(f, if (nzchar(package)) asNamespace(package) else parent.frame())
    about <- about %||% .S4_generic(f, TRUE)
    about <- .S4_narrow(if (inherited) .S4_with_inherited(about) else about, classes, where)
    found <- .S4_make(
        "listOfMethods",
        .Data = unname(about$methods),
        names = as.character(names(about$methods)),
        arguments = as.character(about$arguments[seq_len(about$width)]),
        signatures = about$signatures
    )
    if (is.null(about$generic)) found else .S4_set_slot(found, "generic", about$generic)
}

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
    force(showEmpty)
    only_in <- if (!missing(where)) where
    lists_all <- !length(f)
    if (lists_all) {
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
        about <- if (!is.null(about)) .S4_narrow(if (inherited) .S4_with_inherited(about) else about, classes, only_in)
        visible <- if (is.function(generic)) generic else get0(name, as.environment(where), "function")
        if (is.null(about) || is.null(fdef) && !isS4(visible) && !.S4_is_internal(name, visible)) {
            return(if (!lists_all) c("", sprintf("Function \"%s\":", name), " <not an S4 generic function>"))
        }
        if (!showEmpty && !length(about$methods)) {
            return(NULL)
        }
        entry <- function(method, signature) {
            arguments <- union(attr(attr(method, "target"), "names"), about$arguments)
            label <- function(classes) toString(sprintf("%s=\"%s\"", arguments[seq_along(classes)], classes))
            source <- about$sources[[paste(signature, collapse = "#")]]
            c(
                label(signature),
                if (length(source)) sprintf("    (inherited from: %s)", label(source)),
                if (includeDefs) c(deparse(method@.Data), "", "")
            )
        }
        owner <- if (name %in% c("coerce", "initialize", "show")) "methods" else about$owners[1L]
        heading <- sprintf("Function: %s (package %s)", name, owner)
        entries <- unlist(Map(entry, about$methods, about$signatures), use.names = FALSE)
        c(heading, entries %||% "<No methods>", "")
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
