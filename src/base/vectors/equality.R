# Near equality. Each method gives TRUE, or text that describes the differences.

all.equal <- function(target, current, ...) UseMethod("all.equal")
.verdict <- function(...) if (length(differences <- c(...))) differences else TRUE
.differences <- function(verdict, before = "", after = "") if (is.character(verdict)) paste0(before, verdict, after)

data.class <- function(x) {
    if (length(oldClass(x))) {
        oldClass(x)[1L]
    } else if (is.matrix(x)) {
        "matrix"
    } else if (is.array(x)) {
        "array"
    } else {
        mode(x)
    }
}
.class_difference <- function(target, current, check.class = TRUE) {
    if (!check.class) {
        return(.class_difference(unclass(target), unclass(current)))
    }
    if (data.class(target) != data.class(current)) {
        sprintf("target is %s, current is %s", data.class(target), data.class(current))
    }
}
.missing_difference <- function(target, current) {
    if (any(is.na(target) != is.na(current))) {
        sprintf("'is.NA' value mismatch: %d in current %d in target", sum(is.na(current)), sum(is.na(target)))
    }
}

# The attributes other than names, in order of name. An object with names alone gives an empty list, and not NULL.
.other_attributes <- function(x) {
    all <- attributes(x)
    kept <- setdiff(names(all), "names")
    if (length(kept)) all[sort(kept)] else unname(all[0L])
}
.attribute_differences <- function(target, current, ...) {
    target <- .other_attributes(target)
    current <- .other_attributes(current)
    if (length(target) || length(current)) .differences(all.equal(target, current, ...), "Attributes: < ", " >")
}
attr.all.equal <- function(target, current, ..., check.attributes = TRUE, check.names = TRUE) {
    common <- seq_len(min(length(target), length(current)))
    c(
        if (mode(target) != mode(current)) sprintf("Modes: %s, %s", mode(target), mode(current)),
        if (length(target) != length(current)) sprintf("Lengths: %d, %d", length(target), length(current)),
        if (!check.names || identical(names(target), names(current))) {
            NULL
        } else if (is.null(names(current))) {
            "names for target but not for current"
        } else if (is.null(names(target))) {
            "names for current but not for target"
        } else {
            .differences(all.equal.character(names(target)[common], names(current)[common]), "Names: ")
        },
        if (check.attributes) .attribute_differences(target, current, ...)
    )
}

all.equal.default <- function(target, current, ...) {
    if (is.null(target)) {
        return(.verdict(.class_difference(target, current)))
    }
    if (is.function(target)) {
        return(all.equal.function(target, current, ...))
    }
    if (is.language(target)) {
        return(all.equal.language(target, current, ...))
    }
    if (is.environment(target) || is.environment(current)) {
        return(all.equal.environment(target, current, ...))
    }
    if (typeof(target) == "...") {
        return(.all_equal_dots(target, current))
    }
    if (is.recursive(target)) {
        return(all.equal.list(target, current, ...))
    }
    method <- switch(
        mode(target),
        numeric = ,
        complex = all.equal.numeric,
        character = all.equal.character,
        externalptr = ,
        weakref = function(target, current, ..., check.attributes = TRUE) {
            .verdict(
                if (check.attributes && mode(target) == mode(current)) attr.all.equal(target, current, ...),
                .class_difference(target, current)
            )
        },
        S4 = function(...) .verdict(attr.all.equal(...)),
        all.equal.raw
    )
    method(target, current, ...)
}
# The arguments in `...` cannot be compared without evaluating them.
.all_equal_dots <- function(target, current) {
    if (identical(target, current)) {
        TRUE
    } else if (typeof(current) != "..." || length(target) != length(current)) {
        "\"...\"-types differ in type or length"
    } else {
        "\"...\"-types of the same length are not identical"
    }
}

all.equal.numeric <- function(
    target,
    current,
    tolerance = sqrt(.Machine$double.eps),
    scale = NULL,
    countEQ = FALSE,
    formatFUN = function(err, what) format(err),
    ...,
    check.attributes = TRUE,
    check.class = TRUE,
    giveErr = FALSE
) {
    if (!is.numeric(tolerance)) {
        stop("'tolerance' should be numeric")
    }
    found <- if (check.attributes) attr.all.equal(target, current, tolerance = tolerance, scale = scale, ...)
    if (length(problem <- .class_difference(target, current, check.class))) {
        return(c(found, problem))
    }
    if (length(target) != length(current)) {
        return(c(
            found[!startsWith(as.character(found), "Lengths")],
            sprintf(
                "%s: lengths (%d, %d) differ",
                if (is.complex(target)) "Complex" else "Numeric",
                length(target),
                length(current)
            )
        ))
    }
    target <- as.vector(unclass(target))
    current <- as.vector(unclass(current))
    if (length(problem <- .missing_difference(target, current))) {
        return(c(found, problem))
    }
    unequal <- which(target != current)
    if (!length(unequal)) {
        return(.verdict(found))
    }
    count <- if (countEQ) length(target) else length(unequal)
    size <- if (is.null(scale)) {
        sum(abs(target[unequal]) / count)
    } else if (length(scale) > 1L) {
        rep_len(scale, length(target))[unequal]
    } else {
        scale
    }
    kind <- if (!is.null(scale)) {
        (if (all(abs(scale - 1) < 1e-7)) "absolute" else "scaled")
    } else if (is.finite(size) && size > tolerance) {
        "relative"
    } else {
        "absolute"
    }
    if (is.null(scale) && kind == "absolute") {
        size <- 1
    }
    error <- sum(abs(target[unequal] + 0 - current[unequal]) / (count * size))
    verdict <- .verdict(
        found,
        if (is.na(error) || error > tolerance) {
            paste("Mean", kind, if (is.complex(target)) "Mod difference:" else "difference:", formatFUN(error, kind))
        }
    )
    if (giveErr) structure(verdict, err = error, what = kind) else verdict
}

.all_equal_exactly <- function(target, current, unit, ..., check.attributes = TRUE, check.class = TRUE) {
    found <- if (check.attributes) attr.all.equal(target, current, ...)
    if (length(problem <- .class_difference(target, current, check.class))) {
        return(c(found, problem))
    }
    target <- unclass(target)
    current <- unclass(current)
    common <- seq_len(min(length(target), length(current)))
    if (length(target) != length(current)) {
        found <- c(
            found[!startsWith(as.character(found), "Lengths")],
            sprintf(
                if (unit == "string") {
                    "Lengths (%d, %d) differ (string compare on first %d)"
                } else {
                    "Lengths (%d, %d) differ (comparison on first %d components)"
                },
                length(target),
                length(current),
                length(common)
            )
        )
    }
    if (length(problem <- .missing_difference(target[common], current[common]))) {
        return(c(found, problem))
    }
    count <- sum(target[common] != current[common], na.rm = TRUE)
    .verdict(found, if (count) sprintf("%d %s mismatch%s", count, unit, if (count > 1L) "es" else ""))
}
all.equal.character <- function(target, current, ...) .all_equal_exactly(target, current, "string", ...)
all.equal.raw <- function(target, current, ...) .all_equal_exactly(target, current, "element", ...)

all.equal.factor <- function(target, current, ..., check.attributes = TRUE) {
    if (!is.factor(current)) {
        return("'current' is not a factor")
    }
    unlike <- if (length(target) == length(current)) sum(is.na(target) != is.na(current)) else 0L
    .verdict(
        if (check.attributes) attr.all.equal(target, current, ...),
        if (unlike) {
            sprintf(if (unlike == 1L) "%d, NA mismatch" else "%d NA mismatches", unlike)
        } else {
            .differences(all.equal.character(as.character(target), as.character(current), check.attributes = FALSE))
        }
    )
}

all.equal.list <- function(target, current, ..., check.attributes = TRUE, use.names = TRUE) {
    found <- if (check.attributes) attr.all.equal(target, current, ...)
    target <- unclass(target)
    current <- unclass(current)
    if (!is.list(current) && !is.expression(current)) {
        return(c(found, "current is not list-like"))
    }
    common <- seq_len(min(length(target), length(current)))
    if (length(target) != length(current)) {
        found <- c(
            found[!startsWith(as.character(found), "Lengths")],
            sprintf("Length mismatch: comparison on first %d components", length(common))
        )
    }
    .verdict(
        found,
        unlist(lapply(common, function(i) {
            name <- names(target)[i]
            label <- if (use.names && length(name) && nzchar(name) && identical(name, names(current)[i])) {
                dQuote(name)
            } else {
                i
            }
            verdict <- all.equal(
                target[[i]],
                current[[i]],
                ...,
                check.attributes = check.attributes,
                use.names = use.names
            )
            .differences(verdict, sprintf("Component %s: ", label))
        }))
    )
}

all.equal.language <- function(target, current, ...) {
    if (is.expression(target) && is.expression(current)) {
        return(all.equal.list(target, current, ...))
    }
    texts <- c(deparse1(target, "\n"), deparse1(current, "\n"))
    .verdict(
        if (mode(target) != mode(current)) sprintf("Modes of target, current: %s, %s", mode(target), mode(current)),
        if (texts[1L] == texts[2L]) {
            NULL
        } else if (startsWith(texts[2L], texts[1L])) {
            "target is a subset of current"
        } else if (startsWith(texts[1L], texts[2L])) {
            "current is a subset of target"
        } else {
            "target, current do not match when deparsed"
        }
    )
}
all.equal.formula <- function(target, current, ...) {
    if (identical(deparse(target), deparse(current))) TRUE else "formulas differ in contents"
}
all.equal.function <- function(target, current, check.environment = TRUE, ...) {
    .verdict(
        .differences(all.equal.language(target, current)),
        if (check.environment && is.function(current)) {
            .differences(all.equal.environment(environment(target), environment(current), ...))
        }
    )
}

# `.open` holds the environments that are being compared further out, which ends cycles.
all.equal.environment <- function(target, current, all.names = TRUE, evaluate = TRUE, ..., .open = list()) {
    if (identical(target, current) || any(vapply(.open, identical, NA, target))) {
        return(TRUE)
    }
    if (!is.environment(target)) {
        return("'target' is not an environment")
    }
    if (!is.environment(current)) {
        return("'current' is not an environment")
    }
    if (!evaluate) {
        verdict <- all.equal(ls(target, all.names = all.names), ls(current, all.names = all.names))
        problems <- .differences(verdict, "names of environments differ: ")
        return(paste(
            problems %||% "environments contain objects of the same names, but are not identical",
            collapse = " "
        ))
    }
    contents <- function(env) mget(ls(env, all.names = all.names), env)
    all.equal.list(contents(target), contents(current), ..., .open = c(.open, target))
}

all.equal.POSIXt <- function(target, current, ..., tolerance = 1e-3, scale, check.tzone = TRUE) {
    if (!inherits(current, "POSIXt")) {
        return("'current' is not a POSIXt")
    }
    zones <- vapply(list(target, current), .zoneOf, "")
    .verdict(
        if (check.tzone && zones[1L] != zones[2L]) {
            sprintf("'tzone' attributes are inconsistent ('%s' and '%s')", zones[1L], zones[2L])
        },
        .differences(all.equal.numeric(
            as.double(as.POSIXct(target)),
            as.double(as.POSIXct(current)),
            tolerance,
            scale = 1
        ))
    )
}
