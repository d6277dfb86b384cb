//! Atomic vectors, matrices and arrays laid out in lines.

use std::fmt::Write;

use super::cells::{Align, Cells, Settings, labels, pad, widest};
use crate::heap::{Sexp, Type};
use crate::release::Change;
use crate::syntax::display_width;

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The labels along one dimension, if it has any.
fn margin(x: Sexp, dimension: usize, missing: Option<&str>) -> Option<Vec<String>> {
    x.dimnames().elts().get(dimension).and_then(|names| names.non_nil()).map(|names| labels(names, missing))
}

/// The name of a dimension, if the dimensions have names.
fn title(x: Sexp, dimension: usize) -> Option<String> {
    x.dimnames().names().elts().get(dimension).map(|name| name.shown().into_owned())
}

impl Settings<'_> {
    pub fn atomic(&self, x: Sexp, out: &mut String) {
        match *x.dim() {
            [] | [_] => self.vector(x, out),
            [0, 0] => out.push_str("<0 x 0 matrix>\n"),
            [rows, columns] => {
                let (rows, columns) = (rows as usize, columns as usize);
                let shown = self.part_within(self.max, rows, columns);
                self.matrix(x, 0, shown, out);
                let omitted =
                    [(rows - shown.0, "row"), (columns - shown.1, "column")].into_iter().filter(|part| part.0 > 0);
                let omitted: Vec<_> = omitted.map(|(count, noun)| counted(count, noun)).collect();
                if !omitted.is_empty() {
                    let _ = writeln!(out, "{} {} ]", self.limit_note(), omitted.join(" and "));
                }
            }
            _ => self.array(x, out),
        }
    }

    /// How the note on what was left out begins.
    pub fn limit_note(&self) -> String {
        let argument = if self.heap.follows(Change::LimitCutsColumns) { "'max' / " } else { "" };
        format!(" [ reached {argument}getOption(\"max.print\") -- omitted")
    }

    /// The rows and columns of a matrix to show, when there is `room` for so many cells.
    fn part_within(&self, room: usize, rows: usize, columns: usize) -> (usize, usize) {
        if rows > 0 && columns > self.max && self.heap.follows(Change::LimitCutsColumns) {
            (room.min(1), self.max)
        } else {
            (rows.min(room.checked_div(columns).unwrap_or(rows)), columns)
        }
    }

    fn vector(&self, x: Sexp, out: &mut String) {
        let (length, names) = (x.len(), x.names());
        if length == 0 {
            let named = if names.is_nil() { "" } else { "named " };
            let _ = writeln!(out, "{named}{}(0)", if x.ty() == Type::Real { "numeric" } else { x.ty().name() });
            return;
        }
        let shown = if length <= self.max.saturating_add(1) { length } else { self.max };
        let cells = self.cells(x, 0..shown);
        if names.is_nil() {
            self.indexed(&cells, self.alignment(x), out);
        } else {
            out.extend(title(x, 0).map(|title| title + "\n"));
            self.named(&cells, &labels(names, self.missing.as_deref())[..shown], x.ty() != Type::Complex, out);
        }
        if shown < length {
            let _ = writeln!(out, "{} {} entries ]", self.limit_note(), length - shown);
        }
    }

    /// The elements of `x` in lines that have no index at their start.
    pub fn unlabelled(&self, x: Sexp) -> String {
        let Cells { texts, width } = self.cells(x, 0..x.len());
        let line =
            |texts: &[String]| texts.iter().fold(String::new(), |line, text| format!("{line} {text:>width$}")) + "\n";
        texts.chunks((self.width / (width + 1)).max(1)).map(line).collect()
    }

    fn indexed(&self, cells: &Cells, align: Align, out: &mut String) {
        let label_width = cells.texts.len().to_string().len() + 2;
        let per_line = (self.width.saturating_sub(label_width) / (cells.width + self.gap).max(1)).max(1);
        for (line, texts) in cells.texts.chunks(per_line).enumerate() {
            pad(&format!("[{}]", line * per_line + 1), label_width, Align::Right, out);
            for text in texts {
                pad("", self.gap, align, out);
                pad(text, cells.width, align, out);
            }
            out.push('\n');
        }
    }

    /// Lines end with a gap, except that those of values do only if `ends_with_gap`.
    fn named(&self, cells: &Cells, names: &[String], ends_with_gap: bool, out: &mut String) {
        let width = cells.width.max(widest(names));
        let per_line = (self.width / (width + self.gap).max(1)).max(1);
        let lines = names.chunks(per_line).zip(cells.texts.chunks(per_line));
        for (line, has_gap) in lines.flat_map(|(names, values)| [(names, true), (values, ends_with_gap)]) {
            for text in line {
                pad(text, width, Align::Right, out);
                pad("", self.gap, Align::Right, out);
            }
            out.truncate(out.len() - if has_gap { 0 } else { self.gap });
            out.push('\n');
        }
    }

    /// The row labels, each padded to the width that is returned with them.
    fn row_labels(&self, x: Sexp, shown: usize) -> (Vec<String>, usize) {
        let rows = x.dim()[0] as usize;
        let names = margin(x, 0, self.missing.as_deref());
        let width = names.as_deref().map_or((rows + 1).to_string().len() + 3, widest);
        let indent = title(x, 0).map_or(0, |title| display_width(&title).saturating_sub(width).max(2));
        let label = |row: usize| {
            let mut label = String::new();
            match &names {
                Some(names) => pad(&format!("{:indent$}{}", "", names[row]), width + indent, Align::Left, &mut label),
                None => pad(&format!("[{},]", row + 1), width + indent, Align::Right, &mut label),
            }
            label
        };
        ((0..shown).map(label).collect(), width + indent)
    }

    /// The first `shown` rows and the first `columns` of the matrix that starts at `offset` in `x`.
    fn matrix(&self, x: Sexp, offset: usize, (shown, columns): (usize, usize), out: &mut String) {
        let (rows, align) = (x.dim()[0] as usize, self.alignment(x));
        let (row_labels, label_width) = self.row_labels(x, shown);
        // In older releases column numbers stand to the left over strings, however those are aligned.
        let numbers_strings = x.ty() == Type::String && self.right && margin(x, 1, None).is_none();
        let header_align =
            if numbers_strings && !self.heap.follows(Change::ColumnNumbersAlign) { Align::Left } else { align };
        let headers = margin(x, 1, self.missing.as_deref())
            .unwrap_or_else(|| (1..=columns).map(|column| format!("[,{column}]")).collect());
        let column = |(index, header): (usize, &String)| {
            let start = x.len().min(offset + index * rows);
            let cells = self.cells(x, start..x.len().min(start + rows));
            Cells { width: cells.width.max(display_width(header)), ..cells }
        };
        let cells: Vec<Cells> = headers.iter().take(columns).enumerate().map(column).collect();
        let mut first = 0;
        loop {
            let mut used = label_width;
            let fits = |cells: &&Cells| {
                used += cells.width + self.gap;
                used < self.width
            };
            let block = first..columns.min(first + cells[first..].iter().take_while(fits).count().max(1));
            out.extend(title(x, 1).map(|title| format!("{:label_width$}{title}\n", "")));
            pad(&title(x, 0).unwrap_or_default(), label_width, Align::Left, out);
            for row in std::iter::once(None).chain((0..shown).map(Some)) {
                out.extend(row.map(|row| &*row_labels[row]));
                for index in block.clone().filter(|_| row.is_none() || !x.is_empty()) {
                    pad("", self.gap, align, out);
                    let (text, align) =
                        row.map_or((&headers[index], header_align), |row| (&cells[index].texts[row], align));
                    pad(text, cells[index].width, align, out);
                }
                out.push('\n');
            }
            first = block.end;
            if first == columns {
                return;
            }
        }
    }

    fn array(&self, x: Sexp, out: &mut String) {
        let dim: Vec<usize> = x.dim().iter().map(|&extent| extent as usize).collect();
        let (size, slices) = (dim[0] * dim[1], dim[2..].iter().product::<usize>());
        if slices == 0 {
            let extents: Vec<String> = dim.iter().map(usize::to_string).collect();
            let _ = writeln!(out, "<{} array of {}>", extents.join(" x "), x.ty());
            self.matrix(x, 0, (dim[0], dim[1]), out);
            return out.push('\n');
        }
        let last_has_rows = x.len() > self.max && self.part_within(self.max % size, dim[0], dim[1]).0 > 0;
        let shown = if x.len() > self.max { self.max / size + usize::from(last_has_rows) } else { slices };
        let mut rows = dim[0];
        for slice in 0..shown {
            out.push_str(", ");
            let mut rest = slice;
            for (dimension, extent) in dim.iter().enumerate().skip(2) {
                let _ = match (margin(x, dimension, None), title(x, dimension)) {
                    (Some(names), Some(title)) => write!(out, ", {title} = {}", names[rest % extent]),
                    (Some(names), None) => write!(out, ", {}", names[rest % extent]),
                    (None, _) => write!(out, ", {}", rest % extent + 1),
                };
                rest /= extent;
            }
            out.push_str("\n\n");
            let part = self.part_within(self.max - slice * size, dim[0], dim[1]);
            rows = part.0;
            self.matrix(x, slice * size, part, out);
            out.push('\n');
        }
        if x.len() > self.max {
            let ending = match (dim[0] - rows, slices - shown) {
                (_, slices @ 1..) if self.heap.follows(Change::LimitCutsColumns) => counted(slices, "slice") + " ] ",
                (rows, _) if self.heap.follows(Change::LimitCutsColumns) => counted(rows, "row") + " ] ",
                (0, slices) => format!("{slices} matrix slice(s) ]"),
                (rows, 0) => format!("{rows} row(s) ]"),
                (rows, slices) => format!("{rows} row(s) and {slices} matrix slice(s) ]"),
            };
            let _ = writeln!(out, "{} {ending}", self.limit_note());
        }
    }
}
