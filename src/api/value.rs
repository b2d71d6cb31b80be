//! The values that cross between a plugin and the host.

use super::Meta;
use crate::fault::{Fallible, Fault};
use crate::text;
use std::fmt;

/// A type as the reference and the wasm ABI know it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Nothing,
    Bool,
    /// An integer that is an `i32` in wasm.
    Int,
    /// An integer that is an `i64` in wasm.
    Long,
    Float,
    /// A pointer and a length in wasm.
    Text,
    /// Any number of values, shown as text; plain text in wasm.
    Words,
    /// An integer, float, boolean or text; an `f64` in wasm.
    Any,
    /// The result of a bulk function.
    Bytes,
}

/// An argument, a result or an answer, apart from any language.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Nothing,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(String),
    /// Something that the host has no use for, by its type's name.
    Other(&'static str),
}

impl Value {
    /// The integer, also when it is written as `3.0`.
    #[inline]
    pub fn as_whole(&self) -> Option<i64> {
        match *self {
            Self::Int(whole) => Some(whole),
            Self::Float(float) if float.fract() == 0.0 && float.abs() < 9.2e18 => {
                Some(float as i64)
            }
            _ => None,
        }
    }

    /// Why this value is refused where `wanted` is needed.
    #[cold]
    pub fn mismatch(&self, wanted: &str) -> Box<Fault> {
        Fault::error(format!("must be {wanted}, not {self}"))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Nothing => out.write_str("nothing"),
            Self::Bool(flag) => write!(out, "{flag}"),
            Self::Int(whole) => write!(out, "{whole}"),
            Self::Float(float) => write!(out, "{float:?}"),
            Self::Text(string) => write!(out, "{:?}", text::shortened(string, 60)),
            Self::Other(type_name) => write!(out, "a value of type {type_name}"),
        }
    }
}

/// A runtime's view of the arguments of one call, taken in order. An error's message is
/// the cause alone.
pub trait Reader {
    /// The next argument, which the function declares as `kind`.
    fn value(&mut self, kind: Kind) -> Fallible<Value>;

    /// The next argument, as an integer. Runtimes override this with a fast path.
    #[inline(always)]
    fn whole(&mut self, kind: Kind) -> Fallible<i64> {
        let value = self.value(kind)?;
        value
            .as_whole()
            .ok_or_else(|| value.mismatch("a whole number"))
    }
}

/// One parameter of a host function.
pub trait Arg: Sized {
    const KIND: Kind;

    fn read(reader: &mut impl Reader) -> Fallible<Self>;
}

impl Arg for i64 {
    const KIND: Kind = Kind::Long;

    #[inline(always)]
    fn read(reader: &mut impl Reader) -> Fallible<Self> {
        reader.whole(Kind::Long)
    }
}

impl Arg for i32 {
    const KIND: Kind = Kind::Int;

    #[inline(always)]
    fn read(reader: &mut impl Reader) -> Fallible<Self> {
        let whole = reader.whole(Kind::Int)?;
        Self::try_from(whole).map_err(|_| Value::Int(whole).mismatch("within ±2147483647"))
    }
}

impl Arg for bool {
    const KIND: Kind = Kind::Bool;

    fn read(reader: &mut impl Reader) -> Fallible<Self> {
        match reader.value(Kind::Bool)? {
            Value::Bool(flag) => Ok(flag),
            other => Err(other.mismatch("true or false")),
        }
    }
}

impl Arg for f64 {
    const KIND: Kind = Kind::Float;

    fn read(reader: &mut impl Reader) -> Fallible<Self> {
        match reader.value(Kind::Float)? {
            Value::Float(float) => Ok(float),
            Value::Int(whole) => Ok(whole as f64),
            other => Err(other.mismatch("a number")),
        }
    }
}

impl Arg for String {
    const KIND: Kind = Kind::Text;

    fn read(reader: &mut impl Reader) -> Fallible<Self> {
        match reader.value(Kind::Text)? {
            Value::Text(string) => Ok(string),
            other => Err(other.mismatch("text")),
        }
    }
}

/// All of a call's arguments, shown as text.
pub struct Words(pub String);

impl Arg for Words {
    const KIND: Kind = Kind::Words;

    fn read(reader: &mut impl Reader) -> Fallible<Self> {
        String::read(reader).map(Self)
    }
}

impl Arg for Value {
    const KIND: Kind = Kind::Any;

    fn read(reader: &mut impl Reader) -> Fallible<Self> {
        reader.value(Kind::Any)
    }
}

/// All the parameters of a host function, as a tuple.
pub trait Args: Sized {
    const KINDS: &'static [Kind];

    fn read(reader: &mut impl Reader, meta: &Meta) -> Fallible<Self>;
}

#[cold]
fn bad_argument(meta: &Meta, index: usize, cause: &Fault) -> Box<Fault> {
    let parameter = meta.parameters().nth(index).unwrap_or_default();
    Fault::error(format!(
        "{}: `{parameter}` {}",
        meta.signature, cause.message
    ))
}

macro_rules! tuple_args {
    ($($index:literal $arg:ident),*) => {
        impl<$($arg: Arg),*> Args for ($($arg,)*) {
            const KINDS: &'static [Kind] = &[$($arg::KIND),*];

            #[inline(always)]
            fn read(_reader: &mut impl Reader, _meta: &Meta) -> Fallible<Self> {
                Ok(($($arg::read(_reader).map_err(|cause| bad_argument(_meta, $index, &cause))?,)*))
            }
        }
    };
}

tuple_args!();
tuple_args!(0 A);
tuple_args!(0 A, 1 B);
tuple_args!(0 A, 1 B, 2 C);
tuple_args!(0 A, 1 B, 2 C, 3 D);
tuple_args!(0 A, 1 B, 2 C, 3 D, 4 E);

/// The result of a host function.
pub trait Output {
    const KIND: Kind;

    fn into_value(self) -> Value;
}

macro_rules! output {
    ($type:ty, $kind:ident, $convert:expr) => {
        impl Output for $type {
            const KIND: Kind = Kind::$kind;

            #[inline(always)]
            fn into_value(self) -> Value {
                $convert(self)
            }
        }
    };
}

output!((), Nothing, |()| Value::Nothing);
output!(bool, Bool, Value::Bool);
output!(i32, Int, |whole| Value::Int(i64::from(whole)));
output!(i64, Long, Value::Int);
output!(String, Text, Value::Text);
output!(Value, Any, std::convert::identity);
