library(methods)
source("tests/language/describe.r")
Counter <- setRefClass("Counter", fields = list(n = "numeric", note = "ANY"), methods = list(
    add = function(by = 1) { n <<- n + by; invisible(.self) },
    label = function() paste("at", n)))
first <- Counter$new(n = 1)
same <- first
twin <- first$add()$add(2)$copy()
twin$add()
describe(same$n, twin$n, first$field("n"), class(first$note), Counter$className, Counter()$n)
fails <- function(code) inherits(try(code, silent = TRUE), "try-error")
describe(fails(first$n <- "a"), fails(first$other), fails(first$other <- 1), fails(Counter(other = 1)), fails(first$n <- 5L))
first$note <- "text"
first

Doubler <- setRefClass("Doubler", contains = "Counter", fields = list(twice = function(value) n * 2), methods = list(
    initialize = function(..., n = 10) callSuper(..., n = n),
    label = function() paste("doubler", callSuper()),
    show = function() cat("<Doubler>\n")))
Doubler$methods(again = function() .self$label())
second <- Doubler()
second
describe(second$again(), second$twice, is(second, "Counter"))

Fixed <- setRefClass("Fixed", fields = list(key = "numeric"))
Fixed$lock("key")
third <- Fixed(key = 1)
describe(fails(third$key <- 2), third$key)
Twice <- setRefClass("Twice", fields = list(n = "numeric"))
print(Twice(n = 1, n = 2)$n)
