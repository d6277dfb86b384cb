# R's default syntax gives POSIX's match and groups, in linear time.
print(sub("(a|ab)(bc|c)", "[\\1][\\2]", "abc"))
print(sub("(?:x|xy)(é|éb)(bc|c)", "[\\1][\\2]", "xyébc"))
print(regmatches("abcd", regexpr("a|ab|abc", "abcd")))
print(sub("a?(ab)?", "-", "abc"))
print(grepl("^(a|aa)+$", paste0(strrep("a", 60), "b")))
print(grepl("^(\\w+\\s?)*$", paste0(strrep("some wörds ", 30), c("", "!"))))
print(grepl("^(.|\n)*x$", paste0(strrep("ab\n", 2e4), "x")))
print(gsub("^ +| +$", "", c("  a b  ", " é ", "")))
print(gsub("\\<(on|one)\\>", "<\\1>", "one on ones éon"))
print(gsub("(?i)AB|É", "-", "ab é Ab"))
print(gsub("[]\\^-]|[[:digit:]]{,2}x", "_", "a]\\^-12x"))
print(gsub("\\Qa.b\\E|\\x41|\\t", "_", "a.b axb A\t"))
print(gsub("(a|b)\\1", "_", "aab abb"))
print(sub("(a|b)+?", "_", "abab"))
print(gsub("\\W|\\d", "", "é1 a_b"))
print(gsub("a|\xe9", "_", "ab\xe9", useBytes = TRUE))

# The classes are the C library's.
samples <- c("\u00a0", "\u2003", "\u202f", "é", "É", "€", "«", "\u0663", "²", "漢")
for (class in c("space", "blank", "alnum", "digit", "lower", "upper", "punct", "print", "graph")) {
    cat(class, as.integer(grepl(sprintf("[[:%s:]]", class), samples)), "\n")
}

print(order(c("\u30ab", "\u3042", "\u304d", "\u30a2")))
print(order(c("zebra", "\u0127a", "ia")))

# A lazy repeat ends the match early, unless a group follows it.
for (pattern in c("b+?.*", "b+?(.*)", "a.*?c+", "a.*?(c|cc)", "a.*?(?:cc|c)", "(a).*?c.*", "^(.*?)c.*", "(a.*?c+)", "(?U)b+"))
    print(regmatches("xabbccbccdd", regexec(pattern, "xabbccbccdd"))[[1]])
# Then the ways that have left its group when the first match is seen go on, and the longest wins.
overruns <- c(
    "\\{\\{(.+?)\\}\\}" = "{{a}} {{{b}}} {{c}}", "\\((.*?)\\)" = "f(g(x)) + h(y)", "a(.+?)bbb" = "axbbbbbbbb", "a(.+?)bb" = "axbbxbb",
    "a.+?(bb)" = "axbbb", "a.+?bb" = "axbbb", "<(.+?)> *" = "<é>>  x", "((.+?)é)é" = "aéééx", "(.*?)(b|cd)" = "abcdx"
)
for (pattern in names(overruns)) print(gsub(pattern, "[\\0]", overruns[[pattern]]))
print(regmatches("f(g(x)) + h(y)", regexec("(.)\\((.*?)\\)", "f(g(x)) + h(y)")))
print(sub("^.*?(Mr|Mrs)", "\\1 -", "Dear Mrs Smith"))
print(sub("^.*?:{+}", "", c("dplyr::n", "plain")))
# What TRE refuses.
refused <- c("\\p{L}", "a{", "a{2,1}", "a{256}", "a**", "[[=e=]]", "[[:word:]]", "[a-c-e]", "(?s)a", "(a)\\2", "a{1}{2}")
print(vapply(refused, function(pattern) inherits(try(suppressWarnings(grepl(pattern, "a")), TRUE), "try-error"), NA))
# Case, and classes beyond ASCII.
letters7 <- c("a", "\u00c9", "\u00df", "\u212a", "\u4e2d", "\u0663", "\u0346")
for (pattern in c("[[:upper:]]", "[^[:lower:]]", "k", "[\u00e0-\u00ff]", "[[:alpha:]]", "[[:punct:]]"))
    print(grepl(pattern, letters7, ignore.case = TRUE))
print(grepl("a(?i)b|c", c("aB", "aC", "c")))
print(tolower("\u0130zmir") == "izmir")
# A search that goes on sees no earlier text.
for (pattern in c("\\b", "\\B", "\\<a", "^a")) print(gsub(pattern, "-", c("aa aa\nab", " a ")))
print(suppressWarnings(grepl("^(\\w+\\s?)+$", c("two words", paste0(strrep("word", 12), "!")), perl = TRUE)))
