# Draws a faceted ggplot to PNG as often as PICTURES says, and prints the elapsed seconds of the quickest.
library(ggplot2)
plot <- ggplot(mtcars, aes(wt, mpg, colour = factor(cyl))) +
    geom_point() +
    geom_smooth(aes(group = 1), colour = "grey40", method = "lm", formula = y ~ x) +
    facet_wrap(~am)
file <- tempfile(fileext = ".png")
draw <- function(turn) system.time(ggsave(file, plot, width = 5, height = 3, dpi = 96), gcFirst = FALSE)[["elapsed"]]
seconds <- vapply(seq_len(as.integer(Sys.getenv("PICTURES", "1"))), draw, 0)
stopifnot(file.size(file) > 5000)
cat(min(seconds), "\n")
