//! Strategies for floats by sign and class (normal, zero, subnormal, infinite, NaN). Combine the
//! constants with `|`.

macro_rules! floats {
    ($($ty:ident $bits:ident),*) => {$(
        pub mod $ty {
            use std::num::FpCategory;
            use std::ops::{BitOr, BitOrAssign};

            use proptest_core::{Reject, Source, any};

            pub type BinarySearch = crate::tree::Leaf<$ty>;

            /// A set of signs and classes. If it has no sign, values are positive. If it has no
            /// class, they are normal.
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
            /// Every sign and class, except signaling NaNs.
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
            /// The bits of the smallest positive quiet NaN.
            const MIN_QUIET_NAN: $bits = INFINITY | 1 << ($ty::MANTISSA_DIGITS - 2);

            const MAX_PAYLOAD: $bits = ($bits::MAX >> 1) - MIN_QUIET_NAN;

            /// Each class other than `NORMAL`, with the lowest and the highest bit pattern of its
            /// positive values.
            const MAGNITUDES: [(Any, $bits, $bits); 5] = [
                (ZERO, 0, 0),
                (SUBNORMAL, 1, $ty::MIN_POSITIVE.to_bits() - 1),
                (INFINITE, INFINITY, INFINITY),
                (QUIET_NAN, MIN_QUIET_NAN, $bits::MAX >> 1),
                (SIGNALING_NAN, INFINITY + 1, MIN_QUIET_NAN - 1),
            ];

            /// The forall strategy that generates the floats of an [`Any`].
            struct Classes(Any);

            impl Classes {
                fn has(&self, class: Any) -> bool {
                    self.0.0 & class.0 != 0
                }

                /// Returns true if `value` is normal, or belongs to a requested class. The sign is
                /// ignored.
                fn admits(&self, value: $ty) -> bool {
                    match value.classify() {
                        FpCategory::Normal => true,
                        FpCategory::Zero => self.has(ZERO),
                        FpCategory::Subnormal => self.has(SUBNORMAL),
                        FpCategory::Infinite => self.has(INFINITE),
                        FpCategory::Nan => self.has(QUIET_NAN),
                    }
                }

                /// Draws a value of either sign from one of the requested classes other than
                /// `NORMAL`.
                fn draw_non_normal(&self, source: &mut Source) -> Result<$ty, Reject> {
                    let classes = Vec::from_iter(MAGNITUDES.into_iter().filter(|&(class, ..)| self.has(class)));
                    let (_, lowest, highest) = classes[source.draw(&(0..classes.len()))?];
                    let magnitude = $ty::from_bits(source.draw(&(lowest..=highest))?);
                    Ok(if source.draw(&any::<bool>())? { -magnitude } else { magnitude })
                }
            }

            impl proptest_core::Strategy for Classes {
                type Value = $ty;

                fn generate(&self, source: &mut Source) -> Result<$ty, Reject> {
                    let has_normal = self.has(NORMAL) || self.0.0 < NORMAL.0;
                    let value = if !has_normal || self.has(SIGNALING_NAN) && source.draw(&(0..8))? == 7 {
                        self.draw_non_normal(source)?
                    } else {
                        let value = any().prop_filter("a float of the wanted classes", |&value| self.admits(value)).generate(source)?;
                        // The engine has one NaN of each sign, so the payload is a choice of its own.
                        let payload = if value.is_nan() { source.draw(&(0..=MAX_PAYLOAD))? } else { 0 };
                        $ty::from_bits(value.to_bits() | payload)
                    };
                    Ok(match (self.has(POSITIVE), self.has(NEGATIVE)) {
                        (true, true) => value,
                        (false, true) => -value.abs(),
                        (_, false) => value.abs(),
                    })
                }
            }

            delegate_strategy!([] Any => $ty, |&classes| Classes(classes));
        }
    )*};
}

floats!(f32 u32, f64 u64);
