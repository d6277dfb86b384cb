# Files as other programs and systems save them.
folder <- tempfile()
dir.create(folder)
at <- function(name) file.path(folder, name)
mark <- as.raw(c(0xef, 0xbb, 0xbf))
writeBin(c(mark, charToRaw("1,2\r\n3,4\r\n")), at("marked.csv"))
print(scan(at("marked.csv"), sep = ",", quiet = TRUE))
writeBin(charToRaw("# Ren\xe9\n1 + 1 # \xe9\n"), at("old.R"))
print(eval(parse(at("old.R"))))
writeBin(charToRaw("'Ren\xe9'\n"), at("old.R"))
print(inherits(try(parse(at("old.R")), silent = TRUE), "try-error"))

whole <- function(n) writeBin(as.integer(n), raw(), endian = "big")
for (case in list(c("CP1252", "\u20ac"), c("CP1251", "\u041e\u043c"), c("CP932", "\u4eac\u90fd"))) {
    bytes <- iconv(case[2], "UTF-8", case[1], toRaw = TRUE)[[1]]
    header <- c(charToRaw("X\n"), whole(c(3, 0x40102, 0x30500, nchar(case[1]))), charToRaw(case[1]))
    print(unserialize(c(header, whole(c(16, 1, 9, length(bytes))), bytes)) == case[2])
}
for (method in c("gzip", "bzip2", "xz")) {
    saveRDS(1:3, at("packed.rds"), compress = method)
    con <- file(at("packed.rds"))
    cat(class(con)[1], summary(con)$class, readRDS(con), "\n")
    close(con)
}

saveRDS(1, at("model.rds"))
print(c(file.link(at("model.rds"), at("served.rds")), file.symlink(at("next.rds"), at("latest.rds"))))
saveRDS(2, at("model.rds"))
saveRDS(3, at("latest.rds"))
print(c(readRDS(at("served.rds")), readRDS(at("next.rds"))))

writeLines(c("RA=1", "RB = \"two words\" ", "RC=${RA}/${NONE-d}/${NONE:-${RA}}", "RD=a\\ b\"'c\"'\\d'", "# RE=1"), at("variables"))
readRenviron(at("variables"))
print(Sys.getenv(c("RA", "RB", "RC", "RD", "RE"), names = FALSE))

code <- parse(text = c("x <- 1", "", "f(2)"), keep.source = TRUE)
print(attributes(code[2]))
