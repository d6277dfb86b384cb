//! Seeded properties of serialization, and its behaviour on damaged data.

use super::{Compression, Format, NoHooks, Source, packed, read_entry, read_rds, serialize, unserialize};
use crate::guard::{Result, contain};
use crate::heap::{Complex, Encoding, Heap, Known, NA_INTEGER, NA_REAL, Sexp, Type};
use crate::object;
use crate::object::Tagged;
use crate::object::samples::Dice;

const FORMATS: [Format; 4] = [Format::Xdr, Format::Native, Format::Ascii, Format::AsciiHex];

fn real(dice: &mut Dice) -> f64 {
    let any = Some(f64::from_bits(dice.bits())).filter(|x| x.is_finite()).unwrap_or(0.1);
    dice.pick(&[any, any, NA_REAL, f64::NAN, f64::NEG_INFINITY, 0.0, 5e-324])
}

fn object(h: &Heap, dice: &mut Dice, depth: usize) -> Sexp {
    let indices = 0..dice.below(4);
    let children = |dice: &mut Dice| indices.clone().map(|_| object(h, dice, depth - 1)).collect::<Vec<_>>();
    let strings = [
        h.na_string,
        h.blank_string,
        h.chars(" a\n\\\"\u{1}7"),
        h.chars("é"),
        h.encoded_chars(b"\xe9", Encoding::Latin1),
    ];
    let x = match dice.below(if depth == 0 { 7 } else { 11 }) {
        0 => {
            return dice.pick(&[
                Sexp::NIL,
                h.global_env.sexp(),
                h.base_namespace.sexp(),
                h.empty_env.sexp(),
                h.symbol("a"),
                h.symbol("é"),
            ]);
        }
        1 => h.logicals(indices.clone().map(|_| dice.pick(&[0, 1, NA_INTEGER]))),
        2 => h.ints(indices.clone().map(|_| dice.bits() as i32)),
        3 => h.reals(indices.clone().map(|_| real(dice))),
        4 => h.collect_vector(Type::Complex, indices.clone().map(|_| Complex::new(real(dice), real(dice)))),
        5 => h.collect_vector(Type::Raw, indices.clone().map(|_| dice.bits() as u8)),
        6 => h.strings_of(indices.clone().map(|_| dice.pick(&strings))),
        7 => h.list(children(dice)),
        8 => h.collect_objects(Type::Expression, children(dice)),
        9 => h.language(h.symbol("f"), children(dice).into_iter().map(|value| Tagged::new(h.symbol("a"), value))),
        _ => {
            h.closure(h.pairlist([Tagged::new(h.symbol("a"), Sexp::MISSING)]), object(h, dice, depth - 1), h.global_env)
        }
    };
    match dice.below(6) {
        0 if depth > 0 => h.store_attr(x, "note", object(h, dice, depth - 1)),
        1 => h.store_attr(x, Known::Class, h.string("kind")),
        _ => x,
    }
}

fn written(h: &Heap, x: Sexp, format: Format, version: i32) -> Vec<u8> {
    let mut bytes = Vec::new();
    serialize(h, x, &mut bytes, format, version, &NoHooks).unwrap();
    bytes
}

fn read(h: &Heap, bytes: &[u8]) -> Result<Sexp> {
    contain(|| unserialize(h, Source::Bytes(bytes), &NoHooks))
}

/// A stream of version 2 with these words after its header.
fn forged(words: impl IntoIterator<Item = i32>) -> Vec<u8> {
    b"X\n".iter().copied().chain([2, 0, 0].into_iter().chain(words).flat_map(i32::to_be_bytes)).collect()
}

#[test]
fn what_is_written_reads_back() {
    let (h, mut dice) = (Heap::bare(), Dice::new(1));
    for _ in 0..2000 {
        let (x, format) = (object(&h, &mut dice, 3), dice.pick(&FORMATS));
        let bytes = written(&h, x, format, 2 + dice.below(2) as i32);
        let streamed = unserialize(&h, Source::Stream(&mut &bytes[..]), &NoHooks).unwrap();
        assert!(
            object::identical(&h, read(&h, &bytes).unwrap(), x) && object::identical(&h, streamed, x),
            "{}",
            bytes.escape_ascii()
        );
    }
}

#[test]
fn damaged_data_gives_an_object_or_an_error() {
    let (h, mut dice) = (Heap::bare(), Dice::new(2));
    for _ in 0..5000 {
        let env = h.sized_env(h.new_env(h.global_env), dice.below(3));
        h.bind(env, "a", h.list([env.sexp(), object(&h, &mut dice, 2)])).unwrap();
        let mut bytes = written(&h, env.sexp(), dice.pick(&FORMATS), 3);
        assert!(read(&h, &bytes[..dice.below(bytes.len() - 1)]).unwrap_err().to_string().contains("ends too soon"));
        dice.damage(&mut bytes);
        match read(&h, &bytes) {
            Ok(x) => assert!(!written(&h, x, Format::Xdr, 3).is_empty()),
            Err(error) => assert!(!error.to_string().contains("internal error"), "{}\n{error}", bytes.escape_ascii()),
        }
    }
}

#[test]
fn forged_data_is_refused() {
    let run = || {
        let h = Heap::bare();
        let refusal = |words: Vec<i32>| read(&h, &forged(words)).unwrap_err().to_string();
        for ty in [Type::Real, Type::Complex, Type::String, Type::List, Type::Raw] {
            assert!(refusal(vec![ty as i32, -1, 1 << 18, 0]).contains("ends too soon"));
        }
        assert!(refusal([Type::List as i32, 1].repeat(300_000)).contains("nested more than"));
        assert!(refusal(vec![Type::Environment as i32, 0, 1 << 8 | 255, 254, 254, 254]).contains("invalid enclosure"));
        assert!(refusal(vec![Type::Promise as i32, 252, 254]).contains("invalid object at top level"));
    };
    std::thread::Builder::new().stack_size(8 << 20).spawn(run).unwrap().join().unwrap();
}

#[test]
fn long_pairlists_need_no_stack() {
    let h = Heap::bare();
    let list = h.pairlist(std::iter::repeat_n(Sexp::NIL, 200_000));
    assert_eq!(read(&h, &written(&h, list, Format::Xdr, 3)).unwrap().len(), 200_000);
}

fn lzma2(bytes: &[u8]) -> Vec<u8> {
    use liblzma::stream::{Filters, LzmaOptions, Stream};
    let stream = Stream::new_raw_encoder(Filters::new().lzma2(&LzmaOptions::new_preset(6).unwrap())).unwrap();
    let mut packed = Vec::new();
    std::io::copy(&mut liblzma::bufread::XzEncoder::new_stream(bytes, stream), &mut packed).unwrap();
    packed
}

#[test]
fn files_are_read_whole_or_not_at_all() {
    let (h, folder) = (Heap::bare(), tempfile::tempdir().unwrap());
    let (x, path) = (h.ints(0..1000), folder.path().join("data"));
    let bytes = written(&h, x, Format::Xdr, 3);
    for method in [Compression::None, Compression::Gzip, Compression::Bzip2, Compression::Xz, Compression::Zstd] {
        let packed = method.compress(&bytes).unwrap();
        std::fs::write(&path, &packed).unwrap();
        assert!(object::identical(&h, read_rds(&h, &path, &NoHooks).unwrap(), x));
        std::fs::write(&path, &packed[..packed.len() - 1]).unwrap();
        assert!(read_rds(&h, &path, &NoHooks).is_err(), "{method:?}");
    }
    let [zlib, bzip2] = [Compression::Zlib, Compression::Bzip2].map(|method| method.compress(&bytes).unwrap());
    for (compressed, mark, packed) in [(1, "", zlib), (2, "2", bzip2), (3, "Z", lzma2(&bytes))] {
        let entry = [&(bytes.len() as u32).to_be_bytes(), mark.as_bytes(), &packed].concat();
        std::fs::write(&path, &entry).unwrap();
        let reader = super::EntryReader::default();
        let file = super::open_entries(&path).unwrap();
        let fetched = |length: usize| read_entry(&file, h.ints([0, length as i32]), compressed, &reader);
        assert_eq!(fetched(entry.len()).unwrap(), bytes);
        for length in [entry.len() / 2, 1 << 30] {
            assert!(fetched(length).unwrap_err().to_string().ends_with("is corrupt"));
        }
        assert_eq!(fetched(entry.len()).unwrap(), bytes);
    }
}

#[test]
fn code_is_packed_exactly_or_not_at_all() {
    let (h, mut dice, mut count) = (Heap::bare(), Dice::new(4), 0);
    for _ in 0..5000 {
        let code = h.language(h.symbol("g"), [object(&h, &mut dice, 2), object(&h, &mut dice, 0)]);
        let Some(bytes) = packed::pack(&h, code) else { continue };
        let unpacked = packed::unpack(&h, &bytes).unwrap();
        assert_eq!(written(&h, unpacked, Format::Xdr, 3), written(&h, code, Format::Xdr, 3));
        count += 1;
    }
    assert!(count > 100, "only {count} were packed");
}

#[test]
fn damaged_packed_code_is_an_error_or_other_code() {
    let (h, mut dice) = (Heap::bare(), Dice::new(5));
    let names: Vec<_> = (0..200).map(|number| format!("v{number}")).collect();
    let source = format!("function(a, b = 1L) f({0}, x[, 2.5], é = 'é', NA_character_, NULL, {0})", names.join(","));
    let code = crate::syntax::parse(&h, &source).unwrap()[0];
    let bytes = packed::pack(&h, code).unwrap();
    assert!(object::identical(&h, packed::unpack(&h, &bytes).unwrap(), code));
    for length in 0..bytes.len() {
        assert!(packed::unpack(&h, &bytes[..length]).is_err());
        let mut damaged = bytes.clone();
        damaged[length] = dice.bits() as u8;
        if let Ok(other) = contain(|| packed::unpack(&h, &damaged)) {
            assert!(read(&h, &written(&h, other, Format::Xdr, 3)).is_ok());
        }
    }
    assert!(packed::unpack(&h, &[2; 100_000]).is_err());
}
