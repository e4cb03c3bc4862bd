//! `Arbitrary` for IP and socket addresses. An IP address is drawn as a single choice, which holds
//! its bits.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, SocketAddrV4, SocketAddrV6};

use super::{Arbitrary, any, by_conversion};
use crate::choice::{Domain, Kind};
use crate::generate::Sampler;
use crate::source::{Reject, Source};

const BITS_32: Domain = Domain { kind: Kind::Unsigned, min: 0, max: u32::MAX as i128 };
const BITS_128: Domain = Domain { kind: Kind::Unsigned, min: 0, max: u128::MAX as i128 };

/// The IPv4 networks that addresses are sampled from, each as an address and a prefix length. The
/// list has the networks that programs treat specially, and the whole address space.
const V4_NETWORKS: &[(Ipv4Addr, u32)] = &[
    (Ipv4Addr::UNSPECIFIED, 0),
    (Ipv4Addr::UNSPECIFIED, 32),
    (Ipv4Addr::BROADCAST, 32),
    (Ipv4Addr::LOCALHOST, 32),
    (Ipv4Addr::new(127, 0, 0, 0), 8),
    (Ipv4Addr::new(10, 0, 0, 0), 8),
    (Ipv4Addr::new(172, 16, 0, 0), 12),
    (Ipv4Addr::new(192, 168, 0, 0), 16),
    (Ipv4Addr::new(100, 64, 0, 0), 10),
    (Ipv4Addr::new(169, 254, 0, 0), 16),
    (Ipv4Addr::new(192, 0, 2, 0), 24),
    (Ipv4Addr::new(224, 0, 0, 0), 4),
];
const V6_NETWORKS: &[(Ipv6Addr, u32)] = &[
    (Ipv6Addr::UNSPECIFIED, 128),
    (Ipv6Addr::LOCALHOST, 128),
    (Ipv6Addr::new(0x64, 0xFF9B, 0, 0, 0, 0, 0, 0), 96),
    (Ipv6Addr::new(0x2001, 0xDB8, 0, 0, 0, 0, 0, 0), 32),
    (Ipv6Addr::new(0x2002, 0, 0, 0, 0, 0, 0, 0), 16),
    (Ipv6Addr::new(0xFC00, 0, 0, 0, 0, 0, 0, 0), 7),
    (Ipv6Addr::new(0xFE80, 0, 0, 0, 0, 0, 0, 0), 64),
    (Ipv6Addr::new(0xFF00, 0, 0, 0, 0, 0, 0, 0), 8),
];

/// Samples the host part of an address, which is its last `count` bits. The first and the last host
/// of a network come up often.
#[inline]
fn host(sampler: &mut Sampler<'_>, count: u32) -> u128 {
    let bits = match sampler.below(7) {
        0 => 0,
        1 => 1,
        2 => u128::MAX,
        _ => sampler.bits(),
    };
    bits & u128::MAX.unbounded_shr(128 - count)
}

#[inline]
fn usual_v4(sampler: &mut Sampler<'_>) -> Ipv4Addr {
    if sampler.one_in(3) {
        return Ipv4Addr::from_bits(sampler.bits() as u32);
    }
    let (network, prefix) = sampler.one_of(V4_NETWORKS);
    network | Ipv4Addr::from_bits(host(sampler, 32 - prefix) as u32)
}

#[inline]
fn usual_v6(sampler: &mut Sampler<'_>) -> Ipv6Addr {
    match sampler.below(6) {
        0 => usual_v4(sampler).to_ipv6_mapped(),
        // An address of the global unicast range.
        1 => Ipv6Addr::from_bits(1 << 125 | sampler.bits() >> 3),
        // An address with runs of zero segments, which its text form abbreviates.
        2 => {
            let bits = sampler.bits();
            let kept = sampler.below(256);
            let segments = Ipv6Addr::from_bits(bits).segments();
            std::array::from_fn::<u16, 8, _>(|at| segments[at] * (kept >> at & 1) as u16).into()
        }
        _ => {
            let (network, prefix) = sampler.one_of(V6_NETWORKS);
            network | Ipv6Addr::from_bits(host(sampler, 128 - prefix))
        }
    }
}

impl Arbitrary for Ipv4Addr {
    #[inline]
    fn arbitrary(source: &mut Source) -> Result<Self, Reject> {
        let bits = source.choose_usually(&BITS_32, &|sampler| {
            (!sampler.one_in(5)).then(|| usual_v4(sampler).to_bits().into())
        });
        Ok(Self::from_bits(bits as u32))
    }
}

impl Arbitrary for Ipv6Addr {
    #[inline]
    fn arbitrary(source: &mut Source) -> Result<Self, Reject> {
        let bits = source.choose_usually(&BITS_128, &|sampler| {
            (!sampler.one_in(5)).then(|| usual_v6(sampler).to_bits() as i128)
        });
        Ok(Self::from_bits(bits as u128))
    }
}

impl Arbitrary for SocketAddrV6 {
    #[inline]
    fn arbitrary(source: &mut Source) -> Result<Self, Reject> {
        let ip = source.draw(&any())?;
        let port = source.draw(&any())?;
        let [flow, scope] = [(); 2].map(|()| {
            source.choose_usually(&BITS_32, &|sampler| (!sampler.one_in(8)).then_some(0)) as u32
        });
        Ok(Self::new(ip, port, flow, scope))
    }
}

by_conversion! {
    [] SocketAddrV4: (Ipv4Addr, u16) => |(ip, port)| Self::new(ip, port);
    [] IpAddr: Result<Ipv4Addr, Ipv6Addr> => |either| either.map_or_else(Self::V6, Self::V4);
    [] SocketAddr: Result<SocketAddrV4, SocketAddrV6> =>
        |either| either.map_or_else(Self::V6, Self::V4);
}
