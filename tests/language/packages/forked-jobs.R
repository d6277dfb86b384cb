# Jobs run in copies of the process.
library(parallel)
total <- 0
str(mclapply(c(a = 1, b = 2, c = 3), function(i) total <<- total + i, mc.cores = 2))
total
mcmapply(function(x, y) x + y, 1:3, 4:6, mc.cores = 2)
pvec(1:5, sqrt, mc.cores = 2)
str(mclapply(1:2, function(i) NULL, mc.cores = 2))
x <- mclapply(1:2, function(i) cat("unheard\n"), mc.cores = 2, mc.silent = TRUE)

report <- function(code) {
    withCallingHandlers(sapply(code, class), warning = function(w) {
        writeLines(conditionMessage(w))
        invokeRestart("muffleWarning")
    })
}
third_fails <- function(i) if (i == 3) stop("no") else i
report(mclapply(1:4, third_fails, mc.cores = 2))
report(mclapply(1:4, third_fails, mc.cores = 2, mc.preschedule = FALSE))
report(mclapply(c(3, 3), third_fails, mc.cores = 2))

# The caller's stream is left alone.
draw <- function(i) runif(1)
set.seed(1)
anyDuplicated(mclapply(1:4, draw, mc.cores = 2))
unlist(mclapply(1:2, draw, mc.cores = 2, mc.set.seed = FALSE))
runif(1)
set.seed(1, "L'Ecuyer-CMRG")
unlist(mclapply(1:4, draw, mc.cores = 2))
unlist(mclapply(1:4, draw, mc.cores = 2, mc.preschedule = FALSE))
runif(1)
