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
        .S4_unsupported("setOldClass(test = TRUE)")
    }
    for (i in rev(seq_along(Classes))) {
        if (!is.null(.S4_class(Classes[i]))) {
            next
        }
        parents <- c(
            if (i == 1L && !missing(S4Class)) c(attr(.S4_definition(S4Class), "className")),
            c(Classes, "oldClass")[i + 1L]
        )
        # A basic class, as in `c("glue", "character")`, gives the data part and nothing of `oldClass`.
        if (!any(vapply(parents, .S4_extends, NA, "oldClass"))) {
            parents <- c(parents, "oldClass")
        }
        definition <- .S4_define_class(
            Classes[i],
            list(),
            parents,
            list(.S3Class = Classes[i:length(Classes)]),
            i > 1L || is.null(prototype),
            .S4_home(where),
            where
        )
        if (!attr(definition, "virtual")) {
            blank <- `oldClass<-`(.S4_set_data(definition@prototype, prototype), NULL)
            .S4_store(paste0(".__C__", Classes[i]), .S4_set_slot(definition, "prototype", blank))
        }
    }
}
