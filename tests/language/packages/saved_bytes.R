# Tools such as targets hash the files that saveRDS writes.
show_bytes <- function(x) cat(tail(serialize(x, NULL), -23), "\n", fill = 120)
show_bytes(as.character(1:3))
show_bytes(setNames(c(0, 0), c(7L, 9L)))
x <- as.character(4:5)
x[[1]]
show_bytes(x)
x[2] <- "changed"
show_bytes(x)
unserialize(serialize(as.character(c(1L, NA)), NULL))
saveRDS(lm(mpg ~ wt, mtcars)$model[[1]] %o% 1:40, file <- tempfile())
unname(tools::md5sum(file))
dput(pairlist(a = 1, 2)[])
