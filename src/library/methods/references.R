# Reference classes. An object is an environment that holds its fields and its own copies of the methods.

.RC_is_class <- function(definition) is.environment(attr(definition, "refMethods"))
.RC_unset <- function(class, field) .S4_make("uninitializedField", className = class, field = field)
.RC_set_class <- function(
    Class,
    fields = character(),
    contains = NULL,
    methods = list(),
    where = topenv(parent.frame()),
    ...
) {
    where <- as.environment(where)
    if (is.character(fields) && is.null(names(fields))) {
        fields <- `names<-`(rep("ANY", length(fields)), fields)
    }
    parents <- vapply(
        c(list(), contains),
        function(parent) c(if (is.character(parent)) parent else attr(parent, "className")),
        ""
    )
    known <- Filter(.RC_is_class, lapply(setdiff(parents, "VIRTUAL"), .S4_definition))
    inherited <- function(slot) {
        do.call(c, lapply(rev(known), function(parent) as.list(attr(parent, slot), all.names = TRUE)))
    }
    classes <- lapply(fields, function(field) {
        if (is.character(field)) field else attr(field, "className") %||% "activeBindingFunction"
    })
    prototypes <- list2env(c(list(), inherited("fieldPrototypes")))
    for (name in names(classes)) {
        prototypes[[name]] <- if (classes[[name]] == "activeBindingFunction") {
            fields[[name]]
        } else if (classes[[name]] %in% .S4_data_classes) {
            .S4_blank(classes[[name]])
        } else {
            .RC_unset(classes[[name]], name)
        }
    }
    # Inherited fields come first, and keep their places if they are declared again.
    own <- classes
    classes <- c(list(), do.call(c, lapply(known, attr, "fieldClasses")))
    classes[names(own)] <- own
    lineage <- unlist(lapply(known, function(parent) c(attr(parent, "className"), attr(parent, "refSuperClasses"))))
    definition <- .S4_define_class(
        Class,
        list(),
        union(setdiff(parents, "VIRTUAL"), if (!length(known)) "envRefClass"),
        NULL,
        "VIRTUAL" %in% parents,
        .S4_home(where),
        where,
        "refClassRepresentation",
        fieldClasses = classes[!duplicated(names(classes))],
        fieldPrototypes = prototypes,
        refMethods = list2env(c(inherited("refMethods"), list(.objectParent = where))),
        refSuperClasses = union(lineage, "envRefClass")
    )
    .RC_add_methods(definition, methods)
    invisible(.S4_generator(definition, "refObjectGenerator"))
}
.RC_add_methods <- function(definition, methods) {
    for (name in names(methods)) {
        assign(
            name,
            structure(methods[[name]], refClassName = c(attr(definition, "className"))),
            attr(definition, "refMethods")
        )
    }
}
# What `$` finds in a class's generator.
.RC_generator_member <- function(x, name) {
    definition <- .S4_definition(attr(x, "className"))
    prototypes <- attr(definition, "fieldPrototypes")
    switch(
        name,
        def = definition,
        className = c(attr(definition, "className")),
        new = function(...) .S4_new(definition, ...),
        fields = function() unlist(attr(definition, "fieldClasses")),
        show = function() .RC_show_generator(x),
        accessors = function(Fields) .RC_add_methods(definition, do.call(c, lapply(Fields, .RC_accessors))),
        lock = function(...) invisible(prototypes$.lockedFields <- c(prototypes$.lockedFields, ...)),
        methods = function(...) {
            if (!...length()) {
                return(ls(attr(definition, "refMethods")))
            }
            .RC_add_methods(definition, if (is.list(..1)) ..1 else list(...))
        },
        .S4_unsupported(sprintf("'$%s' of a reference class's generator", name))
    )
}
.RC_accessors <- function(field) {
    name <- as.name(field)
    setter <- as.function(c(alist(value = ), call("{", call("<<-", name, quote(value)), quote(invisible(.self)))))
    `names<-`(
        list(as.function(list(name)), setter),
        paste0(c("get", "set"), toupper(substr(field, 1L, 1L)), substring(field, 2L))
    )
}
.RC_show_generator <- function(object) {
    classes <- unlist(attr(.S4_definition(attr(object, "className")), "fieldClasses"))
    cat("Generator for class \"", attr(object, "className"), "\":\n", sep = "")
    if (!length(classes)) cat("\nNo fields defined\n") else methods:::printPropertiesList(classes, "Class fields")
}
# The methods that every object has.
.RC_standard_methods <- function(self, definition) {
    env <- as.environment(self)
    fields <- names(attr(definition, "fieldClasses"))
    list(
        callSuper = function(...) invisible(),
        usingMethods = function(...) invisible(),
        getClass = function(Class = definition, ...) .S4_definition(Class),
        getRefClass = function(Class = definition) .S4_generator(.S4_definition(Class), "refObjectGenerator"),
        field = function(name, value) {
            invisible(if (missing(value)) return(.RC_member(self, name)) else .RC_set_member(self, name, value))
        },
        initFields = function(...) {
            given <- list(...)
            labels <- names(given) %||% character(length(given))
            for (other in given[!nzchar(labels)]) {
                list2env(mget(intersect(fields, names(as.environment(other))), as.environment(other)), env)
            }
            # A field that is given twice takes the first value.
            for (i in which(nzchar(labels) & !duplicated(labels))) {
                if (!labels[i] %in% fields) {
                    stop(
                        sprintf("%s is not the name of a field in class %s", sQuote(labels[i]), dQuote(class(self))),
                        call. = FALSE
                    )
                }
                assign(labels[i], given[[i]], env)
            }
            invisible(self)
        },
        export = function(Class) .S4_as(self, Class),
        import = function(value, Class = class(value)) {
            shared <- intersect(fields, names(attr(.S4_definition(Class), "fieldClasses")))
            list2env(mget(shared, as.environment(.S4_as(value, Class))), env)
            invisible(self)
        },
        copy = function(shallow = FALSE) {
            twin <- .RC_furnish(self, definition)
            for (name in fields[attr(definition, "fieldClasses") != "activeBindingFunction"]) {
                value <- env[[name]]
                if (!inherits(value, "uninitializedField")) {
                    assign(
                        name,
                        if (!shallow && inherits(value, "envRefClass")) value$copy() else value,
                        as.environment(twin)
                    )
                }
            }
            twin
        },
        show = function() {
            cat("Reference class object of class \"", class(self), "\"\n", sep = "")
            for (name in fields) {
                cat("Field \"", name, "\":\n", sep = "")
                print(env[[name]])
            }
        }
    )
}
# A method that sees the object's fields, and as `callSuper` the method that it overrides.
.RC_bound <- function(method, name, env, standard) {
    owner <- attr(method, "refClassName")
    if (is.null(owner) || owner == "envRefClass") {
        return(
            standard[[if (name == "initialize") "initFields" else name]] %||%
                if (is.null(owner)) {
                    standard$callSuper
                } else {
                    function(...) .S4_unsupported(sprintf("the reference method '%s'", name))
                }
        )
    }
    if ("callSuper" %in% all.names(body(method))) {
        earlier <- lapply(attr(.S4_definition(owner), "refSuperClasses"), function(class) {
            attr(.S4_class(class), "refMethods")[[name]]
        })
        env <- list2env(list(callSuper = .RC_bound(Find(is.function, earlier), name, env, standard)), parent = env)
    }
    as.function(c(formals(method), list(body(method))), env)
}
.RC_checked_field <- function(name, class, value, is_locked) {
    force(list(name, class, value, is_locked))
    is_set <- FALSE
    function(new) {
        if (missing(new)) {
            return(value)
        }
        if (is_locked && is_set) {
            stop(sprintf("invalid assignment for reference class field %s", sQuote(name)), call. = FALSE)
        }
        # Objects are saved with this function, so it calls only what GNU R has too.
        if (class != "ANY" && !class %in% class(new) && !methods::is(new, class)) {
            stop(
                sprintf(
                    paste(
                        "invalid assignment for reference class field %s; should be from",
                        "class %s or a subclass (was class %s)"
                    ),
                    sQuote(name),
                    dQuote(class),
                    dQuote(class(new)[1L])
                ),
                call. = FALSE
            )
        }
        is_set <<- TRUE
        value <<- new
    }
}
# All of an object's methods, bound to it.
.RC_methods <- function(self, definition) {
    standard <- .RC_standard_methods(self, definition)
    own <- Filter(is.function, as.list(attr(definition, "refMethods"), all.names = TRUE))
    methods <- replace(
        standard,
        names(own),
        Map(.RC_bound, own, names(own), list(as.environment(self)), list(standard))
    )
    if ("localRefClass" %in% attr(definition, "refSuperClasses")) {
        # `x$ensureLocal()` gives the caller's `x` a copy of its own.
        methods$ensureLocal <- function() invisible(eval.parent(call("<-", sys.call()[[1L]][[2L]], self$copy(TRUE))))
    }
    methods
}
# `self` with an environment of its own, in which no field has been set.
.RC_furnish <- function(self, definition) {
    methods <- attr(definition, "refMethods")
    prototypes <- attr(definition, "fieldPrototypes")
    env <- attr(self, ".xData") <- new.env(parent = methods$.objectParent %||% globalenv())
    list2env(c(.RC_methods(self, definition), list(.self = self, .refClassDef = definition)), env)
    classes <- attr(definition, "fieldClasses")
    for (name in names(classes)) {
        # A stored class keeps the first value of a field that has a class under a second name.
        first <- prototypes[[paste0(".->", name)]] %||% prototypes[[name]]
        is_locked <- name %in% prototypes$.lockedFields
        if (exists(name, env, inherits = FALSE)) {
            rm(list = name, envir = env)
        }
        if (classes[[name]] == "activeBindingFunction") {
            makeActiveBinding(name, as.function(c(formals(first), list(body(first))), env), env)
        } else if (classes[[name]] == "ANY" && !is_locked) {
            env[[name]] <- first
        } else {
            makeActiveBinding(name, .RC_checked_field(name, classes[[name]], first, is_locked), env)
        }
    }
    self
}
.RC_initialize <- function(.Object, ...) {
    self <- .RC_furnish(.Object, .S4_definition(class(.Object)))
    env <- as.environment(self)
    (env[["initialize"]] %||% env$initFields)(...)
    if (is.function(env[["finalize"]])) {
        reg.finalizer(env, .RC_finalize, TRUE)
    }
    self
}
.RC_finalize <- function(env) env$finalize()
.RC_member <- function(x, name) {
    env <- as.environment(x)
    if (!exists(name, env, inherits = FALSE)) {
        # An object that GNU R saved has only the methods that had been used by then.
        methods <- .RC_methods(x, .S4_class(class(x)) %||% env$.refClassDef)
        list2env(methods[setdiff(names(methods), names(env))], env)
    }
    if (exists(name, env, inherits = FALSE)) {
        env[[name]]
    } else {
        stop(
            sprintf("%s is not a valid field or method name for reference class %s", sQuote(name), dQuote(class(x))),
            call. = FALSE
        )
    }
}
.RC_set_member <- function(x, name, value) {
    if (!name %in% names(attr(.S4_class(class(x)), "fieldClasses"))) {
        stop(sprintf("invalid name for reference class field %s", sQuote(name)), call. = FALSE)
    }
    assign(name, value, as.environment(x))
    x
}
all.equal.envRefClass <- function(target, current, ...) {
    if (!inherits(current, "envRefClass")) {
        return("'current' is not an envRefClass")
    }
    if (!identical(c(class(target)), c(class(current)))) {
        return(sprintf("Classes differ: %s, %s", sQuote(class(target)), sQuote(class(current))))
    }
    fields <- function(x) mget(as.character(names(attr(.S4_definition(class(x)), "fieldClasses"))), as.environment(x))
    all.equal(fields(target), fields(current), ...)
}
