//! The messages of a service that keeps the stock of shops. The store and the API both use them.

#[cfg(feature = "testing")]
pub mod testing;

use serde::{Deserialize, Serialize};

/// A product's code: 1 to 12 ASCII letters, digits and hyphens. Codes that differ in case are different products.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Sku(String);

impl Sku {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for Sku {
    type Error = &'static str;

    fn try_from(code: String) -> Result<Self, Self::Error> {
        let is_valid = (1..=12).contains(&code.len())
            && code.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
        if is_valid { Ok(Self(code)) } else { Err("not a product code") }
    }
}

/// Some units of one product.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Line {
    pub sku: Sku,
    pub count: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "op", rename_all = "snake_case")]
pub enum Request {
    /// Adds to the stock.
    Receive(Line),
    /// Takes all of these lines from the stock, or none.
    Order {
        lines: Vec<Line>,
    },
    Count {
        sku: Sku,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Response {
    Done,
    InStock(u64),
    /// The order was refused, and this is the first product that ran out.
    Lacks(Sku),
    /// The request could not be read, for this reason.
    Invalid(String),
}

#[cfg(test)]
mod tests {
    use proptest_core::bridges::from_serde;
    use proptest_core::laws;

    use super::*;

    /// The types need nothing but their serde derives, and every `Sku` that is made is a valid one.
    #[test]
    fn messages_survive_json() {
        laws::round_trip(
            from_serde::<(Request, Response)>(),
            |messages| serde_json::to_string(&messages).unwrap(),
            |json| serde_json::from_str(&json).unwrap(),
        );
    }
}
