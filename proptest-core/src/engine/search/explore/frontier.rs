//! The paths of a tree of choices in a scattered order, for when it may prove too large to finish.
//!
//! Each path leaves an earlier one as near the root as it can, and goes on at random. So every case
//! is as good as a random one, and a large tree shows its size within a few.

use std::collections::VecDeque;
use std::rc::Rc;

use crate::choice::Domain;
use crate::source::Trail;

/// Past this many open forks we give up, so that memory stays bounded.
const MOST_FORKS: usize = 100_000;

#[derive(Default)]
pub(super) struct Frontier {
    forks: VecDeque<OpenFork>,
    /// How many branches of those are untaken. Each has at least one leaf.
    untaken: u64,
    /// The depth and the domain of the fork at which the last path ended.
    last: Option<(usize, Domain)>,
}

struct OpenFork {
    /// A path through it.
    path: Rc<[i128]>,
    depth: usize,
    domain: Domain,
    /// The offset of the branch that was last taken, and the step to the next.
    offset: u64,
    stride: u64,
    untaken: u64,
}

impl Frontier {
    /// Opens the new forks of the last path, unless that leaves over `room` branches untaken, or the
    /// path did not go where it had gone before. Says whether it did.
    pub fn extend(&mut self, trail: &Trail, room: u64) -> bool {
        if self.last.is_some_and(|(depth, domain)| {
            trail.forks.get(depth).is_none_or(|it| it.domain != domain)
        }) {
            return false;
        }
        let first = self.last.map_or(0, |(depth, _)| depth + 1);
        let new = trail
            .forks
            .iter()
            .map(|fork| fork.domain)
            .enumerate()
            .skip(first)
            .filter(|(_, it)| it.width() > 0);
        self.untaken += new.clone().map(|(_, domain)| domain.width() as u64).sum::<u64>();
        if self.untaken > room || self.forks.len() > MOST_FORKS {
            return false;
        }
        let path = Rc::<[i128]>::from(trail.values.as_slice());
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

    /// The start of a path that no earlier one began with.
    pub fn next(&mut self) -> Option<Vec<i128>> {
        loop {
            let fork = self.forks.front_mut()?;
            let Some(untaken) = fork.untaken.checked_sub(1) else {
                self.forks.pop_front();
                continue;
            };
            (fork.untaken, self.untaken) = (untaken, self.untaken - 1);
            fork.offset = (fork.offset + fork.stride) % (fork.domain.width() as u64 + 1);
            let value = fork.domain.min.wrapping_add(fork.offset.into());
            if fork.domain.canonical(value) == value {
                self.last = Some((fork.depth, fork.domain));
                return Some([&fork.path[..fork.depth], &[value]].concat());
            }
        }
    }
}

/// A step that visits each of `count` branches once. Near the golden section, it spreads them most evenly.
fn stride(count: u64) -> u64 {
    fn gcd(a: u64, b: u64) -> u64 {
        if b == 0 { a } else { gcd(b, a % b) }
    }
    let golden = (count as f64 * 0.618) as u64;
    (golden..count).find(|&stride| gcd(stride, count) == 1).unwrap_or(1)
}
