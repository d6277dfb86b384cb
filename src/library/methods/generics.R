# Choosing S4 methods from the tables that packages store, as `.__T__generic:package`.

.S4_groups <- list(
    Arith = c("+", "-", "*", "/", "^", "%%", "%/%"),
    Compare = c("==", "!=", "<", "<=", ">", ">="),
    Logic = c("&", "|"),
    Ops = c("Arith", "Compare", "Logic"),
    matrixOps = c("%*%", "crossprod", "tcrossprod"),
    Math2 = c("round", "signif"),
    Complex = c("Re", "Im", "Mod", "Arg", "Conj"),
    Summary = c("max", "min", "range", "prod", "sum", "any", "all"),
    Math = c(
        "abs",
        "sign",
        "sqrt",
        "ceiling",
        "floor",
        "trunc",
        "cummax",
        "cummin",
        "cumprod",
        "cumsum",
        "log",
        "log10",
        "log2",
        "log1p",
        "acos",
        "acosh",
        "asin",
        "asinh",
        "atan",
        "atanh",
        "exp",
        "expm1",
        "cos",
        "cosh",
        "cospi",
        "sin",
        "sinh",
        "sinpi",
        "tan",
        "tanh",
        "tanpi",
        "gamma",
        "lgamma",
        "digamma",
        "trigamma"
    )
)

# All methods of a generic and then of its groups, named by their signatures, the latest first. `owners` may have
# defined it.
.S4_methods <- function(generic, owners = c("base", "methods")) {
    .S4_remember(c("methods", generic, owners), {
        # The methods package's own methods for these work on GNU R's internals.
        own <- .S4_listed(generic, owners, !generic %in% c("$", "$<-", "initialize", "show"))
        inherited <- lapply(.S4_groups_of(generic, owners), function(group) {
            .S4_methods(c(group), attr(group, "package") %||% c("base", "methods"))
        })
        # A method hides its group's for the same signature, from `callNextMethod` too.
        inherited <- do.call(c, inherited)
        c(own, .S4_standard_methods(generic), inherited[!.S4_trimmed(names(inherited)) %in% .S4_trimmed(names(own))])
    })
}
# The methods in a generic's own tables. Of two with one signature, the later counts.
.S4_listed <- function(generic, owners, with_predefined = TRUE) {
    tables <- paste0(".__T__", if (generic == "as.double") "as.numeric" else generic, ":", owners)
    homes <- Filter(function(home) with_predefined || environmentName(home) != "methods", .S4_homes(generic))
    found <- lapply(c(.S4_defined, homes), function(home) {
        lapply(tables, function(table) {
            if (!is.null(home[[table]])) as.list.environment(home[[table]], all.names = TRUE)
        })
    })
    methods <- do.call(c, unlist(found, FALSE, FALSE))
    methods[!duplicated(.S4_trimmed(names(methods)))]
}
.S4_trimmed <- function(keys) sub("(#ANY)+$", "", keys)
.S4_owners <- function(generic) {
    owner <- attr(attr(generic, "generic"), "package")
    if (is.null(owner) || attr(generic, "generic") %in% c("show", "initialize", "coerce")) {
        c("base", "methods")
    } else {
        owner
    }
}
# The groups that a generic belongs to directly. Other than R's own are known once `.S4_note_groups` has seen it.
.S4_groups_of <- function(generic, owners) {
    .S4_defined[[paste0("groups ", generic, ":", owners[1L])]] %||%
        as.list(names(Filter(function(members) generic %in% members, .S4_groups)))
}
.S4_note_groups <- function(definition) {
    key <- paste0("groups ", attr(definition, "generic"), ":", .S4_owners(definition)[1L])
    groups <- attr(definition, "group")
    if (length(groups) && is.null(.S4_defined[[key]])) {
        .S4_store(
            key,
            lapply(groups, function(group) {
                generic <- if (!group %in% names(.S4_groups)) .S4_generic(group, TRUE, environment(definition))
                .S4_note_groups(generic)
                attr(generic, "generic") %||% c(group)
            })
        )
    }
}
.S4_standard_methods <- function(generic) {
    switch(
        generic,
        `$` = list(envRefClass = .RC_member, refObjectGenerator = .RC_generator_member),
        `$<-` = list(envRefClass = .RC_set_member, localRefClass = function(x, name, value) {
            .RC_set_member(x$copy(TRUE), name, value)
        }),
        initialize = list(
            signature = .S4_signature,
            matrix = function(.Object, ...) .S4_fill_made(.Object, matrix, list(...)),
            array = function(.Object, ...) .S4_fill_made(.Object, array, list(...)),
            ts = function(.Object, ...) .S4_fill_made(.Object, stats::ts, list(...)),
            envRefClass = .RC_initialize,
            .environment = function(.Object, ...) {
                attr(.Object, ".xData") <- new.env()
                .S4_fill_slots(.Object, ...)
            }
        ),
        show = list(
            envRefClass = function(object) object$show(),
            refObjectGenerator = .RC_show_generator,
            classRepresentation = function(object) methods::showClass(object),
            refClassRepresentation = function(object) methods:::showRefClassDef(object),
            ClassUnionRepresentation = function(object) {
                cat("Extended class definition (", methods::classLabel(class(object)), ")\n")
                methods::showClass(object)
            },
            signature = function(object) print(`names<-`(object@.Data, object@names)),
            classGeneratorFunction = .S4_show_generator,
            genericFunction = .S4_show_generic,
            MethodDefinition = .S4_show_method,
            oldClass = .S4_show_old
        )
    )
}

.S4_related <- function(class, slot) {
    extensions <- Filter(Negate(.S4_is_conditional), attr(.S4_class(class), slot))
    vapply(extensions, function(extension) as.double(attr(extension, "distance")), 0)
}

# How far a class attribute is from each class that it is recorded to extend.
.S4_ancestry <- function(class) {
    .S4_remember(c("ancestry", class), {
        steps <- lapply(seq_along(class), function(i) {
            name <- if (length(class) == 1L) class else class[i]
            c(`names<-`(0, name), .S4_related(name, "contains")) + (i - 1)
        })
        # Of two ancestors that are equally far, the one listed first is nearer.
        steps <- unlist(steps)
        c(sort(steps + seq_along(steps) / 1e6), ANY = 1000)
    })
}

# How far a class attribute is from each of `targets`: NA where it does not extend one.
.S4_distances <- function(class, targets) {
    own <- .S4_ancestry(class)
    # A union of classes from other packages is recorded only on the union's side.
    through_union <- function(target) {
        members <- .S4_remember(c("members", target), {
            if (identical(c(class(.S4_class(target))), "ClassUnionRepresentation")) .S4_related(target, "subclasses")
        })
        c(sort(members + own[names(members)]), NA)[[1L]]
    }
    distances <- own[targets]
    unknown <- unique(targets[is.na(distances)])
    distances[is.na(distances)] <- vapply(unknown, through_union, 0)[targets[is.na(distances)]]
    unname(distances)
}

# The methods that apply to a list of class attributes, nearest first.
.S4_applicable <- function(methods, classes) {
    signatures <- strsplit(as.character(names(methods)), "#", fixed = TRUE)
    live <- seq_along(methods)
    distances <- list()
    for (k in seq_along(classes)) {
        targets <- vapply(signatures[live], function(signature) if (k > length(signature)) "ANY" else signature[k], "")
        distances[[k]] <- rep(NA_real_, length(methods))
        distances[[k]][live] <- replace(.S4_distances(classes[[k]], targets), targets == "ANY", Inf)
        live <- which(!is.na(distances[[k]]))
    }
    if (length(live) < 2L || !length(classes)) {
        return(methods[live])
    }
    # "ANY" is only one step beyond the farthest ancestor of any argument.
    known <- c(unlist(distances), unlist(lapply(classes, function(class) rev(.S4_ancestry(class))[-1L])))
    beyond <- floor(max(0, known[is.finite(known)])) + 1
    total <- Reduce(`+`, lapply(distances, function(steps) floor(pmin(steps, beyond))))
    inexact <- Reduce(`+`, lapply(distances, `>=`, 1))
    # A tie goes to the method with more exact matches, and then to the one that is nearer in an earlier argument.
    methods[do.call(order, c(list(total, inexact), distances, na.last = NA))]
}

# The same for the arguments in a frame. Only those that some method distinguishes are evaluated.
.S4_for_frame <- function(generic, owners, arguments, frame) {
    width <- function() {
        .S4_remember(c("width", generic, owners), {
            max(
                1L,
                lengths(strsplit(sub("(^|#)ANY(#ANY)*$", "", names(.S4_methods(generic, owners))), "#", fixed = TRUE))
            )
        })
    }
    # Evaluating an argument may load a package that has more methods.
    classes <- list()
    while (length(classes) < min(width(), length(arguments))) {
        name <- as.name(arguments[length(classes) + 1L])
        classes[[length(classes) + 1L]] <- if (eval(call("missing", name), frame)) {
            "missing"
        } else if (name == "...") {
            .S4_shared_class(eval(quote(list(...)), frame), names(.S4_methods(generic, owners)))
        } else {
            class(eval(name, frame))
        }
    }
    methods <- .S4_applicable(.S4_methods(generic, owners), classes)
    if (isTRUE(attr(arguments, "simpleOnly"))) {
        is_simple <- function(key) !length(.S4_conversions(key, arguments, classes))
        methods <- methods[vapply(names(methods), is_simple, NA)]
    }
    .S4_note_inherited(generic, classes, names(methods)[1L])
    for (i in seq_along(methods)) {
        methods[[i]] <- .S4_converting(methods[[i]], names(methods)[i], arguments, classes)
    }
    methods
}
# For `showMethods`: the signature of the method that calls of each generic have inherited, by their own signature.
.S4_inherited <- new.env(parent = emptyenv())
.S4_note_inherited <- function(generic, classes, chosen) {
    key <- paste(vapply(classes, `[`, "", 1L), collapse = "#")
    chosen <- if (length(chosen) && !is.na(chosen)) chosen else "ANY"
    if (.S4_trimmed(chosen) != .S4_trimmed(key)) {
        assign(generic, replace(.S4_inherited[[generic]], key, chosen), .S4_inherited)
    }
}
# Those of `candidates` that all of `values` have or extend, nearest first.
.S4_shared_class <- function(values, candidates) {
    classes <- unique(lapply(values, class))
    if (length(classes) == 1L) {
        return(classes[[1L]])
    }
    candidates <- as.character(candidates)
    c(
        candidates[order(
            Reduce(`+`, lapply(classes, .S4_distances, candidates), double(length(candidates))),
            na.last = NA
        )],
        "ANY"
    )
}

.S4_for_generic <- function(name, definition, frame) {
    owner <- attr(attr(definition, "generic"), "package")
    if (is.null(owner)) {
        stop(sprintf("'%s' is not an S4 generic", name), call. = FALSE)
    }
    owner <- .S4_owners(definition)
    .S4_note_groups(definition)
    default <- attr(definition, "default")
    methods <- c(.S4_for_frame(name, owner, attr(definition, "signature"), frame), if (is.function(default)) default)
    # A stored copy of a base function is GNU R's code, which only GNU R can run.
    for (i in seq_along(methods)) {
        if (identical(environment(methods[[i]]), .BaseNamespaceEnv) && exists(name, baseenv())) {
            methods[[i]] <- get(name, baseenv())
        }
    }
    if (length(methods)) {
        return(methods)
    }
    width <- max(1L, lengths(strsplit(as.character(names(.S4_methods(name, owner))), "#", fixed = TRUE)))
    arguments <- attr(definition, "signature")[seq_len(width)]
    class_of <- function(argument) {
        if (argument == "..." || eval(call("missing", as.name(argument)), frame)) {
            "missing"
        } else {
            class(frame[[argument]])[1L]
        }
    }
    classes <- dQuote(vapply(arguments, class_of, ""), FALSE)
    signature <- toString(if (.follows("SignaturesNameArguments")) paste(arguments, "=", classes) else classes)
    stop(
        sprintf("unable to find an inherited method for function %s for signature %s", sQuote(name), sQuote(signature)),
        call. = FALSE
    )
}

.S4_indexers <- list(
    `[` = function(x, i, j, ..., drop = TRUE) NULL,
    `[[` = function(x, i, j, ...) NULL,
    `[<-` = function(x, i, j, ..., value) NULL,
    `[[<-` = function(x, i, j, ..., value) NULL
)
# A function with the formals of a primitive's methods, which gives those that apply. NULL if it has no methods.
.S4_chooser <- function(generic) {
    .S4_remember(c("chooser", generic), {
        model <- Find(function(method) !is.primitive(method), .S4_methods(generic))
        if (!is.null(model)) {
            # Methods for indexing may leave out arguments that others dispatch on.
            formals <- formals(.S4_indexers[[generic]] %||% model)
            # A group's methods may take fewer arguments than a member does, as with `trunc(x, units)`.
            formals <- c(formals, if (!"..." %in% names(formals)) alist(... = ))
            arguments <- setdiff(names(formals), "...")
            as.function(c(formals, call(".S4_for_primitive", generic, arguments)), baseenv())
        }
    })
}

.S4_generic <- function(f, mustFind = FALSE, where = parent.frame(), package = "") {
    if (is.function(f)) {
        return(if (isS4(f)) f)
    }
    homes <- c(if (is.environment(where)) where, globalenv(), lapply(loadedNamespaces(), asNamespace))
    found <- Find(
        function(x) is.function(x) && !is.null(attr(x, "signature")) && package %in% c("", attr(x, "package")),
        lapply(homes, function(home) get0(f, home))
    )
    if (mustFind && is.null(found)) {
        stop(sprintf("no generic function found for %s", sQuote(f)))
    }
    found
}


# Those that are not the defaults of the methods package.
.S4_own <- function(methods) Filter(function(method) environmentName(topenv(environment(method))) != "methods", methods)

.S4_methods_for <- function(generic, x) {
    .S4_remember(c("for", generic, class(x)), .S4_applicable(.S4_methods(generic), list(class(x))))
}
.S4_rep_methods <- function(x) .S4_methods_for("rep", x)

.S4_initialize <- function(.Object, ...) {
    methods <- .S4_methods_for("initialize", .Object)
    if (length(methods)) .S4_invoke(methods, "initialize", .Object, ...) else .S4_fill_slots(.Object, ...)
}

# Shows an object by its package's own method, and says whether there was one.
.S4_show <- function(object) {
    methods <- .S4_methods_for("show", object)
    if (length(methods)) {
        .S4_invoke(methods, "show", object)
    }
    length(methods) > 0L
}
