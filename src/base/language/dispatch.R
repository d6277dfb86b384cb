# Generics that the evaluator itself consults.

chooseOpsMethod <- function(x, y, mx, my, cl, reverse) UseMethod("chooseOpsMethod")
chooseOpsMethod.default <- function(x, y, mx, my, cl, reverse) FALSE
nameOfClass <- function(x) UseMethod("nameOfClass")
nameOfClass.default <- function(x) attr(x, "className", exact = TRUE)
