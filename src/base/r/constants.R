# Constants of the base library.

T <- TRUE
F <- FALSE
pi <- 3.141592653589793
letters <- c("a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m",
             "n", "o", "p", "q", "r", "s", "t", "u", "v", "w", "x", "y", "z")
LETTERS <- toupper(letters)
month.name <- c("January", "February", "March", "April", "May", "June",
                "July", "August", "September", "October", "November", "December")
month.abb <- substr(month.name, 1L, 3L)
