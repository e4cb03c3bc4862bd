//! Shrinking problems on structs and enums with derived strategies.

use proptest_core::prelude::*;

use crate::shrinking::{Problem, Row};

pub fn rows() -> Vec<Row> {
    vec![long_booking(), large_shape(), buried_number()]
}

#[derive(Debug, Arbitrary)]
struct Booking {
    #[strategy(0..24)]
    start: u8,
    #[strategy(start + 1..=24)]
    end: u8,
    paid: bool,
    note: Option<String>,
}

fn long_booking() -> Row {
    let minimum = Booking { start: 5, end: 13, paid: false, note: Some(String::new()) };
    Problem::new("derive, long booking", minimum, |booking| {
        let long = booking.start >= 5 && booking.end - booking.start >= 8;
        long && !booking.paid && booking.note.is_some()
    })
    .over(any::<Booking>())
}

#[derive(Debug, Arbitrary)]
enum Shape {
    Point,
    Square(u16),
    Rectangle { width: u16, height: u16 },
}

/// Fails for a shape with an area over 100. To reach the minimum, a rectangle must become a square,
/// although the simplest square passes.
fn large_shape() -> Row {
    Problem::new("derive, large shape", Shape::Square(11), |shape| {
        let (width, height) = match *shape {
            Shape::Point => (0, 0),
            Shape::Square(side) => (side, side),
            Shape::Rectangle { width, height } => (width, height),
        };
        width.saturating_mul(height) > 100
    })
    .over(any::<Shape>())
}

#[derive(Debug, Arbitrary)]
enum Json {
    Null,
    Number(i64),
    Array(Vec<Json>),
    Object(Vec<(String, Json)>),
}

impl Json {
    /// Whether a negative number lies inside at least `depth` arrays or objects.
    fn buries_negative(&self, depth: u32) -> bool {
        let inside = |inner: &Self| inner.buries_negative(depth.saturating_sub(1));
        match self {
            Self::Null => false,
            Self::Number(number) => depth == 0 && *number < 0,
            Self::Array(items) => items.iter().any(inside),
            Self::Object(fields) => fields.iter().any(|(_, value)| inside(value)),
        }
    }
}

/// Fails for a negative number nested two deep. To reach the minimum, an object must become an
/// array with the same contents.
fn buried_number() -> Row {
    let minimum = Json::Array(vec![Json::Array(vec![Json::Number(-1)])]);
    Problem::new("derive, buried number", minimum, |json| json.buries_negative(2))
        .over(any::<Json>())
}
