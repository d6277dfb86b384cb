# The d, p, q and r functions on single numbers, in loops that are hot enough to call them directly.
many <- 4200
families <- list(
    beta = c(2, 3), binom = c(10, 0.3), cauchy = c(1, 2), chisq = 3, exp = 2, f = c(3, 5), gamma = c(2, 3),
    geom = 0.2, lnorm = c(0, 2), logis = c(1, 2), nbinom = c(3, 0.4), norm = c(1, 2), pois = 4, t = 5,
    unif = c(-1, 9), weibull = c(2, 3)
)

# The values of `call` for each `x`, from a loop.
looped <- function(call, values) {
    loop <- bquote({
        out <- vector(typeof(.(call)), length(values))
        set.seed(1)
        for (i in seq_along(values)) {
            x <- values[i]
            out[i] <- .(call)
        }
        out
    })
    as.function(c(alist(x = values[1]), loop))()
}
agrees <- function(name, first, parameters, values, ...) {
    call <- as.call(c(as.name(name), first, parameters, ...))
    singly <- looped(call, values)
    set.seed(1)
    identical(singly, do.call(name, c(list(if (is.name(first)) values else length(values)), parameters, ...)))
}
shares <- rep_len(1:20 / 21, many)
for (family in names(families)) {
    parameters <- as.list(families[[family]])
    points <- if (family == "beta") shares else rep_len(0:6, many)
    cat(family, c(
        agrees(paste0("d", family), quote(x), parameters, points, log = TRUE),
        agrees(paste0("p", family), quote(x), parameters, points, lower.tail = FALSE),
        agrees(paste0("q", family), quote(x), parameters, log(shares), log.p = TRUE),
        agrees(paste0("r", family), 1, parameters, shares)
    ), "\n")
}
print(c(
    agrees("dnbinom", quote(x), list(3, mu = 2), rep_len(0:6, many)), agrees("rnbinom", 1L, list(3, mu = 2), shares),
    agrees("dgamma", quote(x), list(2, scale = 3), shares), agrees("pt", quote(x), list(5, ncp = 1), shares)
))

# What is unusual still gets its warning, its type and its attributes, and no number is drawn twice.
show <- function(call, last) {
    warned <- character()
    values <- c(rep(list(1), many), list(last))
    f <- as.function(list(bquote({
        set.seed(1)
        for (x in values) out <- .(substitute(call))
        list(out, runif(1))
    })))
    value <- withCallingHandlers(tryCatch(f(), error = conditionMessage), warning = function(w) {
        warned <<- c(warned, conditionMessage(w))
        invokeRestart("muffleWarning")
    })
    cat(deparse(value, control = "niceNames"), typeof(value[[1]]), length(warned), "\n")
}
show(dnorm(1, 0, x), -1)
show(dnorm(x), NA)
show(dnorm(x), c(a = 1))
show(dbinom(x, 10, 0.5), 0.5)
show(rnorm(1, 0, x), -1)
show(rnorm(x), 2)
show(rpois(1, x), 1e10)
show(rbinom(1, 5, x / 2), NA)
show(runif(1) + x, 1i)
show(rnorm(1, runif(1), x), 0)
RNGkind(normal.kind = "Box-Muller")
show(rgamma(1, x), 0.5)
RNGkind("L'Ecuyer-CMRG", "Inversion")
show(rexp(1, x), 2)
RNGkind("default")

# A seed that is put back is followed.
replayed <- function() {
    set.seed(2)
    for (i in 1:many) {
        if (i == many - 1) saved <- .Random.seed
        if (i == many) assign(".Random.seed", saved, globalenv())
        before <- if (i > 1) drawn
        drawn <- runif(1)
    }
    before == drawn
}
print(replayed())

# A statement may draw and then turn out to need the general code: for an overflow, a new type or a longer vector.
walk <- function(scale) {
    set.seed(3)
    total <- 0L
    mixed <- 0
    path <- numeric()
    for (i in 1:(3 * many)) {
        total <- rbinom(1, 3, 0.5) * scale + if (is.na(total)) 0L else total
        mixed <- if (runif(1) < 0.5) rpois(1, 2) else rexp(1)
        if (runif(1) < 0.001) path[length(path) + 2] <- rnorm(1, mixed)
    }
    list(total, mixed, sum(path, na.rm = TRUE), runif(1))
}
dput(suppressWarnings(lapply(c(1L, 1000000L), walk)), control = NULL)
flipping <- function() {
    set.seed(4)
    x <- 0
    for (i in 1:(20 * many)) x <- if (runif(1) < 0.5) rgeom(1, 0.5) else rt(1, 3)
    c(x, runif(1))
}
print(flipping())
RNGkind("Knuth-TAOCP-2002")
print(flipping())
RNGkind("default")

# An argument draws only when it is needed, and the seed can be watched.
second <- function(a, b) b - a
ignoring <- function(a, b = runif(1)) b + b
sampler <- function() {
    set.seed(5)
    out <- matrix(0, many, 3)
    x <- y <- positions <- 0
    for (i in 1:many) {
        x <- rgamma(1, 3, y * y + 4)
        y <- rnorm(1, 1 / (x + 1), 1 / sqrt(2 * x + 2))
        out[i, ] <- c(x, y, dgamma(x, 2, 3))
    }
    for (i in 1:many) x <- x + second(runif(1), rexp(1)) + ignoring(runif(1))
    for (i in 1:many) positions <- positions + runif(1) + .Random.seed[2]
    c(colMeans(out), x, positions)
}
print(sampler(), digits = 12)
stopped <- function() {
    set.seed(6)
    try(for (i in 1:many) x <- runif(1) + if (i == many - 1) stop("enough") else 0, silent = TRUE)
    runif(1)
}
print(stopped())
