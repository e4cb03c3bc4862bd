//! Implements `Arbitrary` for times, network addresses, paths, and OS and C strings.

use std::env;
use std::ffi::{CString, OsString};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV4, SocketAddrV6};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use proptest_core::collection::vec;
use proptest_core::ext::{Chooser, platform};

use super::{Arbitrary, Shrinks, part};
use crate::generator::Gen;

arbitrary_wrapper! {
    [] OsString: String = |text| text.into(), |text| text.to_string_lossy().into_owned();
    [] Ipv4Addr: [u8; 4] = |octets| octets.into(), |address| address.octets();
    [] Ipv6Addr: [u16; 8] = |segments| segments.into(), |address| address.segments();
    [] IpAddr: Result<Ipv4Addr, Ipv6Addr> = |address| address.map_or_else(Self::V6, Self::V4), |address| match *address {
        Self::V4(address) => Ok(address),
        Self::V6(address) => Err(address),
    };
    [] SocketAddr: (IpAddr, u16) = |parts| parts.into(), |address| (address.ip(), address.port());
    [] SocketAddrV4: (Ipv4Addr, u16) = |(address, port)| Self::new(address, port), |address| (*address.ip(), address.port());
    [] SocketAddrV6: (Ipv6Addr, u16, u32, u32) = |(address, port, flow, scope)| Self::new(address, port, flow, scope),
        |address| (*address.ip(), address.port(), address.flowinfo(), address.scope_id());
    [] SystemTime: (bool, Duration) = |(is_before, distance)| {
        let time = if is_before { Self::UNIX_EPOCH.checked_sub(distance) } else { Self::UNIX_EPOCH.checked_add(distance) };
        time.unwrap_or(Self::UNIX_EPOCH)
    }, |time| time.duration_since(Self::UNIX_EPOCH).map_or_else(|before| (true, before.duration()), |after| (false, after));
}

/// As in quickcheck, the whole seconds are below the generator's size, and the fraction is below a
/// millisecond.
impl Arbitrary for Duration {
    fn arbitrary(g: &mut Gen) -> Self {
        Self::new(g.value(&g.sizes()) as u64, g.value(&(0..1_000_000)))
    }

    fn shrink(&self) -> Shrinks<Self> {
        let parts = (self.as_secs(), self.subsec_nanos());
        Box::new(parts.shrink().map(|(seconds, nanoseconds)| Self::new(seconds, nanoseconds)))
    }
}

/// In half of all calls, as in quickcheck, returns the choices of under `size` bytes that are UTF-8 text.
/// `below` gives random numbers.
fn text_choices(below: &mut dyn FnMut(usize) -> usize, size: usize) -> Vec<i128> {
    /// The first code point that is too large for each length of an encoded character.
    const ENDS: [usize; 4] = [0x80, 0x800, 0x1_0000, 0x11_0000];
    if below(2) == 0 {
        return Vec::new();
    }
    let length = below(size.max(1));
    let mut text = String::new();
    while text.len() < length {
        let end = ENDS[below(ENDS.len().min(length - text.len()))];
        text.extend(char::from_u32(1 + below(end - 1) as u32));
    }
    std::iter::once(length as i128).chain(text.bytes().map(i128::from)).collect()
}

impl Arbitrary for CString {
    fn arbitrary(g: &mut Gen) -> Self {
        let size = g.size();
        g.supply().suggest(|below| text_choices(below, size));
        Self::new(g.value(&vec(1..=u8::MAX, g.sizes()))).expect("no byte is 0")
    }

    fn shrink(&self) -> Shrinks<Self> {
        Box::new(self.as_bytes().to_vec().shrink().filter_map(|bytes| Self::new(bytes).ok()))
    }
}

impl Arbitrary for PathBuf {
    fn arbitrary(g: &mut Gen) -> Self {
        let mut path = match g.index(7) {
            at @ 0..4 => ["", ".", "..", "../../.."][at].into(),
            _ if !platform::can_read_files() => "/".into(),
            4 => env::temp_dir(),
            5 => env::current_dir().unwrap_or_default(),
            _ => env::home_dir().unwrap_or_default(),
        };
        path.extend(part::<Vec<OsString>>(g));
        path
    }

    fn shrink(&self) -> Shrinks<Self> {
        let normalized =
            Some(Self::from_iter(self)).filter(|path| path.as_os_str() != self.as_os_str());
        Box::new(self.parent().map(Self::from).into_iter().chain(normalized))
    }
}
