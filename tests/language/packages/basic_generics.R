# The generic of a primitive is read before the list that holds it, and must be the one in that list.
generic <- getGeneric("c")
table <- environment(generic)$.MTable
print(c(class(generic), generic@generic, generic@signature))
print(identical(environment(generic), environment(methods:::.BasicFunsList$c)))
print(identical(table, environment(getGeneric("c"))$.MTable))
print(identical(environment(getGeneric("length")), environment(methods:::.BasicFunsList$length)))
invisible(setClass("Bag", representation(x = "numeric")))
invisible(setMethod("c", "Bag", function(x, ...) "bags"))
print(c(new("Bag")))
print("Bag" %in% names(table))
print(is.character(osVersion) && !grepl("[\"=]", osVersion))
