# `summary` of plain data, and the printing of results that have a class of their own.

.quartiles <- function(x) {
    if (!length(x)) {
        return(rep(NA_real_, 5L))
    }
    sorted <- sort(as.double(x))
    at <- 1 + (length(x) - 1) * 0:4 / 4
    below <- sorted[floor(at)]
    above <- sorted[ceiling(at)]
    ifelse(below == above, below, (1 - at %% 1) * below + at %% 1 * above)
}

.missingLabel <- function() if (.follows("FullerSummaries")) "NAs" else "NA's"
.missingCount <- function(count) if (isTRUE(count > 0L)) `names<-`(count, .missingLabel())
.textSummary <- function(x) {
    present <- x[!is.na(x)]
    sizes <- if (length(present)) range(nchar(present, allowNA = TRUE)) else c(NA, NA)
    c(
        Length = length(x),
        N.unique = length(unique(present)),
        N.blank = sum(!nzchar(trimws(present))),
        Min.nchar = sizes[1L],
        Max.nchar = sizes[2L],
        .missingCount(sum(is.na(x)))
    )
}
.complexSummary <- function(x, polar) {
    describe <- function(part) {
        `names<-`(
            .quartiles(get(part, baseenv())(x[!is.na(x)]))[c(1L, 3L, 5L)],
            paste(c("Min", "Median", "Max"), part, sep = ".")
        )
    }
    c(unlist(lapply(if (polar) c("Mod", "Arg") else c("Re", "Im"), describe)), .missingCount(sum(is.na(x))))
}
summary.default <- function(
    object,
    ...,
    digits,
    quantile.type = 7,
    character.method = c("default", "factor"),
    polar = TRUE
) {
    if (is.matrix(object)) {
        return(summary.matrix(object, ...))
    }
    if (is.factor(object)) {
        return(summary.factor(object, ...))
    }
    describes_text <- is.character(object) && !is.null(character.method) && .follows("FullerSummaries")
    if (is.character(object) && !is.null(character.method) && match.arg(character.method) == "factor") {
        return(summary.factor(factor(object), ...))
    }
    value <- if (describes_text) {
        .textSummary(object)
    } else if (is.complex(object) && .follows("FullerSummaries")) {
        .complexSummary(object, polar)
    } else if (is.logical(object)) {
        counts <- table(object, exclude = NULL)
        c(
            Mode = "logical",
            `names<-`(as.character(counts), replace(names(counts), is.na(names(counts)), .missingLabel()))
        )
    } else if (is.numeric(object)) {
        present <- object[!is.na(object)]
        figures <- append(
            if (quantile.type == 7) .quartiles(present) else stats::quantile(present, type = quantile.type),
            mean(present),
            3L
        )
        names(figures) <- c("Min.", "1st Qu.", "Median", "Mean", "3rd Qu.", "Max.")
        c(if (missing(digits)) figures else signif(figures, digits), .missingCount(sum(is.na(object))))
    } else if (is.recursive(object) && !is.language(object) && length(object)) {
        cells <- c(
            format(lengths(object)),
            vapply(object, function(x) c(oldClass(x), "-none-")[1L], ""),
            vapply(object, mode, "")
        )
        matrix(cells, ncol = 3L, dimnames = list(names(object), c("Length", "Class", "Mode")))
    } else {
        c(Length = length(object), Class = class(object), Mode = mode(object))
    }
    `class<-`(value, c("summaryDefault", "table"))
}

summary.factor <- function(object, maxsum = 100L, ...) {
    counts <- `names<-`(tabulate(object, nlevels(object)), levels(object))
    room <- maxsum - anyNA(object)
    if (length(counts) > room) {
        counts <- counts[order(counts, decreasing = TRUE)]
        counts <- c(counts[seq_len(room - 1L)], `(Other)` = sum(counts[room:length(counts)]))
    }
    c(counts, .missingCount(sum(is.na(object))))
}

summary.matrix <- function(object, ...) summary.data.frame(as.data.frame.matrix(object), ...)
summary.data.frame <- function(object, maxsum = 7L, digits = max(3L, getOption("digits") - 3L), ...) {
    if (!length(object)) {
        return(`class<-`(matrix(character(), 0L, 0L), "table"))
    }
    describe <- function(column) {
        is_nested <- length(dim(column)) == 2L
        summary(column, maxsum = maxsum, digits = if (is_nested) digits else 12L, ...)
    }
    parts <- lapply(object, describe)
    parts <- lapply(parts, function(part) if (is.matrix(part)) part else format(part, digits = digits))
    height <- max(vapply(parts, NROW, 0L))
    columns <- Map(function(part, name) .summary_column(part, name, height), parts, names(object))
    headings <- vapply(columns, `[[`, "", "heading", USE.NAMES = FALSE)
    as.table(matrix(
        unlist(lapply(columns, `[[`, "cells"), use.names = FALSE),
        height,
        dimnames = list(character(height), headings)
    ))
}
# The lines for one column, whose summary is a matrix if the column is a matrix, a data frame or a list.
.summary_column <- function(part, name, height) {
    width_of <- function(text) ifelse(validEnc(text), nchar(text, "w", allowNA = TRUE), nchar(text, "bytes"))
    if (!is.matrix(part)) {
        # The heading is centred over the colon.
        indent <- max(nchar(names(part), "w"), na.rm = TRUE) - width_of(name) / 2
        cells <- paste0(format(names(part)), ":", part, "  ")[seq_len(height)]
        return(list(cells = cells, heading = paste0(strrep(" ", max(floor(indent), 0)), name)))
    }
    text <- rbind(format(unclass(part)), matrix("", height - nrow(part), ncol(part)))
    labels <- paste(name, sub("^ +", "", colnames(part), useBytes = TRUE), sep = ".")
    spare <- pmax(width_of(text[1L]) - width_of(labels), 0L)
    labels <- paste0(strrep(" ", spare %/% 2L), labels, strrep(" ", spare - spare %/% 2L))
    list(cells = apply(text, 1L, paste, collapse = "  "), heading = paste(labels, collapse = "  "))
}

summary.table <- function(object, ...) {
    result <- list(n.vars = length(dim(object)), n.cases = sum(object))
    if (result$n.vars > 1L) {
        shares <- lapply(seq_len(result$n.vars), function(k) apply(object, k, sum) / result$n.cases)
        expected <- result$n.cases * Reduce(outer, shares)
        statistic <- sum((c(object) - expected)^2 / expected)
        freedom <- prod(dim(object)) - 1 - sum(dim(object) - 1)
        result <- c(
            result,
            list(
                statistic = statistic,
                parameter = freedom,
                approx.ok = all(expected >= 5),
                p.value = stats::pchisq(statistic, freedom, lower.tail = FALSE),
                call = attr(object, "call")
            )
        )
    }
    `class<-`(result, "summary.table")
}

print.summary.table <- function(x, digits = max(1L, getOption("digits") - 3L), ...) {
    if (!is.null(x$call)) {
        cat("Call: ", paste(deparse(x$call), collapse = "\n"), "\n", sep = "")
    }
    cat("Number of cases in table:", x$n.cases, "\nNumber of factors:", x$n.vars, "\n")
    if (x$n.vars > 1L) {
        cat(
            "Test for independence of all factors:\n\tChisq = ",
            format(round(x$statistic, max(0, digits - log10(x$statistic)))),
            ", df = ",
            x$parameter,
            ", p-value = ",
            format.pval(x$p.value, digits, eps = 0),
            "\n",
            sep = ""
        )
        if (!x$approx.ok) cat("\tChi-squared approximation may be incorrect\n")
    }
    invisible(x)
}
format.summaryDefault <- function(x, digits = max(3L, getOption("digits") - 3L), zdigits = 4L, ...) {
    is_revised <- .follows("RevisedSummaries")
    if (inherits(x, c("Date", "POSIXct", "difftime"))) {
        times <- `oldClass<-`(x, setdiff(oldClass(x), c("summaryDefault", "table")))
        text <- if (is_revised && !inherits(x, "difftime")) format(times) else format(times, digits = digits)
        return(c(text, .missingCount(attr(x, "NAs"))))
    }
    x <- unclass(x)
    if (!is.numeric(x)) {
        return(format(x))
    }
    counted <- names(x) %in% .missingLabel()
    finite <- !counted & is.finite(x)
    # Before the revision, the count of missing values takes part in setting the precision.
    finite <- finite | counted & !is_revised
    x[finite] <- zapsmall(
        x[finite],
        if (is_revised) (digits %||% getOption("digits")) + zdigits else getOption("digits")
    )
    c(format(x[!counted], digits = digits, ...), `names<-`(as.character(x[counted]), names(x)[counted]))
}
print.summaryDefault <- function(x, digits = max(3L, getOption("digits") - 3L), zdigits = 4L, quote = FALSE, ...) {
    if (inherits(x, "difftime")) {
        cat("Time differences in ", units(x), "\n", sep = "")
        print.summaryDefault(c(c(unclass(x)), .missingCount(attr(x, "NAs"))), digits, zdigits, quote, ...)
    } else if (inherits(x, c("Date", "POSIXct"))) {
        print.default(format.summaryDefault(x, digits), ...)
    } else {
        print.table(if (is.numeric(x)) format.summaryDefault(x, digits, zdigits) else x, quote = quote, ...)
    }
    invisible(x)
}

print.eigen <- function(x, ...) {
    cat("eigen() decomposition\n")
    print(unclass(x), ...)
    invisible(x)
}

print.rle <- function(x, digits = getOption("digits"), prefix = "", ...) {
    outline <- function(v) {
        type <- switch(typeof(v), integer = "int", double = "num", character = "chr", logical = "logi", typeof(v))
        shown <- if (is.character(v)) encodeString(v, quote = "\"") else vapply(v, format, "", digits = digits)
        room <- if (is.character(v)) {
            5L
        } else if (is.logical(v)) {
            6L
        } else {
            10L
        }
        paste(
            c(
                type,
                if (length(v) != 1L) sprintf("[1:%d]", length(v)),
                shown[seq_len(min(room, length(v)))],
                if (length(v) > room) "..."
            ),
            collapse = " "
        )
    }
    writeLines(paste0(
        prefix,
        c("Run Length Encoding", paste("  lengths:", outline(x$lengths)), paste("  values :", outline(x$values)))
    ))
    invisible(x)
}

print.by <- function(x, ..., vsep = strrep("-", 0.75 * getOption("width"))) {
    cells <- arrayInd(seq_along(x), dim(x))
    for (i in seq_along(x)) {
        if (i > 1L) {
            cat(vsep, "\n")
        }
        for (k in seq_along(dim(x))) {
            cat(names(dimnames(x))[k], ": ", dimnames(x)[[k]][cells[i, k]], "\n", sep = "")
        }
        print(x[[i]], ...)
    }
    invisible(x)
}
