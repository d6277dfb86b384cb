# What the pdf device writes for each part of the graphics engine, as a count and two sums of the page's numbers.
library(grDevices)
library(graphics)
file <- tempfile()
page <- function(name, code) {
    pdf(file, compress = FALSE)
    if (name != "replayed") plot.new()
    code
    dev.off()
    lines <- readLines(file, encoding = "latin1")
    lines <- lines[seq(match("stream", lines), match("endstream", lines))]
    numbers <- as.numeric(unlist(regmatches(lines, gregexpr("-?[0-9]+[.][0-9]+", lines))))
    cat(name, ":", length(lines), sprintf("%.1f", c(sum(numbers), sum(numbers * seq_along(numbers) %% 3))), "\n")
}
page("symbols", points(0:25 / 25, rep(0.5, 26), pch = 0:25, cex = 2, bg = 3))
page("letters", points(1:3 / 4, rep(0.3, 3), pch = c(".", "a", "g")))
page("lines of text", text(0.5, 0.5, "a\nbb\nccc", srt = 30))
page("justified text", text(0.2, 0.2, "Hg\u00e9", adj = c(0.3, 0.8)))
page("no text", mtext(NULL))
page("far line", lines(c(0.5, 100, 0.6, 0.7, -50), c(0.5, 30, 0.2, 90, 0.3), lty = "1343"))
page("far polygon", polygon(c(0.5, 100, 0.6), c(0.5, 30, 0.2), col = 2))
page("far rectangle", rect(0.5, 0.5, 100, 0.7, col = 3))
x <- c(0.1, 0.3, 0.6, 0.9, 0.5)
y <- c(0.1, 0.8, 0.2, 0.7, 0.9)
for (shape in c(-1, 0, 0.5)) {
    page("open x-spline", xspline(x, y, shape))
    page("closed x-spline", xspline(x, y, shape, open = FALSE))
}
page("contours", for (line in contourLines(z = outer(sin(1:9), cos(1:7)))) lines(line))
formulas <- expression(
    italic(abc1) + alpha, x / y, {} %=>% cos(x), x[i]^2, (a + b)^n, x[frac(a, b)], sqrt(x, y), hat(x), bar(xy), widetilde(xy),
    list(x, ..., y), sum(x[i], i == 1, n), integral(f(x) * dx, a, b), bgroup("(", atop(x, y), ")"), abs(x), 1e5
)
for (formula in formulas) page(deparse1(formula), text(0.5, 0.5, as.expression(formula), cex = 3))

pdf(NULL)
dev.control("enable")
plot(1:3, type = "b")
grid::grid.circle(r = 0.2)
recorded <- recordPlot()
invisible(dev.off())
page("replayed", replayPlot(recorded))
page("gradient", grid::grid.rect(gp = grid::gpar(fill = grid::linearGradient())))
