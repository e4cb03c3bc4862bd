//! Strategies for text.

pub use super::addresses::{Address, email, hostname, url};
#[cfg(feature = "abnf")]
pub use crate::strategy::catalog::abnf::{AbnfBytes, AbnfText, abnf, bytes_abnf};
#[cfg(feature = "regex")]
pub use crate::strategy::catalog::regex::{RegexBytes, RegexText, bytes_regex, regex};
pub use crate::strategy::catalog::string::{Text, string};
