# What the releases after R 4.2 added.
source("tests/language/describe.r")
frame <- data.frame(g = c("b", "a", "b"), n = c(3, 2, 1))
clock <- as.POSIXlt("2020-01-01", tz = "UTC")
clock$mon <- c(6L, 13L)
describe(
    list(a = list(1, 2)) |> _$a[[2]], 1:3 |> _[-1], grepv("a", c(x = "ab", y = "c")), 1:2 %notin% 2, substr("abc", 2, NULL),
    sort_by(frame, ~ g + n), sort_by(frame, ~ list(n), decreasing = TRUE), sort_by(letters[1:3], c(2, 3, 1)),
    array2DF(array(list(1:2, 3:4), 2)), array2DF(array(1:4, c(2, 2))), array2DF(array(list(1:2, 3), 2), simplify = FALSE),
    names(array2DF(array(list(c(a = 1, b = 2), c(a = 3, b = 4)), 2))), tapply(frame, ~g, function(part) sum(part$n)),
    clock[2], clock[["hour"]], is.finite(as.POSIXlt(.POSIXct(c(0, NA, Inf)))), dim(as.matrix(clock)), balancePOSIXlt(clock), unCfillPOSIXlt(clock), `[<-`(clock, 1, "mday", 5L)$mday,
    seq(.Date(1), .Date(3)), seq(to = .Date(100), by = "month", length.out = 2), seq(to = .POSIXct(0, "UTC"), by = "hour", length.out = 2),
    format(.difftime(1, "days"), with.units = FALSE), asplit(matrix(1:2, 1), 1, drop = TRUE), provideDimnames(matrix(1), use.names = TRUE),
    summary(1:2 + 1i, polar = FALSE), summary(c("a", "a"), character.method = "factor"), match.arg(c("a", "x"), c("a", "b"), several.ok = "all"),
    all.equal(1, 1.1, giveErr = TRUE), all.equal(structure(1, class = "a"), 1, check.class = FALSE, check.attributes = FALSE),
    zapsmall(c(1e20, 4), min.d = -Inf), findInterval(2, c(1, 3), checkSorted = FALSE), sequence(2, 1:2, recycle = TRUE),
    messageCondition("a", class = "k", z = 1), .pretty(c(1, 97)), .pretty(c(1, 97), bounds = FALSE), .format.zeros(c("0.0", "1.5"), "-"),
    .valid.factor(structure(1L, levels = c("a", "a"), class = "factor")), .gt(1:2, 2, 1), .gtn(1:3, TRUE), .internalGenerics, ..deparseOpts,
    .deparseOpts("exact"), .deparseOpts(c("all", "hexNumeric")), .encode_numeric_version(numeric_version(c("1.9", "7.1.2"))),
    format(.decode_numeric_version(.encode_numeric_version(numeric_version(c("1.9", "7.1.2"))))), .expand_R_libs_env_var("%v/%%"),
    kappa(matrix(c(2, 1, 1, 3), 2), exact = TRUE, norm = "1"), rcond(matrix(c(2, 1, 1, 3), 2), triangular = TRUE, uplo = "L"),
    norm(matrix(c(3i, 4)), "F"), norm(matrix(0, 0, 0), "2"), isSymmetric(matrix(1i), trans = "T"), cut(1:3, NULL), declare(anything),
    names(sys.status()), `length<-`(expression(1), 2)
)
6 * 7
.Last.value
summary(structure(list(a = quote(f()), b = NULL, a = quote(f())), class = "warnings"))
print(.POSIXct(0.25, "UTC"), digits = 2)
options(warnPartialMatchDollar = TRUE)
describe(list(alpha = 1)$al)

# Dispatch that R 4.3 and 4.4 opened to S3 classes.
`+.left` <- function(e1, e2) "left"
`+.right` <- function(e1, e2) "right"
chooseOpsMethod.right <- function(x, y, mx, my, cl, reverse) TRUE
matrixOps.left <- function(x, y) .Generic
`@.left` <- function(object, name) name
nameOfClass.right <- function(x) "left"
left <- structure(1, class = "left")
right <- structure(1, class = "right")
countdown <- function(n) if (n == 0) "done" else Tailcall(countdown, n - 1)
describe(left + right, left %*% 1, crossprod(1, left), left@slot, inherits(left, right), countdown(20), (function() Exec(quote(1 + 1)))(), c(TRUE, TRUE) && TRUE)

describe(
    acosh(c(0.5 - 0.5i, 2 + 0i, -2 + 0i)), colMeans(cbind(c(1i, NA, 3i)), na.rm = TRUE), pretty(0, min.n = 0),
    prettyNum("1234567.10+1234.500i", big.mark = ",", drop0trailing = TRUE), seq(.Date(0), .Date(31), by = "m"),
    format(as.POSIXlt(c(NaN, NA))), class(tryCatch(get0("x", (function(x) environment())()), error = identity)),
    names(attributes(parse(text = "1", keep.source = TRUE)))
)
c(a = 1i, b = 2)
writeLines(c("", "# first", "x <- 1; y <- 2", "", "if (x) {", "  2 # inside", "}", "# last"), file <- tempfile())
source(file, echo = TRUE, keep.source = TRUE)
describe(withRestarts(names(restartFormals(findRestart("a"))), a = function(x) 1), withRestarts(restartDescription(findRestart("a")), a = "Go on"))
describe(suspendInterrupts(allowInterrupts(1)), .maskedMsg(c("a", "b"), "p", TRUE), .doWrap(1:2, FALSE, TRUE))
icuSetCollate(locale = "ASCII")
describe(sort(c("a", "B")), icuGetCollate())
describe(attr(regexpr("(a)?(b)", c("b", "c"), perl = TRUE), "capture.start")[, 1], c(regexec("(a)?(b)", "b")[[1]]))
withAutoprint({
    nchar(c("an argument that is long enough to fill a line by itself, or very nearly", "x"))
    if (TRUE) { 1 } else 2
})
absent <- NA_complex_
describe(Re(NaN + absent), Re(absent + NaN), R.version[c("year", "month", "day")])
