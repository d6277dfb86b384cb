# The rules for dates and times, which R 4.3 revised.
source("tests/language/describe.r")
noon <- as.POSIXct("2024-01-02 12:04:05.25", tz = "CET")
ragged <- as.POSIXlt("2024-01-31", tz = "UTC")
ragged$mday <- 31:33
describe(
    as.POSIXlt(noon), as.POSIXlt(.POSIXct(c(0, NA, Inf), "UTC")), as.POSIXlt(.Date(c(a = 1, b = -Inf))), strptime(c("2024-01-02", "x", "Inf"), "%F", "GMT"),
    strptime("2024-01-02", "%F", "CET"), as.POSIXlt(.POSIXct(0)), as.POSIXlt(.Date(1), tz = "CET"), as.POSIXct(.Date(1)), as.POSIXct(.Date(1), tz = "CET"),
    as.POSIXct(noon, tz = "UTC"), as.POSIXlt(as.POSIXlt(noon), tz = "UTC"), as.Date(noon + 43000), as.Date(noon + 43000, tz = "CET"), as.POSIXct(NA),
    as.character(noon), as.character(.POSIXct(c(a = 0, b = 60, c = 0.1, d = NA, e = Inf), "UTC")), as.character(.Date(c(a = 1, b = NA, c = Inf, d = -719000))),
    as.character(noon, format = "%Y"), as.character(.Date(1), format = "%Y"), as.character(as.POSIXlt(noon + 1 / 3)), format(.POSIXct(c(0, -Inf), "UTC")),
    format(noon, digits = 3), format(noon, "%OS", digits = 3), format(noon, "%S", digits = 3), format(noon + 0.1, digits = 6), format(noon, "%OS"), format(.Date(-719000)),
    attributes(ragged), attributes(as.POSIXlt(noon)[1]), attributes(as.POSIXlt(noon)[2]), as.Date(ragged), format(ragged),
    attributes(rep(ragged, 2)), attributes(c(ragged, ragged)),
    range(.Date(c(1, Inf, 3)), finite = TRUE), range(.POSIXct(c(1, Inf, 3), "UTC"), finite = TRUE), diff(.Date(1:2), units = "hours"), diff(noon + 0:1, units = "mins"),
    typeof(seq(.Date(1), by = "day", length.out = 2)), typeof(seq(.Date(1), .Date(3), by = 1)), typeof(seq(.Date(1), by = "month", length.out = 2)), typeof(seq(.Date(1L), .Date(3L), length.out = 2)),
    typeof(seq(.Date(1), .Date(30), by = "week")), typeof(seq(.Date(1L), by = 2L, length.out = 2)), typeof(seq(noon - 0.25, by = "day", length.out = 2)),
    as.Date(as.POSIXlt(.Date(Inf))), as.Date("Inf"), levels(cut(noon + c(0, 9e4), "day")), levels(cut(noon + c(0, 43000), "12 hours")), paste(noon),
    levels(factor(.POSIXct(c(0, 60), "UTC")))
)
