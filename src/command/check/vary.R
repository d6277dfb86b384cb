# For `rsub check --vary`: has each function that `package` exports write edge cases of its calls to `file`.
# A line has the function's name, a tab and a call.
function(package, file) {
    most_calls <- 12L
    most_tries <- 200L
    longest_call <- 20000L
    most_bytes <- 100000L

    # Nothing that could name a file or another machine is changed.
    is_place_name <- function(name) {
        grepl("file|path|dir|folder|dest|ur[il]|host|port$|addr|server|^con$|pid|cmd|command", tolower(name))
    }
    is_place <- function(text) {
        pattern <- "/|^[~.]|^localhost$|^\\[?[[:xdigit:]]*:[[:xdigit:]]*:|^[[:alnum:]_.-]+[.:@][[:alnum:]_.-]+$"
        is_number <- grepl("^-?[0-9]+[.][0-9]+$", text, useBytes = TRUE)
        any(grepl(pattern, text, useBytes = TRUE) & !is_number) || any(file.exists(text[nchar(text, "bytes") < 256L]))
    }
    cut_short <- function(text) {
        count <- nchar(text[1L], allowNA = TRUE)
        if (is.na(count)) {
            return(list())
        }
        ends <- unique(c(0L, 1L, 2L, count %/% 2L, count - 2L, count - 1L))
        cuts <- lapply(ends[ends >= 0L & ends < count], function(end) replace(text, 1L, substr(text[1L], 1L, end)))
        Filter(Negate(is_place), cuts)
    }
    with_missing <- function(x) unique(list(replace(x, 1L, NA), replace(x, length(x), NA), replace(x, TRUE, NA)))
    fewer_rows <- function(x) {
        counts <- unique(c(0L, 1L, nrow(x) - 1L))
        lapply(counts[counts >= 0L & counts < nrow(x)], function(count) x[seq_len(count), , drop = FALSE])
    }
    edge_cases <- function(x, depth = 1L) {
        if (is.list(x)) {
            cases <- if (is.data.frame(x)) {
                fewer_rows(x)
            } else if (!is.object(x)) {
                list(x[0L])
            }
            for (i in seq_len(if (depth < 3L) min(length(x), 3L) else 0L)) {
                if (!isTRUE(is_place_name(names(x)[i]))) {
                    parts <- edge_cases(.subset2(x, i), depth + 1L)
                    if (is.data.frame(x)) {
                        parts <- Filter(function(part) NROW(part) == nrow(x), parts)
                    }
                    cases <- c(cases, lapply(parts, function(part) replace(x, i, list(part))))
                }
            }
            return(cases)
        }
        is_plain <- is.numeric(x) || is.complex(x) || is.raw(x) || is.character(x) && !is_place(x)
        if (!is_plain || !length(x) || isS4(x)) {
            return(list())
        }
        shapes <- if (is.matrix(x)) {
            c(fewer_rows(x), list(x[, 0L, drop = FALSE], x[, 1L, drop = FALSE], x[, -1L, drop = FALSE]))
        } else {
            list(x[0L], x[1L], x[-1L], c(x, x[1L]))
        }
        c(shapes, if (!is.raw(x)) with_missing(x), if (is.character(x)) cut_short(x))
    }

    as_text <- function(x) {
        control <- c("keepNA", "keepInteger", "niceNames", "showAttributes", "quoteExpressions")
        lines <- trimws(deparse(x, width.cutoff = 500L, control = control))
        text <- paste(lines, collapse = " ")
        # Statements between braces need their own lines.
        if (length(lines) > 1L && any(endsWith(lines, "{"))) {
            text <- paste0("eval(str2lang(", deparse(paste(lines, collapse = "\n")), "))")
        }
        text
    }
    as_name <- function(name) deparse(as.name(name), backtick = TRUE)
    write_cases <- function(name, arguments) {
        labels <- vapply(names(arguments), function(label) if (nzchar(label)) paste(as_name(label), "= ") else "", "")
        as_call <- function(texts) paste0(as_name(name), "(", paste0(labels, texts, collapse = ", "), ")")
        texts <- vapply(arguments, as_text, "")
        # A pointer or an environment has no text, and fails here.
        str2lang(as_call(texts))
        for (i in which(!is_place_name(names(arguments)))) {
            for (case in setdiff(vapply(edge_cases(arguments[[i]]), as_text, ""), texts[i])) {
                call <- as_call(replace(texts, i, case))
                if (nchar(call, "bytes") <= longest_call) {
                    cat(name, "\t", call, "\n", sep = "", file = file, append = TRUE)
                }
            }
        }
    }
    # Calls that look alike give the same edge cases.
    outline <- function(x) {
        start <- if (is.character(x)) {
            substr(x[1L], 1L, 1L)
        } else if (is.logical(x)) {
            x[1L]
        }
        paste(class(x)[1L], min(length(x), 2L), start)
    }
    arguments_in <- function(frame, formals) {
        arguments <- list()
        for (formal in formals) {
            if (formal == "...") {
                arguments <- c(arguments, eval(quote(base::list(...)), frame))
            } else if (!eval(call("missing", as.name(formal)), frame)) {
                arguments[formal] <- list(get(formal, frame))
            }
        }
        if (is.null(names(arguments))) {
            names(arguments) <- character(length(arguments))
        }
        arguments
    }
    recorder <- function(name, formals) {
        force(name)
        force(formals)
        seen <- character()
        tries <- 0L
        record <- function(frame) {
            arguments <- arguments_in(frame, formals)
            shape <- paste(names(arguments), vapply(arguments, outline, ""), collapse = " ")
            if (!shape %in% seen && length(serialize(arguments, NULL, refhook = function(x) "")) <= most_bytes) {
                seen <<- c(seen, shape)
                write_cases(name, arguments)
            }
        }
        function() {
            tries <<- tries + 1L
            if (length(seen) < most_calls && tries <= most_tries) {
                frame <- parent.frame()
                # A call whose arguments have no plain values cannot be replayed.
                tryCatch(suppressWarnings(record(frame)), error = function(error) NULL)
            }
        }
    }

    namespace <- loadNamespace(package)
    for (name in getNamespaceExports(namespace)) {
        exported <- get0(name, namespace, inherits = FALSE)
        if (typeof(exported) == "closure" && !is.object(exported) && length(formals(exported))) {
            body(exported) <- call("{", as.call(list(recorder(name, names(formals(exported))))), body(exported))
            unlockBinding(name, namespace)
            assign(name, exported, namespace)
            lockBinding(name, namespace)
        }
    }
}
