source("tests/language/describe.r")
x <- c(a = 2.5, b = -1, c = NA, d = 0)
describe(
    sqrt(x), log(x), log(8, 2), log(100, base = 10), log(x = 9, 3), log2(8L), exp(1i), abs(-2:2), abs(3 + 4i), sign(x), floor(x),
    trunc(-2.7), round(c(0.5, 1.5, 2.5, -0.15, 2.675), c(0, 0, 0, 1, 2)), round(1234.567, -2), signif(c(123456, 0.00012345), 2),
    round(1.25 + 2.35i, 1), cospi(0:4 / 2), tanpi(0.25), acosh(2), atan2(1, -1), asin(2 + 0i), acos(-2 + 0i), atanh(2 + 0i),
    sqrt("a"), gamma(c(5, 0.5, 0)), gamma(200), lgamma(10), digamma(1), beta(1:2, 3), choose(5, 0:6), factorial(10), besselI(1, 1, TRUE),
    Re(1:2), Im(1 + 2i), Mod(-3), Arg(-1), Conj(1 + 2i), cumsum(x), cumsum(c(2147483647L, 1L, 1L)), cumprod(1:5), cummax(c(1L, 3L, NA, 4L)),
    cummin(c(3, 1, 2)), cumsum(NULL), sum(), sum(1:3, 0.5), sum(x, na.rm = TRUE), sum(c(TRUE, NA)), sum(2147483647L, 1L), sum("a"),
    sum(1e16, c(1, 1), -1e16), sum(1i, 2), prod(1:5), prod(NULL), mean(1:4), mean(x, na.rm = TRUE), mean(c(1:9, 100), trim = 0.1),
    mean(c(1, 5, 2, 9), trim = 0.5), mean("a"), mean(numeric()), max(x), min(x, na.rm = TRUE), max(integer()), max(NaN, NA), min(1L, TRUE),
    max("a", 10), max(list(1)), range(x, na.rm = TRUE), range(c(1, Inf, NA), finite = TRUE), range(list(1, 2:3)), range(c("b", "a")),
    pmin(x, 1), pmax(1:4, c(2, NA), na.rm = TRUE), pmax(matrix(1:4, 2), 2), pmin(1:3, 1:2), pmin(1, numeric()), pmax("a", "b"),
    which.max(x), which.min(c(NA, NaN)), which(x > 0), which(matrix(c(TRUE, FALSE, TRUE, TRUE), 2), arr.ind = TRUE),
    is.na(x), is.na(list(1, NA, c(NA, NA))), is.nan(c(NA, NaN)), is.finite(c(1L, NA)), is.infinite(c(-Inf, NA)), is.finite(list(1)),
    anyNA(list(1, list(NA))), anyNA(list(1, list(NA)), recursive = TRUE), ifelse(x > 0, "yes", 0), ifelse(NA, 1, 2), ifelse(1:2, 3, 4),
    diff(c(1, 4, 9, 16), differences = 2), diff(matrix(c(1, 3, 6, 10), 2)), diff(1:10, 3), zapsmall(c(1, 1e-20)),
    findInterval(c(0, 1, 2.5, 3, NA), 1:3, rightmost.closed = TRUE), findInterval(1:3, 1:3, left.open = TRUE),
    pretty(c(0, 97)), pretty(c(-0.013, 0.2), 10), pretty(1234) + 0, pretty(0), pretty(c(10, 10.0001), 2), pretty(1:10),
    all.equal(1, 1.1), all.equal(1L, 1.0), all.equal(c(a = 1), c(b = 1)), all.equal(1, "a"), all.equal(1:2, 1:3), all.equal(c(1, NA), 1:2 + 0),
    all.equal(list(a = 1, b = "x"), list(a = 2, b = "y")), all.equal(matrix(1:4, 2), 1:4), all.equal(NULL, 1), all.equal(TRUE, FALSE),
    all.equal(1, 1 + 1e-6, tolerance = 1e-5), all.equal(factor("a"), factor("b")), .Machine[c("double.xmax", "double.eps")]
)
print(all.equal(c(a = 1), structure(1, x = 1)))
print(all.equal(structure(list(a = 1), x = 1), list(a = 1)))

# Margins of counts, and of what only starts like them.
counts <- matrix(c(1:9, -3, 2^31, 5), 3)
dput(list(rowSums(counts), colMeans(counts), colSums(counts > 2), rowMeans(counts[, 1:3])))
dput(list(rowSums(replace(counts, 12, 0.1)), colSums(matrix(c(1:11, NA), 3)), rowSums(matrix(c(1:11, NA), 3), TRUE)))
dput(list(prod(1e200, 1e200, 1e-300), prod(c(1e200, 1e200, 1e-300)), cumprod(c(1e200, 1e200, 1e-300, 0, Inf, 2))))
dput(list((1 + 2i) * 3L, (1 + 2i) / (3 - 1i), 2^1i, abs(3 + 4i), outer(c(-0, 2), c(a = 1, b = NA))))
for (call in expression(bitwAnd(1, TRUE), bitwOr(NA, NA), bitwNot(TRUE), bitwShiftL(1, TRUE))) {
    dput(tryCatch(eval(call), error = function(e) "refused"))
}
dput(c(-0, 0), control = "digits17")
dput(list(sum(1e16, 1, 1) - 1e16, sum(c(1e16, 1, 1)) - 1e16, sum(1e308, 1e308, -1e308), sum(NA, NaN), sum(NaN, NA)))
dput(c(sum(1i, 1e16, 1, 1), sum(c(1i, 1e16, 1, 1))) - 1e16)
dput(c(1e6 %% pi, -1.2e10 %% log(7), 1e15 %% 0.1, 3e9 %% 7, 0 %/% -3, 1e6 %/% pi), control = "digits17")
dput(c(3e17 %/% 7.3, (2^52 + 1) %% 1000), control = "digits17")
