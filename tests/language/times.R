# Dates, times and differences.
day <- as.Date("2024-02-29"); day + 0:1; day - as.Date("1969-12-31"); format(day, "%a %d %B %Y, day %j, week %V"); weekdays(day); as.Date("01/02/03", "%d/%m/%y"); as.Date("2023-02-29", optional = TRUE)
seq(day, by = "month", length.out = 3); seq(day, day + 14, "week"); range(day + c(3, -2)); day > "2024-01-01"; diff(day + c(0, 7)); rev(c(day, NA)); unclass(day); trunc(day, "month")
time <- as.POSIXct("2021-03-14 01:30:00", "America/New_York"); time + 3600; format(time, "%H:%M %z %Z", tz = "Asia/Kolkata"); as.numeric(time); as.Date(time); unlist(as.POSIXlt(time))
strptime("2020-01-02T03:04:05.5+0100", "%Y-%m-%dT%H:%M:%OS%z", "UTC"); format(.POSIXct(1.25, "UTC"), "%OS3"); ISOdate(2000, 1, 1); trunc(time, "days"); seq(time, by = "DSTday", length.out = 2)
difftime(time + 5400, time); as.numeric(time + 60 - time, units = "secs"); as.difftime(c(30, 90), units = "mins") * 2; format(as.difftime(1.5, units = "days")); data.frame(day, time)
# The day after a zone changed its standard offset, and a rule that switches past hour 24.
print(as.numeric(c(as.POSIXct("2014-10-26 12:00", "Europe/Moscow"), as.POSIXct("2011-12-31 06:00", "Pacific/Apia"))))
print(suppressWarnings(format(.POSIXct(c(1.69e9, 1.7e9), "IST-2IDT,M3.4.4/26,M10.5.0"), "%R %Z")))
# Sums and summaries drop an empty zone, and the order of the attributes shows in a hash.
for (zone in c("", "CET")) {
  x <- .POSIXct(1e9, zone)
  for (y in list(x + 1, x + 1:2, 1:2 + x, x - 1, x - 1:2, max(x), as.POSIXlt(x) + 1)) cat(names(attributes(y)), "\n")
}
