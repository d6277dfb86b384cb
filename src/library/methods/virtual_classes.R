# Class unions, and the S4 classes that stand for S3 ones.

.S4_set_union <- function(name, members = character(), where = topenv(parent.frame())) {
    definition <- .S4_define_class(
        name,
        list(),
        character(),
        NULL,
        TRUE,
        .S4_home(where),
        where,
        "ClassUnionRepresentation"
    )
    for (member in members) {
        .S4_definition(member)
        .S4_relate(.S4_extension(member, name, 1))
    }
    usable <- Filter(function(member) !attr(.S4_class(member), "virtual"), members)
    blank <- if (length(usable) && !"NULL" %in% members) .S4_blank(usable[1L])
    .S4_store(paste0(".__C__", name), .S4_set_slot(.S4_class(name), "prototype", blank))
    invisible(.S4_generator(definition))
}
.S4_set_old_class <- function(Classes, prototype = NULL, where = topenv(parent.frame()), test = FALSE, S4Class) {
    if (test) {
        return(.S4_set_tested_classes(Classes, where))
    }
    for (i in rev(seq_along(Classes))) {
        model <- if (i == 1L && !missing(S4Class)) .S4_definition(S4Class)
        if (!is.null(.S4_class(Classes[i])) && is.null(model)) {
            next
        }
        direct <- Filter(function(extension) extension@distance == 1, attr(model, "contains"))
        parents <- unique(c(names(direct), c(Classes, "oldClass")[i + 1L]))
        # A basic class, as in `c("glue", "character")`, gives the data part and nothing of `oldClass`.
        if (!any(vapply(parents, .S4_extends, NA, "oldClass"))) {
            parents <- c(parents, "oldClass")
        }
        slots <- as.list(attr(model, "slots"))
        defaults <- lapply(slots[!names(slots) %in% c(".Data", ".S3Class")], function(class) NULL)
        defaults[] <- lapply(names(defaults), function(name) .S4_slot(model@prototype, name))
        definition <- .S4_define_class(
            Classes[i],
            slots,
            parents,
            c(defaults, list(.S3Class = Classes[i:length(Classes)])),
            attr(model, "virtual") %||% (i > 1L || is.null(prototype)),
            .S4_home(where),
            where,
            validity = attr(model, "validity")
        )
        if (i == 1L && !is.null(prototype)) {
            blank <- `oldClass<-`(.S4_set_data(definition@prototype, prototype), NULL)
            .S4_store(paste0(".__C__", Classes[i]), .S4_set_slot(definition, "prototype", blank))
        }
    }
}
# Objects of the first class may or may not inherit from each of the others.
.S4_set_tested_classes <- function(Classes, where) {
    lapply(Classes, .S4_set_old_class, where = where)
    for (ancestor in Classes[-1L]) {
        test <- .S4_stored_function(alist(object = ), call("inherits", quote(object), ancestor))
        .S4_set_is(Classes[1L], ancestor, test, coerce = identity, where = where)
    }
}
