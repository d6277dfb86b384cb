# The functions of `utils` that rsub replaces.

.for.utils <- list(
    unzip = .unzip,
    example = .example,
    install.packages = .install_packages,
    download.file = .download_file,
    Rprof = .Rprof,
    # The hook asks for this, and the package's own function would start a shell in every process.
    .osVersion = function() {
        lines <- if (file.exists("/etc/os-release")) readLines("/etc/os-release", warn = FALSE) else character()
        named <- lines[startsWith(lines, "PRETTY_NAME=")]
        if (length(named)) gsub("^PRETTY_NAME=[\"']?|[\"']$", "", named[1L]) else "Linux"
    },
    # The list of repositories is among GNU R's own files, and the hook has a default for when it is absent.
    .onLoad = function(libname, pkgname) {
        withCallingHandlers(asNamespace("utils")$.own..onLoad(libname, pkgname), warning = function(condition) {
            if (grepl("etc/repositories", conditionMessage(condition), fixed = TRUE)) invokeRestart("muffleWarning")
        })
    },
    packageDescription = function(pkg, lib.loc = NULL, fields = NULL, drop = TRUE, encoding = "") {
        if (identical(pkg, "base") && !file.exists(file.path(.Library, "base", "DESCRIPTION"))) {
            return(.describe_base(fields, drop))
        }
        asNamespace("utils")$.own.packageDescription(pkg, lib.loc, fields, drop, encoding)
    },
    # Packages ask for this in their inner functions. The package's own function reads the whole description each time.
    packageVersion = function(pkg, lib.loc = NULL) {
        if (pkg == "base") {
            return(package_version(format(getRversion())))
        }
        version <- .version_in(.package_folder(pkg, lib.loc))
        if (is.null(version)) {
            stop(packageNotFoundError(pkg, lib.loc, sys.call()))
        }
        package_version(version)
    }
)
