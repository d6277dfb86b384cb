# Base functions whose work on plain data is in Rust, each on inputs of several kinds, and often enough to be compiled.
show <- function(...) {
    for (code in as.list(substitute(list(...)))[-1]) {
        run <- eval(call("function", NULL, code), parent.frame())
        for (i in 1:14) value <- tryCatch(run(), error = function(e) paste("error:", conditionMessage(e)))
        dput(value, control = c("keepNA", "keepInteger", "showAttributes", "niceNames"))
    }
}

pick <- function(kind = c("linear", "log", "other"), ...) match.arg(kind, ...)
show(pick(), pick("log"), pick("li"), pick(NULL), pick(1), pick(c("log", "linear")), pick(c("o", "x"), several.ok = TRUE))
show(match.arg("b", c(first = "a", second = "b")), match.arg("2", 1:3), pick(character(), several.ok = TRUE))
called <- function(a, ..., last) list(match.call(), match.call(expand.dots = FALSE))
passes <- function(...) called(...)
show(called(1, 2, last = 3), passes(1, k = z), match.call(sum2 <- function(x, y) 0, quote(f(y = 1, 2))))
show(stopifnot(TRUE, c(TRUE, TRUE), logical()), stopifnot(TRUE, 1 > 2, stop("not reached")), stopifnot(why = NA))
show(stopifnot(structure(TRUE, class = "flag"), FALSE), stopifnot(1))

d <- data.frame(n = 1:3, f = factor(c("b", "a", "b")), s = c("x", "y", "z"), row.names = c("p", "q", "r"))
show(dim(d), as.list(d), d[c(1, 1)], d[-1], d[c("s", "n")], d[c(TRUE, FALSE)], d["none"], d[4], d[0], d[, 2])
show(d[2:3, ], d[c(1, 1, NA), ], d[-1, -1], d[c(TRUE, FALSE, TRUE), "n"], d["q", ], d[0, ], d[2, , drop = TRUE], d[5, ])
show(data.frame(a = 4:6)[c(3, 1), , drop = FALSE], data.frame(a = 4:6)[c(TRUE, NA, FALSE), , drop = FALSE])

show(factor(c(b = 2, a = 1, c = NA, d = NaN)), factor(c("b", NA, "a"), exclude = NULL), factor(c(TRUE, FALSE)))
show(factor(d$f[1]), factor(ordered(3:1)[1:2]), factor(c(0.1 + 0.2, 0.3)), factor(character()), factor(matrix(4:1, 2)))
show(factor(c("a", "b"), labels = c("A", "B")), factor(3:1, exclude = 2), d$f[c(3, NA)], d$f[[2]], d$f[0])

cube <- array(1:12, c(a = 2, b = 3, c = 2), list(i = c("p", "q"), j = NULL, k = c("u", "v")))
show(cube, aperm(cube), aperm(cube, c("j", "i", "k")), aperm(cube, c(2, 1, 3), resize = FALSE), aperm(cube, 1:2))
show(array(), array(1:2, 3), array(numeric(), 2), array(list(1), c(1, 2)), array(d$f, 2), array(1, -1), aperm(1:3))
m <- matrix(c(4, 1, 2, 3), 2, dimnames = list(c("r", "s"), c("r", "s")))
show(diag(2), diag(1:2), diag(TRUE, 2, 3), diag(0), diag(m), diag(matrix(1:6, 2)), diag(1i, 1), diag(numeric(), 2))
show(lower.tri(m), upper.tri(matrix(0, 2, 3), diag = TRUE), lower.tri(1:2), diff(c(a = 1L, b = 4L, c = 9L)), diff(m))
show(diff(c(1, 4, 9, 16), 2), diff(c(1, 4, 9, 16), differences = 2))

rounded <- function(x) round(x, 10)
show(rounded(solve(m)), rounded(solve(m, 1:2)), rounded(solve(m, cbind(u = 1:2))), rounded(solve(m * 1i)))
show(solve(matrix(0, 2, 2)), solve(matrix(1:6, 2)), solve(m, 1:3), solve(diag(c(1, 1e-20))), solve(diag(c(1, 0.1)), tol = 0.5))
positive <- crossprod(m)
show(rounded(chol(positive)), rounded(chol2inv(chol(positive))))
wide <- cbind(a = c(1, 2, 4), b = c(2, 4, 8), c = c(1, 0, 1))
show(rounded(qr.coef(qr(wide), 1:3)), rounded(qr.coef(qr(wide[, -2], LAPACK = TRUE), cbind(u = 1:3, v = 3:1))))

days <- as.Date(c(first = "2020-02-29", second = NA, third = "1999-12-31"))
show(days, format(days), format(days, "%d %b %Y %H"), format(days[1], c("%Y", "%m")), format(days[0]), format(days + 0.7))
show(as.Date("2020/01/02"), as.Date("02.01.2020", "%d.%m.%Y"), as.Date("2021-02-29", "%F"), as.Date("soon"))

# Builtins that R has as closures, called with no frame of their own.
place <- new.env()
stores <- function(name, value, where) {
    assign(name, value, envir = where)
    get(name, where)
}
absent <- function(sep) paste("a", "b", sep = sep)
joins <- function(...) paste(...)
own <- function(x) list(exists("x", inherits = FALSE), identical(parent.env(new.env()), environment()), eval(quote(x)))
show(stores("v", 1, place), absent("-"), joins(1, 2), joins(1, 2, sep = ""), own(2), nchar(not_there))
unlist.wrapped <- function(x, ...) "method"
made <- 0
wrap <- function(x) {
    made <<- made + 1
    structure(x, class = "wrapped")
}
show(unlist(wrap(list(1))), unlist(use.names = FALSE, wrap(list(1))), unlist(unclass(wrap(list(1, 2)))), made)
show(diag(`names<-`(diag(2), letters[1:4])))

# Kernels that take another way on long vectors.
scattered <- (seq_len(5000) * 7919) %% 1013 / 7 - 60
scattered[c(3, 4000)] <- c(NA, -Inf)
checksum <- function(x) sum(x * seq_along(x), na.rm = TRUE)
print(c(checksum(order(scattered)), checksum(order(scattered, decreasing = TRUE)), checksum(order(scattered > 0))))
print(c(checksum(match(scattered, rev(scattered))), checksum(match(5000:1, c(NA, 2:4000), incomparables = 7L))))
show(sort(c(1, 2, NaN)), sort(c(NA, 1L)), sort(NA_real_), sort(c(a = 1, b = 2)), sort(3:1), sort(1:3, decreasing = TRUE))
show(sort(c("abcdefghijklmnopqrstuv", "abcdefghijklmnopqrstuu", "ab", ""), method = "radix"), order(c(TRUE, NA, FALSE)))
tall <- matrix(seq_len(70 * 90) %% 11, 70)
print(c(checksum(t(tall)), checksum(t(tall > 3)), checksum(matrix(1:6300, 70, byrow = TRUE))))
print(c(checksum(tall %*% 1:90), checksum(1:70 %*% tall), checksum(crossprod(tall, 1:70)), checksum(crossprod(1:70, tall))))
print(c(checksum(tcrossprod(tall, t(1:90))), checksum(tcrossprod(t(1:90), tall)), checksum(1:5000 %*% 1:5000)))
show(rep(c(a = 1, b = 2), each = 2), rep(1:2, each = 0), rep(1:2, each = 2, times = 2), rep(1:2, each = 2, length.out = 3))
show(scan(text = "1.5 NA NaN -Inf 0x10", quiet = TRUE), close(file(tempfile(), "w")), close(gzfile(tempfile(), "w")))
bracketed <- function(...) (...)
show(bracketed(1 + 2), bracketed(1, 2))
