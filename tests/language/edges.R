# Odd but legal arguments, and bad ones that must not pass.
source("tests/language/describe.r")
fails <- function(code) inherits(try(code, silent = TRUE), "try-error")
warns <- function(code) inherits(tryCatch(code, warning = identity), "warning")
parses_back <- function(x) identical(eval(parse(text = deparse(x))), x)
describe(
    asin(c(3 + 0i, -3 + 0i)), acos(c(3 + 0i, -3 + 0i)), atanh(c(3 + 0i, -3 + 0i)), asinh(c(3i, -3i)), atan(c(3i, -3i)),
    atan2(2 + 1i, -1 - 1i), seq(2i, by = 1 + 1i, length.out = 3), seq.int(to = 4L, by = 1L), seq(1i, 5 + 3i, length.out = 3),
    max("b", TRUE), min(character(), FALSE), nzchar(c(a = "x")), environmentName(NULL), eval(quote(pi), NULL),
    sort.list(c(3, NA, 1), na.last = NA), rank(I(as.raw(c(9, 2)))), c(grouping(as.Date("2001-01-03") - c(0, 1, 0))),
    pretty(c(0, 1e-3), n = 1), is.matrix(`attr<-`(1:2, "dim", 2:1)), tapply(1:2, factor(1:2, 1:3), as.raw)
)
describe(
    fails(order(as.raw(2:1))), fails(options(max.print = 0)), fails(options(keep.source = NA_character_)),
    fails(options(OutDec = 1)), warns(options(OutDec = "ab")), fails(pretty(1:2, n = 1, min.n = 3)), fails(options(list(1)))
)
options(OutDec = ".")
describe(
    parses_back(complex(real = Inf, imaginary = 2)), parses_back(complex(real = 1, imaginary = NaN)),
    parses_back(array(1:2, 2, list(c("u", "v")))), deparse(call("$", call("-", 1), quote(a))),
    deparse(1e15, control = "digits17")
)
# `c` gives a method no NULL, and a method for `length` gives an integer.
c.tagged <- function(...) nargs()
length.tagged <- function(x) 7
describe(c(structure(1, class = "tagged"), NULL, 2, b = NULL), length(structure(1, class = "tagged")))
# Frames with odd names and nested columns.
d <- data.frame(1:2, 3:4, 5:6)
names(d) <- c("p", "", NA)
d[-2]
nested <- data.frame(a = 1:2)
nested$m <- matrix(c(1.5, 2, 3, 4), 2, dimnames = list(NULL, c("u", "v")))
summary(nested)
summary(data.frame(day = as.Date("2001-01-01") + c(0, NA, 4)))
describe(names(format(nested)), colnames(as.matrix(nested)), rbind.data.frame(list(a = 1, b = 2), list(3, 4)))
as.data.frame.wrapped <- function(x, row.names = NULL, optional = FALSE) data.frame(value = unclass(x))
describe(data.frame(structure(1:2, class = "wrapped")), c(table(c(1, NA, NaN), exclude = NULL, useNA = "always")))
# Bytes that are no text survive padding.
describe(charToRaw(format("a\xfe", width = 7)))
count <- 0
invisible(withCallingHandlers(rbind(1:3, 1:2, 1:2), warning = function(w) {
    count <<- count + 1
    invokeRestart("muffleWarning")
}))
inner <- function() .traceback(1)
outer <- function() inner()
describe(count, outer()[1:2])
# The C locale reads text byte by byte.
invisible(Sys.setlocale("LC_CTYPE", "C"))
seen <- list(Sys.getlocale("LC_CTYPE"), l10n_info()$`UTF-8`, nchar(rawToChar(as.raw(c(195, 169)))))
invisible(Sys.setlocale("LC_CTYPE", "C.UTF-8"))
describe(seen, nchar(rawToChar(as.raw(c(195, 169)))))
# Packages call these directly.
describe(
    .Internal(is.unsorted(c(1, 1), TRUE)), .Internal(is.unsorted(c(1, 1), FALSE)),
    .Internal(islistfactor(list(factor(1), list(factor(2))), TRUE)), .Internal(islistfactor(list(factor(1), 2), FALSE))
)

peaks <- rbind(c(1, 3, 3, 2), c(NA, 1, 2, 3), c(5, NaN, 9, 1), c(1, 2, 3, NA), -Inf, c(Inf, 1, Inf, 0))
describe(max.col(peaks, "first"), max.col(peaks, "last"), max.col(peaks[, 1, drop = FALSE], "first"), max.col(peaks[0, ]))
set.seed(3)
describe(max.col(peaks[c(1:4, 1, 1, 1), ]), sample(1000, 1))
latin <- iconv("\u00e9t\u00e9", "UTF-8", "latin1")
describe(startsWith(c("ab", NA, "", latin), "\u00e9"), endsWith(c("ab", NA, latin), c("b", "b", NA)), startsWith("a", NA_character_))
describe(unique(c(a = -1, b = 0, c = 2.5)), unique(c(-0, 0)), unique(c(1, NaN, NaN, NA)), unique(1:3), unique(list(a = 1)))
versions <- numeric_version(c("1.0", "1.0.0", "1.10", "0.0", "1.100000", "x"), strict = FALSE)
describe(versions == "1", versions > "1.9", order(versions[1:5]), duplicated(versions), format(versions), versions[0] < "1")
shaped <- function(a, b = 2, ...) NULL
body(shaped) <- expression(a + b)
describe(shaped(1), names(formals(shaped)), body(`body<-`(shaped, value = NULL)), body(`body<-`(function() 1, value = list(2))))
