# Runs one test file or example for `rsub check`, and writes a line to FAILURES for each test that fails.
# With a file of CALLS, it writes there the edge cases of the calls that the code makes.
# usage: unit.R KIND PACKAGE FILE CODE FAILURES [CALLS]
local({
    given <- as.list(commandArgs(TRUE))
    names(given) <- c("kind", "package", "file", "code", "failures", "calls")[seq_along(given)]
    fail <- function(line, text) {
        place <- paste(c(given$file, line), collapse = ":")
        cat(
            place,
            ": ",
            substr(gsub("\\s+", " ", text), 1L, 300L),
            "\n",
            sep = "",
            file = given$failures,
            append = TRUE
        )
    }
    with_testthat <- function(filter = NULL, invert = FALSE) {
        topic <- sub("^test[-_]?(.*)[.][rR]$", "\\1", basename(given$file))
        if (!is.null(filter) && grepl(filter, topic) == invert) {
            return()
        }
        file <- file.path("testthat", basename(given$file))
        for (test in testthat::test_file(
            file,
            reporter = "silent",
            package = given$package,
            load_package = "installed"
        )) {
            wrong <- Filter(
                function(result) inherits(result, c("expectation_failure", "expectation_error")),
                test$results
            )
            if (length(wrong)) fail(wrong[[1L]]$srcref[1L], paste0(test$test, ": ", conditionMessage(wrong[[1L]])))
        }
    }
    with_tinytest <- function(pattern = "") {
        if (!grepl(pattern, basename(given$file))) {
            return()
        }
        library(given$package, character.only = TRUE)
        file <- system.file("tinytest", basename(given$file), package = given$package)
        for (wrong in Filter(isFALSE, tinytest::run_test_file(file, verbose = 0L))) {
            fail(attr(wrong, "fst"), paste(deparse(attr(wrong, "call"))[1L], attr(wrong, "diff")))
        }
    }
    with_runit <- function() {
        library(given$package, character.only = TRUE)
        library(RUnit)
        is_installed <- startsWith(given$file, "inst/")
        file <- sub("^(inst|tests)/", "", given$file)
        file <- if (is_installed) system.file(file, package = given$package) else file.path(start, file)
        suite <- RUnit::runTestFile(file, testFuncRegexp = "^test.+", verbose = 0L)[[1L]]
        results <- suite$sourceFileResults[[1L]]
        for (name in names(results)) {
            if (results[[name]]$kind %in% c("failure", "error")) fail(NULL, paste0(name, ": ", results[[name]]$msg))
        }
        # The rest of the script would report on the whole suite.
        quit(save = "no")
    }
    start <- getwd()
    run_file <- switch(given$kind, testthat = with_testthat, tinytest = with_tinytest, RUnit = with_runit)

    # The script that starts a suite may prepare for it, so it runs, with this one file in the place of the suite.
    # The arguments by which it leaves files out still hold.
    has_run <- FALSE
    run_once <- function(...) {
        if (!has_run) {
            has_run <<- TRUE
            run_file(...)
        }
        invisible()
    }
    narrowed <- function(code) {
        if (grepl("^(\\w+:::?)?(test_(check|package|all)|runTestSuite|testPackage)$", deparse(code[[1L]])[1L])) {
            return(as.call(c(run_once, as.list(code)[intersect(names(code), names(formals(run_file)))])))
        }
        for (i in which(vapply(as.list(code), is.call, NA))) {
            code[[i]] <- narrowed(code[[i]])
        }
        code
    }

    text <- readLines(given$code, warn = FALSE)
    text[!validUTF8(text)] <- iconv(text[!validUTF8(text)], "latin1", "UTF-8")
    code <- parse(text = text, srcfile = if (is.null(run_file)) srcfilecopy(given$file, text) else given$file)
    if (!is.null(given$calls)) {
        eval(parse(file.path(Sys.getenv("R_HOME"), "vary.R")))(given$package, given$calls)
    }
    is_varied <- given$kind == "varied"
    if (given$kind == "example" || is_varied) {
        library(given$package, character.only = TRUE)
        set.seed(1L)
    }
    for (i in seq_along(code)) {
        step <- code[i]
        attr(step, "srcref") <- attr(code, "srcref")[i]
        if (!is.null(run_file) && is.call(step[[1L]])) {
            step[[1L]] <- narrowed(step[[1L]])
        }
        if (is.null(run_file)) {
            # This tells which statement a sanitizer's report or a crash belongs to.
            cat("rsub-line|", attr(step, "srcref")[[1L]][1L], "\n", sep = "", file = stderr())
        }
        if (is_varied) {
            set.seed(1L)
        }
        # What follows an error may still reach more of the package.
        tryCatch(
            {
                result <- withVisible(eval(step, globalenv()))
                if (result$visible && !is_varied) print(result$value)
            },
            error = function(error) fail(attr(step, "srcref")[[1L]][1L], conditionMessage(error))
        )
    }
    if (!is.null(run_file)) run_once()
})
