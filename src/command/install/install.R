# The parts of installing a package that are R's own work. `folder` is the package's folder in a library.

read_script <- function(path, env) {
    home <- setwd(dirname(path))
    on.exit(setwd(home))
    for (code in parse(path)) {
        eval(code, env)
    }
}

# The formats of data files, from the one that is preferred when a data set has several.
data_extensions <- c(
    "R",
    "r",
    "RData",
    "rdata",
    "rda",
    paste0(rep(c("tab", "txt", "TXT", "csv", "CSV"), each = 4L), c("", ".gz", ".bz2", ".xz"))
)

read_data <- function(path, name, extension) {
    env <- new.env(parent = globalenv())
    if (extension %in% c("R", "r")) {
        read_script(path, env)
    } else if (extension %in% c("RData", "rdata", "rda")) {
        load(path, env)
    } else {
        separator <- if (startsWith(tolower(extension), "csv")) ";" else ""
        env[[name]] <- utils::read.table(path, header = TRUE, sep = separator, as.is = FALSE)
    }
    as.list(env, all.names = TRUE, sorted = TRUE)
}

# Gives an environment of all the data sets, and leaves a list of their names in place of their files.
gather_data <- function(folder) {
    files <- list.files(file.path(folder, "data"), full.names = TRUE)
    sets <- list()
    read <- character()
    for (extension in data_extensions) {
        for (path in files[endsWith(files, paste0(".", extension))]) {
            name <- substring(basename(path), 1L, nchar(basename(path)) - nchar(extension) - 1L)
            sets[[name]] <- sets[[name]] %||%
                tryCatch(read_data(path, name, extension), error = function(cause) {
                    stop(sprintf("data/%s: %s", basename(path), conditionMessage(cause)), call. = FALSE)
                })
            read <- c(read, path)
        }
    }
    unlink(c(read, file.path(folder, "data", "datalist")))
    sets <- sets[sort(as.character(names(sets)))]
    saveRDS(lapply(sets, names), file.path(folder, "data", "Rdata.rds"))
    all <- new.env()
    for (objects in sets) {
        list2env(objects, all)
    }
    all
}

dependencies <- function(field) {
    entries <- if (!is.na(field)) trimws(strsplit(field, ",")[[1L]])
    entries <- lapply(entries[nzchar(entries)], function(entry) {
        parts <- regmatches(entry, regexec("^([^ \n(]+)\\s*[(]\\s*([<>=!]+)\\s*([0-9.-]+)", entry))[[1L]]
        if (length(parts)) {
            list(name = parts[2L], op = parts[3L], version = numeric_version(parts[4L]))
        } else {
            list(name = sub("[ \n(].*", "", entry))
        }
    })
    `names<-`(entries, vapply(entries, `[[`, "", "name"))
}

# What installed.packages(), packageDescription() and data() read.
write_metadata <- function(folder) {
    fields <- read.dcf(file.path(folder, "DESCRIPTION"))[1L, ]
    built <- strsplit(fields[["Built"]], "; ")[[1L]]
    needs <- lapply(fields[c("Depends", "Suggests", "Imports", "LinkingTo")], dependencies)
    of_r <- unname(needs[[1L]][names(needs[[1L]]) == "R"])
    summary <- list(
        DESCRIPTION = fields,
        Built = list(R = getRversion(), Platform = built[2L], Date = built[3L], OStype = built[4L]),
        Rdepends = if (length(of_r)) of_r[[1L]],
        Rdepends2 = if (length(of_r)) of_r,
        Depends = needs[[1L]][names(needs[[1L]]) != "R"],
        Suggests = needs[[2L]],
        Imports = needs[[3L]],
        LinkingTo = needs[[4L]]
    )
    dir.create(file.path(folder, "Meta"), showWarnings = FALSE)
    saveRDS(structure(summary, class = "packageDescription2"), file.path(folder, "Meta", "package.rds"))
    index <- file.path(folder, "data", "Rdata.rds")
    sets <- if (file.exists(index)) readRDS(index)
    if (length(sets)) {
        objects <- unlist(sets, use.names = FALSE)
        files <- rep(names(sets), lengths(sets))
        items <- ifelse(objects == files, objects, sprintf("%s (%s)", objects, files))
        saveRDS(matrix(c(items, character(length(items))), ncol = 2L), file.path(folder, "Meta", "data.rds"))
    }
}

# Removes what .Rinstignore names from inst/ of the sources, which are the working folder.
drop_ignored <- function(folder) {
    paths <- list.files("inst", all.files = TRUE, full.names = TRUE, recursive = TRUE, include.dirs = TRUE)
    for (pattern in Filter(nzchar, trimws(readLines(".Rinstignore", warn = FALSE)))) {
        unlink(grep(pattern, paths, ignore.case = TRUE, perl = TRUE, value = TRUE), recursive = TRUE, expand = FALSE)
    }
}

# Before namespaces, dispatch found a method by its name alone.
declare_methods <- function(folder, namespace) {
    is_generic <- function(name) {
        name %in% c("Math", "Ops", "Summary", "Complex") || exists(name, namespace, mode = "function")
    }
    for (name in Filter(function(name) is.function(namespace[[name]]), ls(namespace))) {
        dots <- which(strsplit(name, "")[[1L]] == ".")
        for (dot in Filter(function(dot) dot < nchar(name) && is_generic(substring(name, 1L, dot - 1L)), dots)) {
            directive <- call("S3method", substring(name, 1L, dot - 1L), substring(name, dot + 1L))
            cat(deparse(directive, 500L), "\n", sep = "", file = file.path(folder, "NAMESPACE"), append = TRUE)
        }
    }
}

# R once let `return` take several values, and the calls of native code name their first argument and end in a comma.
updated_call <- function(code) {
    parts <- as.list(code)
    for (i in seq_along(parts)) {
        if (is.call(parts[[i]])) parts[[i]] <- updated_call(parts[[i]])
    }
    is_to <- function(names) is.name(parts[[1L]]) && as.character(parts[[1L]]) %in% names
    labels <- names(parts) %||% character(length(parts))
    if (is_to("return") && length(parts) > 2L) {
        names(parts) <- ifelse(!nzchar(labels) & vapply(parts, is.name, NA), as.character(parts), labels)
        parts <- list(quote(return), as.call(c(quote(base::list), parts[-1L])))
    } else if (is_to(c(".C", ".Fortran", ".Call", ".External"))) {
        if (tolower(labels[2L]) %in% "name") {
            names(parts)[2L] <- ""
        }
        if (identical(parts[[length(parts)]], quote(expr = ))) {
            parts <- parts[-length(parts)]
        }
    }
    as.call(parts)
}
update_functions <- function(folder, namespace) {
    for (name in names(namespace)) {
        old <- namespace[[name]]
        if (typeof(old) == "closure" && !isS4(old) && is.call(body(old))) {
            code <- updated_call(body(old))
            if (!identical(code, body(old))) {
                namespace[[name]] <- `attributes<-`(`body<-`(old, value = code), attributes(old))
            }
        }
    }
}

attach_and_check <- function(folder) {
    name <- basename(folder)
    library(name, lib.loc = dirname(folder), character.only = TRUE)
    namespace <- asNamespace(name)
    directives <- parseNamespaceFile(name, dirname(folder))
    # A load hook's `<<-` may have made a global variable.
    homes <- list(namespace, parent.env(namespace), baseenv(), globalenv())
    undefined <- setdiff(directives$exports, unlist(lapply(homes, names)))
    if (length(undefined)) {
        stop("undefined exports: ", paste(undefined, collapse = ", "), call. = FALSE)
    }
    for (import in Filter(function(import) is.list(import) && is.null(import$except), directives$imports)) {
        absent <- setdiff(import[[2L]], if (import[[1L]] == "base") import[[2L]] else getNamespaceExports(import[[1L]]))
        if (length(absent)) {
            stop(sprintf("'%s' is not exported by 'namespace:%s'", absent[1L], import[[1L]]), call. = FALSE)
        }
    }
}

# Namespaces share one table of S3 methods. A package that has put attributes on it stores a table of its own for them.
keep_table_attributes <- function(folder, namespace) {
    kept <- attributes(namespace$.__S3MethodsTable__.)
    if (!is.null(kept)) {
        table <- new.env(parent = baseenv())
        attributes(table) <- kept
        namespace$.__S3MethodsTable__. <- table
    }
}
