//! Files as arguments and results of `rsub call`.

use crate::support::{Scratch, assert_has};

const CLEAN: &str = "site,rate\nå,9.5\nb,\n\"c, d\",7\n";

fn as_json(scratch: &Scratch, words: &[&str]) -> String {
    scratch.ok(&[&["call", "base::identity", "--format", "json"], words].concat())
}

#[test]
fn tables_give_frames_columns_and_matrices() {
    let scratch = Scratch::new();
    scratch.write("a:b.csv", CLEAN).write("points.tsv", "x\ty\n1\t2\n3\t4\n");
    assert_eq!(
        scratch.ok(&["call", "base::identity", "@a:b.csv"]),
        "  site rate\n1    å  9.5\n2    b   NA\n3 c, d  7.0\n"
    );
    assert_eq!(scratch.ok(&["call", "base::sum", "@a:b.csv:rate", "na.rm=TRUE"]), "[1] 16.5\n");
    assert_eq!(scratch.ok(&["call", "base::t", "x=@points.tsv::matrix"]), "  [,1] [,2]\nx    1    3\ny    2    4\n");
    assert_eq!(scratch.shell("rsub call base::sum @-:2 --input-format tsv <points.tsv"), "[1] 6\n");
    assert_has(&scratch.fails(&["call", "base::sum", "@a:b.csv:rat"]), "its columns are: site, rate");
    assert_has(&scratch.fails(&["call", "base::sum", "@a:b.csv::matrix"]), "column 'site'");
    assert_has(&scratch.fails(&["call", "base::sum", "@absent.csv"]), "cannot read 'absent.csv': No such file");
}

#[test]
fn saved_tables_read_as_clean_ones_or_name_the_flag() {
    let scratch = Scratch::new();
    let clean = as_json(scratch.write("t.csv", CLEAN), &["@t.csv"]);
    let cases: [(Vec<u8>, &[&str]); 9] = [
        (format!("{CLEAN}Total,16.5\n").into(), &["--rows", "3"]),
        (format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")).into(), &[]),
        (format!("\n{},\n", CLEAN.replace('\n', "\n\n")).into(), &[]),
        (CLEAN.replace('\n', ",\n").into(), &[]),
        (format!("Rates,\n\n{CLEAN}").into(), &["--skip", "2"]),
        ("site;rate\nå;9.5\nb;\nc, d;7\n".into(), &["--separator", ";"]),
        (CLEAN.replace("9.5", "\"9,5\"").into(), &["--decimal-comma"]),
        (CLEAN.replace("b,", "b,n/a").into(), &["--na", "n/a"]),
        (CLEAN.chars().map(|c| c as u8).collect(), &["--encoding", "CP1252"]),
    ];
    for (contents, flags) in cases {
        scratch.write("t.csv", contents);
        assert_eq!(as_json(&scratch, &[&["@t.csv"], flags].concat()), clean, "{flags:?}");
        if let Some(flag) = flags.first() {
            assert_has(&scratch.fails(&["call", "base::identity", "@t.csv"]), flag);
        }
    }
    assert_has(&scratch.write("t.csv", "1,2\n3,4\n").fails(&["call", "base::identity", "@t.csv"]), "--no-header");
}

#[test]
fn no_row_or_column_is_lost_in_silence() {
    let scratch = Scratch::new();
    let cases = [
        ("Oslo,5.5\nLyon,6.5\n", &["@t.csv:2", "--no-header"][..], "[1] 5.5 6.5\n"),
        ("site,2020\nLyon,6.5\n", &["@t.csv:2", "--header"], "[1] 6.5\n"),
        ("rate\n1\n\n3\n\n", &["@t.csv:rate", "--na", ""], "[1]  1 NA  3\n"),
    ];
    for (contents, arguments, column) in cases {
        assert_has(&scratch.write("t.csv", contents).fails(&["call", "base::identity", arguments[0]]), arguments[1]);
        assert_eq!(scratch.ok(&[&["call", "base::identity"], arguments].concat()), column);
    }
    assert_has(&scratch.write("t.csv", "a,a\n1,2\n").fails(&["call", "base::sum", "@t.csv:a"]), "several columns");
}

#[test]
fn results_read_back_unchanged() {
    let scratch = Scratch::new();
    let value = "list(m = matrix(c(0.1 + 0.2, NA, NaN, -Inf), 2, dimnames = list(NULL, c('a', NA))), \
                 i = c(x = 1L, y = NA), \
                 s = c('NaN', NA), f = factor('u'), z = 1i, r = as.raw(9), NULL, d = data.frame(a = TRUE), \
                     e = character())";
    for file in ["result.json", "result.rds"] {
        assert_eq!(scratch.ok(&["call", "base::identity", value, "--output", file]), "");
        assert_eq!(scratch.ok(&["call", "base::identical", &format!("@{file}"), value]), "[1] TRUE\n");
    }
    assert_has(&scratch.fails(&["call", "base::identity", "sum", "--output", "result.json"]), "use --format rds");
    assert_eq!(scratch.shell("rsub call base::length @result.json -o result.txt; cat result.txt"), "[1] 9\n");
}

#[test]
fn plain_json_gives_vectors_matrices_and_lists() {
    let scratch = Scratch::new();
    scratch.write("a.json", r#"{"v": [1, null], "m": [[1, 2], [3, 4]], "l": [true, "a"]}"#);
    let value = "list(v = c(1, NA), m = matrix(c(1, 3, 2, 4), 2), l = list(TRUE, 'a'))";
    assert_eq!(scratch.ok(&["call", "base::identical", "@a.json", value]), "[1] TRUE\n");
    assert_has(&scratch.write("a.json", "[1,\n2").fails(&["call", "base::sum", "@a.json"]), "line 2");
}

#[test]
fn an_unclosed_quote_is_refused_with_its_line() {
    let scratch = Scratch::new();
    for rest in ["b,1,ok\n", "b,1,\"ok\"\n", "b,1,\"\"\n"] {
        scratch.write("t.csv", format!("site,rate,note\na,1,\"six inch\n{rest}"));
        assert_has(&scratch.fails(&["call", "base::sum", "@t.csv:rate"]), "line 2 opens a quote");
    }
    scratch.write("t.csv", "rate,note\n1,\"two\n\"\"lines\"\"\"\n2,6\" nail\n");
    assert_eq!(scratch.ok(&["call", "base::sum", "@t.csv:rate"]), "[1] 3\n");
}

#[test]
fn codes_keep_their_digits() {
    let scratch = Scratch::new();
    scratch.write("t.csv", "zip,id,x\n00501,9007199254740993,0.5\n12134,9007199254740992,0\n");
    assert_eq!(scratch.ok(&["call", "base::c", "@t.csv:zip"]), "[1] \"00501\" \"12134\"\n");
    assert_eq!(scratch.ok(&["call", "base::anyDuplicated", "@t.csv:id"]), "[1] 0\n");
    assert_eq!(scratch.ok(&["call", "base::sum", "@t.csv:x"]), "[1] 0.5\n");
    scratch.write("t.json", "[\"9007199254740993\",\n123456789012345678901234567]");
    assert_has(&scratch.fails(&["call", "base::c", "@t.json"]), "line 2 has 123456789012345678901234567");
}
