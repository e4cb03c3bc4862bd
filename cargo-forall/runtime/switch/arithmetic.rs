//! The probes for arithmetic and bitwise operators. They read the operands, if those are primitive
//! numbers, to see whether swapping the operator would change the result.

use core::any::TypeId;
use core::marker::PhantomData;
use core::{mem, ptr};

use super::layout::Reach;
use super::probes::{needs_comparing, reach, visit};

/// Returns whether the mutant of an operator is on, and records whether it would change the result.
/// `operators` are the first characters of the original operator and of its replacement.
///
/// The function has no trait bounds, so that it cannot disturb type inference.
pub fn operands<L, R>(hook: u32, operators: &[u8; 2], left: &L, right: &R) -> bool {
    // This generic function is compiled with the user's code, without optimisation, so its usual
    // path makes few calls.
    if !needs_comparing(hook) {
        return visit(hook, Reach::Same);
    }
    let left = Operand::of(left);
    let right = Operand::of(right);
    visit(hook, difference(operators, &left, &right))
}

/// A reference to a value of any type, which can be read if it turns out to be a primitive.
struct Operand<'a> {
    /// The ID of the value's type, with all of its lifetimes taken as `'static`.
    id: TypeId,
    address: *const (),
    life: PhantomData<&'a ()>,
}

#[derive(Clone, Copy)]
enum Number {
    Integer(i128),
    Float(f64),
}

trait Identified {
    fn id(&self) -> TypeId
    where
        Self: 'static;
}

impl<T> Identified for PhantomData<T> {
    fn id(&self) -> TypeId
    where
        Self: 'static,
    {
        TypeId::of::<T>()
    }
}

impl<'a> Operand<'a> {
    fn of<T>(value: &'a T) -> Self {
        // SAFETY: only a lifetime changes, of an object that holds nothing.
        let ty = unsafe {
            mem::transmute::<&dyn Identified, &(dyn Identified + 'static)>(&PhantomData::<T>)
        };
        Self { id: ty.id(), address: ptr::from_ref(value).cast(), life: PhantomData }
    }

    /// A copy of the value, or `None` if it is neither a `T` nor a reference to one.
    fn read<T: Copy + 'static>(&self) -> Option<T> {
        // SAFETY: the value has this type but for its lifetime, and a `T` is copied out at once.
        unsafe {
            if self.id == TypeId::of::<T>() {
                Some(*self.address.cast::<T>())
            } else if self.id == TypeId::of::<&T>() {
                Some(**self.address.cast::<&T>())
            } else {
                None
            }
        }
    }

    fn number(&self) -> Option<Number> {
        macro_rules! read {
            ($($kind:ident: $($ty:ty)*;)*) => {
                $($(if let Some(value) = self.read::<$ty>() {
                    return value.try_into().ok().map(Number::$kind);
                })*)*
            };
        }
        read! {
            Integer: bool u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize;
            Float: f32 f64;
        }
        None
    }
}

fn difference(&[old, new]: &[u8; 2], left: &Operand, right: &Operand) -> Reach {
    match (left.number(), right.number()) {
        (Some(Number::Integer(l)), Some(Number::Integer(r))) => {
            reach(integer(old, l, r).is_none_or(|value| Some(value) != integer(new, l, r)))
        }
        (Some(Number::Float(l)), Some(Number::Float(r))) => {
            reach(float(old, l, r).to_bits() != float(new, l, r).to_bits())
        }
        _ => Reach::Unmeasured,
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
        difference(operators, &Operand::of(&left), &Operand::of(&right)) == Reach::Same
    }

    #[property(seed = 1)]
    fn integers_are_the_same_exactly_when_both_operators_agree(l: i8, r: i8) {
        let a = i32::from(l);
        let b = i32::from(r);
        assert_eq!(same(b"+-", l, r), a + b == a - b);
        assert_eq!(same(b"*/", &l, &r), Some(a * b) == a.checked_div(b));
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
        #[allow(non_camel_case_types)]
        struct u8;
        assert!(!same(b"+-", u8, u8));
    }
}
