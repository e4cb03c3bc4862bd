//! `Arbitrary` for the buffers of the `bytes` crate.

use bytes::{Bytes, BytesMut};

use crate::strategy::arbitrary::by_conversion;

by_conversion! {
    [] Bytes: Vec<u8> => Self::from;
    [] BytesMut: Vec<u8> => |bytes| Self::from(bytes.as_slice());
}
