//! Gives the paths through a tree of choices in a scattered order, for a domain that may turn out
//! to be too large to finish.
//!
//! Each path leaves an earlier one as near the root as it can, and continues at random. So every
//! case is as good as a random one, and a large tree reveals its size within a few cases.

use std::collections::VecDeque;
use std::rc::Rc;

use crate::choice::Domain;
use crate::source::ChoicePath;

/// The enumeration is abandoned once this many forks are open, so that its memory stays bounded.
const MAX_FORKS: usize = 100_000;

/// The forks that earlier paths have passed and that still have untaken branches, nearest the root
/// first.
#[derive(Default)]
pub(super) struct Frontier {
    forks: VecDeque<OpenFork>,
    /// The number of untaken branches in all of `forks`. Each leads to at least one case.
    untaken: u64,
    /// The depth and domain of the fork at which the latest path left the earlier ones.
    last: Option<(usize, Domain)>,
}

/// A choice of which some values have not been tried.
struct OpenFork {
    /// The values of some path that passes through this fork.
    path: Rc<[i128]>,
    depth: usize,
    domain: Domain,
    /// The value that was last taken at this fork, as an offset from the domain's minimum.
    offset: u64,
    /// The distance from one value that is taken to the next, modulo the size of the domain.
    stride: u64,
    untaken: u64,
}

impl Frontier {
    /// Adds the new forks on the latest path. Returns false if the enumeration should be abandoned:
    /// more than `room` branches would be untaken, or the same choices led to different draws than
    /// before.
    pub fn extend(&mut self, choice_path: &ChoicePath, room: u64) -> bool {
        if self.last.is_some_and(|(depth, domain)| {
            choice_path.forks.get(depth).is_none_or(|fork| fork.domain != domain)
        }) {
            return false;
        }
        let first = self.last.map_or(0, |(depth, _)| depth + 1);
        let new = choice_path
            .forks
            .iter()
            .map(|fork| fork.domain)
            .enumerate()
            .skip(first)
            .filter(|(_, domain)| domain.width() > 0);
        self.untaken += new.clone().map(|(_, domain)| domain.width() as u64).sum::<u64>();
        if self.untaken > room || self.forks.len() > MAX_FORKS {
            return false;
        }
        let path = Rc::<[i128]>::from(choice_path.values.as_slice());
        self.forks.extend(new.map(|(depth, domain)| {
            let offset = path[depth].wrapping_sub(domain.min) as u64;
            let untaken = domain.width() as u64;
            OpenFork {
                path: Rc::clone(&path),
                depth,
                domain,
                offset,
                stride: stride(untaken + 1),
                untaken,
            }
        }));
        true
    }

    /// Returns a prefix of choices with which no earlier path began, or `None` if all paths have
    /// been taken.
    pub fn next(&mut self) -> Option<Vec<i128>> {
        loop {
            let fork = self.forks.front_mut()?;
            let Some(untaken) = fork.untaken.checked_sub(1) else {
                self.forks.pop_front();
                continue;
            };
            fork.untaken = untaken;
            self.untaken -= 1;
            fork.offset = (fork.offset + fork.stride) % (fork.domain.width() as u64 + 1);
            let value = fork.domain.min.wrapping_add(fork.offset.into());
            if fork.domain.canonical(value) == value {
                self.last = Some((fork.depth, fork.domain));
                return Some([&fork.path[..fork.depth], &[value]].concat());
            }
        }
    }
}

/// A step size that visits each of `count` branches exactly once. It is near the golden section of
/// `count`, which spreads the visits most evenly.
fn stride(count: u64) -> u64 {
    fn gcd(a: u64, b: u64) -> u64 {
        if b == 0 { a } else { gcd(b, a % b) }
    }
    let golden = (count as f64 * 0.618) as u64;
    (golden..count).find(|&stride| gcd(stride, count) == 1).unwrap_or(1)
}
