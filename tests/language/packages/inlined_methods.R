# S4 methods that hot code calls with no frame.
often <- function(f) {
    for (i in 1:40) value <- f()
    value
}
setClass("Point", representation(v = "numeric", label = "ANY"))
setClass("Pixel", contains = "Point")
invisible(setGeneric("size", function(x, y, ...) standardGeneric("size")))
setMethod("size", c("Point", "missing"), function(x, y, ...) x@v)
setMethod("size", c("Point", "numeric"), function(x, y, ...) x@v * y)
setMethod("+", c("Point", "Point"), function(e1, e2) e1@v + e2@v)
setMethod("+", c("numeric", "Point"), function(e1, e2) "mixed")
setMethod("length", "Point", function(x) 7)
point <- new("Point", v = 2)
pixel <- new("Pixel", v = 3)
each <- function(x) list(size(x), size(x, 5), size(y = 2, x = x), x + x, 1 + x, length(x), x@label)
str(often(function() each(point)))
str(often(function() each(pixel)))
setMethod("size", c("Pixel", "missing"), function(x, y, ...) -1)
str(often(function() list(each(point)[[1]], each(pixel)[[1]])))
