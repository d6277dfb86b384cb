f <- function(first, second = first * 2, ...) list(first, second, ...)
f(sec = 1, 2, z = 3)
tryCatch(f(first = 1, first = 2), error = conditionMessage)
tryCatch((function(a) a)(1, b = 2), error = conditionMessage)
g <- function(x) { on.exit(cat("one\n")); on.exit(cat("two\n"), add = TRUE); if (missing(x)) return("none"); x }
g(); (function(y) g(y))()
x <- 1:3; y <- x; y[2] <- 10L; x; y
x + { x[1] <- 5L; x }
l <- list(a = list(b = 1:2)); m <- l; m$a$b[2] <- 9L; l$a$b; m$a$b
names(x)[2] <- "b"; x
counter <- local({ n <- 0; function() n <<- n + 1 }); counter(); print(counter())
for (i in 1:5) { if (i == 2) next; if (i == 4) break; cat(i, "") }; cat("\n")
switch("b", a = , b = , c = "abc", "other"); switch(3, 1, 2)
h <- function(x, ...) match.call(); h(1, k = 2 + 3)
(function(...) substitute(list(...)))(a + b, c = d)
(function() sys.call())(); (function() (function() parent.frame())())() -> e; is.environment(e)
describe <- function(x, ...) UseMethod("describe")
describe.a <- function(x, ...) c("a", NextMethod()); describe.default <- function(x, ...) "default"
describe(structure(1, class = c("a", "b")))
Ops.money <- function(e1, e2) paste(.Generic, unclass(e1), unclass(e2)); structure(1, class = "money") + 2
"[.wrapped" <- function(x, i) structure(NextMethod(), class = "wrapped"); unclass(structure(4:6, class = "wrapped")[2:3])
tryCatch(warning("w"), warning = function(w) class(w), finally = cat("finally\n"))
withCallingHandlers({ warning("w"); "went on" }, warning = function(w) invokeRestart("muffleWarning"))
withRestarts(invokeRestart("out", 1, 2), out = function(a, b) a + b)
tryCatch(stopifnot(1 == 2), error = conditionMessage)
class(try(log(-1:1, "a"), silent = TRUE))
deep <- function(n) deep(n + 1); inherits(tryCatch(deep(1), error = identity), "stackOverflowError")
e <- new.env(); makeActiveBinding("live", function() 7, e); e$live
lockBinding("x", globalenv()); tryCatch(x[1] <- 0L, error = conditionMessage); unlockBinding("x", globalenv())
bquote(f(.(x[[1]]), ..(list(1, 2))), splice = TRUE)
do.call(paste, list("a", "b", sep = "-")); Reduce(`+`, 1:4, accumulate = TRUE); Reduce(paste, c("a", "b"), "z", right = TRUE)
sapply(c(a = 1, b = 2), function(v) c(lo = v, hi = v + 1)); vapply(1:2, function(i) i / 2, 0); mapply(rep, 1:2, 2:1)
Vectorize(function(a, b = 2) a + b)(1:2)
(function(type = c("one", "two")) match.arg(type))("tw")
unlist(expression(1 + x)); callCC(function(k) { k("left"); "stayed" })
generic <- function(x) { local <- "kept"; UseMethod("generic") }; generic.default <- function(x) local; generic(1)
sort(structure(c(2, 1), class = c("pair", "list")))[1]
leaving <- function(fail) { on.exit(print(returnValue("none"))); if (fail) stop("no"); 3 }
leaving(FALSE); try(leaving(TRUE), silent = TRUE)
passes <- function(x, digits, base) c(round(x, digits), log(x, base)); passes(1.5)
ifelse(TRUE, sqrt, exp)(4); names(errorCondition("a", code = 1)); tryCatch(match.arg("x", c("a", "b")), error = conditionMessage)
for (i in 1:2) (function() warning("twice"))()
names(warnings()); unique(warnings())
traceback()
globalCallingHandlers(note = function(condition) cat("seen\n"))
signalCondition(structure(list(), class = c("note", "condition"))); names(globalCallingHandlers(NULL))

names.quiet <- function(x) invisible("shown"); names(structure(1, class = "quiet"))
as.function(list(a = matrix(1), factor(1))); quote(f(1)(2)(3))

`[.kept` <- function(x, i) function() x
held <- structure(c(1, 2), class = "kept"); reader <- held[1]; held[2] <- 9; unclass(reader())
record <- structure(list(m = 1:2), class = "plain"); before <- record$m; record$m[1] <- record$m[2]; before
# A break outside any loop is an error where it stands.
stray <- function() tryCatch(break, error = conditionMessage)
for (i in 1:12) strayed <- stray()
strayed
