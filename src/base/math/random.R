# Seeds and samples.

# The position of each name, less one, is its code in `.Random.seed`.
.generator_names <- list(
    kind = c(
        "Wichmann-Hill",
        "Marsaglia-Multicarry",
        "Super-Duper",
        "Mersenne-Twister",
        "Knuth-TAOCP",
        "user-supplied",
        "Knuth-TAOCP-2002",
        "L'Ecuyer-CMRG"
    ),
    normal.kind = c(
        "Buggy Kinderman-Ramage",
        "Ahrens-Dieter",
        "Box-Muller",
        "user-supplied",
        "Inversion",
        "Kinderman-Ramage"
    ),
    sample.kind = c("Rounding", "Rejection")
)

.generator_code <- function(name, argument, default) {
    if (is.null(name)) {
        return(NA_integer_)
    }
    if (!is.character(name) || length(name) != 1L) {
        stop(sprintf("'%s' must be a character string of length 1", argument), call. = FALSE)
    }
    choices <- c(.generator_names[[argument]], "default")
    name <- choices[pmatch(name, choices)]
    if (is.na(name)) {
        stop(sprintf("'%s' is not a valid choice", argument), call. = FALSE)
    }
    if (name == "user-supplied") {
        stop("user-supplied generators are not supported", call. = FALSE)
    }
    if (name == "Rounding") {
        warning("non-uniform 'Rounding' sampler used", call. = FALSE)
    }
    if (name == "Buggy Kinderman-Ramage") {
        warning("buggy version of Kinderman-Ramage generator used", call. = FALSE)
    }
    if (name == "default") default else match(name, choices) - 1L
}
.generator_codes <- function(kind, normal.kind, sample.kind) {
    c(
        .generator_code(kind, "kind", 3L),
        .generator_code(normal.kind, "normal.kind", 4L),
        .generator_code(sample.kind, "sample.kind", 1L)
    )
}

set.seed <- function(seed, kind = NULL, normal.kind = NULL, sample.kind = NULL) {
    if (identical(pmatch(normal.kind, .generator_names$normal.kind), 1L)) {
        stop("buggy version of Kinderman-Ramage generator is not allowed")
    }
    invisible(.set_seed(seed, .generator_codes(kind, normal.kind, sample.kind)))
}

RNGkind <- function(kind = NULL, normal.kind = NULL, sample.kind = NULL) {
    codes <- .generator_codes(kind, normal.kind, sample.kind)
    before <- .switch_generator(codes) + 1L
    before <- vapply(1:3, function(i) .generator_names[[i]][before[i]], "")
    if (all(is.na(codes))) before else invisible(before)
}

RNGversion <- function(vstr) {
    version <- numeric_version(vstr)
    if (version < "0.99") {
        RNGkind("Wichmann-Hill", "Buggy Kinderman-Ramage", "Rounding")
    } else if (version < "1.7") {
        RNGkind("Marsaglia-Multicarry", "Buggy Kinderman-Ramage", "Rounding")
    } else {
        RNGkind("Mersenne-Twister", "Inversion", if (version < "3.6") "Rounding" else "Rejection")
    }
}

sample.int <- function(
    n,
    size = n,
    replace = FALSE,
    prob = NULL,
    useHash = (n > 1e7 && !replace && is.null(prob) && size <= n / 2)
) {
    if (length(n) != 1L) {
        stop("length(n) == 1L is not TRUE")
    }
    .sample(if (is.double(n) && isTRUE(n > 1)) trunc(n) else n, size, replace, prob, useHash)
}

sample <- function(x, size, replace = FALSE, prob = NULL) {
    counts <- length(x) == 1L && is.numeric(x) && is.finite(x) && x >= 1
    n <- if (counts) x else length(x)
    drawn <- sample.int(n, if (missing(size)) n else size, replace, prob)
    if (counts) drawn else x[drawn]
}
