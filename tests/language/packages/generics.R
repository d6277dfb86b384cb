library(methods)
source("tests/language/describe.r")
quiet <- function(code) invisible(capture.output(suppressMessages(code)))
fails <- function(code) inherits(try(code, silent = TRUE), "try-error")
quiet({
    setClass("Tag", representation(label = "character"))
    setClass("Box", contains = "Tag", representation(size = "numeric"), prototype(new("Tag", label = "box"), size = 2))
    setClass("Grid", contains = "matrix", representation(unit = "character"))
    setClass("Shaped", representation(dim = "integer"))
    setClassUnion("MaybeTag", c("Tag", "NULL"))
    setGeneric("weigh", function(x, ...) standardGeneric("weigh"))
    setGeneric("carry", function(x, load) standardGeneric("carry"))
    setGeneric("scaled", function(x, by) {
        x <- x * 10
        standardGeneric("scaled")
    })
    setMethod("scaled", "numeric", function(x, by) x + 1)
    setMethod("carry", "ANY", function(x, load) load)
    # The method is named by its generic itself, and has more arguments than that.
    setMethod(weigh, "Tag", function(x, extra = 0, ...) nchar(x@label) + extra)
    setMethod("weigh", "Box", function(x, extra = 0, ...) callNextMethod() + x@size)
    setMethod("weigh", "list", function(x, extra = 0) carry(x, callGeneric(x[[1]], extra = extra)))
    setMethod("length", "Box", function(x) x@size)
    setMethod("initialize", "Grid", function(.Object, ..., metric = TRUE) {
        callNextMethod(.Object, ..., unit = if (metric) "m" else "ft")
    })
    setMethod("cbind2", c("Grid", "Grid"), function(x, y, ...) new("Grid", cbind(x@.Data, y@.Data)))
    shout <- function(x) "plain"
    setGeneric("shout")
})
box <- new("Box")
grid <- new("Grid", 1:4, 2, 2, metric = FALSE)
describe(
    box@label, weigh(box, extra = 100), weigh(list(box), extra = 10), scaled(2), length(box), grid@unit, dim(grid),
    dim(cbind(grid, grid, grid)), class(cbind(grid, grid))[1], is.matrix(new("Shaped", dim = 1:2)), is(NULL, "MaybeTag"),
    extends("Box"), class(extends("Box", "Tag", fullInfo = TRUE))[1], class(selectMethod("shout", "numeric"))[1],
    substituteDirect(quote(a + b), list(a = 1)), hasMethods("weigh"), length(findMethod("weigh", "Box"))
)
describe(
    fails(setMethod("carry", "Tag", function(x, load, more) 1)), fails(setClass("Twice", representation(a = "list", a = "list"))),
    fails(new("Tag", label = "a", label = "b")), fails(setMethod("+", c("numeric", "numeric"), function(e1, e2) 0))
)
invisible(carry(box, 1))
showMethods("scaled")
quiet(trace("scaled", quote(x <- x + 5), print = FALSE))
describe(scaled(1))
quiet(untrace("scaled"))
# A new generic of the same name keeps no method that does not fit it.
shout <- function(...) nargs()
quiet(setGeneric("shout"))
describe(scaled(1), shout(1, 2, 3))
