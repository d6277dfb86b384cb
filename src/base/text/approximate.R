# Approximate matching.

# The rest of `defaults`, with the elements that `given` names in part or gives in order.
.filledIn <- function(defaults, given) {
    `[<-`(
        defaults,
        if (is.null(names(given))) seq_along(given) else pmatch(names(given), names(defaults)),
        as.double(given)
    )
}
.amatch_costs <- function(x = NULL) .filledIn(c(insertions = 1, deletions = 1, substitutions = 1), x)
.amatch_bounds <- function(x = 0.1) {
    bounds <- .filledIn(c(cost = NA, insertions = NA, deletions = NA, substitutions = NA, all = NA_real_), x)
    if (is.na(bounds[["cost"]])) {
        bounds[-1L][is.na(bounds[-1L])] <- if (is.na(bounds[["all"]])) 0.1 else bounds[["all"]]
    }
    bounds
}
agrepl <- function(pattern, x, max.distance = 0.1, costs = NULL, ignore.case = FALSE, fixed = TRUE, useBytes = FALSE) {
    if (!fixed || useBytes) {
        stop("the arguments 'fixed = FALSE' and 'useBytes = TRUE' are not supported by rsub")
    }
    if (length(pattern) != 1L || !nzchar(pattern)) {
        stop("'pattern' must be a non-empty character string")
    }
    if (is.na(pattern)) {
        return(rep(NA, length(x)))
    }
    weights <- .amatch_costs(costs)
    bounds <- .amatch_bounds(max.distance)
    bounds <- ifelse(
        is.na(bounds),
        Inf,
        ifelse(bounds < 1, ceiling(bounds * nchar(pattern) * c(max(weights), 1, 1, 1, 1)), bounds)
    )
    fold <- if (ignore.case) tolower else as.character
    .withinEdits(fold(pattern), fold(x), bounds, weights)
}
agrep <- function(
    pattern,
    x,
    max.distance = 0.1,
    costs = NULL,
    ignore.case = FALSE,
    value = FALSE,
    fixed = TRUE,
    useBytes = FALSE
) {
    found <- agrepl(pattern, x, max.distance, costs, ignore.case, fixed, useBytes)
    .found_strings(`names<-`(as.character(x), names(x)), found & !is.na(found), is.na(pattern), value)
}

# The costs of turning each prefix of `from` into each prefix of `to`, by Wagner and Fischer's algorithm.
.edit_costs <- function(from, to, costs, partial) {
    table <- matrix(0, length(to) + 1L, length(from) + 1L)
    inserted <- 0:length(to) * costs[[1L]]
    if (!partial) {
        table[, 1L] <- inserted
    }
    for (i in seq_along(from)) {
        best <- pmin.int(table[, i] + costs[[2L]], c(Inf, table[seq_along(to), i] + costs[[3L]] * (to != from[i])))
        table[, i + 1L] <- cummin(best - inserted) + inserted
    }
    table
}
# The cheapest edits as letters: Match, Insert, Delete and Substitute. Read from the end, ties go in that order.
.edit_path <- function(from, to, costs) {
    if (anyNA(from) || anyNA(to)) {
        return(NA_character_)
    }
    table <- .edit_costs(from, to, costs, FALSE)
    cost <- function(i, j) if (min(i, j) < 0L) Inf else table[j + 1L, i + 1L]
    path <- character()
    i <- length(from)
    j <- length(to)
    while (i + j > 0L) {
        ways <- c(
            I = cost(i, j - 1L) + costs[[1L]],
            D = cost(i - 1L, j) + costs[[2L]],
            S = cost(i - 1L, j - 1L) + costs[[3L]]
        )
        step <- if (min(i, j) > 0L && from[i] == to[j]) "M" else names(which.min(ways))
        i <- i - (step != "I")
        j <- j - (step != "D")
        path <- c(step, path)
    }
    paste(path, collapse = "")
}
.Internal.adist <- function(x, y, costs, counts, fixed, partial, ignore.case, useBytes) {
    if (counts && partial || isFALSE(fixed)) {
        stop(
            "adist() with a regular expression, or with both 'counts' and 'partial', is not supported by rsub",
            call. = FALSE
        )
    }
    units <- function(text) {
        if (is.list(text)) {
            text
        } else {
            lapply(if (ignore.case) tolower(text) else text, function(one) {
                if (useBytes) charToRaw(one) else utf8ToInt(one)
            })
        }
    }
    distance <- function(from, to) {
        if (anyNA(from) || anyNA(to)) {
            return(NA_real_)
        }
        last <- .edit_costs(from, to, costs, partial)[, length(from) + 1L]
        if (partial) min(last) else last[length(last)]
    }
    values <- vapply(units(y), function(to) vapply(units(x), distance, 0, to), double(length(x)))
    shaped <- function(cells) {
        matrix(cells, length(x), length(y), dimnames = if (length(c(names(x), names(y)))) list(names(x), names(y)))
    }
    if (!counts) {
        return(shaped(values))
    }
    trafos <- vapply(units(y), function(to) vapply(units(x), .edit_path, "", to, costs), character(length(x)))
    tallies <- vapply(
        c("[^I]", "[^D]", "[^S]"),
        function(others) nchar(gsub(others, "", c(trafos))),
        integer(length(trafos))
    )
    structure(
        shaped(values),
        counts = array(tallies, c(length(x), length(y), 3L), list(names(x), names(y), c("ins", "del", "sub"))),
        trafos = shaped(trafos)
    )
}
