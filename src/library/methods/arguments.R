# Fitting a method's signature and arguments to those of its generic.

# The classes of a signature in the order of the generic's arguments.
.S4_in_order <- function(signature, arguments) {
    name_of <- function(class) if (is.character(class)) class else c(class@className)
    signature <- if (is.character(signature)) signature else unlist(lapply(c(signature), name_of))
    given <- names(signature) %||% character(length(signature))
    places <- match(given, arguments, incomparables = "")
    if (anyNA(places[nzchar(given)])) {
        stop(
            "there are named arguments in the signature that the generic lacks: ",
            toString(setdiff(given, c("", arguments))),
            call. = FALSE
        )
    }
    places[!nzchar(given)] <- setdiff(seq_len(length(arguments) + length(given)), places)[seq_len(sum(!nzchar(given)))]
    replace(rep("ANY", max(places, 1L)), places, signature)
}
# A function with the arguments of a generic that the base library dispatches on. FALSE if it takes no methods.
.S4_model <- function(name) {
    methods <- asNamespace("methods")
    methods$.BasicFunsList[[if (name == "as.double") "as.numeric" else name]] %||% methods[[name]]
}
.S4_refuse_method <- function(name, ...) stop("in method for ", sQuote(name), ": ", ..., call. = FALSE)

# The classes that a method is stored under. An argument that it leaves out must be missing, if a later one has a class.
.S4_full_signature <- function(name, signature, arguments, own) {
    classes <- .S4_in_order(signature, arguments)
    if (length(classes) > length(arguments)) {
        text <- "more elements in the method signature (%d) than in the generic signature (%d) for function %s"
        stop(sprintf(text, length(classes), length(arguments), sQuote(name)), call. = FALSE)
    }
    omitted <- !arguments[seq_along(classes)] %in% own
    classes[omitted & classes == "ANY" & seq_along(classes) < max(0L, which(classes != "ANY"))] <- "missing"
    unusable <- arguments[which(omitted & !classes %in% c("ANY", "missing"))]
    if (length(unusable)) {
        text <- "formal arguments (%s) omitted in the method definition cannot be in the signature"
        .S4_refuse_method(name, sprintf(text, toString(unusable)))
    }
    classes
}

# A method of a generic with one argument may call that by another name.
.S4_renamed <- function(method, generic, name) {
    old <- names(formals(method))
    new <- names(formals(generic))
    if (length(old) != 1L || length(new) != 1L || old == new || "..." %in% c(old, new)) {
        return(method)
    }
    text <- "For function %s: argument in method definition changed from (%s) to (%s)"
    warning(sprintf(text, sQuote(name), old, new), call. = FALSE)
    code <- do.call(substitute, list(body(method), `names<-`(list(as.name(new)), old)))
    as.function(c(`names<-`(as.list(formals(method)), new), list(code)), environment(method))
}

# The method with its generic's arguments, and with the generic's defaults where it has none. If it has other arguments,
# or no `...` to take those that it leaves out, it runs as an inner function named `.local`.
.S4_conformed <- function(method, generic, name = "") {
    own <- as.list(formals(method))
    all <- as.list(formals(generic))
    shared <- intersect(names(own), names(all))
    has_more <- length(shared) < length(own)
    has_dots <- "..." %in% names(own)
    last <- names(all)[seq_along(all) > match("...", names(all), length(all))]
    if (is.unsorted(match(shared, names(all)))) {
        .S4_refuse_method(name, "formal arguments in method and generic do not appear in the same order")
    } else if (has_more && !"..." %in% names(all)) {
        text <- "methods can add arguments to the generic %s only if '...' is an argument to the generic"
        stop(sprintf(text, sQuote(name)), call. = FALSE)
    } else if (has_more && has_dots && !all(last %in% shared)) {
        .S4_refuse_method(name, "arguments after '...' in the generic must appear in the method: ", toString(last))
    }
    defaults <- Filter(function(name) !identical(own[[name]], quote(expr = )), shared)
    all[defaults] <- own[defaults]
    if (identical(all, own)) {
        return(method)
    }
    code <- body(method)
    if (has_more || !has_dots && length(own) < length(all)) {
        passed <- names(all)[names(all) %in% c(shared, "...")]
        arguments <- `names<-`(lapply(passed, as.name), if (has_dots) replace(passed, !passed %in% last, ""))
        code <- call("{", call("<-", quote(.local), method), as.call(c(quote(.local), arguments)))
    }
    as.function(c(all, list(code)), environment(method))
}
