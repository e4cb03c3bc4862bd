//! The parts of a domain that were tried, and never gave a value. Other cases may pass all the same.

use std::panic::Location;
use std::ptr;

use forall_protocol::wire;

use super::Reject;

/// A filter, an arm or a block, by its place. Its text may be formatted anew for every case.
#[derive(Clone, Copy)]
pub(crate) struct RejectSite {
    pub what: &'static str,
    pub place: &'static Location<'static>,
    /// Which of the arms of that place.
    pub part: usize,
}

#[derive(Clone)]
pub(crate) struct DeadEnd {
    pub message: String,
    /// How many values were tried.
    pub tries: u64,
}

wire! { struct DeadEnd { message, tries } }

#[derive(Clone)]
enum State {
    Untried,
    Dead(DeadEnd),
    Alive,
}

pub(crate) struct DeadEnds {
    places: Vec<(&'static Location<'static>, Vec<State>)>,
    /// Some of the spots that are alive, so that most values cost no search.
    alive: [usize; 64],
}

impl Default for DeadEnds {
    fn default() -> Self {
        Self { places: Vec::new(), alive: [0; 64] }
    }
}

impl DeadEnds {
    #[inline(always)]
    pub fn note<T>(&mut self, spot: RejectSite, result: &Result<T, Reject>) {
        match result {
            Ok(_) => self.revive(spot),
            Err(reject) => self.note_reject(spot, reject),
        }
    }

    #[inline(always)]
    pub(super) fn revive(&mut self, spot: RejectSite) {
        let key = (ptr::from_ref(spot.place) as usize >> 3)
            .wrapping_add(spot.part.wrapping_mul(0x9E37_79B9));
        if self.alive[key & 63] != key {
            self.alive[key & 63] = key;
            *self.state(spot) = State::Alive;
        }
    }

    #[cold]
    fn note_reject(&mut self, spot: RejectSite, reject: &Reject) {
        let RejectSite { what, place, .. } = spot;
        let advice = "So nothing there was tested. Give it a strategy that has values, or leave it out \
             (an arm of weight 0 is never tried).";
        if !reject.is_endless() {
            self.add(spot, 1, &|| {
                format!("{what} at {place} never gave a value: {reject}.\n{advice}")
            });
        }
    }

    pub(super) fn add(&mut self, spot: RejectSite, tries: u64, message: &dyn Fn() -> String) {
        match self.state(spot) {
            state @ State::Untried => *state = State::Dead(DeadEnd { message: message(), tries }),
            State::Dead(end) => end.tries += tries,
            State::Alive => {}
        }
    }

    fn state(&mut self, RejectSite { place, part, .. }: RejectSite) -> &mut State {
        let is_it = |known: &Location<'_>| known.line() == place.line() && known == place;
        let at = self.places.iter().position(|known| is_it(known.0)).unwrap_or_else(|| {
            self.places.push((place, Vec::new()));
            self.places.len() - 1
        });
        let parts = &mut self.places[at].1;
        parts.resize(parts.len().max(part + 1), State::Untried);
        &mut parts[part]
    }

    /// The one that was tried most. Of a draw and a part of it, the part is met first.
    pub fn worst(&self) -> Option<DeadEnd> {
        let mut worst: Option<&DeadEnd> = None;
        for state in self.places.iter().flat_map(|(_, parts)| parts) {
            if let State::Dead(end) = state
                && worst.is_none_or(|worst| end.tries > worst.tries)
            {
                worst = Some(end);
            }
        }
        worst.cloned()
    }
}
