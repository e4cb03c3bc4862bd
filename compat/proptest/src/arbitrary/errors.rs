//! Implements `Arbitrary` for the error types of the standard library.

use std::char::{CharTryFromError, DecodeUtf16Error, ParseCharError};
use std::ffi::{CStr, FromBytesWithNulError, IntoStringError, OsString};
use std::io::{self, ErrorKind};
use std::net::{AddrParseError, IpAddr};
use std::num::{ParseFloatError, ParseIntError, TryFromIntError};
use std::path::{Path, StripPrefixError};
use std::str::{ParseBoolError, Utf8Error};
use std::string::{FromUtf16Error, FromUtf8Error};
use std::sync::mpsc::{RecvError, RecvTimeoutError, SendError, TryRecvError, TrySendError};
use std::{env, fmt};

use proptest_core::ext::{self, Chooser};

use super::{any, Arbitrary};
use crate::strategy::{Leaf, NewTree, Strategy, ValueTree};
use crate::test_runner::TestRunner;

arbitrary_constant! {
    [] fmt::Error = fmt::Error;
    [] DecodeUtf16Error = char::decode_utf16([0xDC00]).find_map(Result::err).expect("it is a lone surrogate");
    [] FromBytesWithNulError = CStr::from_bytes_with_nul(b"").unwrap_err();
    [] IntoStringError = c"\xFF".to_owned().into_string().unwrap_err();
    [] RecvError = RecvError;
    [] ParseBoolError = "".parse::<bool>().unwrap_err();
    [] ParseIntError = "".parse::<u32>().unwrap_err();
    [] ParseFloatError = "".parse::<f32>().unwrap_err();
    [] AddrParseError = "".parse::<IpAddr>().unwrap_err();
    [] TryFromIntError = u8::try_from(-1).unwrap_err();
    [] CharTryFromError = char::try_from(u32::MAX).unwrap_err();
    [] FromUtf16Error = String::from_utf16(&[0xDC00]).unwrap_err();
    [] StripPrefixError = Path::new("").strip_prefix("a").unwrap_err();
}

arbitrary_from! {
    ParseCharError = |is_long, bool| if is_long { "ab" } else { "" }.parse::<char>().unwrap_err();
    FromUtf8Error = |(start, byte, ending), (String, u8, u8)| {
        let end: &[u8] = match ending % 4 {
            0 | 1 => &[byte | 0x80],
            2 => b"\xE0\xA0\0",
            _ => b"\xF0\x90\x80\0",
        };
        String::from_utf8([start.as_bytes(), end].concat()).unwrap_err()
    };
    Utf8Error = |error, FromUtf8Error| error.utf8_error();
    io::Error = |(kind, text), (ErrorKind, Option<String>)| text.map_or(kind.into(), |text| Self::new(kind, text));
}

arbitrary! {
    [] env::VarError, (): VarErrorStrategy = |()| VarErrorStrategy(());
}

/// The default strategy of `VarError`.
#[derive(Clone, Copy, Debug)]
#[must_use = "strategies do nothing unless used"]
pub struct VarErrorStrategy(());

impl Strategy for VarErrorStrategy {
    type Tree = Leaf<env::VarError>;
    type Value = env::VarError;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        let Some(text) = any::<Option<String>>().new_tree(runner)?.current() else {
            return Ok(Leaf(env::VarError::NotPresent));
        };
        // Random cases always make this last choice true. A saved case that lacks it keeps its text.
        let is_broken =
            runner.draw(&ext::prefer(proptest_core::any(), |&is_broken: &bool| is_broken))?;
        Ok(Leaf(env::VarError::NotUnicode(if is_broken { not_unicode(text) } else { text.into() })))
    }
}

/// Returns `text` followed by something that is not Unicode, on a platform whose strings can hold that.
fn not_unicode(text: String) -> OsString {
    #[cfg(unix)]
    return std::os::unix::ffi::OsStringExt::from_vec([text.as_bytes(), b"\xFF"].concat());
    #[cfg(windows)]
    return std::os::windows::ffi::OsStringExt::from_wide(&Vec::from_iter(
        text.encode_utf16().chain([0xDC00]),
    ));
    #[cfg(not(any(unix, windows)))]
    text.into()
}

arbitrary_wrapper! {
    [A: Arbitrary] SendError<A> = |value, A| Self(value);
}

arbitrary_wrapper_with! {
    [] TrySendError<A> = |value, is_full: bool| if is_full { Self::Full(value) } else { Self::Disconnected(value) };
}

arbitrary_enum! {
    RecvTimeoutError = [Disconnected, Timeout];
    TryRecvError = [Disconnected, Empty];
    ErrorKind = [
        NotFound, PermissionDenied, ConnectionRefused, ConnectionReset, ConnectionAborted, NotConnected,
        AddrInUse, AddrNotAvailable, BrokenPipe, AlreadyExists, WouldBlock, InvalidInput, InvalidData,
        TimedOut, WriteZero, Interrupted, Other, UnexpectedEof
    ];
}
