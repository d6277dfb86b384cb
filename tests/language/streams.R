refused <- function(code) inherits(try(suppressWarnings(code), silent = TRUE), "try-error")
file <- tempfile()

# Fields are never guessed at.
print(refused(scan(text = "1.234", dec = ",", quiet = TRUE)))
print(refused(scan(text = "1::2", sep = "::", quiet = TRUE)))
print(scan(text = "b\\101\\x41\\q \"c\\nd\"", what = "", allowEscapes = TRUE, quiet = TRUE))
writeBin(as.raw(c(0x61, 0, 0x62, 0x0a)), file)
print(scan(file, "", skipNul = TRUE, quiet = TRUE))

writeLines(c("A: 1  ", "  x", " .", " y", "A: 2", "B:", " z", "", "B: y", "C: 1"), file)
print(read.dcf(file))
print(read.dcf(file, c("B", "D"), keep.white = "B"))
writeLines(c("A: 1", " x", "A: 2", "B: x", "", "B: y", "C: 1"), file)
print(unclass(read.dcf(file, all = TRUE)))

writeBin(c(1L, -2L, 3L), file, size = 2, endian = "big")
print(readBin(file, "integer", 10, size = 2, endian = "big"))
print(readBin(file, "integer", 2, size = 2, signed = FALSE, endian = "big"))
writeBin(as.double(1:20000), file)
print(sum(readBin(file, "double", 30000)))
print(readBin(writeBin(1i + 2, raw(), endian = "big"), "complex", endian = "big"))
print(writeChar("éa", raw(), 2, eos = NULL, useBytes = TRUE))

con <- gzcon(file(file, "wb"))
writeLines("packed", con)
close(con)
print(readLines(file))
sizes <- vapply(c(0, 9), function(level) {
    con <- gzfile(file, "w", compression = level)
    writeLines(rep("a", 1000), con)
    close(con)
    file.size(file)
}, 0)
print(sizes > 2000)

# Names that are not UTF-8 stay apart, and a pattern deletes only what it matches.
dir.create(folder <- tempfile())
paths <- paste0(folder, "/", c("a\xe9", "a\xe8"))
for (i in 1:2) {
    con <- file(paths[i], "w")
    cat(i, "\n", file = con)
    close(con)
}
print(c(readLines(paths[1]), scan(paths[2], "", quiet = TRUE)))
paths <- file.path(folder, c("a[1].csv", "a1.csv"))
invisible(file.create(paths))
unlink(paths[1])
print(file.exists(paths))

# A connection that nothing refers to is closed, with what was written to it.
local(cat("kept\n", file = gzfile(file, "w")))
invisible(suppressWarnings(gc()))
print(nrow(showConnections()))
print(readLines(file))

# What `scan` does not need stays for the next reader.
con <- textConnection(c("1 2 3", "4"))
print(c(scan(con, n = 1, quiet = TRUE), scan(con, quiet = TRUE)))
close(con)
con <- file(file, "w", encoding = "UTF-16")
writeLines("a", con)
writeLines("b", con)
close(con)
print(file.size(file))
print(refused(file(file, "zz")))
con <- fifo(tempfile(), "w+")
writeLines("hi", con)
print(readLines(con, 1))
close(con)
