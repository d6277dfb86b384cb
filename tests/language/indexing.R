try <- function(code) tryCatch(code, error = conditionMessage, warning = conditionMessage)
x <- c(a = 1, b = 2, c = 3)
x[-1]; x[c(TRUE, NA)]; x[c("b", "z")]; x[5]; x[0]; try(x[c(-1, 1)]); x[["b"]]; try(x[["z"]])
x[["e"]] <- 5; x[7] <- 7; x
try(x[1:3] <- 1:2); try(x[c(1, NA)] <- 1:2); x[] <- 0; x
m <- matrix(1:6, 2, dimnames = list(r = c("u", "v"), k = NULL))
m[1, ]; m[, 2]; m[, 2, drop = FALSE]; m[cbind(1:2, 2:3)]; m[[2, 3]]; try(m[3, 1]); m["v", -1] <- 0.5; m
a <- array(1:12, c(2, 3, 2)); a[2, , ]; a[, 1, 1]
l <- list(alpha = 1, beta = list(2, "x")); l$al; l[["al"]]; l[[c(2, 2)]]; l$alpha <- NULL; l[3] <- list(NULL); length(l); names(l)
n <- NULL; n[["k"]] <- 1:2; n; n <- NULL; n[3] <- "c"; n
q <- quote(f(a, b = 2)); q[[1]] <- quote(g); q$c <- 3; q; q[-2]; as.list(q)
f <- factor(c("u", "v", "u")); f[2:3]
c(a = 1, b = c(x = 1, 2), c = 1:2); unlist(list(a = list(b = 1, 2, c = list(d = 3, 4)), 5)); c(list(1), 2, sum)
unlist(list(factor("b"), factor(c("a", "b"))))
rep(c(a = 1, b = 2), c(2, 1)); rep(1:2, each = 2, length.out = 5); rep_len("x", 2)
for (s in list(seq(2, 10, by = 4), seq(1L, 7L, 3L), seq(0, 1, length.out = 3), seq(1, 5, length.out = 3), seq(3), seq(5, length.out = 2),
               seq(2, by = 2, length.out = 2), seq(to = 9, length.out = 2), seq(1L, 10L, by = 3), seq.int(1, 7, 3), 0.5:2, seq_len(0)))
  cat(typeof(s), s, "\n")
as.integer(c("1", " 2 ")); try(as.integer("x")); as.character(list(1L, "a", 1:3)); as.vector(m); as.logical(c("T", "no"))
attributes(structure(1:4, dim = c(2, 2), unit = "m")); try(`dim<-`(1:3, c(2, 2))); class(m); class(quote(x + 1)); inherits(1L, "numeric")
identical(c(a = 1), c(a = 1)); identical(0, -0, num.eq = FALSE); identical(NA_real_, NaN)
edited <- function(x, code) { eval(substitute(code)); x }
edited(quote(f(a = 1, b = 2)), x[1:3] <- x[c(1, 3, 2)]); edited(quote(y + a), x[3] <- quote(-1)[2]); edited(list(1, 2), x[1:2] <- quote(g(1)))
class(edited(quote(f(a)), x[[1]] <- NULL)); class(edited(quote(f(a, b)), x[1] <- NULL))
dim(array(1:3, c(rows = 3))[1:2]); attributes(structure(1:2, class = "k", note = 1)[])
as.list(matrix(1:2)); as.list(structure(c(a = 1), class = "k", note = 1)); unlist(expression(1, 2))
# What replacement leaves of attributes.
local({
    m <- matrix(1:4, 2); m[1] <- list("a"); print(attributes(m))
    x <- structure(c(a = 1), class = "code"); x[[1]] <- list(1); print(attributes(x))
    x <- c(a = 1); dim(x) <- NULL; print(x)
    length.stack <- function(x) 3
    print(typeof(length(structure(list(), class = "stack"))))
})

# One row, one column or one cell.
labelled <- matrix(1:6, 2, dimnames = list(c("a", "b"), c(x = "p", y = "q", z = "r")))
cube <- array(1:24 + 0, 2:4)
dput(list(labelled[2, ], labelled[, 3], labelled[1, 2], labelled[1, , drop = FALSE], labelled[1, , drop = FALSE][, 2]))
dput(list(cube[2, , 3], cube[1, 2, ], cube[2, 3, 4], matrix(list(1, "a", NULL, 2), 2)[1, ]))
original <- cube
cube[2, , 3] <- c(a = -1, b = -2, c = -3)
cube[, 1, 1] <- 0
cube[1, 3, 4] <- NA_real_
dput(c(cube[cube != original | is.na(cube)], sum(original)))
named <- c(a = 1, b = 2, a = 3)
named["a"] <- named["b"]
dput(list(named, named["a"], named["c"], list(option = 1)$other, list(option = 1)$opt, list()$x))
