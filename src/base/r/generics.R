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

# All methods of a generic and then of its groups, named by their signatures, the latest first. `owners` may have defined it.
.S4_methods <- function(generic, owners = c("base", "methods")) {
    .S4_remember(c("methods", generic, owners), {
        # The methods package's own methods for these work on GNU R's internals.
        own <- .S4_listed(generic, owners, !generic %in% c("$", "$<-", "initialize", "show"))
        inherited <- lapply(.S4_groups_of(generic, owners), function(group) {
            .S4_methods(c(group), attr(group, "package") %||% c("base", "methods"))
        })
        c(own, .S4_standard_methods(generic), do.call(c, inherited))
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
.S4_owners <- function(generic) attr(attr(generic, "generic"), "package") %||% c("base", "methods")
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

# How far a class attribute is from each of `targets`: NA where it does not extend one.
.S4_distances <- function(class, targets) {
    own <- .S4_remember(c("ancestry", class), {
        steps <- lapply(seq_along(class), function(i) {
            name <- if (length(class) == 1L) class else class[i]
            c(`names<-`(0, name), .S4_related(name, "contains")) + (i - 1)
        })
        # Of two ancestors that are equally far, the one listed first is nearer.
        steps <- unlist(steps)
        c(sort(steps + seq_along(steps) / 1e6), ANY = 1000)
    })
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
    total <- double(length(methods))
    for (k in seq_along(classes)) {
        live <- which(!is.na(total))
        targets <- vapply(signatures[live], function(signature) if (k > length(signature)) "ANY" else signature[k], "")
        total[live] <- total[live] + .S4_distances(classes[[k]], targets)
    }
    methods[order(total, na.last = NA)]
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
    for (i in seq_along(methods)) {
        methods[[i]] <- .S4_converting(methods[[i]], names(methods)[i], arguments, classes)
    }
    methods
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

# A function with the formals of a primitive's methods, which gives those that apply. NULL if it has no methods.
.S4_chooser <- function(generic) {
    .S4_remember(c("chooser", generic), {
        model <- Find(function(method) !is.primitive(method), .S4_methods(generic))
        if (!is.null(model)) {
            # Methods for indexing may leave out arguments that others dispatch on.
            formals <- switch(
                generic,
                `[` = alist(x = , i = , j = , ... = , drop = ),
                `[<-` = ,
                `[[<-` = alist(x = , i = , j = , ... = , value = ),
                `[[` = alist(x = , i = , j = , ... = ),
                formals(model)
            )
            arguments <- setdiff(names(formals), "...")
            as.function(c(formals, call(".S4_for_primitive", generic, arguments)), baseenv())
        }
    })
}

# The frame of the method that `frame` belongs to: a method with extra arguments runs them in an inner function.
.S4_method_frame <- function(frame) {
    for (candidate in c(frame, rev(sys.frames()))) {
        if (exists(".S4_later", candidate, inherits = FALSE)) return(candidate)
    }
    stop("called from outside a method dispatch", call. = FALSE)
}

# Calls `target` with the arguments that the method's frame was given, at their current values.
.S4_pass_on <- function(target, generic, frame) {
    number <- match(TRUE, vapply(sys.frames(), identical, NA, frame))
    formal <- names(formals(sys.function(number)))
    given <- formal[formal == "..." | !vapply(formal, function(name) eval(call("missing", as.name(name)), frame), NA)]
    arguments <- lapply(given, as.name)
    names(arguments) <- replace(given, given == "..." | seq_along(given) == 1L, "")
    if (generic %in% c("[", "[<-")) {
        # An empty subscript counts, so these go by position.
        empty <- sum(!nzchar(names(sys.call(number))[-1L] %||% character(length(sys.call(number)) - 1L))) - 1L
        subscripts <- lapply(c("i", "j")[seq_len(min(empty, 2L))], function(name) {
            if (name %in% given) as.name(name) else quote(expr = )
        })
        arguments <- c(arguments[1L], subscripts, arguments[!given %in% c(given[1L], "i", "j")])
    }
    eval(as.call(c(target, arguments)), frame)
}

# A base function's own code, which an S4 bit on its first two arguments would send back to the methods.
.S4_internal <- function(.generic, .x, ...) {
    plain <- function(value) asS4(value, FALSE, FALSE)
    internal <- get(.generic, baseenv())
    is_binary <- ...length() == 1L && .generic %in% unlist(.S4_groups[c("Arith", "Compare", "Logic", "matrixOps")])
    value <- if (is_binary) internal(plain(.x), plain(..1)) else internal(plain(.x), ...)
    is_like <- function(operand) isS4(operand) && identical(class(value), class(operand))
    if (is_like(.x) || is_binary && is_like(..1)) asS4(value) else value
}

.S4_next_method <- function(...) {
    frame <- .S4_method_frame(parent.frame())
    generic <- frame$.Generic
    target <- if (length(frame$.S4_later)) {
        function(...) .S4_invoke(frame$.S4_later, generic, ...)
    } else if (generic == "initialize") {
        .S4_fill_slots
    } else if (generic == "show") {
        function(object) .S4_show_slots(object)
    } else {
        function(...) .S4_internal(generic, ...)
    }
    if (nargs()) target(...) else .S4_pass_on(target, generic, parent.frame())
}

.S4_call_generic <- function(...) {
    frame <- .S4_method_frame(parent.frame())
    generic <- get(frame$.Generic, frame, mode = "function")
    if (nargs()) generic(...) else .S4_pass_on(generic, frame$.Generic, parent.frame())
}

.S4_generic <- function(f, mustFind = FALSE, where = parent.frame(), package = "") {
    if (is.function(f)) {
        return(if (isS4(f)) f)
    }
    homes <- c(if (is.environment(where)) where, globalenv(), lapply(loadedNamespaces(), asNamespace))
    found <- Find(
        function(x) is.function(x) && !is.null(attr(x, "signature")),
        lapply(homes, function(home) get0(f, home))
    )
    if (mustFind && is.null(found)) {
        stop(sprintf("no generic function found for %s", sQuote(f)))
    }
    found
}


# Those that are not the defaults of the methods package.
.S4_own <- function(methods) Filter(function(method) environmentName(topenv(environment(method))) != "methods", methods)

.S4_initialize <- function(.Object, ...) {
    methods <- .S4_remember(
        c("initialize", class(.Object)),
        .S4_applicable(.S4_methods("initialize"), list(class(.Object)))
    )
    if (length(methods)) .S4_invoke(methods, "initialize", .Object, ...) else .S4_fill_slots(.Object, ...)
}

# Shows an object by its package's own method, and says whether there was one.
.S4_show <- function(object) {
    methods <- .S4_applicable(.S4_methods("show"), list(class(object)))
    if (length(methods)) {
        .S4_invoke(methods, "show", object)
    }
    length(methods) > 0L
}

# `cbind` or `rbind` of S4 objects, a pair at a time, with a label for each vector. NULL if no package has a method for them.
.S4_bind <- function(name, values, labels) {
    margin <- match(name, c("rbind", "cbind"))
    name <- paste0(name, "2")
    if (!length(.S4_own(.S4_methods(name)))) {
        return(NULL)
    }
    pair <- get(name, asNamespace("methods"))
    given <- !vapply(values, is.null, NA)
    values <- values[given]
    shapes <- lapply(values, dim)
    is_vector <- lengths(shapes) != 2L
    last <- length(values)
    # The last two are bound first, and would not know how long a matrix further left makes them.
    if (last > 2L && all(is_vector[last - 0:1]) && !all(is_vector)) {
        extent <- shapes[!is_vector][[1L]][3L - margin]
        for (i in last - 0:1) {
            if (!length(values[[i]]) %in% c(0L, extent)) {
                values[[i]] <- values[[i]][rep_len(seq_along(values[[i]]), extent)]
            }
        }
    }
    bound <- if (last == 1L) pair(values[[1L]]) else Reduce(function(x, y) pair(x, y), values, right = TRUE)
    widths <- vapply(
        seq_len(last),
        function(i) if (is_vector[i]) min(length(values[[i]]), 1L) else shapes[[i]][margin],
        0
    )
    if (!isTRUE(sum(widths) == dim(bound)[margin])) {
        return(bound)
    }
    # A method may have named a vector after its own argument.
    along <- lapply(seq_len(last), function(i) {
        if (is_vector[i]) labels[given][i][widths[i]] else dimnames(values[[i]])[[margin]] %||% character(widths[i])
    })
    along <- if (any(nzchar(unlist(along)))) unlist(along)
    if (any(is_vector) && !is.data.frame(bound) && !identical(dimnames(bound)[[margin]], along)) {
        dimnames(bound) <- replace(dimnames(bound) %||% list(NULL, NULL), margin, list(along))
    }
    bound
}
.Internal.cbind <- function(deparse.level, ...) cbind(..., deparse.level = deparse.level)
.Internal.rbind <- function(deparse.level, ...) rbind(..., deparse.level = deparse.level)
