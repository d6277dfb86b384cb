# Bringing names from namespaces into other environments by hand. The loader itself does not use these.

use <- function(package, include.only) {
    if (missing(include.only)) {
        library(package, character.only = TRUE)
    } else {
        library(package, character.only = TRUE, include.only = include.only)
    }
    invisible(TRUE)
}
.AutoloadEnv <- if ("Autoloads" %in% search()) {
    as.environment("Autoloads")
} else {
    attach(NULL, length(search()), "Autoloads")
}
autoload <- function(name, package, reset = FALSE, ...) {
    if (!reset && exists(name, globalenv(), inherits = FALSE)) {
        stop("an object with that name already exists")
    }
    delayedAssign(name, autoloader(name, package, ...), assign.env = .AutoloadEnv)
    invisible()
}
autoloader <- function(name, package, ...) {
    library(package, character.only = TRUE, ...)
    getExportedValue(package, name)
}
findPackageEnv <- function(info) {
    if (info %in% search() || require(.rmpkg(info), character.only = TRUE, quietly = TRUE)) {
        as.environment(info)
    } else {
        globalenv()
    }
}
..getNamespace <- function(name, where) {
    tryCatch(getNamespace(name[[1L]]), error = function(e) {
        warning(
            sprintf(
                "namespace %s is not available and has been replaced\nby .GlobalEnv when processing object %s",
                sQuote(name[[1L]]),
                sQuote(where)
            ),
            call. = FALSE
        )
        globalenv()
    })
}
.detach <- function(pos) detach(pos = pos)
getDLLRegisteredRoutines.DLLInfo <- function(dll, addNames = TRUE) getDLLRegisteredRoutines(dll, addNames)
getDLLRegisteredRoutines.character <- getDLLRegisteredRoutines.DLLInfo
.maskedMsg <- function(same, pkg, by) {
    subject <- ngettext(length(same), "object is", "objects are")
    sprintf(
        "The following %s masked %s %s:\n\n%s\n",
        subject,
        if (by) "_by_" else "from",
        pkg,
        paste(strwrap(toString(same), indent = 4L, exdent = 4L), collapse = "\n")
    )
}

importIntoEnv <- function(impenv, impnames, expenv, expnames) {
    if (length(impnames) != length(expnames)) {
        stop("length of import and export names must match")
    }
    import <- function(name, source) {
        force(source)
        delayedAssign(name, getExportedValue(expenv, source), assign.env = impenv)
    }
    Map(import, impnames, expnames)
    invisible()
}
namespaceImport <- function(self, ..., from = NULL, except = character()) {
    for (ns in list(...)) {
        namespaceImportFrom(self, asNamespace(ns), from = from, except = except)
    }
    invisible()
}
namespaceImportFrom <- function(
    self,
    ns,
    vars,
    generics,
    packages,
    from = "non-package environment",
    except = character()
) {
    offered <- getNamespaceExports(ns)
    if (missing(vars)) {
        vars <- offered
    }
    if (!all(vars %in% offered)) {
        stop(sprintf(
            "object %s is not exported by 'namespace:%s'",
            sQuote(setdiff(vars, offered)[1L]),
            getNamespaceName(ns)
        ))
    }
    vars <- vars[!vars %in% except]
    local_names <- names(vars) %||% vars
    # A namespace keeps its imports in the environment above it.
    importIntoEnv(
        if (isNamespace(self)) parent.env(self) else self,
        ifelse(nzchar(local_names), local_names, vars),
        ns,
        vars
    )
}
# `info` has a row for each method: its generic, its class and its name, if that is not the usual one.
registerS3methods <- function(info, package, env) {
    for (row in asplit(info, 1L)) {
        registerS3method(
            row[[1L]],
            row[[2L]],
            if (is.na(row[[3L]])) paste(row[1:2], collapse = ".") else row[[3L]],
            env
        )
    }
    invisible()
}
# Namespaces share one table of methods, unless the one that a package was built with keeps something in its attributes.
.S3_table_for <- function(saved) if (is.null(attributes(saved))) .__S3MethodsTable__. else saved

format.packageInfo <- function(x, ...) {
    titles <- c("Description:", "Index:", "Further information is available in the following vignettes:")
    sections <- Map(function(title, lines) if (length(lines)) c(title, "", lines, ""), titles, x$info)
    c("", paste0("\t\tInformation on package ", sQuote(x$name)), "", unlist(sections, use.names = FALSE))
}
print.packageInfo <- function(x, ...) {
    writeLines(format(x))
    invisible(x)
}
namespaceImportClasses <- function(self, ns, vars, from = NULL) {
    namespaceImportFrom(self, asNamespace(ns), paste0(".__C__", vars), from = from)
}
# A generic comes with its tables of methods, whose names end in that of the generic's package.
namespaceImportMethods <- function(self, ns, vars, from = NULL) {
    ns <- asNamespace(ns)
    offered <- getNamespaceExports(ns)
    tables <- lapply(vars, function(generic) offered[startsWith(offered, paste0(".__T__", generic, ":"))])
    if (!all(lengths(tables))) {
        stop(sprintf(
            "no methods found in package %s for requests: %s",
            sQuote(getNamespaceName(ns)),
            toString(sQuote(vars[!lengths(tables)]))
        ))
    }
    namespaceImportFrom(self, ns, c(unlist(tables), intersect(vars, offered)), from = from)
}

# A namespace is locked once it has loaded.
loadingNamespaceInfo <- function() {
    homes <- lapply(c(parent.frame(), rev(as.list(sys.frames()))), topenv, NULL)
    ns <- Find(function(home) isNamespace(home) && !isBaseNamespace(home) && !environmentIsLocked(home), homes)
    if (is.null(ns)) {
        stop("not loading a namespace")
    }
    list(libname = dirname(getNamespaceInfo(ns, "path")), pkgname = unname(getNamespaceName(ns)))
}
