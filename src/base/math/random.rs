//! A runtime's random stream, its copy in `.Random.seed`, and sampling.

use crate::base::prelude::*;
use crate::dylib::rmath::Rmath;
use crate::numeric::random::{Generator, NormalKind, SampleKind, UniformKind, sample};
use crate::numeric::sort::{Ties, max_columns};
use std::cell::{Cell, OnceCell, RefCell};
use std::hash::{BuildHasher, RandomState};

pub const TABLE: &[Builtin] = &[
    primitive(".set_seed", "seed, codes", set_seed),
    primitive(".switch_generator", "codes", switch_generator),
    primitive(".sample", "n, size, replace, prob, useHash", draw_sample),
];

fn unpredictable_seed() -> u32 {
    // Forked children inherit the same keys.
    RandomState::new().hash_one(std::process::id()) as u32
}

/// A stream that nobody seeded, which a forked host must not share with its parent.
#[derive(Default)]
pub struct Unseeded {
    /// The process that began it.
    process: Cell<Option<u32>>,
    /// Where it was last saved. Code that sets a seed for a while may put that state back.
    landmark: Cell<[u32; 2]>,
    /// Whether it is the stream that is loaded.
    is_current: Cell<bool>,
}

/// Two words that tell states apart. The first of all is left out, being only a position for most generators.
fn landmark(random: &Generator) -> [u32; 2] {
    let words = random.words();
    [words[1], words[words.len() / 2]]
}

fn begin_unseeded(rt: &Runtime, random: &mut Generator) {
    random.reseed(random.kind(), unpredictable_seed());
    BaseState::of(rt).unseeded.process.set(Some(std::process::id()));
    BaseState::of(rt).unseeded.is_current.set(true);
}

/// If the host has forked, and its stream was never seeded, begins another.
#[inline]
pub fn leave_parents_stream(rt: &Runtime) -> Result<()> {
    let unseeded = &BaseState::of(rt).unseeded;
    if unseeded.process.get().is_none_or(|process| process == std::process::id()) {
        return Ok(());
    }
    unseeded.process.set(None);
    load_state(rt)?;
    if unseeded.is_current.get() {
        begin_unseeded(rt, &mut rt.random.borrow_mut());
        save_state(rt)?;
    }
    Ok(())
}

/// `GetRNGstate`
pub fn load_state(rt: &Runtime) -> Result<()> {
    let saved = rt.get_local(rt.heap.global_env, Known::RandomSeed)?;
    let mut random = rt.random.borrow_mut();
    if let Some(saved) = saved {
        let complaint = match saved.ty() {
            Type::Integer if !saved.is_empty() => random.set_code(saved.int(0)).err().map(String::from),
            other => Some(format!("'.Random.seed' is not an integer vector but of type '{other}', so ignored")),
        };
        if let Some(complaint) = complaint {
            rt.heap.warn(complaint);
            *random = Generator::seeded(0);
        } else if saved.len() > 1 && restore(rt, &mut random, saved)? {
            return Ok(());
        }
    }
    begin_unseeded(rt, &mut random);
    Ok(())
}

/// Says whether the generator can go on from `saved`.
#[inline]
fn restore(rt: &Runtime, random: &mut Generator, saved: Sexp) -> Result<bool> {
    let (is_sound, unseeded) = (random.restore(&saved.ints()[1..])?, &BaseState::of(rt).unseeded);
    unseeded.is_current.set(unseeded.landmark.get() == landmark(random));
    Ok(is_sound)
}

/// The vector in `.Random.seed` serves again if only the variable holds it.
#[inline(always)]
fn is_spare(x: Sexp, random: &Generator) -> bool {
    x.is_plain(Type::Integer) && x.references() == 1 && !x.has_attributes() && x.len() == 1 + random.words().len()
}

/// `PutRNGstate`
pub fn save_state(rt: &Runtime) -> Result<()> {
    let (h, random) = (&rt.heap, rt.random.borrow());
    let binding = h.binding(h.global_env, Known::RandomSeed);
    let saved = binding.and_then(|binding| binding.assigned_value()).filter(|&saved| is_spare(saved, &random));
    let saved = saved.unwrap_or_else(|| h.unfilled_vector(Type::Integer, 1 + random.words().len()));
    saved.set(0, random.code());
    random.save(&mut saved.ints_mut()[1..]);
    note_saved(rt, &random);
    drop(random);
    rt.define(h.global_env, Known::RandomSeed, saved)
}

#[inline(always)]
fn note_saved(rt: &Runtime, random: &Generator) {
    let unseeded = &BaseState::of(rt).unseeded;
    if unseeded.is_current.get() {
        unseeded.landmark.set(landmark(random));
    }
}

/// Draws between loading and saving the state.
pub fn drawing<T>(rt: &Runtime, body: impl FnOnce(&mut Generator) -> T) -> Result<T> {
    load_state(rt)?;
    let drawn = body(&mut rt.random.borrow_mut());
    save_state(rt).map(|()| drawn)
}

/// Loads the state if neither that nor saving it can fail or be noticed, and loading it again would undo any draw.
#[inline]
pub fn load_quietly(rt: &Runtime) -> Option<()> {
    let binding = rt.heap.binding(rt.heap.global_env, Known::RandomSeed).filter(|binding| !binding.is_locked())?;
    let saved = binding.assigned_value().filter(|&saved| is_spare(saved, &rt.random.borrow()))?;
    let mut random = rt.random.borrow_mut();
    // The second of Box and Muller's pair is not in `.Random.seed`.
    (saved.int(0) == random.code() && random.normal_kind != NormalKind::BoxMuller).then_some(())?;
    restore(rt, &mut random, saved).ok()?.then_some(())
}

/// Saves the state that `load_quietly` has loaded, if no R code has run since.
#[inline]
pub fn save_quietly(rt: &Runtime) {
    let (h, random) = (&rt.heap, rt.random.borrow());
    let saved = h.stored(h.global_env, Known::RandomSeed).expect("loading has found it");
    random.save_changes(&mut saved.ints_mut()[1..]);
    note_saved(rt, &random);
}

/// The column of each row's maximum. Only a tie reloads the stream, which a native caller may be drawing from.
pub fn max_columns_at_random(rt: &Runtime, values: &[f64], rows: usize) -> Result<Vec<Option<usize>>> {
    let has_tie = Cell::new(false);
    let found = max_columns(
        values,
        rows,
        Ties::Random(&mut || {
            has_tie.set(true);
            0.0
        }),
    );
    if has_tie.get() {
        drawing(rt, |random| max_columns(values, rows, Ties::Random(&mut || random.uniform())))
    } else {
        Ok(found)
    }
}

/// The kind of sampling that `.Random.seed` names. The stream stays where it is.
pub fn sample_kind(rt: &Runtime) -> Result<SampleKind> {
    let saved = rt.get_local(rt.heap.global_env, Known::RandomSeed)?.filter(|saved| saved.ty() == Type::Integer);
    let code = saved.and_then(|saved| saved.ints().first().copied());
    Ok(code.map_or_else(|| rt.random.borrow().sample_kind, SampleKind::from_code))
}

/// Draws from the current runtime's stream. A worker thread has none, and gets an unseeded stream of its own.
#[inline(always)]
pub fn with_stream<T>(body: impl FnOnce(&mut Generator) -> T) -> T {
    Runtime::with_current(|current| {
        thread_local! {
            static WORKER_STREAM: RefCell<Box<Generator>> =
                RefCell::new(Box::new(Generator::seeded(unpredictable_seed())));
        }
        match current {
            Some(rt) => body(&mut rt.random.borrow_mut()),
            None => WORKER_STREAM.with_borrow_mut(|stream| body(stream)),
        }
    })
}

extern "C" fn uniform() -> f64 {
    with_stream(Generator::uniform)
}

extern "C" fn exponential() -> f64 {
    with_stream(Generator::exponential)
}

extern "C" fn index(limit: f64) -> f64 {
    with_stream(|stream| stream.index(limit))
}

extern "C" fn normal_or_nan() -> f64 {
    normal().unwrap_or(f64::NAN)
}

/// The copies of libRmath that keep state between calls.
#[derive(Default)]
pub struct Copies {
    variates: OnceCell<Rmath>,
    /// This one keeps its own `norm_rand`.
    normals: OnceCell<Rmath>,
    /// Its `N01_kind`, which would otherwise be the variable that rsub exports.
    normal_kind: std::cell::Cell<i32>,
}

fn copies() -> std::rc::Rc<Copies> {
    thread_local! {
        static WORKER_COPIES: std::rc::Rc<Copies> = Default::default();
    }
    Runtime::if_current(|rt| BaseState::of(rt).shared_copies.clone())
        .unwrap_or_else(|| WORKER_COPIES.with(Clone::clone))
}

fn opened<'a>(copy: &'a OnceCell<Rmath>, bindings: &[(&str, *const ())]) -> Result<&'a Rmath> {
    copy.get().map_or_else(|| Rmath::open(bindings).map(|opened| copy.get_or_init(|| opened)), Ok)
}

/// Runs `body` on the copy of libRmath that draws from the current stream.
pub fn with_own_rmath<T>(body: impl FnOnce(&Rmath) -> Result<T>) -> Result<T> {
    let generators = [
        ("unif_rand", uniform as *const ()),
        ("exp_rand", exponential as *const ()),
        ("norm_rand", normal_or_nan as *const ()),
        ("R_unif_index", index as *const ()),
    ];
    body(opened(&copies().variates, &generators)?)
}

/// `norm_rand`
#[inline(always)]
pub fn normal() -> Result<f64> {
    with_stream(Generator::normal).map_or_else(normal_from_tables, Ok)
}

#[cold]
fn normal_from_tables() -> Result<f64> {
    let copies = copies();
    copies.normal_kind.set(with_stream(|stream| stream.normal_kind) as i32);
    let bindings = [("unif_rand", uniform as *const ()), ("N01_kind", copies.normal_kind.as_ptr().cast_const().cast())];
    let library = opened(&copies.normals, &bindings)?;
    library.norm_rand()
}

/// Applies the three codes that are not `NA`. A new uniform kind is seeded from the old one.
fn change_kinds(random: &mut Generator, codes: &[i32]) {
    if let Some(kind) = UniformKind::from_code(codes[0]) {
        let seed = (random.uniform() * f64::from(u32::MAX)) as u32;
        random.reseed(kind, seed);
    }
    if let Some(kind) = NormalKind::from_code(codes[1]) {
        random.set_normal_kind(kind);
    }
    if codes[2] != NA_INTEGER {
        random.sample_kind = if codes[2] == 0 { SampleKind::Rounding } else { SampleKind::Rejection };
    }
}

fn set_seed(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let [seed, codes] = args.take()?;
    let seed = match rt.heap.as_int(seed) {
        _ if seed.is_nil() => None,
        NA_INTEGER => bail!("supplied seed is not a valid integer"),
        seed => Some(seed as u32),
    };
    // Only the kinds matter, so a damaged state is no obstacle.
    if let Err(crate::guard::Error::Jump) = load_state(rt) {
        return Err(crate::guard::Error::Jump);
    }
    with_stream(|random| {
        change_kinds(random, &codes.ints());
        BaseState::of(rt).unseeded.is_current.set(false);
        match seed {
            Some(seed) => random.reseed(random.kind(), seed),
            None => begin_unseeded(rt, random),
        }
    });
    save_state(rt).map(|()| Sexp::NIL)
}

fn switch_generator(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let codes = args.first()?.ints();
    load_state(rt)?;
    let before = with_stream(|random| [random.kind() as i32, random.normal_kind as i32, random.sample_kind as i32]);
    if codes.iter().any(|&code| code != NA_INTEGER) {
        with_stream(|random| change_kinds(random, &codes));
        save_state(rt)?;
    }
    Ok(rt.heap.ints(before))
}

fn probabilities(weights: &[f64], population: usize, needed: usize) -> Result<Vec<f64>> {
    if weights.len() != population {
        bail!("incorrect number of probabilities");
    } else if weights.iter().any(|weight| !weight.is_finite()) {
        bail!("NA in probability vector");
    } else if weights.iter().any(|&weight| weight < 0.0) {
        bail!("negative probability");
    } else if weights.iter().filter(|&&weight| weight > 0.0).count() < needed.max(1) {
        bail!("too few positive probabilities");
    }
    let total: f64 = weights.iter().sum();
    Ok(weights.iter().map(|weight| weight / total).collect())
}

fn draw_sample(rt: &Runtime, args: &Args) -> Result<Sexp> {
    let (limit, count, replace) = (args.real("n")?, args.size("size")?, args.flag("replace")?);
    if !(0.0..=4.5e15).contains(&limit) || (limit < 1.0 && count > 0) {
        bail!("invalid first argument");
    }
    let population = limit as usize;
    if !replace && count > population {
        bail!("cannot take a sample larger than the population when 'replace = FALSE'");
    }
    let ty = if population > i32::MAX as usize { Type::Real } else { Type::Integer };
    let result = rt.heap.unfilled_vector(Type::Real, count);
    let weights = args.get("prob")?.non_nil().map(|weights| rt.heap.coerce(weights, Type::Real)).transpose()?;
    let weights = weights
        .map(|weights| probabilities(&weights.reals(), population, if replace { 1 } else { count }))
        .transpose()?;
    let sparse = args.flag("useHash")?;
    let is_listed = !replace && count >= 2 && !sparse;
    rt.heap.afford(size_of::<usize>() * if is_listed { count + population } else { 3 * count })?;
    let positions = drawing(rt, |random| match weights {
        Some(weights) if replace => sample::weighted_with_replacement(random, weights, count),
        Some(weights) => sample::weighted_without_replacement(random, weights, count),
        None if replace || count < 2 => sample::with_replacement(random, limit, count),
        None if sparse => sample::by_rejecting_repeats(random, population, count),
        None => sample::without_replacement(random, population, count),
    })?;
    result.reals_mut().iter_mut().zip(positions).for_each(|(slot, position)| *slot = (position + 1) as f64);
    rt.heap.coerce(result, ty)
}

pub type SharedCopies = std::rc::Rc<Copies>;
