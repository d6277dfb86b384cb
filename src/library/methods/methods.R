# Replacements for functions of the methods package, over the class definitions that packages store.

.S4_unsupported <- function(what) stop(sprintf("%s is not supported by rsub", what), call. = FALSE)
# The methods package is loaded late, so this is also true if it would be attached on demand.
.isMethodsDispatchOn <- function(onOff = NULL) {
    if (isFALSE(onOff)) {
        .S4_unsupported("turning S4 dispatch off")
    }
    defaults <- strsplit(Sys.getenv("R_DEFAULT_PACKAGES"), ",", fixed = TRUE)[[1L]]
    isNamespaceLoaded("methods") ||
        (!length(defaults) || "methods" %in% trimws(defaults)) && length(find.package("methods", quiet = TRUE)) > 0L
}

.S4_extends <- function(class, ancestor) {
    name <- function(x) if (is.character(x)) x[1L] else x@className
    .S4_remember(c("is", name(ancestor), name(class)), !is.na(.S4_distances(name(class), name(ancestor))))
}

.S4_slot_names <- function(x) {
    definition <- if (inherits(x, "classRepresentation")) {
        x
    } else {
        .S4_class(if (is.character(x) && !isS4(x)) x else class(x))
    }
    as.character(names(attr(definition, "slots")))
}

# A function that looks for its own methods, as a generic. The methods package is not loaded yet, to make one.
.S4_as_generic <- function(fun, name) {
    attributes(fun) <- list(
        generic = structure(name, package = "methods"),
        package = "methods",
        group = list(),
        valueClass = character(),
        signature = structure(names(formals(fun))[1L], simpleOnly = TRUE),
        default = as.name("\001NULL\001"),
        skeleton = call(name),
        class = structure("standardGeneric", package = "methods")
    )
    asS4(fun)
}
.S4_show_default <- function(object) {
    if (isS4(object) && is.object(object)) {
        .S4_show_slots(object)
    } else {
        print(object)
    }
    invisible()
}
.S4_extends_fully <- function(class1, class2, maybe = TRUE, fullInfo = FALSE) {
    definition <- if (is.character(class1)) .S4_class(class1[1L]) else class1
    name <- c(attr(definition, "className") %||% class1[1L])
    extensions <- attr(if (missing(class2)) .S4_nearest_first(definition) else definition, "contains")
    if (missing(class2)) {
        kept <- if (isTRUE(maybe)) extensions else Filter(Negate(.S4_is_conditional), extensions)
        return(if (fullInfo) c(kept, `names<-`(list(TRUE), name)) else c(name, names(kept)))
    }
    extension <- extensions[[if (is.character(class2)) class2[1L] else class2@className]]
    if (is.null(extension)) {
        .S4_extends(class1, class2)
    } else if (fullInfo) {
        extension
    } else if (.S4_is_conditional(extension)) {
        maybe
    } else {
        TRUE
    }
}
.for.methods <- list(
    .onLoad = NULL,
    .onAttach = NULL,
    new = .S4_new,
    slot = .S4_slot,
    slotNames = .S4_slot_names,
    .slotNames = function(x) .S4_slot_names(if (isS4(x)) class(x) else x),
    # Packages call this as a plain function, and count on it to change the object itself.
    `slot<-` = function(object, name, check = TRUE, value) {
        if (check && name != ".Data") {
            wanted <- attr(.S4_definition(class(object)), "slots")[[name]] %||%
                stop(sprintf("%s is not a slot in class %s", sQuote(name), dQuote(class(object))), call. = FALSE)
            .S4_check_slot(class(object), name, value, c(wanted), "slot ")
        }
        if (identical(substitute(object), quote(`*tmp*`))) {
            .S4_set_slot(object, name, value)
        } else {
            .S4_set_in_place(object, name, value)
        }
    },
    # The routines that the package's own code, and stored copies of it, still call.
    .Call = function(routine, ...) routine(...),
    C_R_getClassFromCache = function(class, table) if (is.character(class)) .S4_class(class) else class,
    C_R_get_slot = .S4_slot,
    C_R_set_slot = .S4_set_slot,
    C_do_substitute_direct = function(code, frame) do.call(substitute, list(code, frame)),
    C_R_missingArg = function(symbol, frame) eval(call("missing", symbol), frame),
    C_R_identC = function(a, b) {
        is.character(a) && is.character(b) && length(a) == 1L && length(b) == 1L && isTRUE(c(a) == c(b))
    },
    .hasSlot = function(object, name) !is.null(attr(object, name, exact = TRUE)),
    is = .S4_is,
    as = .S4_as,
    `as<-` = `.S4_as<-`,
    S3Part = .S4_S3_part,
    getDataPart = function(object, NULL.for.none = FALSE) {
        if (!NULL.for.none || typeof(object) != "S4") .S4_slot(object, ".Data")
    },
    setDataPart = function(object, value, check = TRUE) {
        wanted <- attr(.S4_class(class(object)), "slots")$.Data
        .S4_set_slot(
            object,
            ".Data",
            if (check && length(wanted) && !.S4_is(value, wanted)) .S4_as(value, wanted) else value
        )
    },
    initialize = .S4_as_generic(.S4_initialize, "initialize"),
    validObject = .S4_validate,
    show = .S4_as_generic(
        function(object) {
            methods <- .S4_methods_for("show", object)
            if (length(methods)) .S4_invoke(methods, "show", object) else .S4_show_default(object)
        },
        "show"
    ),
    callNextMethod = .S4_next_method,
    callGeneric = .S4_call_generic,
    getGeneric = .S4_get_generic,
    isGeneric = .S4_is_generic,
    selectMethod = .S4_select,
    getMethod = function(f, signature = character(), where = NULL, optional = FALSE, mlist, fdef = NULL) {
        .refuse_arguments(mlist = !missing(mlist))
        .S4_select(fdef %||% f, signature, optional, inherited = FALSE)
    },
    existsMethod = function(f, signature = character(), where = NULL) {
        if (is.null(where) || identical(as.environment(where), globalenv())) {
            return(!is.null(.S4_select(f, signature, TRUE, inherited = FALSE)))
        }
        length(.S4_method_homes(f, signature, .S4_visible_from(as.environment(where)))) > 0L
    },
    findMethod = function(f, signature = character(), where = NULL) {
        homes <- if (is.null(where)) .S4_all_homes() else .S4_visible_from(as.environment(where))
        .S4_method_homes(f, signature, homes)
    },
    hasMethods = .S4_has_methods,
    getGenerics = .S4_list_generics,
    .getGenerics = function(where, trim.prefix = TRUE) {
        homes <- if (missing(where)) .S4_all_homes() else list(as.environment(where))
        tables <- .S4_table_names(homes)
        if (trim.prefix) sub("^[.]__T__", "", tables) else tables
    },
    getMethodsForDispatch = function(fdef, inherited = FALSE) {
        about <- .S4_describe(fdef)
        list2env(c(list(), if (inherited) .S4_with_inherited(about)$methods else about$methods), parent = emptyenv())
    },
    hasMethod = .S4_has_method,
    findMethods = .S4_find_methods,
    showMethods = .S4_show_methods,
    .S4methods = .S4_method_listing,
    dumpMethods = .S4_dump_methods,
    getGroup = .S4_group_names,
    canCoerce = .S4_can_coerce,
    `S3Part<-` = function(
        object,
        strictS3 = FALSE,
        needClass = attr(object, ".S3Class")[1L] %||% class(object@.Data)[1L],
        value
    ) {
        if (!.S4_is(value, needClass)) {
            stop(sprintf("replacement value must extend class %s, got %s", dQuote(needClass), dQuote(class(value)[1L])))
        }
        .S4_set_data(object, if (strictS3 || isS4(value)) .S4_S3_part(value, TRUE) else value)
    },
    extends = .S4_extends_fully,
    getClassDef = function(Class, where = NULL, package = NULL, inherits = TRUE) {
        if (!is.character(Class)) {
            Class
        } else if (inherits || is.null(where)) {
            is_absent <- length(package) && !package %in% c("", ".GlobalEnv") && is.null(.S4_class(Class))
            if (is_absent && !require(package, character.only = TRUE, quietly = FALSE)) {
                stop(sprintf("unable to find required package %s", sQuote(package)), call. = FALSE)
            }
            .S4_class(if (is.null(package)) Class else structure(Class, package = package))
        } else {
            get0(paste0(".__C__", Class), as.environment(where), inherits = FALSE)
        }
    },
    getClass = .S4_get_class,
    isSealedClass = function(Class, ...) isTRUE(attr(.S4_class(Class), "sealed")),
    isClass = function(Class, ...) {
        if (is.character(Class)) !is.null(.S4_class(Class)) else .S4_is(Class, "classRepresentation")
    },
    isVirtualClass = function(Class, ...) isTRUE(attr(if (is.character(Class)) .S4_class(Class) else Class, "virtual")),
    functionBody = body,
    sealClass = function(Class, where) {
        invisible(.S4_store(paste0(".__C__", Class), .S4_set_slot(.S4_definition(Class), "sealed", TRUE), where))
    },
    # What is known of classes and methods is worked out again when it is needed.
    resetClass = function(Class, classDef = .S4_definition(Class), where) {
        .S4_forget()
        classDef
    },
    cacheMetaData = .S4_take_metadata,
    .valueClassTest = .S4_checked_value,
    setGenericImplicit = .S4_make_implicit,
    methodsPackageMetaName = function(prefix, name, package = "") {
        paste0(".__", prefix, "__", name, if (nzchar(package)) ":", package)
    },
    setClass = .S4_set_class,
    representation = function(...) list(...),
    prototype = function(...) structure(list(), values = list(...), class = "classPrototypeDef"),
    setValidity = .S4_set_validity,
    setClassUnion = .S4_set_union,
    setOldClass = .S4_set_old_class,
    removeClass = .S4_remove_class,
    setGeneric = .S4_set_generic,
    setMethod = .S4_set_method,
    setReplaceMethod = function(f, ..., where = topenv(parent.frame())) {
        .S4_set_method(paste0(f, "<-"), ..., where = where)
    },
    removeMethod = .S4_remove_method,
    setAs = .S4_set_as,
    setLoadAction = .S4_set_load_action,
    setRefClass = .RC_set_class,
    getRefClass = function(Class, where) {
        .S4_generator(.S4_definition(if (is.function(Class)) attr(Class, "className") else Class), "refObjectGenerator")
    },
    setIs = .S4_set_is,
    setGroupGeneric = .S4_set_group,
    removeGeneric = function(f, where = topenv(parent.frame())) .S4_remove_generic(f, where),
    removeMethods = function(f, where = topenv(parent.frame())) .S4_remove_generic(f, where, TRUE)
)
