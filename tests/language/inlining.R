# Small closures and generics that hot code calls with no frame.
often <- function(f, ...) {
    for (i in 1:40) value <- f(...)
    value
}

# Generics, and methods that are defined late.
size <- function(x, ...) UseMethod("size")
size.default <- function(x, ...) length(x)
size.box <- function(x, scale = 1, ...) x$side * scale
box <- structure(list(side = 2), class = "box")
sizes <- function(x) size(x)
print(often(sizes, box))
size.box <- function(x, ...) .Generic
print(often(sizes, box))
print(often(sizes, 1:3))
centre <- function(x) mean(x)
print(often(centre, c(1, 2, 6)))
mean.numeric <- function(x, ...) "mine"
print(often(centre, c(1, 2, 6)))
rm(mean.numeric)
print(often(centre, c(1, 2, 6)))

# A method that is an argument of the caller.
reversed <- function(x, rev.integer) rev(x)
print(often(function() reversed(1:3, 0)))
own <- function(x) "own"
print(often(function(method) reversed(1:3, method), own))

# An argument with a value is not missing.
absent <- function(x) missing(x)
passes <- function(y = 1) absent(y)
print(c(often(function() passes()), often(function() passes(2))))
assigned <- function(x) {
    if (missing(x)) x <- 1
    missing(x)
}
print(often(function() assigned()))

# Arguments that are never needed have no effect.
first <- function(a, b) a
place <- new.env()
print(often(function() first(1, structure(place, class = "changed"))))
print(class(place))
print(often(function() first(1, as.integer("a"))))
print(often(function() first(1, rep(1, -1))))

# Warnings and errors come from the call that has them.
converted <- function(x) as.integer(x)
count <- 0
for (text in c(rep("1", 30), "a", "b")) {
    withCallingHandlers(converted(text), warning = function(w) {
        count <<- count + 1
        invokeRestart("muffleWarning")
    })
}
print(count)

# A restart's test says which conditions it is for.
offered <- function(condition) vapply(computeRestarts(condition), function(restart) restart[[1]], "")[1]
for_errors <- list(handler = identity, test = function(condition) inherits(condition, "error"))
print(withRestarts(c(offered(simpleError("x")), offered(simpleWarning("x")), offered(NULL)), skip = for_errors))
print(withRestarts(is.null(findRestart("skip", simpleWarning("x"))), skip = for_errors))

# Base lists its own names that start with a dot, and no helper.
print(c(".subset2", ".Machine", ".bare_columns", ".assert") %in% ls(baseenv(), all.names = TRUE))

# `...` of inlined closures, and closures whose bodies are not calls.
second <- function(...) if (...length() > 1) ..2 else "none"
passing <- function(x, ...) second(x * 2, ...)
print(list(often(function() passing(1)), often(function() passing(1, 5, 6)), often(function() passing(1, b = 7))))
twice <- function(...) ..1 * 2 + ..1
print(often(function() twice(c(1, 2) + 1)))
constant <- function(x) 1
other <- constant
body(other) <- 2
print(c(often(function() constant(0)), often(function() other(0)), often(function() identity(3))))

# Methods of primitives.
length.box <- function(x) 4
`$.box` <- function(x, name) name
Ops.box <- function(e1, e2) "box"
Ops.bag <- function(e1, e2) "bag"
bag <- structure(1, class = "bag")
used <- function(x, y) list(length(x), x$side, x + 1, 1 + y, y == y)
print(identical(often(function() used(box, bag)), list(4L, "side", "box", "bag", "bag")))

# A promise that is passed on is forced when its first user asks for it.
late <- 1
reads <- function(x, ...) UseMethod("reads")
reads.default <- function(x, y) y
forwards <- function(...) {
    first <- reads(0, ...)
    late <<- late + 1
    first == ..1
}
print(all(vapply(1:40, function(i) forwards(late), NA)))

# A number in a list is changed in place only if nothing else holds it.
record <- list(n = 1, m = 2)
kept <- list()
for (i in 1:60) {
    before <- record
    record$n <- record$n + 1
    record$m <- record$m + 1
    if (i > 57) kept <- c(kept, list(before, record$m))
}
print(unlist(kept))

# A default is computed from the variables as they are when it is first needed.
halved <- function(x, half = x / 2, quarter = half / 2, unused = stop("never")) c(quarter, missing(half))
late_default <- function(x, twice = 2 * x) {
    x <- x + 1
    twice
}
backwards <- function(first = second + 1, second = 2 * third, third = 1) first
circular <- function(x = x) x
for (i in 1:60) {
    last <- list(halved(i), halved(i, 3), late_default(i), backwards(third = i), circular(i))
}
print(unlist(last))
print(inherits(try(circular(), silent = TRUE), "try-error"))

# Inlined closures see the frames that real ones would.
caller <- function(n = 1) parent.frame(n + 1)
nearer <- function() caller()
by_default <- function(env = parent.frame()) env
own <- function() environment()
asks <- function(x) UseMethod("asks")
asks.default <- function(x) parent.frame()
inner <- function(outer_frame, lazy = caller()) {
    here <- environment()
    c(
        identical(caller(), outer_frame), identical(lazy, outer_frame), identical(caller(0), here),
        identical(caller(2L), globalenv()), identical(caller(9), globalenv()), identical(nearer(), here),
        identical(by_default(), here), identical(by_default(parent.frame()), outer_frame), identical(asks(1), here),
        identical(own(), here), identical(parent.env(own()), globalenv()), identical(environment(own), globalenv()),
        identical(local(by_default()), here), identical(parent.frame(1.9), outer_frame), is.null(environment(sum))
    )
}
outer_call <- function() inner(environment())
answers <- NULL
for (turn in 1:30) answers <- rbind(answers, outer_call())
print(unique(answers))
refused <- function(n) tryCatch(is.environment(caller(n)), error = conditionMessage)
print(unique(lapply(c(rep(1, 20), -1), refused)))
