# Converting S4 objects between classes, and checking them.

.S4_is <- function(object, class2) {
    if (missing(class2)) {
        return(unique(c(class(object), .S4_extends_fully(class(object)))))
    }
    classes <- class(object)
    wanted <- c(if (is.character(class2)) class2 else class2@className)
    extension <- attr(.S4_class(classes[1L]), "contains")[[wanted]]
    if (!is.null(extension) && .S4_is_conditional(extension)) {
        return(attr(extension, "test")(object))
    }
    # An S3 object or an array is of a basic class only if it says so.
    is_old <- !isS4(object) && (is.object(object) || is.array(object))
    wanted %in%
        classes ||
        !(is_old && wanted %in% c(.S4_data_classes, "vector", "structure", "language")) && .S4_fits(object, wanted)
}
.S4_fits <- function(object, Class) {
    .S4_remember(c("is", Class, class(object)), !is.na(.S4_distances(class(object), c(Class))))
}
# Refuses a value for a slot of class `wanted`. `word` is how the message names a slot.
.S4_check_slot <- function(class, name, value, wanted, word = "@") {
    if (!.S4_fits(value, wanted) && !.S4_is(value, wanted)) {
        stop(
            sprintf(
                paste(
                    "assignment of an object of class %s is not valid for %s%s in an object of",
                    "class %s; is(value, \"%s\") is not TRUE"
                ),
                dQuote(class(value)[1L]),
                word,
                sQuote(name),
                dQuote(class),
                wanted
            ),
            call. = FALSE
        )
    }
}
.S4_copy_slots <- function(to, from, slots) {
    for (slot in slots) {
        to <- .S4_set_slot(to, slot, .S4_slot(from, slot))
    }
    to
}
# The part of an object that it has from one of its superclasses.
.S4_part <- function(object, Class) {
    if (Class %in% .S4_data_classes) {
        return(.S4_slot(object, ".Data"))
    }
    if (Class == "environment") {
        return(as.environment(object))
    }
    if (Class %in% attr(object, ".S3Class")) {
        return(.S4_S3_part(object, TRUE))
    }
    if (attr(.S4_class(Class), "virtual")) {
        .S4_virtual_part(object, Class)
    } else {
        .S4_copy_slots(.S4_instance(.S4_class(Class)), object, .S4_slot_names(Class))
    }
}
# A virtual class has no objects, so its part is that of the last class on the way to it that has.
.S4_virtual_part <- function(object, Class) {
    step <- class(object)[1L]
    repeat {
        by <- attr(attr(.S4_class(step), "contains")[[Class]], "by")
        if (!length(by)) {
            return(object)
        }
        step <- by[[1L]]
        object <- .S4_part(object, step)
    }
}
.S4_S3_part <- function(object, strictS3 = FALSE, S3Class) {
    if (!isS4(object)) {
        return(object)
    }
    if (missing(S3Class)) {
        S3Class <- attr(object, ".S3Class") %||% return(.S4_slot(object, ".Data"))
    }
    for (slot in c(".S3Class", setdiff(.S4_slot_names(object), c(".Data", .S4_slot_names(S3Class[1L]))))) {
        attr(object, slot) <- NULL
    }
    if (!strictS3) {
        return(asS4(structure(object, .S3Class = S3Class, class = S3Class[1L])))
    }
    `oldClass<-`(asS4(object, FALSE, FALSE), S3Class)
}
# What `asS4(object, FALSE)` gives. An object with no S3 form is an error if it `must` have one, and else stays as it
# is.
.S4_as_S3 <- function(object, must) {
    class <- attr(object, ".S3Class")
    if (!is.null(class) || !typeof(object) %in% c("S4", "object")) {
        return(`oldClass<-`(`attr<-`(asS4(object, FALSE, FALSE), ".S3Class", NULL), class))
    }
    attr(object, ".xData") %||%
        if (must) {
            stop(
                sprintf("object of class \"%s\" does not correspond to a valid S3 object", class(object)),
                call. = FALSE
            )
        } else {
            object
        }
}
# The classes that anything may be converted to, each by the `as.` function of its name.
.S4_convertible <- c(.S4_data_classes, "call", "name", "environment", "ts", "vector", "NULL")
.S4_as <- function(object, Class, strict = TRUE, ext) {
    .refuse_arguments(ext = !missing(ext))
    from <- class(object)
    if (from[1L] == Class || Class == "numeric" && identical(from, "integer")) {
        return(object)
    }
    if (Class == "S3") {
        return(if (is.null(attr(object, ".S3Class"))) asS4(object, FALSE, FALSE) else .S4_S3_part(object, TRUE))
    }
    methods <- .S4_coercions(from, Class)
    extension <- attr(.S4_class(class(object)[1L]), "contains")[[Class]]
    is_exact <- length(methods) && startsWith(names(methods)[1L], paste0(from[1L], "#"))
    if (Class == "vector" && (!isS4(object) || !is_exact && is.array(object))) {
        return(if (is.vector(object)) object else as.vector(if (isS4(object)) object@.Data else object))
    }
    if (!is_exact && !is.null(extension) && .S4_is_explicit(extension) && attr(extension, "test")(object)) {
        return(attr(extension, "coerce")(object))
    }
    if (!is_exact && !is.na(.S4_distances(from, Class))) {
        if (strict && isS4(object) && Class %in% attr(object, ".S3Class")) {
            return(.S4_S3_part(object))
        }
        if (!strict) {
            return(object)
        }
        if (isTRUE(attr(.S4_class(Class), "virtual"))) {
            return(if (isS4(object)) .S4_virtual_part(object, Class) else object)
        }
        if (!is.null(extension)) return(.S4_coerce_by(extension, object))
    }
    if (length(methods)) {
        return(.S4_invoke(methods, "coerce", object))
    }
    if (Class %in% .S4_convertible) {
        return(get(paste0("as.", tolower(Class)), globalenv(), mode = "function")(object))
    }
    if (.S4_extends(Class, from[1L]) || identical(from, "integer") && .S4_extends(Class, "numeric")) {
        from <- if (.S4_extends(Class, from[1L])) from else "numeric"
        return(`.S4_as<-`(.S4_instance(.S4_definition(Class)), from[1L], object))
    }
    stop(sprintf("no method or default for coercing %s to %s", dQuote(from[1L]), dQuote(Class)), call. = FALSE)
}
`.S4_as<-` <- function(object, Class, value) {
    method <- .S4_methods("coerce<-")[[paste(class(object)[1L], Class, sep = "#")]]
    if (!is.null(method)) {
        return(method(object, Class, value))
    }
    if (!.S4_is(object, Class)) {
        stop(
            sprintf(
                "no method or default for as() replacement of %s with Class=%s",
                dQuote(class(object)[1L]),
                dQuote(Class)
            ),
            call. = FALSE
        )
    }
    extension <- attr(.S4_class(class(object)[1L]), "contains")[[Class]]
    if (!is.null(extension) && .S4_is_explicit(extension)) {
        return(attr(extension, "replace")(object, Class, value))
    }
    if (isS4(value)) .S4_copy_slots(object, value, .S4_slot_names(Class)) else .S4_set_data(object, value)
}
.S4_can_coerce <- function(object, Class) {
    Class %in% .S4_convertible || .S4_is(object, Class) || length(.S4_coercions(class(object), Class)) > 0L
}
.S4_coercions <- function(from, Class) {
    .S4_remember(c("as", Class, from), {
        all <- .S4_methods("coerce")
        .S4_applicable(all[endsWith(as.character(names(all)), paste0("#", Class))], list(from))
    })
}
# Gives an object the contents of a vector, function, environment or S3 object.
.S4_set_data <- function(object, value) {
    if (is.environment(value) || is.null(value)) {
        return(.S4_set_slot(object, ".xData", value))
    }
    own <- attributes(value)
    wanted <- c(attr(.S4_definition(class(object)), "slots")$.Data)
    if (
        isTRUE(wanted %in% setdiff(.S4_data_classes, c("function", "matrix", "array"))) && mode(value) != mode(object)
    ) {
        value <- as.vector(value, wanted)
    }
    object <- .S4_set_slot(object, ".Data", value)
    for (name in setdiff(names(own), "class")) {
        attr(object, name) <- own[[name]]
    }
    if (is.object(value) && !is.null(attr(object, ".S3Class"))) {
        attr(object, ".S3Class") <- class(value)
    }
    object
}
.S4_validate <- function(object, test = FALSE, complete = FALSE) {
    slots <- attr(.S4_class(class(object)), "slots")
    absent <- if (isS4(object)) setdiff(names(slots), c(".Data", "names", names(attributes(object))))
    problems <- if (length(absent)) {
        paste("slots in class definition but not in object:", toString(dQuote(absent, FALSE)))
    } else {
        unlist(lapply(setdiff(names(slots), c(".Data", ".S3Class")), function(name) {
            value <- .S4_slot(object, name)
            if (complete && isS4(value) && .S4_fits(value, slots[[name]])) {
                inner <- Filter(is.character, .S4_validate(value, TRUE, TRUE))
                sprintf("In slot %s of class %s: %s", sQuote(name), dQuote(class(value)), inner)
            } else if (!.S4_fits(value, slots[[name]]) && !.S4_is(value, slots[[name]])) {
                sprintf(
                    paste(
                        "invalid object for slot \"%s\" in class \"%s\": got class \"%s\",",
                        "should be or extend class \"%s\""
                    ),
                    name,
                    class(object),
                    class(value)[1L],
                    slots[[name]]
                )
            }
        }))
    }
    for (class in rev(.S4_lineage(class(object)))) {
        validity <- attr(.S4_class(class), "validity")
        if (length(problems) || !is.function(validity)) {
            next
        }
        extension <- attr(.S4_class(class(object)), "contains")[[class]]
        if (is.null(extension) || !.S4_is_explicit(extension)) {
            problems <- Filter(is.character, validity(object))
        } else if (attr(extension, "test")(object)) {
            problems <- Filter(is.character, validity(attr(extension, "coerce")(object)))
        }
    }
    if (!length(problems)) {
        return(TRUE)
    }
    if (test) {
        return(problems)
    }
    numbers <- if (length(problems) > 1L) paste0(seq_along(problems), ": ")
    stop(
        paste0(sprintf("invalid class %s object: ", dQuote(class(object))), numbers, problems, collapse = "\n"),
        call. = FALSE
    )
}
