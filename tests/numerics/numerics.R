# Calls the routines of numerics.c. numerics.out is what GNU R prints.
dyn.load("numerics.so")
show <- function(label, values, digits = 10) cat(label, sprintf("%.*g", digits, round(unlist(values), 12) + 0), "\n")
run <- function(name, ..., digits = 10) {
    result <- .C(name, ...)
    show(name, result[nzchar(names(result))], digits)
    invisible(result)
}

set.seed(1)
for (start in list(c(-1.2, 1), c(0.3, -0.5, 1.5, 0.2))) for (method in 1:11) {
    run("minimise", method = method, length(start), x = start, 0, counts = integer(3), digits = 5)
}
# Trust regions take their own paths to the minimum.
for (method in c(14L, 15L, 18L, 19L)) run("minimise", method = method, 2L, x = c(-1.2, 1), 0, integer(3), digits = 3)
run("hessian", 3L, c(0.5, -2, 3), h = double(9), digits = 6)

integrands <- list(sin, sqrt, log, function(x) 1 / sqrt(x), function(x) 1 / x, function(x) x^-1.5, function(x) sin(1 / x),
                   function(x) abs(x - 0.3)^-0.5, function(x) as.numeric(x > 1 / 3), function(x) cos(200 * x))
for (f in integrands) .Call("integral", f, 0, 1)
for (direction in c(-1L, 1L, 2L)) for (f in list(function(x) exp(-x^2), function(x) 1 / (1 + abs(x)^1.2), function(x) exp(-abs(x)) * cos(x))) .Call("integral", f, 1, direction)

for (kind in c("Wich", "Mars", "Super", "Mersenne", "Knuth-TAOCP", "Knuth-TAOCP-2002", "L'Ecuyer")) {
    suppressWarnings(set.seed(7, kind))
    cat(kind, sprintf("%a", .C("draw", double(4))[[1]]), "\n")
}
for (kind in c("Buggy", "Ahrens", "Box", "Kinderman", "Inversion")) {
    suppressWarnings(RNGkind("default", kind))
    set.seed(7)
    cat(kind, sprintf("%a", .C("draw", double(4))[[1]]), "\n")
}
withCallingHandlers(run("special", x = double(2)), warning = function(w) {
    cat(conditionMessage(w), "\n")
    invokeRestart("muffleWarning")
})

for (method in 1:4) for (n in c(2L, 7L, 12L, 40L, 300L)) {
    sorted <- .C("sort_by", method, x = as.double(sample(9, n, TRUE)), index = seq_len(n), n)
    show("sort", c(method, n, sum(sorted$x * seq_len(n)^2), sum(sorted$index * seq_len(n)^2)), 15)
}
for (last in c(TRUE, FALSE)) for (down in c(TRUE, FALSE)) show("order", .Call("order_by", c(2, NA, 1, 2), last, down))

x <- matrix(sample(40, 20) / 7 - 2, 5)
s <- crossprod(x)
y <- c(1, -2, 4, 3, 0.5)
r <- run("dpofa_", a = s, 4L, 4L, info = 0L)$a
run("dpofa_", -s, 4L, 4L, info = 0L)
run("dposl_", r, 4L, 4L, b = y[1:4])
run("dpoco_", s, 4L, 4L, rcond = 0, z = double(4), info = 0L)
run("dpodi_", a = r, 4L, 4L, det = double(2), 11L)
band <- run("dpbfa_", abd = rbind(0.5, -1, 4:8), 3L, 5L, 2L, info = 0L)$abd
run("dpbsl_", band, 3L, 5L, 2L, b = y)
for (pivots in list(integer(4), c(0L, -1L, 0L, 1L))) {
    run("dchdc_", a = s, 4L, 4L, work = double(4), pivots = pivots, 1L, info = 0L)
    factors <- run("dqrdc_", x = x, 5L, 5L, 4L, qraux = double(4), pivots = pivots, double(4), 1L)
}
for (job in c(0L, 1L, 10L, 11L)) run("dtrsl_", s, 4L, 4L, b = y[1:4], job, info = 0L)
for (job in 0:1) run("dtrco_", s, 4L, 4L, rcond = 0, z = double(4), job)
run("dqrsl_", factors$x, 5L, 5L, 3L, factors$qraux, y, qy = y, qty = y, b = double(3), rsd = y, xb = y, 11111L, info = 0L)
run("dqrrsd_", factors$x, 5L, 3L, factors$qraux, y = y, 1L, rsd = y)
run("dqrcf_", factors$x, 5L, 3L, factors$qraux, y = y, 1L, b = double(3), info = 0L)
run("dqrls_", x = cbind(1, 2, x[, 1:2]), 5L, 4L, cbind(y, 5:1), 2L, 1e-7, b = double(8), rsd = double(10), qty = double(10),
    rank = 0L, pivots = 1:4, double(4), double(8), digits = 8)
for (a in list(x, t(x), s, cbind(x[, 1:2], 0))) {
    n <- nrow(a)
    p <- ncol(a)
    run("dsvdc_", a, n, n, p, s = double(min(n + 1, p)), double(p), u = double(n * n), n, v = double(p * p), p, double(n), 11L, info = 0L, digits = 8)
}
