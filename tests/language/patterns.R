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
