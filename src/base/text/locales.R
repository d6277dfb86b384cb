# The one locale that rsub has.

l10n_info <- function() list(MBCS = TRUE, `UTF-8` = TRUE, `Latin-1` = FALSE, codeset = "UTF-8")
.localeNames <- c(
    LC_CTYPE = "C.UTF-8",
    LC_NUMERIC = "C",
    LC_TIME = "C.UTF-8",
    LC_COLLATE = "C.UTF-8",
    LC_MONETARY = "C.UTF-8",
    LC_MESSAGES = "C.UTF-8",
    LC_PAPER = "C.UTF-8",
    LC_MEASUREMENT = "C.UTF-8"
)
.LC.categories <- c("LC_ALL", names(.localeNames))
Sys.getlocale <- function(category = "LC_ALL") {
    if (!(category %in% .LC.categories)) {
        stop("invalid 'category' argument")
    }
    if (.collate_by_bytes()) {
        .localeNames[["LC_COLLATE"]] <- "C"
    }
    if (category == "LC_ALL") {
        paste(names(.localeNames), .localeNames, sep = "=", collapse = ";")
    } else {
        .localeNames[[category]]
    }
}
Sys.setlocale <- function(category = "LC_ALL", locale = "") {
    alike <- c("", "C.UTF-8", Sys.getlocale(category), if (!(category %in% c("LC_ALL", "LC_CTYPE"))) c("C", "POSIX"))
    if (category %in% c("LC_ALL", "LC_COLLATE") && locale %in% alike) {
        .collate_by_bytes(locale %in% c("C", "POSIX"))
    }
    if (locale %in% alike) {
        return(if (nzchar(locale)) locale else Sys.getlocale(category))
    }
    warning(sprintf("request to set locale to \"%s\" cannot be honored: rsub always uses C.UTF-8", locale))
    ""
}
Sys.localeconv <- function() {
    c(
        decimal_point = ".",
        thousands_sep = "",
        grouping = "",
        int_curr_symbol = "",
        currency_symbol = "",
        mon_decimal_point = "",
        mon_thousands_sep = "",
        mon_grouping = "",
        positive_sign = "",
        negative_sign = ""
    )
}
icuGetCollate <- function(type = c("actual", "valid")) if (.collate_by_bytes()) "ASCII" else "root"
icuSetCollate <- function(...) {
    settings <- list(...)
    if (!identical(names(settings), "locale") || !settings$locale %in% c("ASCII", "root", "default")) {
        stop("only the locales \"ASCII\", \"root\" and \"default\" are supported by rsub, with no other setting")
    }
    .collate_by_bytes(settings$locale == "ASCII")
    invisible()
}
