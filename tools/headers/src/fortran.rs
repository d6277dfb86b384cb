//! Prototypes of BLAS and LAPACK routines, from the tables of their signatures.

pub fn prototypes(table: &str) -> String {
    table.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace).map(prototype).collect()
}

fn prototype(entry: &str) -> String {
    let (name, signature) = entry.split_once(':').expect("an entry is name:signature");
    let (result, arguments) = signature.split_once('=').unwrap_or(("v", signature));
    let list: Vec<_> = arguments.chars().map(argument).collect();
    let lengths = match arguments.matches(['c', 'C']).count() {
        0 => String::new(),
        // R's own header long miscounted these routines' strings, and packages follow it.
        _ if ["dspgv", "dtptrs"].contains(&name) => ", ...".into(),
        strings => format!(" RSUB_LENGTHS({})", vec!["FCLEN"; strings].join(" ")),
    };
    let result: String = result.chars().map(scalar).collect();
    format!("{result} F77_NAME({name})({}{lengths});\n", list.join(", "))
}

fn argument(code: char) -> String {
    let selector = |element, count| format!("int (*)({})", vec![argument(element); count].join(", "));
    match code {
        '2' => selector('d', 2),
        '3' => selector('D', 3),
        '4' => selector('z', 1),
        '5' => selector('z', 2),
        _ if code.is_lowercase() => format!("const {} *", scalar(code)),
        _ => format!("{} *", scalar(code)),
    }
}

fn scalar(code: char) -> &'static str {
    match code.to_ascii_lowercase() {
        'c' => "char",
        'i' => "int",
        'd' => "double",
        'f' => "float",
        'z' => "Rcomplex",
        'v' => "void",
        _ => panic!("'{code}' is not a type in a table of signatures"),
    }
}
