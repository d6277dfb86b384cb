`$.DLLInfo` <- function(x, name) getNativeSymbolInfo(as.character(name), PACKAGE = x)

`[.DLLInfoList` <- function(x, ...) structure(unclass(x)[...], class = class(x))

print.DLLInfo <- function(x, ...) {
    cat(
        "DLL name: ",
        x[["name"]],
        "\nFilename: ",
        x[["path"]],
        "\nDynamic lookup: ",
        x[["dynamicLookup"]],
        "\n",
        sep = ""
    )
    invisible(x)
}

print.DLLInfoList <- function(x, ...) {
    if (length(x)) {
        print(data.frame(Filename = vapply(x, `[[`, "", "path"), Dynamic.Lookup = vapply(x, `[[`, NA, "dynamicLookup")))
    }
    invisible(x)
}

print.NativeRoutineList <- function(x, ...) {
    if (length(x)) {
        print(data.frame(numParameters = vapply(x, `[[`, 0L, "numParameters"), row.names = vapply(x, `[[`, "", "name")))
    }
    invisible(x)
}

print.DLLRegisteredRoutines <- function(x, ...) {
    rows <- max(lengths(unclass(x)))
    columns <- list()
    for (interface in names(x)[lengths(unclass(x)) > 0L]) {
        column <- function(field) {
            cells <- vapply(x[[interface]], function(routine) as.character(routine[[field]]), "", USE.NAMES = FALSE)
            c(cells, character(rows - length(cells)))
        }
        columns[[interface]] <- column("name")
        columns[[paste0(interface, ".numParameters")]] <- column("numParameters")
    }
    print(structure(columns, class = "data.frame", row.names = seq_len(rows)))
    invisible(x)
}

getCallingDLLe <- function(e) {
    libraries <- if (isNamespace(e <- topenv(e))) e$.__NAMESPACE__.$DLLs
    if (length(libraries)) libraries[[1L]]
}

# The list is that of the libraries that are loaded, so one that is given adds nothing to it.
.dynLibs <- function(new) if (missing(new)) getLoadedDLLs() else invisible(new)
