# Loading and installing a package that is being worked on.

loadNamespace <- function(
    package,
    lib.loc = NULL,
    keep.source = FALSE,
    partial = FALSE,
    versionCheck = NULL,
    keep.parse.data = FALSE
) {
    return(.load_installed(package, lib.loc, partial, versionCheck))

    # The rest is for pkgload, which loads a source folder with steps that it cuts out of this function. It finds each
    # by its first words, and runs it among variables of its own, so those words and the variables' names are fixed.
    makeNamespace <- function(name, version = NULL, lib = NULL) {
        labelled <- function(parent, label) structure(new.env(parent = parent), name = paste0(label, ":", name))
        env <- new.env(parent = labelled(.BaseNamespaceEnv, "imports"))
        env$.packageName <- name
        env$.__S3MethodsTable__. <- baseenv()$.__S3MethodsTable__.
        env$.__NAMESPACE__. <- list2env(
            list(
                spec = c(name = name, version = as.character(version)),
                path = if (!is.null(lib)) file.path(lib, name),
                imports = list(base = TRUE),
                exports = new.env(parent = baseenv()),
                lazydata = labelled(baseenv(), "lazydata"),
                dynlibs = NULL,
                S3methods = matrix(NA_character_, 0L, 4L)
            ),
            parent = baseenv()
        )
        .Internal(registerNamespace(name, env))
        env
    }

    for (i in nsInfo$imports) {
        provider <- loadNamespace(i[[1L]], lib.loc, versionCheck = if (length(vI[[i[[1L]]]]) > 1L) vI[[i[[1L]]]])
        if (is.character(i) || !is.null(i$except)) {
            namespaceImportFrom(ns, provider, except = if (is.list(i)) i$except)
        } else {
            namespaceImportFrom(ns, provider, i[[2L]])
        }
    }
    for (imp in nsInfo$importClasses) {
        namespaceImportClasses(ns, imp[[1L]], imp[[2L]])
    }
    for (imp in nsInfo$importMethods) {
        namespaceImportMethods(ns, imp[[1L]], imp[[2L]])
    }

    # `wanted` is what `useDynLib` asks of one library.
    assignNativeRoutines <- function(dll, lib, env, wanted) {
        if (isTRUE(wanted$useRegistration)) {
            for (routine in do.call(c, lapply(unname(getDLLRegisteredRoutines(dll)), unclass))) {
                assign(paste0(wanted$registrationFixes[1L], routine$name, wanted$registrationFixes[2L]), routine, env)
            }
        }
        for (variable in names(wanted$symbolNames)) {
            routine <- getNativeSymbolInfo(wanted$symbolNames[[variable]], dll, withRegistrationInfo = TRUE)
            assign(variable, routine, env)
        }
    }
    addNamespaceDynLibs <- function(ns, libraries) {
        setNamespaceInfo(ns, "dynlibs", c(getNamespaceInfo(ns, "dynlibs"), libraries))
    }
    for (i in seq_along(dynLibs)) {
        lib <- dynLibs[[i]]
        dlls[[lib]] <- library.dynam(lib, package, lib.loc)
        assignNativeRoutines(dlls[[lib]], lib, env, nsInfo$nativeRoutines[[lib]])
        if (isTRUE(nzchar(names(dynLibs)[i]))) {
            assign(names(dynLibs)[i], dlls[[lib]], env)
        }
        setNamespaceInfo(env, "DLLs", dlls)
    }

    if (.isMethodsDispatchOn() && hasS4m && !identical(package, "methods")) {
        classes <- sub("^[.]__C__", "", grep("^[.]__C__", names(ns), value = TRUE))
        matching <- unlist(lapply(nsInfo$exportClassPatterns, grep, classes, value = TRUE))
        generics <- Filter(function(name) exists(name, ns, mode = "function"), nsInfo$exportMethods)
        tables <- grep("^[.]__T__", names(ns), value = TRUE)
        exports <- unique(c(
            exports,
            sprintf(".__C__%s", intersect(classes, c(nsInfo$exportClasses, matching))),
            generics,
            tables[sub("^[.]__T__(.*):[^:]*$", "\\1", tables) %in% c(exports, generics)]
        ))
    }
}

.Internal.registerNamespace <- function(name, env) {
    if (isNamespaceLoaded(name)) {
        stop("namespace already registered")
    }
    assign(as.character(name), env, .Internal.getNamespaceRegistry())
    .S4_forget()
}
.Internal.unregisterNamespace <- function(name) {
    if (!isNamespaceLoaded(name)) {
        stop("namespace not registered")
    }
    rm(list = as.character(name), envir = .Internal.getNamespaceRegistry())
    .withdraw_package(as.character(name))
    .S4_forget()
}

# Runs one file of a package that is installed with its source references.
.run_with_references <- function(text, file) {
    namespace <- parent.frame()
    lines <- strsplit(text, "\r?\n")[[1L]]
    for (code in parse(text = lines, srcfile = srcfilecopy(file, lines, isFile = TRUE), keep.source = TRUE)) {
        eval(code, namespace)
    }
}
