//! Strategies for host names, email addresses and URLs.
//!
//! They are written out, and not taken from the RFCs' grammars, since those leave out limits that parsers enforce, such
//! as the length of a label and the range of a port.

use std::net::{Ipv4Addr, Ipv6Addr};
use std::sync::LazyLock;

use crate::choice::Lengths;
use crate::generate::Odds;
use crate::source::{Class, Reject, Source};
use crate::strategy::arbitrary::any;
use crate::strategy::{Strategy, from_fn};

const MAX_LABEL: usize = 63;
const MAX_HOST_NAME: usize = 253;
const MAX_LOCAL_PART: usize = 64;
const MAX_EMAIL: usize = 254;

static LETTER: LazyLock<Class> = LazyLock::new(|| letters_and(""));
static IN_LABEL: LazyLock<Class> = LazyLock::new(|| letters_and("0123456789-"));
static IN_LOCAL_PART: LazyLock<Class> =
    LazyLock::new(|| letters_and("0123456789!#$%&'*+-/=?^_`{|}~"));
static IN_USER: LazyLock<Class> = LazyLock::new(|| letters_and("0123456789-._~!$&'()*+,;="));
static IN_PATH: LazyLock<Class> = LazyLock::new(|| letters_and("0123456789-._~!$&'()*+,;=:@"));
static IN_QUERY: LazyLock<Class> = LazyLock::new(|| letters_and("0123456789-._~!$'()*+,;:@/?"));

/// A strategy for host names by RFC 1123: labels of letters, digits and inner hyphens, of up to 63 characters each and
/// 253 in all. The last label has only letters, so no name reads as an IP address, and none is Punycode.
///
/// A name may be that of a real host. Do not connect to it.
///
/// ```
/// use proptest_core::{prelude::*, string::hostname};
///
/// forall!(host in hostname() => host.split('.').all(|label| (1..=63).contains(&label.len())));
/// ```
pub fn hostname() -> Address {
    Address(|source| host_name(source, 0, MAX_HOST_NAME))
}

/// A strategy for email addresses that RFC 5321 and the HTML standard both allow. The part before the `@` has dots and
/// all the punctuation that needs no quotes, and the domain has at least two labels.
///
/// An address may be that of a real person. Do not send mail to it.
///
/// ```
/// use proptest_core::{prelude::*, string::email};
///
/// assert_eq!(Runner::new().seed(1).find(email(), |address| address.contains('+')).unwrap(), "+@a.aa");
/// ```
pub fn email() -> Address {
    Address(|source| {
        let atoms = list(source, 1, 4, |source| word(source, &IN_LOCAL_PART, 1, MAX_LOCAL_PART))?;
        let mut local_part = atoms.join(".");
        local_part.truncate(MAX_LOCAL_PART);
        let local_part = local_part.trim_end_matches('.');
        Ok(format!("{local_part}@{}", host_name(source, 1, MAX_EMAIL - local_part.len() - 1)?))
    })
}

/// A strategy for `http` and `https` URLs that RFC 3986 and the WHATWG standard both allow. The host is a name or an IP
/// address. A user, a port, a path, a query and a fragment are each there at times, with percent-encoded characters.
///
/// A URL may be that of a real server. Do not fetch it.
///
/// ```
/// use proptest_core::{prelude::*, string::url};
///
/// assert_eq!(Runner::new().seed(1).find(url(), |url| url.contains('?')).unwrap(), "http://0.0.0.0?");
/// ```
pub fn url() -> Address {
    Address(|source| {
        let scheme = ["http", "https"][source.index(2)];
        let user = optional(source, [7, 1], |source| {
            let name = encoded(source, &IN_USER)?;
            let password =
                optional(source, [1, 1], |source| Ok(format!(":{}", encoded(source, &IN_USER)?)))?;
            Ok(format!("{name}{password}@"))
        })?;
        let host = source.alternative(Odds::Weighted(&[6, 1, 1]), |source, index| match index {
            0 => host_name(source, 0, MAX_HOST_NAME),
            1 => Ok(source.draw(&any::<Ipv4Addr>())?.to_string()),
            _ => Ok(format!("[{}]", source.draw(&any::<Ipv6Addr>())?)),
        })?;
        let port =
            optional(source, [2, 1], |source| Ok(format!(":{}", source.draw(&any::<u16>())?)))?;
        let path =
            list(source, 0, usize::MAX, |source| Ok(format!("/{}", encoded(source, &IN_PATH)?)))?
                .concat();
        let query = optional(source, [1, 1], |source| {
            let pair = |source: &mut Source| {
                Ok(format!("{}={}", encoded(source, &IN_QUERY)?, encoded(source, &IN_QUERY)?))
            };
            Ok(format!("?{}", list(source, 0, usize::MAX, pair)?.join("&")))
        })?;
        let fragment =
            optional(source, [3, 1], |source| Ok(format!("#{}", encoded(source, &IN_QUERY)?)))?;
        Ok(format!("{scheme}://{user}{host}{port}{path}{query}{fragment}"))
    })
}

/// The strategy that [`hostname`], [`email`] and [`url`] return.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Address(fn(&mut Source) -> Result<String, Reject>);

impl Strategy for Address {
    type Value = String;

    fn generate(&self, source: &mut Source) -> Result<String, Reject> {
        self.0(source)
    }

    fn __may_have_user_drop(&self) -> bool {
        false
    }
}

/// Draws a host name of up to `max_len` characters, with at least `min_labels` labels before its last.
fn host_name(source: &mut Source, min_labels: usize, max_len: usize) -> Result<String, Reject> {
    let labels = list(source, min_labels, 8, label)?;
    let mut name = word(source, &LETTER, 2, MAX_LABEL)?;
    for label in labels.iter().rev() {
        if label.len() + 1 + name.len() <= max_len {
            name = format!("{label}.{name}");
        }
    }
    Ok(name)
}

fn label(source: &mut Source) -> Result<String, Reject> {
    let word = word(source, &IN_LABEL, 1, MAX_LABEL)?;
    // Two hyphens after the first two characters are reserved, as in `xn--`.
    let is_reserved = word.get(2..4) == Some("--");
    let bars_hyphen = |index| index == 0 || index == word.len() - 1 || index == 3 && is_reserved;
    Ok(word
        .char_indices()
        .map(|(index, c)| if c == '-' && bars_hyphen(index) { 'a' } else { c })
        .collect())
}

/// Draws text whose characters are members of `class`, or at times any character in percent-encoded UTF-8.
fn encoded(source: &mut Source, class: &Class) -> Result<String, Reject> {
    let character = |source: &mut Source| {
        source.alternative(Odds::Weighted(&[9, 1]), |source, index| match index {
            0 => Ok(source.member(class).to_string()),
            _ => Ok(source
                .draw(&any::<char>())?
                .to_string()
                .bytes()
                .map(|byte| format!("%{byte:02X}"))
                .collect()),
        })
    };
    Ok(list(source, 0, usize::MAX, character)?.concat())
}

fn word(source: &mut Source, class: &Class, min: usize, max: usize) -> Result<String, Reject> {
    let mut word = String::new();
    source.short_sequence(Lengths { min, max }, true, |source| {
        word.push(source.member(class));
        Ok(())
    })?;
    Ok(word)
}

fn list(
    source: &mut Source,
    min: usize,
    max: usize,
    element: impl Fn(&mut Source) -> Result<String, Reject>,
) -> Result<Vec<String>, Reject> {
    let mut elements = Vec::new();
    source.short_sequence(Lengths { min, max }, true, |source| {
        elements.push(source.draw(&from_fn(&element))?);
        Ok(())
    })?;
    Ok(elements)
}

/// Draws the empty string or else a `part`, by these `weights`.
fn optional(
    source: &mut Source,
    weights: [u32; 2],
    part: impl Fn(&mut Source) -> Result<String, Reject>,
) -> Result<String, Reject> {
    source.alternative(Odds::Weighted(&weights), |source, index| {
        if index == 0 { Ok(String::new()) } else { part(source) }
    })
}

/// The class of the ASCII letters and the characters of `others`.
fn letters_and(others: &str) -> Class {
    let mut runs =
        Vec::from_iter(others.chars().map(|other| (other, other)).chain([('A', 'Z'), ('a', 'z')]));
    runs.sort_unstable();
    Class::new(&runs).expect("the class has letters")
}
