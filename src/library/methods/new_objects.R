# `new`, and what `initialize` does unless a class has a method.

.S4_new <- function(Class, ...) {
    definition <- .S4_definition(Class)
    name <- attr(definition, "className")
    if (name == "environment") {
        return(list2env(list(...), parent = globalenv()))
    }
    if (name %in% .S4_data_classes) {
        make <- switch(name, matrix = matrix, array = array, function(value) .S4_as(value, c(name)))
        return(if (...length()) make(...) else .S4_blank(name))
    }
    if (attr(definition, "virtual")) {
        stop(sprintf("trying to generate an object from a virtual class (\"%s\")", name), call. = FALSE)
    }
    value <- .S4_instance(definition)
    .S4_initialize(value, ...)
}

.S4_fill_slots <- function(.Object, ...) {
    given <- list(...)
    if (!length(given)) {
        return(.Object)
    }
    slots <- names(given) %||% character(length(given))
    is_slot <- nzchar(slots)
    unknown <- slots[is_slot & !slots %in% c(".Data", .S4_slot_names(.Object))]
    if (length(unknown)) {
        what <- if (length(unknown) > 1L) "names for slots" else "name for slot"
        stop(sprintf("invalid %s of class %s: %s", what, dQuote(class(.Object)), toString(unknown)), call. = FALSE)
    }
    if (repeated <- anyDuplicated(slots[is_slot])) {
        stop("duplicated slot names: ", sQuote(slots[is_slot][repeated]), call. = FALSE)
    }
    # The first object to take slots from has the last word.
    for (i in rev(which(!is_slot))) {
        .Object <- .S4_take_from(.Object, given[[i]])
    }
    for (i in which(is_slot)) {
        .Object <- .S4_set_slot(.Object, slots[i], given[[i]])
    }
    .S4_validate(.Object)
    .Object
}
# Gives an object the contents of an unnamed argument of `new`.
.S4_take_from <- function(object, value) {
    own <- .S4_slot_names(object)
    refuse <- function() {
        text <- "cannot use object of class %s in new():  class %s does not extend that class"
        stop(sprintf(text, dQuote(class(value)[1L]), dQuote(class(object))), call. = FALSE)
    }
    if (!isS4(value)) {
        wanted <- attr(object, ".S3Class")[1L]
        if (!any(c(".Data", ".xData", ".S3Class") %in% own) && typeof(object) == "S4") {
            refuse()
        } else if (is.object(value) && length(wanted) && !inherits(value, wanted) && !.S4_fits(value, wanted)) {
            text <- "unnamed argument must extend either the S3 class or the class of the data part; not true of class"
            stop(text, " ", dQuote(class(value)[1L]), call. = FALSE)
        }
        return(.S4_set_data(object, value))
    }
    if (identical(class(value), class(object))) {
        return(value)
    }
    if (!length(intersect(.S4_lineage(class(value)), .S4_lineage(class(object))))) {
        refuse()
    }
    if (typeof(value) != "S4" && !is.environment(value)) {
        object <- .S4_set_slot(object, ".Data", .S4_slot(value, ".Data"))
    }
    # An S3 class has attributes that are no slots.
    kept <- if (".S3Class" %in% own) setdiff(names(attributes(value)), c("class", .S4_slot_names(value)))
    .S4_copy_slots(object, value, c(kept, setdiff(intersect(.S4_slot_names(value), own), ".Data")))
}
# For a class that extends "matrix", "array" or "ts": the arguments that are no slots go to the function `make`.
.S4_fill_made <- function(object, make, given) {
    labels <- names(given) %||% character(length(given))
    is_slot <- labels %in% .S4_slot_names(object)
    data <- given[!is_slot]
    is_ready <- function(x) isS4(x) || if (identical(make, stats::ts)) inherits(x, "ts") else is.array(x)
    if (length(data) > 1L || length(data) == 1L && (nzchar(labels[!is_slot]) || !is_ready(data[[1L]]))) {
        data <- list(do.call(make, data, quote = TRUE))
    }
    do.call(.S4_fill_slots, c(list(object), data, given[is_slot]), quote = TRUE)
}

.S4_signature <- function(.Object, functionDef, ...) {
    classes <- c(character(), ...)
    if (!length(classes)) {
        return(.Object)
    }
    .Object <- .S4_set_slot(.Object, ".Data", unname(classes))
    .Object <- .S4_set_slot(.Object, "names", names(classes) %||% character(length(classes)))
    .S4_set_slot(.Object, "package", character(length(classes)))
}
