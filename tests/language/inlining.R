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
