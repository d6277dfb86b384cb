running_mean <- function(x, width = 2L) .Call(C_running_mean, x, width)

polynomial <- function(coefficients, x) {
  .Fortran(C_horner, as.double(coefficients), length(coefficients), as.double(x), value = 0)$value
}

ticket <- function() .C("ticket", number = 0L)$number
