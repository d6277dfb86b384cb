# Packages call these internal functions of GNU R directly.

.Internal.serializeInfoFromConn <- function(con) infoRDS(con)
.Internal.loadInfoFromConn2 <- function(con) {
    if (!isOpen(con)) {
        open(con, "rb")
        on.exit(close(con))
    }
    if (!grepl("^RD[ABX][23]\n$", rawToChar(readBin(con, "raw", 5L)))) {
        stop("unknown input format")
    }
    infoRDS(con)
}
.Internal.remove <- function(list, envir, inherits) .remove(list, envir, inherits)
.Internal.eval <- function(expr, envir, enclos) eval(expr, envir, enclos)
.Internal.inherits <- function(x, what, which) inherits(x, what, which)
.Internal.mean <- function(x) mean.default(x)
.Internal.unlist <- function(x, recursive, use.names) unlist(x, recursive, use.names)
.Internal.vector <- function(mode, length) vector(mode, length)
.Internal.paste0 <- function(list, collapse, recycle0 = FALSE) {
    do.call(paste0, c(list, list(collapse = collapse, recycle0 = recycle0)))
}
.Internal.match <- function(x, table, nomatch, incomparables) match(x, table, nomatch, incomparables)
.Internal.Sys.time <- function() .now()
.Internal.sub <- function(...) sub(...)
.Internal.gsub <- function(...) gsub(...)
.Internal.which <- function(x) which(x)
.Internal.getRegisteredNamespace <- function(name) .getNamespace(name)
.Internal.exists <- function(x, envir, mode, inherits) exists(x, envir = envir, mode = mode, inherits = inherits)
.Internal.get <- function(x, envir, mode, inherits) get(x, envir = envir, mode = mode, inherits = inherits)
.Internal.match.call <- function(definition, call, expand.dots, envir) match.call(definition, call, expand.dots, envir)
.Internal.Sys.setenv <- function(names, values) do.call(Sys.setenv, as.list(`names<-`(values, names)))
.Internal.islistfactor <- function(x, recursive) {
    # A list with nothing in it says nothing either way.
    verdict <- function(x, is_opened) {
        if (!typeof(x) %in% c("list", "expression") || !is_opened) {
            return(is.factor(x))
        }
        verdicts <- vapply(seq_along(unclass(x)), function(i) verdict(.subset2(x, i), recursive), NA)
        if (all(is.na(verdicts))) NA else all(verdicts, na.rm = TRUE)
    }
    !is.factor(x) && isTRUE(verdict(x, TRUE))
}
.Internal.getVarsFromFrame <- function(names, envir, force) {
    .refuse_arguments(force = !force)
    mget(names, envir)
}
# Appends a value to a lazy-load database, and gives its offset and its length.
.Internal.lazyLoadDBinsertValue <- function(value, file, ascii, compress, hook) {
    bytes <- serialize(value, NULL, ascii = ascii == 1L, xdr = ascii != 3L, refhook = hook)
    if (compress) {
        # The later forms start with a letter for their method, of which "1" is zlib.
        size <- writeBin(length(bytes), raw(), endian = "big")
        bytes <- c(size, if (compress > 1L) charToRaw("1"), memCompress(bytes, "gzip"))
    }
    offset <- if (file.exists(file)) file.size(file) else 0
    con <- file(file, "ab")
    on.exit(close(con))
    writeBin(bytes, con)
    as.integer(c(offset, length(bytes)))
}
