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

.S4_new <- function(Class, ...) {
    definition <- .S4_definition(Class)
    name <- attr(definition, "className")
    if (name == "environment") {
        return(list2env(list(...), parent = globalenv()))
    }
    if (name %in% .S4_data_classes) {
        return(if (...length()) .S4_as(..1, c(name)) else .S4_blank(name))
    }
    if (attr(definition, "virtual")) {
        stop(sprintf("cannot allocate an object of a virtual class (\"%s\")", name), call. = FALSE)
    }
    .S4_initialize(.S4_instance(definition), ...)
}

.S4_fill_slots <- function(.Object, ...) {
    given <- list(...)
    slots <- names(given) %||% character(length(given))
    unknown <- setdiff(slots, c("", ".Data", .S4_slot_names(.Object)))
    if (length(unknown)) {
        stop(
            sprintf(
                "invalid name%s of class %s: %s",
                if (length(unknown) > 1L) "s for slots" else " for slot",
                dQuote(class(.Object)),
                toString(unknown)
            ),
            call. = FALSE
        )
    }
    for (i in order(nzchar(slots))) {
        value <- given[[i]]
        .Object <- if (nzchar(slots[i])) {
            .S4_set_slot(.Object, slots[i], value)
        } else if (isS4(value) && identical(class(value), class(.Object)) && typeof(value) != "S4") {
            value
        } else if (!isS4(value)) {
            has_data <- any(c(".Data", ".xData", ".S3Class") %in% .S4_slot_names(.Object)) || typeof(.Object) != "S4"
            if (!has_data) {
                stop(
                    sprintf(
                        "cannot use object of class %s in new():  class %s does not extend that class",
                        dQuote(class(value)[1L]),
                        dQuote(class(.Object))
                    ),
                    call. = FALSE
                )
            }
            .S4_set_data(.Object, value)
        } else {
            .S4_copy_slots(
                .Object,
                value,
                c(if (typeof(value) != "S4") ".Data", intersect(.S4_slot_names(value), .S4_slot_names(.Object)))
            )
        }
    }
    if (length(given)) {
        .S4_validate(.Object)
    }
    .Object
}

.S4_slot <- function(object, name) do.call(`@`, list(call("quote", object), name))
.S4_slot_names <- function(x) {
    definition <- if (inherits(x, "classRepresentation")) {
        x
    } else {
        .S4_class(if (is.character(x) && !isS4(x)) x else class(x))
    }
    as.character(names(attr(definition, "slots")))
}

.S4_signature <- function(.Object, functionDef, ...) {
    classes <- c(character(), ...)
    .S4_make("signature", .Data = unname(classes), names = names(classes) %||% character(length(classes)))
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
    setDataPart = function(object, value, check = TRUE) .S4_set_slot(object, ".Data", value),
    initialize = .S4_initialize,
    validObject = .S4_validate,
    show = function(object) {
        methods <- .S4_applicable(.S4_methods("show"), list(class(object)))
        if (length(methods)) {
            return(.S4_invoke(methods, "show", object))
        }
        print(object)
        invisible()
    },
    callNextMethod = .S4_next_method,
    callGeneric = .S4_call_generic,
    getGeneric = .S4_get_generic,
    isGeneric = .S4_is_generic,
    selectMethod = .S4_select,
    getMethod = function(f, signature = character(), where, optional = FALSE, ...) {
        .S4_select(f, signature, optional, inherited = FALSE)
    },
    existsMethod = function(f, signature = character(), ...) {
        !is.null(.S4_select(f, signature, TRUE, inherited = FALSE))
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
    extends = function(class1, class2, maybe = TRUE, fullInfo = FALSE) {
        if (fullInfo) {
            name <- function(class) if (is.character(class)) class else class@className
            extensions <- methods::getClass(name(class1))@contains
            extensions[[name(class1)]] <- TRUE
            if (missing(class2)) extensions else extensions[[name(class2)]] %||% FALSE
        } else if (missing(class2)) {
            .S4_lineage(if (is.character(class1)) class1 else class1@className)
        } else {
            is_certain <- function() !isFALSE(attr(methods::extends(class1, class2, fullInfo = TRUE), "simple"))
            .S4_extends(class1, class2) && (maybe || is_certain())
        }
    },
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
