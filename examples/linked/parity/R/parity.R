is_odd <- function(n) .C("low_bit", n = as.integer(n), PACKAGE = "parity")$n == 1L
