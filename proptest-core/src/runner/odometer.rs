//! The paths of a tree of choices in order, simplest first, in memory that is as flat as one path.

use crate::choice::{Domain, Trail};

/// The same first choices led to other forks than before.
pub(super) struct Drift;

#[derive(Default)]
pub(super) struct Odometer {
    /// Each fork of the next path, and the number of the value that it takes there.
    wheels: Vec<(Domain, u64)>,
    /// How many of them do not turn.
    fixed: usize,
}

impl Odometer {
    /// For only the paths that begin as `trail` does, which is that of the next path.
    pub fn below(&self, trail: &Trail) -> Self {
        let new = trail.domains.iter().skip(self.wheels.len()).map(|&domain| (domain, 0));
        let wheels: Vec<_> = self.wheels.iter().copied().chain(new).collect();
        Self { fixed: wheels.len(), wheels }
    }

    pub fn path(&self) -> Vec<i128> {
        self.wheels.iter().map(|(domain, nth)| domain.nth(*nth)).collect()
    }

    /// Turns past the path that left `trail`, and says whether there is another.
    pub fn advance(&mut self, trail: &Trail) -> Result<bool, Drift> {
        let known = self.wheels.iter().map(|(domain, _)| domain);
        if !known.eq(trail.domains.iter().take(self.wheels.len())) {
            return Err(Drift);
        }
        self.wheels.extend(trail.domains[self.wheels.len()..].iter().map(|&domain| (domain, 0)));
        while let Some((domain, nth)) = self.wheels[self.fixed..].last_mut() {
            *nth += 1;
            if u128::from(*nth) > domain.width() {
                self.wheels.pop();
            } else if domain.canonical(domain.nth(*nth)) == domain.nth(*nth) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
