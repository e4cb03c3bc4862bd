//! Floats by their classes, which `|` joins.

macro_rules! floats {
    ($($ty:ident $bits:ident),*) => {$(
        pub mod $ty {
            use std::num::FpCategory;
            use std::ops::{BitOr, BitOrAssign};

            use proptest_core::{Reject, Source, any};

            pub type BinarySearch = crate::tree::Leaf<$ty>;

            /// With no sign it is positive, and with no class it is normal.
            #[derive(Clone, Copy, Debug)]
            #[must_use = "strategies do nothing unless used"]
            pub struct Any(u8);

            pub const POSITIVE: Any = Any(1);
            pub const NEGATIVE: Any = Any(2);
            pub const NORMAL: Any = Any(4);
            pub const ZERO: Any = Any(8);
            pub const SUBNORMAL: Any = Any(16);
            pub const INFINITE: Any = Any(32);
            pub const QUIET_NAN: Any = Any(64);
            pub const SIGNALING_NAN: Any = Any(128);
            /// All but signaling NaNs.
            pub const ANY: Any = Any(127);

            impl BitOr for Any {
                type Output = Self;

                fn bitor(self, other: Self) -> Self {
                    Self(self.0 | other.0)
                }
            }

            impl BitOrAssign for Any {
                fn bitor_assign(&mut self, other: Self) {
                    *self = *self | other;
                }
            }

            const INFINITY: $bits = $ty::INFINITY.to_bits();
            const QUIET: $bits = INFINITY | 1 << ($ty::MANTISSA_DIGITS - 2);

            /// The bits of the magnitudes in each class but the normal one.
            const MAGNITUDES: [(Any, $bits, $bits); 5] = [
                (ZERO, 0, 0),
                (SUBNORMAL, 1, $ty::MIN_POSITIVE.to_bits() - 1),
                (INFINITE, INFINITY, INFINITY),
                (QUIET_NAN, QUIET, $bits::MAX >> 1),
                (SIGNALING_NAN, INFINITY + 1, QUIET - 1),
            ];

            struct Classes(Any);

            impl Classes {
                fn has(&self, class: Any) -> bool {
                    self.0.0 & class.0 != 0
                }

                fn admits(&self, value: $ty) -> bool {
                    match value.classify() {
                        FpCategory::Normal => true,
                        FpCategory::Zero => self.has(ZERO),
                        FpCategory::Subnormal => self.has(SUBNORMAL),
                        FpCategory::Infinite => self.has(INFINITE),
                        FpCategory::Nan => self.has(QUIET_NAN),
                    }
                }

                /// One of the classes that are not normal, with either sign.
                fn special(&self, source: &mut Source) -> Result<$ty, Reject> {
                    let classes = Vec::from_iter(MAGNITUDES.into_iter().filter(|it| self.has(it.0)));
                    let (_, least, most) = classes[source.draw(&(0..classes.len()))?];
                    let magnitude = $ty::from_bits(source.draw(&(least..=most))?);
                    Ok(if source.draw(&any::<bool>())? { -magnitude } else { magnitude })
                }
            }

            impl proptest_core::Strategy for Classes {
                type Value = $ty;

                fn generate(&self, source: &mut Source) -> Result<$ty, Reject> {
                    let has_normal = self.has(NORMAL) || self.0.0 < NORMAL.0;
                    let value = if !has_normal || self.has(SIGNALING_NAN) && source.draw(&(0..8))? == 7 {
                        self.special(source)?
                    } else {
                        any().prop_filter("a float of the wanted classes", |&it| self.admits(it)).generate(source)?
                    };
                    Ok(match (self.has(POSITIVE), self.has(NEGATIVE)) {
                        (true, true) => value,
                        (false, true) => -value.abs(),
                        (_, false) => value.abs(),
                    })
                }
            }

            native!([] Any => $ty, |&classes| Classes(classes));
        }
    )*};
}

floats!(f32 u32, f64 u64);
