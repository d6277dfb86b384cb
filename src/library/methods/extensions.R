# Relations between S4 classes that are declared apart from them: `setIs` and class unions.

# Whether an extension holds only for objects that pass its test. Dispatch leaves those out.
.S4_is_conditional <- function(extension) !attr(extension, "simple") && !isTRUE(body(attr(extension, "test")))
# Whether an object must be converted to count as one of the superclass. The methods package converts basic vectors,
# which rsub's functions take as they are.
.S4_is_explicit <- function(extension) {
    !attr(extension, "simple") && !attr(extension, "superClass") %in% c(.S4_data_classes, "vector", "structure")
}

# The extension that is `first` and then `second`.
.S4_chain <- function(first, second) {
    middle <- c(first@superClass)
    distance <- as.double(first@distance + second@distance)
    both <- .S4_extension(first@subClass, c(second@superClass), distance, c(first@by, middle)[1L])
    if (!.S4_is_explicit(first) && !.S4_is_explicit(second)) {
        return(both)
    }
    both@simple <- FALSE
    both@coerce <- .S4_stored_function(
        alist(from = , strict = TRUE),
        bquote(.(second@coerce)(.(first@coerce)(from), strict))
    )
    both@replace <- .S4_stored_function(
        alist(from = , to = , value = ),
        bquote(`as<-`(from, .(middle), `as<-`(.(first@coerce)(from), to, value)))
    )
    if (.S4_is_conditional(first) || .S4_is_conditional(second)) {
        holds <- bquote(.(first@test)(object) && .(second@test)(.(first@coerce)(object)))
        both@test <- .S4_stored_function(alist(object = ), holds)
    }
    both
}

# Records an extension, and those that follow from it for the subclasses of one side and the superclasses of the other.
.S4_relate <- function(extension) {
    below <- lapply(attr(.S4_class(extension@subClass), "subclasses"), .S4_chain, extension)
    above <- attr(.S4_class(extension@superClass), "contains")
    is_union <- inherits(.S4_class(extension@superClass), "ClassUnionRepresentation") && extension@simple
    for (lower in c(extension, below)) {
        for (link in c(lower, lapply(above, function(upper) .S4_chain(lower, upper)))) {
            known <- attr(.S4_class(link@subClass), "contains")[[link@superClass]]
            if (is.null(known) || known@distance >= link@distance) {
                .S4_link(link@superClass, "subclasses", link@subClass, link, is_union && !length(above))
                .S4_link(link@subClass, "contains", link@superClass, link, TRUE)
            }
        }
    }
}

.S4_set_is <- function(
    class1,
    class2,
    test = NULL,
    coerce = NULL,
    replace = NULL,
    by = character(),
    where = topenv(parent.frame()),
    classDef = .S4_definition(class1),
    extensionObject = NULL,
    doComplete = TRUE
) {
    .refuse_arguments(doComplete = !doComplete)
    if (length(by)) {
        link <- function(from, to) {
            attr(.S4_definition(from), "contains")[[to]] %||%
                stop(sprintf("class %s does not extend %s", dQuote(from), dQuote(to)))
        }
        extensionObject <- .S4_chain(link(class1, by), link(by, class2))
    }
    extension <- extensionObject %||% .S4_extension(classDef@className, class2, 1)
    lacking <- setdiff(names(.S4_definition(class2)@slots), names(classDef@slots))
    if (is.null(c(test, coerce, extensionObject)) && length(lacking)) {
        stop(
            sprintf(
                "class %s is missing slot from class %s (%s), and no coerce method was supplied",
                dQuote(class1),
                dQuote(class2),
                toString(lacking)
            ),
            call. = FALSE
        )
    }
    if (!is.null(c(test, coerce, replace))) {
        extension@simple <- is.null(c(test, coerce))
        extension@test <- test %||% extension@test
        if (!is.null(coerce)) {
            extension@coerce <- function(from, strict = TRUE) coerce(from)
        }
        extension@replace <- function(from, to, value) {
            if (is.null(replace)) {
                stop(sprintf(
                    "no 'replace' method was defined for as(x, \"%s\") <- value for class %s",
                    to,
                    dQuote(class1)
                ))
            }
            replace(from, value)
        }
    }
    .S4_relate(extension)
    key <- paste0(".__C__", class1)
    .S4_store(key, .S4_class(class1), .S4_places[[key]] %||% if (!missing(where)) where)
}

# The assignments that convert those arguments which inherit the method for `key` through an explicit extension.
.S4_conversions <- function(key, arguments, classes) {
    targets <- strsplit(key, "#", fixed = TRUE)[[1L]]
    conversion <- function(k) {
        extension <- attr(.S4_class(classes[[k]][1L]), "contains")[[targets[k]]]
        if (!is.null(extension) && .S4_is_explicit(extension) && arguments[k] != "...") {
            name <- as.name(arguments[k])
            call("<-", name, as.call(list(attr(extension, "coerce"), name, FALSE)))
        }
    }
    unlist(lapply(seq_len(min(length(targets), length(classes))), conversion))
}
# `method`, which first makes those.
.S4_converting <- function(method, key, arguments, classes) {
    steps <- .S4_conversions(key, arguments, classes)
    if (!length(steps)) {
        return(method)
    }
    as.function(c(formals(method), as.call(c(as.name("{"), steps, body(method)))), environment(method))
}
