# `cbind` and `rbind` through the methods for `cbind2` and `rbind2`.

# `cbind` or `rbind` of S4 objects, a pair at a time, with a label for each vector. NULL if no package has a method for
# them.
.S4_bind <- function(name, values, labels) {
    margin <- match(name, c("rbind", "cbind"))
    name <- paste0(name, "2")
    classes <- setdiff(unlist(strsplit(as.character(names(.S4_own(.S4_methods(name)))), "#", fixed = TRUE)), "ANY")
    is_known <- function(value) isS4(value) && !all(is.na(.S4_distances(class(value), classes)))
    if (!length(classes) || !any(vapply(values, is_known, NA))) {
        return(NULL)
    }
    pair <- get(name, asNamespace("methods"))
    given <- !vapply(values, is.null, NA)
    values <- values[given]
    shapes <- lapply(values, dim)
    is_vector <- lengths(shapes) != 2L
    last <- length(values)
    # The last two are bound first, and would not know how long what is further left makes them.
    if (last > 2L && all(is_vector[last - 0:1])) {
        extent <- if (all(is_vector)) max(lengths(values)) else shapes[!is_vector][[1L]][3L - margin]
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
