//! CSV and TSV files as data frames. Whatever could be read in two ways is refused, with the flag that settles it.

use crate::guard::Result;
use crate::heap::{Heap, NA_INTEGER, NA_REAL, Sexp};
use crate::object::number::parse_real;

#[derive(Default)]
pub struct TableOptions {
    pub separator: Option<u8>,
    pub decimal_comma: bool,
    /// The lines above the header.
    pub skip: usize,
    /// How many rows of data to read, if not all.
    pub rows: Option<usize>,
    pub no_header: bool,
    /// Whether the first row names the columns, even if it looks like data.
    pub header: bool,
    /// What stands for a missing value, besides `NA` and an empty cell.
    pub missing: Vec<String>,
    /// The columns that are text whatever they look like.
    pub text_columns: Vec<String>,
}

struct Row {
    line: usize,
    /// The rows with nothing in them that come just before it.
    blanks_above: usize,
    cells: csv::StringRecord,
}

impl Row {
    fn cell(&self, column: usize) -> &str {
        self.cells.get(column).unwrap_or_default()
    }
}

/// Where a record opens a quote that takes in later lines or cells. The CSV reader lets one run to the end of the file,
/// or to any other quote.
fn unclosed_quote(record: &[u8], separator: u8) -> Option<usize> {
    let mut at = 0;
    while at < record.len() {
        let opening = at;
        while record.get(at) == Some(&b'"') {
            let Some(length) = memchr::memchr(b'"', &record[at + 1..]) else { return Some(opening) };
            at += length + 2;
        }
        let end = memchr::memchr2(separator, b'\n', &record[at..]).map_or(record.len(), |length| at + length);
        // A header with another separator is left for the check that names the flag.
        let rest = record[at..end].trim_ascii();
        if at > opening && rest.first().is_some_and(|byte| !b";,|\"".contains(byte)) {
            return Some(opening);
        }
        at = end + 1;
    }
    None
}

fn truth(cell: &str) -> Option<usize> {
    ["false", "true"].iter().position(|word| cell.eq_ignore_ascii_case(word))
}

impl TableOptions {
    fn rows(&self, text: &str, separator: u8) -> Result<Vec<Row>> {
        let text = text.replace('\r', "\n");
        let body = text.splitn(self.skip + 1, '\n').nth(self.skip).unwrap_or_default();
        let wanted = self.rows.map_or(usize::MAX, |count| count + usize::from(!self.no_header));
        let mut reader = csv::ReaderBuilder::new();
        let mut reader = reader
            .delimiter(separator)
            .has_headers(false)
            .flexible(true)
            .trim(csv::Trim::All)
            .from_reader(body.as_bytes());
        let mut rows = Vec::new();
        let (mut cells, mut next_line) = (csv::StringRecord::new(), self.skip + 1);
        while rows.len() < wanted && reader.read_record(&mut cells).map_err(|error| error!("{error}"))? {
            // A record's position is that of any empty lines before it.
            let (start, line) = cells.position().map_or((0, 1), |at| (at.byte() as usize, at.line() as usize));
            let line = self.skip + line + body[start..].bytes().take_while(|&byte| byte == b'\n').count();
            let written = body[start..reader.position().byte() as usize].trim_start_matches('\n');
            if let Some(at) = unclosed_quote(written.as_bytes(), separator) {
                let line = line + written[..at].matches('\n').count();
                bail!(
                    "line {line} opens a quote that does not close at the end of a cell; close it, and double any \
                     quote inside"
                );
            }
            if cells.iter().any(|cell| !cell.is_empty()) {
                rows.push(Row { line, blanks_above: line.saturating_sub(next_line), cells: cells.clone() });
                next_line = line + 1 + written.trim_end_matches('\n').matches('\n').count();
            }
        }
        Ok(rows)
    }

    pub fn read(&self, h: &Heap, text: &str, usual_separator: u8) -> Result<Sexp> {
        let mut rows = self.rows(text, self.separator.unwrap_or(usual_separator))?;
        let width = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        let columns: Vec<usize> =
            (0..width).filter(|&column| rows.iter().any(|row| !row.cell(column).is_empty())).collect();
        self.check_separator(rows.first().ok_or_else(|| error!("it has no rows"))?, usual_separator)?;
        if columns.len() == 1 {
            rows = self.with_blank_cells(rows, width)?;
        }
        let first = &rows[0];
        let body = if self.no_header { &rows[..] } else { self.check_header(&rows, &columns).and(Ok(&rows[1..]))? };
        self.check_body(body, &columns)?;
        let name =
            |column: usize| if self.no_header { format!("V{}", column + 1) } else { first.cell(column).to_owned() };
        let names: Vec<String> = columns.iter().map(|&column| name(column)).collect();
        let values =
            columns.iter().zip(&names).map(|(&column, name)| Ok((&**name, self.column(h, name, body, column)?)));
        let table = h.with_class(h.named_list(&values.collect::<Result<Vec<_>>>()?), &["data.frame"]);
        Ok(h.store_attr(table, "row.names", h.ints([NA_INTEGER, -(body.len() as i32)])))
    }

    /// In a table of one column, a missing value and an empty row look the same.
    fn with_blank_cells(&self, rows: Vec<Row>, width: usize) -> Result<Vec<Row>> {
        let mut all = Vec::new();
        for row in rows {
            for line in (row.line - row.blanks_above..row.line).filter(|_| !all.is_empty()).collect::<Vec<_>>() {
                if !self.missing.iter().any(String::is_empty) {
                    bail!("line {line} is empty; pass --na '' if it is a missing value, and delete it if it is not");
                }
                all.push(Row { line, blanks_above: 0, cells: std::iter::repeat_n("", width).collect() });
            }
            all.push(row);
        }
        all.truncate(self.rows.map_or(usize::MAX, |count| count + usize::from(!self.no_header)));
        Ok(all)
    }

    fn check_separator(&self, first: &Row, used: u8) -> Result<()> {
        let others = [(";", "';'"), ("\t", "tab"), ("|", "'|'"), (",", "','")].into_iter();
        let mut others = others.filter(|_| self.separator.is_none()).filter(|other| other.0.as_bytes() != [used]);
        match others.find(|other| first.cell(0).contains(other.0) && (first.cells.len() == 1 || self.no_header)) {
            Some((_, flag)) => {
                bail!("line {} seems to separate its cells with {flag}; if so, pass --separator {flag}", first.line)
            }
            None => Ok(()),
        }
    }

    fn check_header(&self, rows: &[Row], columns: &[usize]) -> Result<()> {
        let header = &rows[0];
        // R leaves the first of several columns unnamed when it holds row names.
        let named = &columns[usize::from(columns.len() > 1 && header.cell(columns[0]).is_empty())..];
        let is_header = |row: &Row| named.iter().all(|&column| !row.cell(column).is_empty());
        if !is_header(header) {
            let skip = rows.iter().find(|row| is_header(row)).map_or(header.line, |row| row.line - 1);
            let advice = "or, if commas are decimal marks or part of the text, choose the right --separator";
            bail!("line {} does not name every column; if it is a title, pass --skip {skip}, {advice}", header.line);
        }
        let is_value = |cell: &str| {
            let has_digits_only = cell.contains(char::is_numeric) && !cell.contains(char::is_alphabetic);
            let is_timed = cell.get(..10).is_some_and(|day| day.split('-').all(|part| part.parse::<u32>().is_ok()));
            self.number(cell).is_some() || truth(cell).is_some() || has_digits_only || is_timed
        };
        let recurs = |&column: &usize| rows[1..].iter().any(|row| row.cell(column) == header.cell(column));
        let value = named.iter().map(|&column| header.cell(column)).find(|cell| is_value(cell));
        match value.or_else(|| named.iter().all(recurs).then(|| header.cell(named[0]))) {
            Some(cell) if !self.header => bail!(
                "line {} has '{cell}' where the header should be; pass --no-header if it is data, or --header if it \
                 names the columns",
                header.line
            ),
            _ => Ok(()),
        }
    }

    fn check_body(&self, body: &[Row], columns: &[usize]) -> Result<()> {
        if let Some(short) = body.iter().position(|row| columns.last().is_some_and(|&last| row.cells.len() <= last)) {
            bail!("line {} has too few cells; if the table ends above it, pass --rows {short}", body[short].line);
        }
        let is_total =
            |cell: &str| matches!(cell.to_lowercase().trim_end_matches([':', 's']), "total" | "grand total" | "sum");
        match body.split_last() {
            Some((last, above)) if self.rows.is_none() && last.cells.iter().any(is_total) => {
                let (without, with) = (above.len(), body.len());
                bail!(
                    "line {} seems to hold totals; pass --rows {without} to leave it out, or --rows {with} to keep it",
                    last.line
                )
            }
            _ => Ok(()),
        }
    }

    fn number(&self, cell: &str) -> Option<f64> {
        match self.decimal_comma {
            true if cell.contains('.') => None,
            true => parse_real(cell.replace(',', ".").as_bytes()),
            false => parse_real(cell.as_bytes()),
        }
    }

    fn column(&self, h: &Heap, name: &str, rows: &[Row], column: usize) -> Result<Sexp> {
        let is_given = |cell: &&str| !matches!(*cell, "" | "NA") && !self.missing.iter().any(|word| word == cell);
        let cells = || rows.iter().map(|row| Some(row.cell(column)).filter(is_given));
        let text = || h.strings_of(cells().map(|cell| cell.map_or(h.na_string, |cell| h.chars(cell))));
        let holds_codes =
            || cells().flatten().any(super::is_code) && cells().flatten().all(|cell| self.number(cell).is_some());
        if self.text_columns.iter().any(|listed| listed == name) || holds_codes() {
            return Ok(text());
        } else if cells().flatten().all(|cell| truth(cell).is_some()) {
            return Ok(h.logicals(cells().map(|cell| cell.and_then(truth).map_or(NA_INTEGER, |value| value as i32))));
        }
        let Some(odd) = cells().position(|cell| cell.is_some_and(|cell| self.number(cell).is_none())) else {
            return Ok(h.reals(cells().map(|cell| cell.and_then(|cell| self.number(cell)).unwrap_or(NA_REAL))));
        };
        // Digits among marks and symbols, such as 1,5 or $12 or 7%, are a number in some other spelling. Dates are not.
        let is_numeric = |cell: &&str| {
            let signless = cell.trim_start_matches(|c: char| !c.is_alphanumeric());
            let is_date = signless.contains(['-', '/', ':']) && !signless.ends_with('-')
                || signless.matches('.').count() == 2 && signless.len() <= 10;
            self.number(cell).is_some() || !signless.is_empty() && !signless.contains(char::is_alphabetic) && !is_date
        };
        if 2 * cells().flatten().filter(is_numeric).count() < cells().flatten().count() {
            return Ok(text());
        }
        let (line, cell) = (rows[odd].line, rows[odd].cell(column));
        let fix = match cell.contains(char::is_numeric) {
            true if cell.contains(',') && !self.decimal_comma => {
                "pass --decimal-comma if the comma is a decimal mark, or remove it if it groups digits".into()
            }
            true => "write it plainly, as in -1234.5".into(),
            false => format!("pass --na '{cell}' if it means a missing value"),
        };
        bail!(
            "line {line} has '{cell}' in column '{name}', which is not a number; {fix}, or pass --text '{name}' to \
             read the column as text"
        )
    }
}
