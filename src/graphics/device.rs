//! One device: its memory, which C shares, and the calls of its methods.

use super::Point;
use super::layout::{Context, DevDesc, GEDevDesc, SystemCallback, SystemDesc, Tail};
use super::table::Table;
use crate::eval::Runtime;
use crate::guard::Result;
use crate::heap::Sexp;
use std::cell::Cell;
use std::ffi::{CStr, c_int, c_void};
use std::rc::Rc;

#[derive(Clone, Copy)]
pub enum Axis {
    X,
    Y,
}

#[derive(Clone, Copy)]
pub enum Unit {
    Device,
    Fraction,
    Inches,
    Centimetres,
}

/// What the engine tells a drawing system.
#[derive(Clone, Copy)]
pub enum Event {
    Init = 0,
    Finalise = 1,
    Save = 2,
    Copy = 3,
    SaveSnapshot = 4,
    RestoreSnapshot = 5,
    Restore = 6,
    Check = 7,
}

/// What to do with a path. A fill has its rule.
#[derive(Clone, Copy)]
pub enum Paint {
    Stroke,
    Fill(c_int),
    FillStroke(c_int),
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Metric {
    pub ascent: f64,
    pub descent: f64,
    pub width: f64,
}

/// Owns a device's structures, which therefore last as long as any `Device` for them.
pub(super) struct Memory {
    pub(super) head: *mut GEDevDesc,
    tail: *mut Tail,
    /// A preserved cell that keeps the display list alive.
    root: Sexp,
    /// How many of the device's methods are running.
    depth: Cell<usize>,
    /// The process that opened it.
    pub(super) process: u32,
}

impl Drop for Memory {
    fn drop(&mut self) {
        // SAFETY: `Device::create` allocated the first, and devices hand theirs over to be freed.
        unsafe {
            crate::check::free_block((*self.head).device.cast());
            crate::check::free_block(self.head.cast());
        }
    }
}

#[derive(Clone)]
pub struct Device<'r> {
    pub(super) rt: &'r Runtime,
    pub(super) memory: Rc<Memory>,
}

/// Reads a field of the device's description.
macro_rules! field {
    ($device:expr, $name:ident) => {{
        let description = $device.description();
        // SAFETY: the memory lives as long as the `Device`, and no reference to it is kept.
        unsafe { (*description).$name }
    }};
}

/// Calls a method, or gives an error that names it.
macro_rules! call {
    ($device:expr, $name:ident($($arg:expr),*)) => {{
        let description = $device.description();
        let method = field!($device, $name)
            .ok_or_else(|| error!("the graphics device has no '{}' method", stringify!($name)))?;
        // SAFETY: the method has this signature, and what its arguments point to outlives the call.
        $device.while_busy(|| $device.rt.heap.foreign(move || unsafe { method($($arg,)* description) }))
    }};
}

/// Declares the reader and the writer of one of the engine's own flags.
macro_rules! flags {
    ($($part:ident.$name:ident, $set:ident;)*) => {$(
        pub fn $name(&self) -> bool {
            // SAFETY: as in `field`.
            unsafe { (*self.memory.$part).$name != 0 }
        }
        pub fn $set(&self, on: bool) {
            // SAFETY: as in `field`.
            unsafe { (*self.memory.$part).$name = on.into() }
        }
    )*};
}

impl<'r> Device<'r> {
    /// # Safety
    /// `description` must be filled in, and come from `malloc`. The device takes it over.
    pub unsafe fn create(rt: &'r Runtime, description: *mut DevDesc) -> Result<Self> {
        let tail_offset = size_of::<GEDevDesc>() + if super::version(rt) >= 17 { size_of::<usize>() } else { 0 };
        // SAFETY: the caller's promise, and the allocation has room for both parts.
        let (head, tail) = unsafe {
            let head = libc::calloc(1, tail_offset + size_of::<Tail>()).cast::<GEDevDesc>();
            if head.is_null() {
                bail!("not enough memory to allocate device");
            }
            head.write(GEDevDesc {
                device: description,
                display_list_on: (*description).display_list_on,
                display_list: Sexp::NIL,
                last_operation: Sexp::NIL,
                saved_snapshot: Sexp::NIL,
                is_dirty: 0,
                is_recording: 1,
            });
            if (*description).event_env.is_null_pointer() {
                (*description).event_env = Sexp::NIL;
            }
            let tail = head.byte_add(tail_offset).cast::<Tail>();
            (*tail).asks = (rt.heap.as_logical(rt.options.get("device.ask.default")) == 1).into();
            (head, tail)
        };
        let root = rt.heap.preserve(rt.heap.cons(Sexp::NIL, Sexp::NIL));
        let memory = Rc::new(Memory { head, tail, root, depth: Cell::new(0), process: std::process::id() });
        Table::of(rt).created.borrow_mut().push(memory.clone());
        Ok(Self { rt, memory })
    }

    /// Ends each system's state, and lets go of the memory.
    pub fn destroy(&self) -> Result<()> {
        let ended = (0..super::layout::MAX_SYSTEMS).try_for_each(|system| self.remove_system(system));
        Table::of(self.rt).created.borrow_mut().retain(|memory| !Rc::ptr_eq(memory, &self.memory));
        self.rt.heap.unpreserve(self.memory.root);
        ended
    }

    pub fn address(&self) -> *mut GEDevDesc {
        self.memory.head
    }

    pub fn description(&self) -> *mut DevDesc {
        // SAFETY: as in `field`.
        unsafe { (*self.memory.head).device }
    }

    flags! {
        head.is_dirty, set_dirty;
        head.is_recording, set_recording;
        tail.is_appending, set_appending;
    }

    pub(super) fn keeps_display_list(&self) -> bool {
        // SAFETY: as in `field`.
        unsafe { (*self.memory.head).display_list_on != 0 }
    }

    /// The display list, and its last cell.
    pub(super) fn display_list(&self) -> (Sexp, Sexp) {
        (self.memory.root.car(), self.memory.root.cdr())
    }

    pub(super) fn set_display_list(&self, list: Sexp, last: Sexp) {
        self.memory.root.set_car(list);
        self.memory.root.set_cdr(last);
        // SAFETY: as in `field`.
        unsafe { ((*self.memory.head).display_list, (*self.memory.head).last_operation) = (list, last) }
    }

    /// Runs `body`, during which R code cannot close the device under the C code that is using it.
    pub fn while_busy<T>(&self, body: impl FnOnce() -> Result<T>) -> Result<T> {
        self.memory.depth.update(|depth| depth + 1);
        let result = crate::guard::contain(body);
        self.memory.depth.update(|depth| depth - 1);
        result
    }

    pub(super) fn is_busy(&self) -> bool {
        self.memory.depth.get() > 0
    }

    fn system(&self, number: usize) -> *mut SystemDesc {
        // SAFETY: as in `field`.
        unsafe { (*self.memory.tail).systems[number] }
    }

    pub fn system_state(&self, number: usize) -> *mut c_void {
        // SAFETY: `add_system` made it.
        unsafe { self.system(number).as_ref() }.map_or(std::ptr::null_mut(), |system| system.state)
    }

    pub(super) fn add_system(&self, number: usize, callback: SystemCallback) -> Result<()> {
        if !self.system(number).is_null() {
            return Ok(());
        }
        let system = Box::into_raw(Box::new(SystemDesc { state: std::ptr::null_mut(), callback }));
        // SAFETY: as in `field`.
        unsafe { (*self.memory.tail).systems[number] = system };
        self.tell(number, Event::Init as c_int, Sexp::NIL).map(drop)
    }

    pub(super) fn remove_system(&self, number: usize) -> Result<()> {
        if !self.system(number).is_null() {
            self.tell(number, Event::Finalise as c_int, Sexp::NIL)?;
            // SAFETY: `add_system` made the box, and this is the only pointer to it.
            unsafe { drop(Box::from_raw(std::mem::take(&mut (*self.memory.tail).systems[number]))) };
        }
        Ok(())
    }

    /// Gives an event to one system, if there is one of that number.
    fn tell(&self, number: usize, event: c_int, data: Sexp) -> Result<Option<Sexp>> {
        // SAFETY: `add_system` made it.
        let Some(callback) = unsafe { self.system(number).as_ref() }.map(|system| system.callback) else {
            return Ok(None);
        };
        let head = self.memory.head;
        // SAFETY: the callback has this signature.
        let answer = self.while_busy(|| self.rt.heap.foreign(move || unsafe { callback(event, head, data) }))?;
        Ok(Some(self.rt.heap.hold(answer)))
    }

    /// Gives an event to every system, and collects their answers.
    pub fn tell_systems(&self, event: c_int, data: Sexp) -> Result<Vec<Sexp>> {
        (0..super::layout::MAX_SYSTEMS).filter_map(|number| self.tell(number, event, data).transpose()).collect()
    }
}

/// What the device says of itself.
impl Device<'_> {
    pub(super) fn extent(&self) -> [[f64; 2]; 2] {
        field!(self, extent)
    }

    pub(super) fn clip_extent(&self) -> [[f64; 2]; 2] {
        field!(self, clip_extent)
    }

    pub(super) fn can_clip(&self) -> bool {
        field!(self, can_clip) != 0
    }

    /// Whether the device wants shapes whole, however far outside the page they go.
    pub(super) fn clips_everything(&self) -> bool {
        field!(self, version) >= 14 && field!(self, clips_everything) != 0
    }

    /// 0 if the device only starts text at a point, 1 if it also centres and ends it there, and 2 for any fraction.
    pub(super) fn can_adjust(&self) -> c_int {
        field!(self, can_adjust)
    }

    pub(super) fn centre_offset(&self) -> f64 {
        field!(self, character_offset)[1]
    }

    pub(super) fn wants_utf8_symbols(&self) -> bool {
        field!(self, wants_utf8_symbols) == 1
    }

    pub(super) fn has_utf8(&self) -> bool {
        field!(self, has_utf8) == 1
    }

    pub(super) fn line_spacing(&self, gc: &Context) -> f64 {
        gc.line_height * gc.cex * field!(self, character_size)[1] * gc.point_size / field!(self, start_point_size)
    }

    pub fn length_in(&self, unit: Unit, axis: Axis, length: f64) -> f64 {
        let [start, end] = self.extent()[axis as usize];
        let inches = length * field!(self, inches_per_unit)[axis as usize];
        match unit {
            Unit::Device => length,
            Unit::Fraction => length / (end - start),
            Unit::Inches => inches,
            Unit::Centimetres => inches * 2.54,
        }
    }

    /// The result is negative along an axis that runs backwards.
    pub fn length_from(&self, unit: Unit, axis: Axis, length: f64) -> f64 {
        let [start, end] = self.extent()[axis as usize];
        let fraction = |inches: f64| inches / field!(self, inches_per_unit)[axis as usize] / (end - start).abs();
        match unit {
            Unit::Device => length,
            Unit::Fraction => length * (end - start),
            Unit::Inches => fraction(length) * (end - start),
            Unit::Centimetres => fraction(length / 2.54) * (end - start),
        }
    }

    pub fn place_in(&self, unit: Unit, axis: Axis, place: f64) -> f64 {
        let [start, end] = self.extent()[axis as usize];
        let fraction = (place - start) / (end - start);
        match unit {
            Unit::Device => place,
            Unit::Fraction => fraction,
            _ => self.length_in(unit, axis, fraction * (end - start).abs()),
        }
    }

    pub fn place_from(&self, unit: Unit, axis: Axis, place: f64) -> f64 {
        match unit {
            Unit::Device => place,
            _ => self.extent()[axis as usize][0] + self.length_from(unit, axis, place),
        }
    }

    pub(super) fn to_inches(&self, [x, y]: Point) -> Point {
        [self.place_in(Unit::Inches, Axis::X, x), self.place_in(Unit::Inches, Axis::Y, y)]
    }

    pub(super) fn at_inches(&self, [x, y]: Point) -> Point {
        [self.place_from(Unit::Inches, Axis::X, x), self.place_from(Unit::Inches, Axis::Y, y)]
    }
}

fn columns(points: &[Point]) -> (Vec<f64>, Vec<f64>) {
    points.iter().map(|&[x, y]| (x, y)).unzip()
}

/// The device's methods. Those named `put_` draw with no clipping by the engine.
impl Device<'_> {
    pub(super) fn activate(&self) -> Result<()> {
        if field!(self, activate).is_some() { call!(self, activate()) } else { Ok(()) }
    }

    pub(super) fn deactivate(&self) -> Result<()> {
        if field!(self, deactivate).is_some() { call!(self, deactivate()) } else { Ok(()) }
    }

    pub(super) fn close(&self) -> Result<()> {
        call!(self, close())
    }

    pub fn set_mode(&self, mode: c_int) -> Result<()> {
        if field!(self, mode).is_some() { call!(self, mode(mode)) } else { Ok(()) }
    }

    pub fn new_page(&self, gc: Context) -> Result<()> {
        call!(self, new_page(&gc))
    }

    pub(super) fn put_clip(&self, [[x0, x1], [y0, y1]]: [[f64; 2]; 2]) -> Result<()> {
        if field!(self, clip).is_some() {
            call!(self, clip(x0, x1, y0, y1))?;
        }
        // SAFETY: as in `field`.
        unsafe { (*self.description()).clip_extent = [[x0.min(x1), x0.max(x1)], [y0.min(y1), y0.max(y1)]] };
        Ok(())
    }

    pub(super) fn put_line(&self, [x0, y0]: Point, [x1, y1]: Point, gc: Context) -> Result<()> {
        call!(self, line(x0, y0, x1, y1, &gc))
    }

    pub(super) fn put_rect(&self, [x0, y0]: Point, [x1, y1]: Point, gc: Context) -> Result<()> {
        call!(self, rect(x0, y0, x1, y1, &gc))
    }

    pub(super) fn put_circle(&self, [x, y]: Point, radius: f64, gc: Context) -> Result<()> {
        call!(self, circle(x, y, radius, &gc))
    }

    pub(super) fn put_polyline(&self, points: &[Point], gc: Context) -> Result<()> {
        let (x, y) = &columns(points);
        call!(self, polyline(x.len() as c_int, x.as_ptr(), y.as_ptr(), &gc))
    }

    pub(super) fn put_polygon(&self, points: &[Point], gc: Context) -> Result<()> {
        let (x, y) = &columns(points);
        call!(self, polygon(x.len() as c_int, x.as_ptr(), y.as_ptr(), &gc))
    }

    /// Warns if the device lacks an optional method.
    fn lacks<Method>(&self, method: Option<Method>, what: &str) -> bool {
        if method.is_none() {
            self.rt.heap.warn(format!("{what} is not implemented for this device"));
        }
        method.is_none()
    }

    pub(super) fn put_path(&self, rings: &[&[Point]], winding: bool, gc: Context) -> Result<()> {
        if self.lacks(field!(self, path), "path rendering") {
            return Ok(());
        }
        let (x, y) = &columns(&rings.concat());
        let sizes = &rings.iter().map(|ring| ring.len() as c_int).collect::<Vec<_>>();
        call!(self, path(x.as_ptr(), y.as_ptr(), sizes.len() as c_int, sizes.as_ptr(), winding.into(), &gc))
    }

    /// `frame` has the lower left corner and the size.
    pub fn raster(
        &self,
        image: super::raster::Image,
        frame: [Point; 2],
        angle: f64,
        smooth: bool,
        gc: Context,
    ) -> Result<()> {
        if self.lacks(field!(self, raster), "raster rendering") {
            return Ok(());
        }
        let (pixels, [columns, rows]) = (image.pixels().as_ptr(), image.size().map(|count| count as c_int));
        let [[x, y], [width, height]] = frame;
        call!(self, raster(pixels, columns, rows, x, y, width, height, angle, smooth.into(), &gc))
    }

    pub fn capture(&self) -> Result<Sexp> {
        if self.lacks(field!(self, capture), "raster capture") { Ok(Sexp::NIL) } else { call!(self, capture()) }
    }

    /// Draws the shapes that the R function `path` draws as one path.
    pub fn paint(&self, path: Sexp, paint: Paint, gc: Context) -> Result<()> {
        if field!(self, version) < 15 {
            self.rt.heap.warn("stroking and filling a path is not implemented for this device");
            return Ok(());
        }
        if self.is_appending() {
            self.rt.heap.warn("path ignored (device is already appending path)");
            return Ok(());
        }
        let draw = || match paint {
            Paint::Stroke => call!(self, stroke(path, &gc)),
            Paint::Fill(rule) => call!(self, fill(path, rule, &gc)),
            Paint::FillStroke(rule) => call!(self, fill_stroke(path, rule, &gc)),
        };
        self.set_appending(true);
        let result = draw();
        self.set_appending(false);
        result
    }

    pub fn glyphs(&self, glyphs: &[(c_int, Point)], font: Sexp, size: f64, colour: c_int, angle: f64) -> Result<()> {
        let method = if field!(self, version) >= 16 { field!(self, glyph) } else { None };
        if self.lacks(method, "glyph rendering") {
            return Ok(());
        }
        let (ids, places): &(Vec<_>, Vec<_>) = &glyphs.iter().copied().unzip();
        let (x, y) = &columns(places);
        call!(self, glyph(ids.len() as c_int, ids.as_ptr(), x.as_ptr(), y.as_ptr(), font, size, colour, angle))
    }

    /// A negative `code` is a Unicode code point.
    pub(super) fn ask_metric(&self, code: c_int, gc: Context) -> Result<Metric> {
        let mut metric = Metric::default();
        let (ascent, descent, width) = (&raw mut metric.ascent, &raw mut metric.descent, &raw mut metric.width);
        call!(self, metric(code, &gc, ascent, descent, width))?;
        Ok(metric)
    }

    pub(super) fn ask_width(&self, text: &CStr, is_utf8: bool, gc: Context) -> Result<f64> {
        if is_utf8 && self.has_utf8() {
            call!(self, width_utf8(text.as_ptr(), &gc))
        } else {
            call!(self, width(text.as_ptr(), &gc))
        }
    }

    pub(super) fn put_text(
        &self,
        text: &CStr,
        is_utf8: bool,
        at: Point,
        angle: f64,
        adjust: f64,
        gc: Context,
    ) -> Result<()> {
        if is_utf8 && self.has_utf8() {
            call!(self, text_utf8(at[0], at[1], text.as_ptr(), angle, adjust, &gc))
        } else {
            call!(self, text(at[0], at[1], text.as_ptr(), angle, adjust, &gc))
        }
    }
}
