# Stand-ins for the methods package, over the class definitions that packages store.

.S4_unsupported <- function(what) stop(sprintf("%s is not supported by rsub", what), call. = FALSE)
.isMethodsDispatchOn <- function(onOff = NULL) FALSE

.S4_extends <- function(class, ancestor) {
  name <- function(x) if (is.character(x)) x[1L] else x@className
  !is.na(.S4_distances(name(class), name(ancestor)))
}

.S4_new <- function(Class, ...) {
  definition <- if (is.character(Class)) .S4_class(Class) else Class
  if (is.null(definition)) stop(sprintf("undefined class name %s", dQuote(Class)))
  .S4_initialize(.S4_instance(definition), ...)
}

.S4_fill_slots <- function(.Object, ...) {
  given <- list(...)
  slots <- names(given) %||% character(length(given))
  for (i in order(nzchar(slots))) {
    value <- given[[i]]
    if (nzchar(slots[i])) .Object <- .S4_set_slot(.Object, slots[i], value)
    else if (isS4(value)) for (slot in intersect(.S4_slot_names(value), .S4_slot_names(.Object))) .Object <- .S4_set_slot(.Object, slot, .S4_slot(value, slot))
    else .Object <- .S4_set_slot(.Object, ".Data", value)
  }
  if (length(given)) .S4_validate(.Object)
  .Object
}

.S4_slot <- function(object, name) do.call(`@`, list(object, name), quote = TRUE)
.S4_set_slot <- function(object, name, value) do.call(`@<-`, list(object, name, value), quote = TRUE)
.S4_slot_names <- function(x) as.character(names(attr(.S4_class(if (is.character(x) && !isS4(x)) x else class(x)), "slots")))

.for.methods <- c(
  list(
    .onLoad = NULL,
    .onAttach = NULL,
    new = .S4_new,
    slot = .S4_slot,
    slotNames = .S4_slot_names,
    `slot<-` = function(object, name, check = TRUE, value) .S4_set_slot(object, name, value),
    .hasSlot = function(object, name) !is.null(attr(object, name, exact = TRUE)),
    is = function(object, class2) {
      if (missing(class2)) return(unique(c(class(object), .S4_lineage(class(object)[1L]))))
      !is.na(.S4_distances(if (is.object(object)) class(object) else c(class(object), .class2(object)), c(if (is.character(class2)) class2 else class2@className)))
    },
    as = .S4_as,
    initialize = .S4_initialize,
    validObject = .S4_validate,
    show = function(object) invisible(if (!.S4_show(object)) print(object)),
    callNextMethod = .S4_next_method,
    callGeneric = .S4_call_generic,
    getGeneric = .S4_generic,
    isGeneric = function(f, ...) !is.null(.S4_generic(f)),
    selectMethod = .S4_select,
    getMethod = function(f, signature = character(), where, optional = FALSE, ...) .S4_select(f, signature, optional, inherited = FALSE),
    existsMethod = function(f, signature = character(), ...) !is.null(.S4_select(f, signature, TRUE, inherited = FALSE)),
    hasMethod = function(f, signature = character(), ...) !is.null(.S4_select(f, signature, TRUE)),
    extends = function(class1, class2, ...) if (missing(class2)) .S4_lineage(if (is.character(class1)) class1 else class1@className) else .S4_extends(class1, class2),
    getClassDef = function(Class, ...) if (is.character(Class)) .S4_class(Class) else Class,
    getClass = function(Class, ...) (if (is.character(Class)) .S4_class(Class) else Class) %||%
      stop(sprintf("%s is not a defined class", dQuote(Class))),
    isClass = function(Class, ...) !is.null(.S4_class(Class)),
    isVirtualClass = function(Class, ...) isTRUE(attr(.S4_class(Class), "virtual"))
  ),
  sapply(c("setClass", "setGeneric", "setMethod", "setRefClass", "setOldClass", "setClassUnion", "setValidity", "setAs"),
         function(name) function(...) .S4_unsupported(sprintf("methods::%s", name)), simplify = FALSE)
)
