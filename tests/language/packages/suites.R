# Small behaviours that real packages' test suites depend on.
library(methods)
library(stats)
show <- function(x) dput(tryCatch(x, error = conditionMessage))
show(structure(numeric(), a = 1, names = character()) + 1)
`$<-.kept` <- function(x, name, value) substitute(value)
x <- structure(1, class = "kept")
x$a <- 8:9
x
is.numeric.month <- function(x) FALSE
show(seq(structure(1, class = "month"), by = 0.5, length.out = 3))
show(`attributes<-`(1, list(a = 1, 2)))
show(within(list(a = NULL, b = 1), b <- 2))
`[.odd` <- function(x, i) stop("not by position")
show(all.equal(structure(TRUE, class = "odd"), structure(FALSE, class = "odd")))
show(strptime(c("1:1:1058", "1:1:59.5"), "%H:%M:%OS", "UTC")$sec)
show(strptime("03 PM", "%I %Op", "UTC")$hour)
before <- options(error = function() 2)
show(eval(options(before)$error))
for (kind in c("Ahrens-Dieter", "Kinderman-Ramage")) {
    set.seed(1, normal.kind = kind)
    show(rnorm(2))
}
setClass("Items", contains = "list")
setClass("Amount", contains = "numeric")
setClass("Nothing", contains = "NULL")
show(list(new("Items", 1)@.Data, new("Amount", NA)@.Data, new("Amount", 1L)@.Data, isS4(new("Nothing", NULL))))
show(list(a = 1)@.Data)
show(suppressMessages(suppressWarnings(getClassDef("Absent", package = "absent"))))
invisible(setGeneric("unit", function(x, by, ...) standardGeneric("unit")))
setMethod("unit", "numeric", function(x, by = "second", ...) missing(by))
setMethod("unit", "logical", function(x, by = NULL, ...) unit(as.numeric(x), by, ...))
show(unit(NA))
setMethod("unit", "character", function(x, by, extra = TRUE, ...) c(isTRUE(extra), (function(y) missing(y))(extra)))
show(unit("a"))
show(withCallingHandlers(
    signalCondition(simpleError("first")),
    error = function(e) stop("second"),
    error = function(e) stop("after ", conditionMessage(e))
))
show(identical(rep(new("Amount", 1), 2), new("Amount", c(1, 1))))
