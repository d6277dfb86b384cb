# How `show` prints generators, generics, methods, and objects that extend S3 classes.

.S4_show_generator <- function(object) {
    cat(sprintf(
        "class generator function for class %s from package %s\n",
        dQuote(object@className),
        sQuote(object@package)
    ))
    writeLines(deparse(object@.Data))
}
.S4_show_generic <- function(object) {
    cat(sprintf("%s for \"%s\" defined from package \"%s\"\n", class(object), object@generic, object@package))
    if (length(object@group)) {
        cat("  belonging to group(s):", toString(unlist(object@group)), "\n")
    }
    if (length(object@valueClass)) {
        cat("  defined with value class: \"", object@valueClass, "\"\n", sep = "")
    }
    cat("\n")
    print(object@.Data)
    cat("Methods may be defined for arguments: ", toString(object@signature), "\n", sep = "")
    cat(
        "Use  showMethods(",
        if (is.primitive(object@default) || !.follows("GenericNamesAreQuoted")) {
            object@generic
        } else {
            deparse(as.name(object@generic), backtick = TRUE)
        },
        ")  for currently available ones.\n",
        sep = ""
    )
}
.S4_show_method <- function(object) {
    cat(
        "Method Definition",
        if (class(object) != "MethodDefinition") sprintf(" (Class \"%s\")", class(object)),
        ":\n\n",
        sep = ""
    )
    print(object@.Data)
    # A method that was found through a group.
    member <- attr(object@target, "generic")
    cat("\n")
    if (!is.null(member)) {
        cat(sprintf("Generic:  target: \"%s\", defined: \"%s\"\n", member, object@generic))
    }
    cat("Signatures:\n")
    print(`colnames<-`(rbind(target = object@target@.Data, defined = object@defined@.Data), object@target@names))
}
# An object that extends an S3 class is printed as that, and then come its other slots.
.S4_show_old <- function(object) {
    if (!isS4(object)) {
        return(print(object))
    }
    if (typeof(object) == "S4" || typeof(object) == "object") {
        return(.S4_show_slots(object))
    }
    cat("Object of class \"", class(object), "\"\n", sep = "")
    print(.S4_S3_part(object, TRUE))
    for (name in setdiff(.S4_slot_names(object), c(".Data", ".S3Class", .S4_slot_names(object@.S3Class[1L])))) {
        cat("Slot \"", name, "\":\n", sep = "")
        print(.S4_slot(object, name))
        cat("\n")
    }
}
