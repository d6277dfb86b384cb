//! Machine code for the elements of vectors.

use super::emit::Emitter;
use super::emit_numbers::Number;
use super::executable::{copy_short, number_in, position_of_name, same_text, speculate_text, store_text};
use super::program::{Expression, Kind, Text, tag, word};
use crate::heap::NA_INTEGER;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F64, I32, I64};
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Value};

impl Emitter<'_> {
    pub fn element(&mut self, vector: usize, subscripts: &[Expression]) -> Number {
        let (address, position) = self.position(vector, subscripts, word::LENGTH);
        self.element_at(address, position, self.element_tag(vector))
    }

    pub fn item(&mut self, list: usize, subscripts: &[Expression]) -> Number {
        let (start, position) = self.position(list, subscripts, word::LENGTH);
        let arguments = [self.object_at(start, position), self.word_address(word::RESULT)];
        self.call_for_number(number_in as *const (), &arguments)
    }

    fn element_tag(&self, vector: usize) -> u64 {
        match self.program.variables[vector].kind {
            Kind::Boxed(ty) | Kind::Vector(ty) => tag::of(ty),
            _ => tag::NONE,
        }
    }

    fn require_below(&mut self, position: Value, limit_at: usize) {
        let limit = self.load(I64, limit_at);
        let is_within = self.builder.ins().icmp(IntCC::UnsignedLessThan, position, limit);
        self.require(is_within);
    }

    /// A subscript as a position from 0. One below 1 comes out huge.
    fn subscript(&mut self, expression: &Expression) -> Value {
        let number = self.expression(expression);
        if number.known_tag.is_none_or(|known| known == tag::LOGICAL) {
            self.require_tag(number, IntCC::NotEqual, tag::LOGICAL);
        }
        let whole = self.truncated(number);
        self.builder.ins().iadd_imm_s(whole, -1)
    }

    /// The address of a vector's elements, and the position that the subscripts pick, which is below its word `limit`.
    fn position(&mut self, vector: usize, subscripts: &[Expression], limit: usize) -> (Value, Value) {
        let at = self.program.variable_at(vector);
        let position = match subscripts {
            [] => self.integer(0),
            [index] => self.subscript(index),
            [row, column] => {
                let (row, column) = (self.subscript(row), self.subscript(column));
                self.cell(at, row, column)
            }
            [row, column, layer, ..] => {
                let [row, column, layer] = [row, column, layer].map(|subscript| self.subscript(subscript));
                // So that the products cannot wrap round. The position itself is tested below.
                self.require_below(layer, at + word::LENGTH);
                let column = self.within(column, at + word::ARRAY_COLUMNS, layer);
                self.require_below(column, at + word::LENGTH);
                self.within(row, at + word::ARRAY_ROWS, column)
            }
        };
        self.require_below(position, at + limit);
        (self.load(I64, at + word::STATE), position)
    }

    /// The position of a cell of the matrix whose words start at `at`.
    fn cell(&mut self, at: usize, row: Value, column: Value) -> Value {
        self.require_below(column, at + word::COLUMNS);
        self.within(row, at + word::ROWS, column)
    }

    /// The position of `index` along an extent, after `count` whole ones.
    fn within(&mut self, index: Value, extent_at: usize, count: Value) -> Value {
        let extent = self.load(I64, extent_at);
        let is_within = self.builder.ins().icmp(IntCC::UnsignedLessThan, index, extent);
        self.require(is_within);
        let before = self.builder.ins().imul(count, extent);
        self.builder.ins().iadd(before, index)
    }

    fn element_address(&mut self, start: Value, position: Value, own_tag: u64) -> Value {
        let offset = self.builder.ins().ishl_imm_u(position, if own_tag == tag::REAL { 3 } else { 2 });
        self.builder.ins().iadd(start, offset)
    }

    pub fn element_at(&mut self, start: Value, position: Value, own_tag: u64) -> Number {
        let address = self.element_address(start, position, own_tag);
        if own_tag == tag::REAL {
            let value = self.builder.ins().load(F64, MemFlagsData::trusted(), address, 0);
            return self.number(value, own_tag);
        }
        let whole = self.builder.ins().load(I32, MemFlagsData::trusted(), address, 0);
        let is_present = match own_tag {
            tag::LOGICAL => self.builder.ins().icmp_imm_u(IntCC::UnsignedLessThan, whole, 2),
            _ => self.builder.ins().icmp_imm_u(IntCC::NotEqual, whole, i64::from(NA_INTEGER as u32)),
        };
        self.require(is_present);
        let whole = self.builder.ins().sextend(I64, whole);
        self.whole_number(whole, own_tag)
    }

    /// A number as an element of `vector`, if that can take it and keep its type.
    fn as_element(&mut self, vector: usize, number: Number) -> Value {
        let own_tag = self.element_tag(vector);
        if own_tag == tag::REAL {
            return number.value;
        }
        self.require_tag(number, IntCC::UnsignedLessThanOrEqual, own_tag);
        let whole = self.truncated(number);
        self.builder.ins().ireduce(I32, whole)
    }

    pub fn store_element(&mut self, vector: usize, subscripts: &[Expression], value: &Expression) {
        let (number, own_tag) = (self.settled(value), self.element_tag(vector));
        // A whole field keeps its own type.
        if subscripts.is_empty() {
            self.require_tag(number, IntCC::Equal, own_tag);
        }
        let stored = self.as_element(vector, number);
        let (start, position) = self.position(vector, subscripts, word::WRITABLE_LENGTH);
        let address = self.element_address(start, position, own_tag);
        self.builder.ins().store(MemFlagsData::trusted(), stored, address, 0);
    }

    pub fn store_line(&mut self, matrix: usize, is_row: bool, index: &Expression, values: &[Expression]) {
        let numbers: Vec<Number> = values.iter().map(|value| self.settled(value)).collect();
        let (at, index) = (self.program.variable_at(matrix), self.subscript(index));
        let length = self.load(I64, at + if is_row { word::COLUMNS } else { word::ROWS });
        let fits = self.builder.ins().icmp_imm_u(IntCC::Equal, length, values.len() as i64);
        self.require(fits);
        // Nothing is stored while anything can still decline.
        let mut stores = Vec::new();
        for (along, number) in numbers.into_iter().enumerate() {
            let (start, along) = (self.load(I64, at + word::STATE), self.integer(along));
            let position = if is_row { self.cell(at, index, along) } else { self.cell(at, along, index) };
            self.require_below(position, at + word::WRITABLE_LENGTH);
            stores.push((
                self.as_element(matrix, number),
                self.element_address(start, position, self.element_tag(matrix)),
            ));
        }
        for (stored, address) in stores {
            self.builder.ins().store(MemFlagsData::trusted(), stored, address, 0);
        }
    }

    fn text(&mut self, text: &Text) -> Value {
        match text {
            Text::Constant(string) => self.integer(string.address()),
            &Text::Speculated(number) => {
                let arguments = [self.activation, self.integer(number)];
                let string = self.call(speculate_text as *const (), &arguments);
                self.require(string);
                string
            }
            Text::Element(vector, subscripts) => {
                let (start, position) = self.position(*vector, subscripts, word::LENGTH);
                self.object_at(start, position)
            }
        }
    }

    pub fn object_at(&mut self, start: Value, position: Value) -> Value {
        let offset = self.builder.ins().ishl_imm_u(position, 3);
        let address = self.builder.ins().iadd(start, offset);
        self.builder.ins().load(I64, MemFlagsData::trusted(), address, 0)
    }

    /// A vector itself, once it has been loaded.
    fn object(&mut self, vector: usize) -> Value {
        let object = self.load(I64, self.program.variable_at(vector) + word::OBJECT);
        self.require(object);
        object
    }

    pub fn position_of(&mut self, vector: usize, name: &Text) -> Number {
        let arguments = [self.object(vector), self.text(name)];
        let position = self.call(position_of_name as *const (), &arguments);
        self.whole_number(position, tag::INTEGER)
    }

    pub fn copy(&mut self, from: usize, to: usize) {
        let is_writable = self.load(I64, self.program.variable_at(to) + word::WRITABLE_LENGTH);
        self.require(is_writable);
        let arguments = [self.object(from), self.object(to)];
        let has_copied = self.call(copy_short as *const (), &arguments);
        self.require(has_copied);
    }

    pub fn same_text(&mut self, [x, y]: &[Text; 2]) -> Number {
        let texts = [self.text(x), self.text(y)];
        let answer = self.call(same_text as *const (), &texts);
        let is_known = self.builder.ins().icmp_imm_s(IntCC::SignedGreaterThanOrEqual, answer, 0);
        self.require(is_known);
        self.whole_number(answer, tag::LOGICAL)
    }

    pub fn store_text(&mut self, vector: usize, subscripts: &[Expression], value: &Text) {
        let text = self.text(value);
        self.put_string(vector, subscripts, text);
    }

    pub fn put_string(&mut self, vector: usize, subscripts: &[Expression], text: Value) {
        let (_, position) = self.position(vector, subscripts, word::WRITABLE_LENGTH);
        let object = self.object(vector);
        self.call(store_text as *const (), &[object, position, text]);
    }
}
