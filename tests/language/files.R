# Connections, files and stored objects.
folder <- tempfile(); dir.create(file.path(folder, "inner"), recursive = TRUE); path <- file.path(folder, "a.txt")
writeLines(c("one", "two"), path); cat("three\r\nfour", file = path, append = TRUE); readLines(path, warn = FALSE); file.size(path)
con <- file(path, "r"); readLines(con, 1); pushBack("back", con); readLines(con, 2); invisible(seek(con, 0)); readLines(con, 1); isOpen(con, "write"); close(con)
for (make in list(gzfile, bzfile, xzfile)) { con <- make(path, "w"); writeLines("packed", con); close(con); print(readLines(path)) }
file.copy(path, file.path(folder, "inner")); list.files(folder, recursive = TRUE); list.dirs(folder, full.names = FALSE); basename(c("/a/b/", "", "/")); dirname(c("/a/b/", "a", "/a"))
con <- textConnection("lines", "w"); cat("a\nb", file = con); lines; sink(con); print(1); sink(); close(con); lines
con <- rawConnection(raw(), "wb"); writeBin(1:2, con, size = 2, endian = "big"); writeBin(1.5, con); writeChar("hé", con); bytes <- rawConnectionValue(con); close(con); bytes
con <- rawConnection(bytes); readBin(con, "integer", 2, size = 2, endian = "big"); readBin(con, double()); readChar(con, 2); close(con); readBin(as.raw(255), 0L, size = 1, signed = FALSE)
scan(text = "1 2\n3", quiet = TRUE); scan(text = "a,'b,c',1\nd,,NA", what = list("", "", 0L), sep = ",", quiet = TRUE); tryCatch(scan(text = "x"), error = conditionMessage)
con <- textConnection(c("A: 1", "B: x", "  y", "", "A: 2")); read.dcf(con); close(con)
value <- list(a = c(x = 1.5, y = NA), f = factor("u"), call = quote(f(x, y = "é")), z = 1i, raw = as.raw(7), s = c(NA, "a b\n"))
for (compress in list(FALSE, TRUE, "bzip2", "xz")) { saveRDS(value, path, compress = compress); print(identical(readRDS(path), value)) }
for (ascii in c(TRUE, NA)) print(identical(unserialize(serialize(value, NULL, ascii)), value))
serialize(value, NULL, version = 2)[-(1:14)]; rawToChar(serialize(list(1L, "a b", 0.5), NULL, TRUE, version = 2)[-(1:18)])
shared <- new.env(); shared$self <- shared; copy <- unserialize(serialize(list(shared, shared), NULL, xdr = FALSE)); identical(copy[[1]], copy[[2]]$self)
unserialize(serialize(shared, NULL, refhook = function(e) "name"), refhook = toupper)
save(value, bytes, file = path); print(load(path, shared)); identical(shared$value, value); rawToChar(memDecompress(memCompress(charToRaw("abc"), "xz"), "xz"))
writeLines("sourced <- 1 + 1", path); source(path)$value; Sys.setenv(RSUB_TEST = "set"); Sys.getenv(c("RSUB_TEST", "RSUB_UNSET"), NA); system("echo $RSUB_TEST", intern = TRUE); print(system2("false"))
unlink(folder, recursive = TRUE); file.exists(folder); tryCatch(suppressWarnings(readLines(path)), error = conditionMessage)
serialize(list(`[`, `(`, sum, quote), NULL, version = 2)[-(1:14)]
