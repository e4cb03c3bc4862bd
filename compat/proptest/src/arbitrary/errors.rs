//! Implements `Arbitrary` for the error types of the standard library.

use std::char::{CharTryFromError, DecodeUtf16Error, ParseCharError};
use std::ffi::{CStr, FromBytesWithNulError, IntoStringError};
use std::io::{self, ErrorKind};
use std::net::{AddrParseError, IpAddr};
use std::num::{ParseFloatError, ParseIntError, TryFromIntError};
use std::path::{Path, StripPrefixError};
use std::str::{ParseBoolError, Utf8Error};
use std::string::{FromUtf16Error, FromUtf8Error};
use std::sync::mpsc::{RecvError, RecvTimeoutError, SendError, TryRecvError, TrySendError};
use std::{env, fmt};

use super::Arbitrary;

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
    FromUtf8Error = |(start, byte), (String, u8)| {
        String::from_utf8([start.as_bytes(), &[byte | 0x80]].concat()).unwrap_err()
    };
    Utf8Error = |error, FromUtf8Error| error.utf8_error();
    env::VarError = |text, Option<String>| text.map_or(Self::NotPresent, |text| Self::NotUnicode(text.into()));
    io::Error = |(kind, text), (ErrorKind, Option<String>)| text.map_or(kind.into(), |text| Self::new(kind, text));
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
