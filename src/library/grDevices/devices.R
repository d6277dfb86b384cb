# The default device. The graphics engine keeps `.Device` and `.Devices` up to date.

.Device <- "null device"
.Devices <- pairlist("null device")

.open_default_device <- function() {
    own <- asNamespace("grDevices")
    device <- getOption("device")
    if (is.character(device) && length(device)) {
        device <- get0(device[1L], globalenv(), mode = "function") %||% get0(device[1L], own, mode = "function")
    }
    if (is.function(device)) device()
}

.discarding_device <- function(file = NULL, ...) grDevices::pdf(file, ...)

# The first value of `options(device)`. No device with a window is ever the default.
.for.grDevices <- list(.select_device = function() {
    if (nzchar(chosen <- Sys.getenv("R_DEFAULT_DEVICE"))) {
        chosen
    } else if (.keeps_plots()) {
        get("pdf", topenv(parent.frame()))
    } else {
        .discarding_device
    }
})

.grdevices_file <- function(path) file.path(getNamespaceInfo("grDevices", "path"), path)
.confirm_new_page <- function() if (interactive()) readline("Hit <Return> to see next plot: ")
