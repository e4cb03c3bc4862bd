//! One path through the tree of all choices, and the forks on it, from which the tree is enumerated.

use super::random::CaseSeed;
use super::source::Feed;
use super::{Domain, Kind, Source};

#[derive(Clone, Debug)]
pub(crate) struct Walk {
    /// The first choices.
    pub path: Vec<i128>,
    /// The rest are random if there is a seed, and else the simplest.
    pub seed: Option<CaseSeed>,
    /// The most that the widths of the forks may multiply to. A tree whose every path keeps to it has
    /// no more leaves than that.
    pub limit: u64,
}

/// The choices of a walk, up to where it ended.
#[derive(Debug, Default)]
pub(crate) struct Trail {
    pub domains: Vec<Domain>,
    pub values: Vec<i128>,
    pub end: End,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum End {
    #[default]
    Leaf,
    /// The choices give no value, and a random case would have drawn again.
    Pruned,
    /// The tree cannot be enumerated. The case goes on at random.
    Cut(Obstacle),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Obstacle {
    TooWide,
    SizeHint,
    Recursion,
    /// Random tries were refused and forgotten, so the trail leads nowhere.
    Refusals,
    /// Threads take part, and their schedule is no choice of ours.
    Threads,
}

/// A walk under way.
pub(super) struct Walker {
    trail: Trail,
    /// The product of the widths, after each choice.
    products: Vec<u64>,
    limit: u64,
    /// After how many choices the feed turns random.
    random_after: Option<usize>,
}

impl Source {
    pub(super) fn start_walk(&mut self, Walk { path, seed, limit }: Walk) {
        self.start(seed.unwrap_or(CaseSeed::FILLER));
        let random_after = seed.map(|_| path.len());
        if random_after != Some(0) {
            self.feed = Feed::Values(path);
        }
        self.plain = false;
        self.walker =
            Some(Walker { trail: Trail::default(), products: Vec::new(), limit, random_after });
    }

    pub(crate) fn finish_walk(&mut self) -> Trail {
        self.end_walk(End::Leaf);
        self.walker.take().map(|walker| walker.trail).unwrap_or_default()
    }

    pub(crate) fn walk_end(&self) -> End {
        self.walker.as_ref().map_or(End::Leaf, |walker| walker.trail.end)
    }

    /// Notes the fork of the choice that is, or is about to be, at `position` in the log.
    pub(super) fn fork(&mut self, position: usize, domain: &Domain) {
        let Some(walker) = self.walker.as_mut().filter(|it| it.trail.end == End::Leaf) else {
            return;
        };
        // What lies past it was rewound.
        walker.products.truncate(position);
        walker.trail.domains.truncate(position);
        let width = u64::try_from(domain.width()).ok().and_then(|width| width.checked_add(1));
        let product = width.and_then(|it| it.checked_mul(*walker.products.last().unwrap_or(&1)));
        match product.filter(|&product| product <= walker.limit) {
            _ if domain.kind == Kind::Size => self.cut(Obstacle::SizeHint),
            None => self.cut(Obstacle::TooWide),
            Some(product) => {
                walker.products.push(product);
                walker.trail.domains.push(*domain);
                if walker.random_after == Some(position + 1) {
                    self.feed = Feed::Random;
                }
            }
        }
    }

    /// Ends the walk at a refused value, unless the case is wholly random and so may draw again.
    pub(super) fn prunes(&mut self) -> bool {
        if self.walker.as_ref().is_some_and(|walker| walker.random_after != Some(0)) {
            self.end_walk(End::Pruned);
        }
        self.walk_end() == End::Pruned
    }

    pub(crate) fn cut(&mut self, obstacle: Obstacle) {
        self.end_walk(End::Cut(obstacle));
    }

    fn end_walk(&mut self, end: End) {
        if let Some(Walker { trail, .. }) =
            self.walker.as_mut().filter(|it| it.trail.end == End::Leaf)
        {
            trail.end = end;
            if !matches!(end, End::Cut(_)) {
                trail.values = self.log.values().to_vec();
                trail.domains.truncate(self.log.len);
            }
            self.feed = Feed::Random;
        }
    }
}
