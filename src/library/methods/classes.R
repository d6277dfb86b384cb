# Defining S4 classes, in the form in which installed packages store them.

# What has been defined at run time, under the names that it would have in a namespace.
.S4_defined <- new.env(parent = emptyenv())
# The environment that each definition's `where` named, which holds it too.
.S4_places <- new.env(parent = emptyenv())
.S4_store <- function(name, value, where = .S4_places[[name]]) {
    assign(name, value, .S4_defined)
    if (!is.null(where) && !environmentIsLocked(where <- as.environment(where))) {
        assign(name, value, where)
        assign(name, where, .S4_places)
    }
    .S4_forget()
    invisible(value)
}
.S4_home <- function(where) {
    top <- topenv(as.environment(where))
    if (isNamespace(top)) unname(getNamespaceName(top)) else top[[".packageName"]] %||% ".GlobalEnv"
}
# An object of one of the methods package's own classes, with slots that need no check.
.S4_make <- function(class, ...) {
    object <- .S4_instance(.S4_class(class))
    slots <- list(...)
    for (name in names(slots)) {
        object <- .S4_set_slot(object, name, slots[[name]])
    }
    object
}
.S4_definition <- function(Class) {
    (if (is.character(Class)) .S4_class(Class) else Class) %||%
        stop(sprintf("%s is not a defined class", dQuote(Class)), call. = FALSE)
}
.S4_extension <- function(class, ancestor, distance, by = character()) {
    .S4_make(
        "SClassExtension",
        subClass = class,
        superClass = ancestor,
        package = attr(class, "package") %||% "",
        simple = TRUE,
        by = by,
        dataPart = distance == 1 && ancestor %in% .S4_data_classes,
        distance = distance,
        test = .S4_stored_function(alist(object = ), TRUE),
        coerce = .S4_stored_function(alist(from = , strict = TRUE), call("as", quote(from), c(ancestor), quote(strict)))
    )
}
# A function that a package may store, and that therefore names only what the methods package exports.
.S4_stored_function <- function(arguments, code) as.function(c(arguments, list(code)), asNamespace("methods"))
# What a simple extension's `coerce` gives. Those that rsub has made only call `as`.
.S4_coerce_by <- function(extension, object) {
    coerce <- attr(extension, "coerce")
    is_own <- is.call(body(coerce)) && identical(body(coerce)[[1L]], quote(as)) && attr(extension, "simple")
    if (is_own) .S4_part(object, c(attr(extension, "superClass"))) else coerce(object)
}
# The extensions of a class with these parents, nearest first.
.S4_ancestors <- function(class, parents) {
    through <- function(parent) {
        first <- .S4_extension(class, parent, 1)
        lapply(attr(.S4_class(parent), "contains"), function(second) .S4_chain(first, second))
    }
    all <- c(Map(function(parent) .S4_extension(class, parent, 1), parents), do.call(c, lapply(parents, through)))
    distances <- vapply(all, attr, 0, "distance")
    all <- all[order(distances)]
    distances <- sort(distances)
    # A class that is reached twice takes the later place if a parent ranks it below a class that is still to come.
    rankings <- lapply(parents, function(parent) names(attr(.S4_class(parent), "contains")))
    is_early <- function(i) {
        before <- unlist(lapply(rankings, function(ranking) ranking[seq_len(match(names(all)[i], ranking, 0L))]))
        coming <- names(all)[distances == distances[i] & seq_along(all) > i]
        names(all)[i] %in% coming && any(setdiff(before, names(all)[seq_len(i)]) %in% coming)
    }
    all <- all[!vapply(seq_along(all), is_early, NA)]
    all[!duplicated(names(all))]
}
.S4_data_classes <- c(
    "logical",
    "integer",
    "numeric",
    "double",
    "complex",
    "character",
    "raw",
    "list",
    "expression",
    "function",
    "matrix",
    "array"
)
# What a slot of this class holds until it is given a value.
.S4_blank <- function(class) {
    if (class == "environment") {
        return(new.env())
    }
    if (class %in% c("matrix", "array")) {
        return(array(NA, if (class == "matrix") c(0L, 0L) else 0L))
    }
    definition <- .S4_definition(class)
    if (class == "ANY") {
        NULL
    } else if (attr(definition, "virtual")) {
        definition@prototype
    } else {
        .S4_instance(definition)
    }
}
.S4_prototype <- function(slots, parents, given) {
    labels <- names(given) %||% character(length(given))
    # An unnamed value gives the data part, and if it is an S4 object, its slots too.
    inherited <- c(
        Filter(isS4, given[!nzchar(labels)]),
        lapply(parents, function(parent) .S4_definition(parent)@prototype)
    )
    data <- Filter(
        function(x) !is.null(x) && typeof(x) != "S4" && !is.environment(x),
        c(given[!nzchar(labels)], inherited)
    )
    object <- if (length(data) && !is.null(slots$.Data)) {
        data[[1L]]
    } else if (!is.null(slots$.Data)) {
        .S4_blank(slots$.Data)
    } else {
        .S4_empty()
    }
    unknown <- setdiff(labels, c("", names(slots)))
    if (length(unknown)) {
        stop("elements in prototype but not in representation: ", toString(unknown), call. = FALSE)
    }
    is_wrong <- function(name) {
        value <- given[[name]]
        !is.null(value) &&
            !attr(.S4_class(slots[[name]]), "virtual") &&
            !.S4_fits(value, slots[[name]]) &&
            !.S4_is(value, slots[[name]])
    }
    if (length(wrong <- Filter(is_wrong, setdiff(labels, c("", ".Data"))))) {
        stop("elements of the prototype failed to match the corresponding slot class: ", toString(wrong), call. = FALSE)
    }
    for (name in setdiff(names(slots), ".Data")) {
        owner <- Find(function(x) !is.null(attr(x, name, exact = TRUE)), inherited)
        value <- if (name %in% labels) {
            given[[name]]
        } else if (!is.null(owner)) {
            attr(owner, name, exact = TRUE)
        } else {
            .S4_blank(slots[[name]])
        }
        object <- .S4_set_slot(object, name, value)
    }
    `oldClass<-`(object, NULL)
}
# Whether a class that extends this one has it as its data part.
.S4_is_data <- function(class) {
    if (class %in% c(.S4_data_classes, "vector")) {
        return(TRUE)
    }
    members <- if (inherits(.S4_class(class), "ClassUnionRepresentation")) .S4_related(class, "subclasses")
    length(members) > 0L && all(names(members)[members == 1] %in% .S4_data_classes)
}
.S4_check_inherited <- function(Class, slots, parent, inherited) {
    for (name in setdiff(intersect(names(slots), names(inherited)), ".Data")) {
        if (!.S4_extends(slots[[name]], inherited[[name]])) {
            stop(
                sprintf(
                    paste(
                        "Definition of slot %s, in class %s, as %s conflicts with",
                        "definition, inherited from class %s, as %s"
                    ),
                    sQuote(name),
                    dQuote(Class),
                    dQuote(slots[[name]]),
                    dQuote(parent),
                    dQuote(inherited[[name]])
                ),
                call. = FALSE
            )
        }
    }
}
.S4_define_class <- function(
    Class,
    slots,
    parents,
    prototype,
    virtual,
    package,
    where,
    kind = "classRepresentation",
    ...
) {
    if (isTRUE(attr(.S4_defined[[paste0(".__C__", Class)]], "sealed"))) {
        stop(sprintf("%s has a sealed class definition and cannot be redefined", dQuote(Class)), call. = FALSE)
    }
    name <- structure(c(Class), package = package)
    parents <- replace(parents, parents == "environment", ".environment")
    for (parent in parents) {
        if (is.null(.S4_class(parent))) {
            text <- "no definition was found for superclass %s in the specification of class %s"
            stop(sprintf(text, dQuote(parent), dQuote(Class)), call. = FALSE)
        }
        inherited <- if (parent == "NULL") list(.xData = "NULL") else attr(.S4_definition(parent), "slots")
        .S4_check_inherited(Class, slots, parent, inherited)
        slots <- c(slots, if (.S4_is_data(parent)) list(.Data = parent) else inherited)
    }
    slots <- slots[!duplicated(names(slots))]
    slots <- slots[order(names(slots) != ".Data")]
    undefined <- Filter(function(class) is.null(.S4_class(class)), slots)
    if (length(undefined)) {
        stop(
            sprintf(
                "undefined slot classes in definition of %s: %s",
                dQuote(Class),
                toString(sprintf("%s (class \"%s\")", names(undefined), unlist(undefined)))
            ),
            call. = FALSE
        )
    }
    definition <- .S4_make(
        kind,
        className = name,
        package = package,
        slots = slots,
        virtual = virtual,
        contains = .S4_ancestors(name, parents),
        prototype = .S4_prototype(slots, parents, prototype),
        ...
    )
    for (ancestor in attr(definition, "contains")) {
        .S4_link(ancestor@superClass, "subclasses", Class, ancestor)
    }
    .S4_store(paste0(".__C__", Class), definition, where)
}
# Records an extension on one side, unless that class is a stored one, which is copied only if that is `needed`.
.S4_link <- function(class, slot, other, extension, needed = FALSE) {
    key <- paste0(".__C__", class)
    definition <- .S4_defined[[key]] %||% if (needed) .S4_class(class) else return()
    attr(definition, slot)[[other]] <- extension
    .S4_store(key, definition)
}
.S4_generator <- function(definition, kind = "classGeneratorFunction") {
    name <- attr(definition, "className")
    create <- as.function(c(alist(... = ), call("new", c(name), quote(...))), asNamespace("methods"))
    .S4_make(kind, .Data = create, className = name, package = attr(name, "package"))
}
.S4_set_class <- function(
    Class,
    representation = list(),
    prototype = list(),
    contains = character(),
    validity = NULL,
    access,
    where = topenv(parent.frame()),
    version,
    sealed = FALSE,
    package = .S4_home(where),
    S3methods = FALSE,
    slots = list()
) {
    .refuse_arguments(S3methods = S3methods)
    if (is.character(slots) && is.null(names(slots))) {
        slots <- `names<-`(rep("ANY", length(slots)), slots)
    }
    parts <- c(as.list(representation), as.list(slots))
    is_slot <- nzchar(names(parts) %||% character(length(parts)))
    parents <- as.character(c(unlist(parts[!is_slot]), contains))
    if (isTRUE(attr(asNamespace("methods")[[paste0(".__C__", Class)]], "sealed"))) {
        stop(sprintf("%s has a sealed class definition and cannot be redefined", dQuote(Class)), call. = FALSE)
    } else if ("class" %in% names(parts)) {
        stop("\"class\" is a reserved slot name and cannot be redefined", call. = FALSE)
    } else if (repeated <- anyDuplicated(names(parts)[is_slot])) {
        stop("duplicated slot name: ", sQuote(names(parts)[is_slot][repeated]), call. = FALSE)
    }
    if (inherits(prototype, "classPrototypeDef")) {
        prototype <- attr(prototype, "values")
    } else if (
        !is.null(prototype) &&
            (!is.list(prototype) || is.object(prototype) || length(prototype) && is.null(names(prototype)))
    ) {
        prototype <- list(prototype)
    }
    definition <- .S4_define_class(
        Class,
        parts[is_slot],
        setdiff(parents, "VIRTUAL"),
        prototype,
        "VIRTUAL" %in% parents || !length(c(parts, parents)),
        package,
        where,
        sealed = sealed
    )
    if (!is.null(validity)) {
        .S4_set_validity(Class, validity)
    }
    invisible(.S4_generator(definition))
}
.S4_set_validity <- function(Class, method, where = NULL) {
    definition <- .S4_set_slot(.S4_definition(Class), "validity", method)
    key <- paste0(".__C__", attr(definition, "className"))
    .S4_store(key, definition, where %||% .S4_places[[key]])
    definition
}
.S4_remove_class <- function(Class, where = NULL) {
    key <- paste0(".__C__", Class)
    definition <- .S4_defined[[key]]
    if (is.null(definition) || !is.null(where) && !exists(key, as.environment(where), inherits = FALSE)) {
        warning(sprintf("definition of %s not found (no action taken)", dQuote(Class)), call. = FALSE)
        return(FALSE)
    }
    for (ancestor in names(attr(definition, "contains"))) {
        .S4_link(ancestor, "subclasses", Class, NULL)
    }
    .S4_enter(.S4_tables("initialize", NULL, .S4_places[[key]] %||% .S4_defined), Class, NULL)
    for (home in c(.S4_defined, .S4_places[[key]], .S4_places)) {
        if (exists(key, home, inherits = FALSE) && !environmentIsLocked(home)) rm(list = key, envir = home)
    }
    .S4_forget()
    TRUE
}
.S4_get_class <- function(Class, .Force = FALSE, where = topenv(parent.frame())) {
    if (!is.character(Class)) {
        return(Class)
    }
    definition <- .S4_remember(c("sorted", Class, attr(Class, "package")), .S4_nearest_first(.S4_class(Class))) %||%
        get0(paste0(".__C__", Class), as.environment(where))
    if (!is.null(definition) || !.Force) {
        return(definition %||% .S4_definition(Class))
    }
    .S4_make("classRepresentation", className = structure(Class, package = "base"), package = "base", virtual = TRUE)
}
# A stored class lists the unions that it joined later last.
.S4_nearest_first <- function(definition) {
    extensions <- attr(definition, "contains")
    distances <- vapply(extensions, attr, 0, "distance")
    is_parent_late <- is.unsorted(distances > 1)
    if (is_parent_late || is.unsorted(distances) && !.S4_keeps_stored_order(definition)) {
        attr(definition, "contains") <- extensions[order(distances)]
    }
    definition
}
# GNU R loads classes in the order of the namespace's names, and a union sorts only the members that came before it.
.S4_keeps_stored_order <- function(definition) {
    key <- paste0(".__C__", attr(definition, "className"))
    package <- attr(definition, "package")
    if (!is.null(.S4_defined[[key]]) || !isNamespaceLoaded(package)) {
        return(FALSE)
    }
    namespace <- asNamespace(package)
    keys <- names(namespace)
    later <- keys[seq_along(keys) > match(key, keys, 0L)]
    superclasses <- intersect(later, paste0(".__C__", names(attr(definition, "contains"))))
    !any(vapply(superclasses, function(name) inherits(namespace[[name]], "ClassUnionRepresentation"), NA))
}
