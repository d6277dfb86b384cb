# Types, attributes and simple operations on vectors.

as.numeric <- as.double
as.symbol <- function(x) as.vector(x, "symbol")
as.name <- as.symbol
is.name <- is.symbol
as.pairlist <- function(x) as.vector(x, "pairlist")
as.null <- function(x, ...) UseMethod("as.null")
as.null.default <- function(x, ...) NULL
as.single <- function(x, ...) UseMethod("as.single")
as.single.default <- function(x, ...) `attr<-`(as.double(x), "Csingle", TRUE)
is.single <- function(x) stop("type \"single\" unimplemented in R")
single <- function(length = 0L) as.single(double(length))
as.expression <- function(x, ...) UseMethod("as.expression")
as.expression.default <- function(x, ...) as.vector(x, "expression")
as.character.default <- function(x, ...) as.character(unclass(x))
as.list <- function(x, ...) UseMethod("as.list")
as.list.default <- function(x, ...) if (is.list(x) && !is.pairlist(x)) x else as.vector(x, "list")
as.list.function <- function(x, ...) c(as.list(formals(x)), list(body(x)))

mode <- function(x) {
    type <- typeof(x)
    switch(
        type,
        integer = ,
        double = "numeric",
        closure = ,
        builtin = ,
        special = "function",
        symbol = "name",
        language = if (identical(x[[1L]], quote(`(`))) "(" else "call",
        type
    )
}
storage.mode <- function(x) if (is.function(x)) "function" else typeof(x)
`mode<-` <- function(x, value) {
    if (storage.mode(x) == value) {
        return(x)
    }
    if (is.factor(x)) {
        stop("invalid to change the storage mode of a factor")
    }
    converted <- get(paste0("as.", value), mode = "function", envir = parent.frame())(x)
    attributes(converted) <- attributes(x)
    attr(converted, "Csingle") <- if (value == "single") TRUE
    converted
}


`mostattributes<-` <- function(obj, value) {
    if (!length(value)) {
        return(obj)
    }
    attributes(obj) <- value[!names(value) %in% c("names", "dim", "dimnames")]
    shape <- value[["dim"]]
    if (!is.null(shape) && length(obj) == prod(shape)) {
        attr(obj, "dim") <- shape
        labels <- value[["dimnames"]]
        if (all(lengths(labels) == shape | lengths(labels) == 0L)) attr(obj, "dimnames") <- labels
    } else if (length(value[["names"]]) == length(obj)) {
        attr(obj, "names") <- value[["names"]]
    }
    obj
}

unname <- function(obj, force = FALSE) {
    # Setting labels that are absent could still call a method, or copy.
    bare <- if (is.null(names(obj))) obj else `names<-`(obj, NULL)
    needs_labels <- is.data.frame(bare) && !force
    if (needs_labels || is.null(dimnames(bare))) bare else `dimnames<-`(bare, NULL)
}
comment <- function(x) attr(x, "comment", exact = TRUE)
`comment<-` <- function(x, value) `attr<-`(x, "comment", value)
isa <- function(x, what) if (isS4(x)) inherits(x, what) else all(class(x) %in% what)
asS3 <- function(object, flag = TRUE, complete = TRUE) asS4(object, !flag, complete)
labels <- function(object, ...) UseMethod("labels")
labels.default <- function(object, ...) {
    filled <- function(names, count) {
        if (is.null(names)) as.character(seq_len(count)) else ifelse(nzchar(names), names, seq_len(count))
    }
    shape <- dim(object)
    if (is.null(shape)) {
        filled(names(object), length(object))
    } else {
        Map(filled, dimnames(object) %||% vector("list", length(shape)), shape)
    }
}
summary <- function(object, ...) UseMethod("summary")
plot <- function(x, y, ...) UseMethod("plot")

seq <- function(...) UseMethod("seq")
sequence <- function(nvec, ...) UseMethod("sequence")
sequence.default <- function(nvec, from = 1L, by = 1L, recycle = Sys.getenv("R_sequence_recycle", "false"), ...) {
    count <- if (length(nvec) && isTRUE(as.logical(recycle))) {
        max(length(nvec), length(from), length(by))
    } else {
        length(nvec)
    }
    nvec <- rep_len(as.integer(nvec), count)
    each <- function(values) rep.int(rep_len(as.integer(values), count), nvec)
    each(from) + (seq_len(sum(nvec)) - each(cumsum(nvec) - nvec) - 1L) * each(by)
}
replace <- function(x, list, values) {
    x[list] <- values
    x
}
getElement <- function(object, name) {
    if (isS4(object)) attr(object, name, exact = TRUE) else object[[name, exact = TRUE]]
}
