# Stand-ins for the methods package, over the class definitions that packages store.

.S4_unsupported <- function(what) stop(sprintf("%s is not supported by rsub", what), call. = FALSE)
standardGeneric <- function(f, fdef) .S4_unsupported(sprintf("the S4 generic '%s'", f))
.isMethodsDispatchOn <- function(onOff = NULL) FALSE

.S4_extends <- function(class, ancestor) {
  name <- function(x) if (is.character(x)) x[1L] else x@className
  name(ancestor) == "ANY" || name(ancestor) %in% c(name(class), .S4_lineage(if (is.character(class)) class else name(class)))
}

.S4_new <- function(Class, ...) {
  definition <- if (is.character(Class)) .S4_class(Class) else Class
  if (is.null(definition)) stop(sprintf("undefined class name %s", dQuote(Class)))
  .S4_initialize(.S4_instance(definition), ...)
}

.S4_initialize <- function(.Object, ...) {
  given <- list(...)
  slots <- names(given) %||% character(length(given))
  for (i in order(nzchar(slots))) {
    value <- given[[i]]
    if (nzchar(slots[i])) .Object <- .S4_set_slot(.Object, slots[i], value)
    else if (isS4(value)) for (slot in .S4_slot_names(value)) .Object <- .S4_set_slot(.Object, slot, .S4_slot(value, slot))
    else .Object <- .S4_set_slot(.Object, ".Data", value)
  }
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
      classes <- unique(c(class(object), .class2(object), if (!isS4(object)) .S4_lineage(class(object)[1L])))
      if (missing(class2)) classes else any(c("ANY", classes) == if (is.character(class2)) class2 else class2@className)
    },
    extends = function(class1, class2, ...) if (missing(class2)) .S4_lineage(class1) else .S4_extends(class1, class2),
    getClassDef = function(Class, ...) if (is.character(Class)) .S4_class(Class) else Class,
    getClass = function(Class, ...) (if (is.character(Class)) .S4_class(Class) else Class) %||%
      stop(sprintf("%s is not a defined class", dQuote(Class))),
    isClass = function(Class, ...) !is.null(.S4_class(Class)),
    isVirtualClass = function(Class, ...) isTRUE(attr(.S4_class(Class), "virtual"))
  ),
  sapply(c("setClass", "setGeneric", "setMethod", "setRefClass", "setOldClass", "setClassUnion", "setValidity", "setAs",
           "getMethod", "selectMethod", "existsMethod", "hasMethod", "isGeneric", "getGeneric", "callNextMethod", "validObject"),
         function(name) function(...) .S4_unsupported(sprintf("methods::%s", name)), simplify = FALSE)
)
