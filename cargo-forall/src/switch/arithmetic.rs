//! Tells whether swapping an arithmetic operator changes the value.

use core::any::type_name;
use core::ptr;

use super::layout::Reach;
use super::probes::{compared, curious, visit};

/// Whether the mutant is on. `operators` are the first characters of the original and the new one.
///
/// It has no bounds, and finds primitives by name, so that it cannot disturb type inference.
#[cfg_attr(test, allow(dead_code))]
pub fn operands<L, R>(hook: u32, operators: &[u8; 2], left: &L, right: &R) -> bool {
    // This is compiled with the user's code, unoptimised, so the usual path makes few calls.
    if curious(hook) {
        let left = (type_name::<L>(), ptr::from_ref(left).cast());
        let right = (type_name::<R>(), ptr::from_ref(right).cast());
        // SAFETY: each name is that of the type behind its pointer.
        compared(hook, unsafe { !is_same(operators, number(left), number(right)) });
    }
    visit(hook, Reach::Same)
}

/// The name of a type, and the address of such a value.
type Operand = (&'static str, *const ());

#[derive(Clone, Copy)]
enum Number {
    Integer(i128),
    Float(f64),
}

/// The name of a type that is not primitive is a path, so it cannot be mistaken for these.
unsafe fn number((name, address): Operand) -> Option<Number> {
    macro_rules! read {
        ($($kind:ident: $($ty:ty)*;)*) => {
            $($(if name == stringify!($ty) {
                // SAFETY: the name says that this is the type.
                return unsafe { *address.cast::<$ty>() }.try_into().ok().map(Number::$kind);
            })*)*
        };
    }
    read! {
        Integer: bool u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize;
        Float: f32 f64;
    }
    let name = name.strip_prefix("&mut ").or(name.strip_prefix('&'))?;
    // SAFETY: a reference starts with an address, which is followed only if the rest is primitive.
    unsafe { number((name, *address.cast())) }
}

fn is_same(&[old, new]: &[u8; 2], left: Option<Number>, right: Option<Number>) -> bool {
    match (left, right) {
        (Some(Number::Integer(l)), Some(Number::Integer(r))) => {
            integer(old, l, r).is_some_and(|value| Some(value) == integer(new, l, r))
        }
        (Some(Number::Float(l)), Some(Number::Float(r))) => {
            float(old, l, r).to_bits() == float(new, l, r).to_bits()
        }
        _ => false,
    }
}

fn integer(operator: u8, l: i128, r: i128) -> Option<i128> {
    match operator {
        b'+' => l.checked_add(r),
        b'-' => l.checked_sub(r),
        b'*' => l.checked_mul(r),
        b'/' => l.checked_div(r),
        b'%' => l.checked_rem(r),
        b'&' => Some(l & r),
        b'|' => Some(l | r),
        b'^' => Some(l ^ r),
        b'<' => l.checked_mul(2i128.checked_pow(r.try_into().ok()?)?),
        _ => l.checked_shr(r.try_into().ok()?),
    }
}

fn float(operator: u8, l: f64, r: f64) -> f64 {
    match operator {
        b'+' => l + r,
        b'-' => l - r,
        b'*' => l * r,
        b'/' => l / r,
        _ => l % r,
    }
}

#[cfg(test)]
mod tests {
    use proptest_core::prelude::*;

    use super::*;

    fn same<L, R>(operators: &[u8; 2], left: L, right: R) -> bool {
        fn read<T>(value: &T) -> Option<Number> {
            // SAFETY: the name is that of the type.
            unsafe { number((type_name::<T>(), ptr::from_ref(value).cast())) }
        }
        is_same(operators, read(&left), read(&right))
    }

    #[property(seed = 1)]
    fn integers_are_the_same_exactly_when_both_operators_agree(l: i8, r: i8) {
        let (a, b) = (i32::from(l), i32::from(r));
        assert_eq!(same(b"+-", l, r), a + b == a - b);
        assert_eq!(same(b"*/", &l, &&r), Some(a * b) == a.checked_div(b));
        assert_eq!(same(b"%/", l, r), b != 0 && a % b == a / b);
        assert_eq!(same(b"^&", l, r), a ^ b == a & b);
        assert_eq!(same(b"<>", l, r as u8 % 8), a << (r as u8 % 8) == a >> (r as u8 % 8));
    }

    #[test]
    fn floats_and_flags_are_read_and_any_other_type_differs() {
        assert!(same(b"*/", 2.5f32, 1.0f32) && !same(b"*/", 2.5, 2.0));
        assert!(same(b"|&", true, true) && !same(b"|&", true, false));
        assert!(!same(b"+-", String::new(), "") && !same(b"+-", &[0u8][..], 0));
        assert!(!same(b"+-", u128::MAX, 1u128));
    }
}
