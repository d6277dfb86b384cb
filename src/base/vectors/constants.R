# Constants of the base library.

T <- TRUE
F <- FALSE
pi <- 3.141592653589793
