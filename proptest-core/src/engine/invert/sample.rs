//! Finds the choices that make an argument take a given text or bytes.
//!
//! Most strategies for text and bytes draw one list of characters or bytes. A sample of any size is then
//! written straight into that list, and one probe shows whether the value is right. For other
//! strategies, such as a pattern with several parts, a short sample gets an [`Inversion`].

use std::ops::Range;
use std::rc::Rc;

use super::{Inversion, probe};
use crate::choice::draft::{Draft, is_integer};
use crate::choice::{Kind, Node, Recording};
use crate::engine::case::Status;
use crate::engine::execute::{Execution, Request};
use crate::generate::{CaseSeed, MAX_SIZE};
use crate::regressions::comment::Comment;
use crate::regressions::value::Value;
use crate::report::Binding;

/// The most places that are kept for one argument, which may hold any number of strings.
const MAX_PLACES_PER_ARGUMENT: usize = 4;
/// The longest sample for which an inversion is tried, in bytes.
const MAX_INVERTED_BYTES: usize = 1000;
const MAX_INVERSION_TRIES: usize = 5000;
/// The most other values of the earlier arguments with which a sample is probed, and the most bytes of all those probes.
const MAX_REDRAWS: usize = 200;
const MAX_REDRAWN_BYTES: usize = 200_000;
/// The number of values that the body may draw at random after a sample. Later ones are the simplest.
const RANDOM_DRAWS: usize = 64;

/// A place among a property's arguments that takes text or bytes.
pub(crate) struct Place {
    /// The name of the argument that is the place, or holds it.
    pub name: String,
    /// True if the place takes text, and false if it takes bytes.
    pub is_text: bool,
    /// A valid case that has the place.
    case: Rc<Recording>,
    /// The position of the argument among the top-level nodes of `case`.
    argument: usize,
    /// The index in `case` of the place's list, or `None` if the argument is not made of one list.
    list: Option<usize>,
    /// The way from the argument's node to `list`, by which the same place is known in another case.
    route: Vec<i128>,
}

impl Place {
    /// Adds to `places` those that a probed case has, unless they are known.
    pub fn add_all(
        places: &mut Vec<Self>,
        Execution { status, recording, description, .. }: &Execution,
    ) {
        if !matches!(status, Status::Skipped) {
            return;
        }
        for (binding, node) in description.bindings.iter().zip(&description.nodes) {
            let Some(argument) = recording.children(0).position(|child| Some(child) == *node)
            else {
                continue;
            };
            let node = node.unwrap_or_default();
            let is_string = binding.value().starts_with('"');
            let lists = recording.span(node).filter(|&at| is_list_of_symbols(recording, at));
            let lists = Vec::from_iter(lists.take(MAX_PLACES_PER_ARGUMENT));
            let is_one_list = lists.first() == Some(&node)
                || recording[node].kind() == Kind::Sequence && recording[node].descendants == 0;
            // A string that is put together from several parts has no one list to write to.
            let is_compound = is_string && !is_one_list;
            for list in lists.into_iter().map(Some).chain(is_compound.then_some(None)) {
                let route = list.map_or(vec![-1], |list| route(recording, node, list));
                let known =
                    Vec::from_iter(places.iter().filter(|place| place.argument == argument));
                if known.len() < MAX_PLACES_PER_ARGUMENT + usize::from(list.is_none())
                    && known.iter().all(|place| place.route != route)
                {
                    places.push(Self {
                        name: binding.name().to_owned(),
                        is_text: is_string
                            || list.is_some_and(|list| recording[list + 1].kind() == Kind::Char),
                        case: Rc::clone(recording),
                        argument,
                        list,
                        route,
                    });
                }
            }
        }
    }

    /// The nodes of `case`, with a hole for each top-level node whose position `is_redrawn` accepts, and
    /// with holes for the values that the body draws.
    pub fn with_holes(case: &Recording, is_redrawn: impl Fn(usize) -> bool) -> Vec<Node> {
        let mut nodes = case.nodes.clone();
        for (_, child) in case.children(0).enumerate().filter(|(nth, _)| is_redrawn(*nth)) {
            nodes[child].make_hole();
        }
        nodes.extend([Node::HOLE; RANDOM_DRAWS]);
        nodes[0].descendants = nodes.len() - 1;
        nodes
    }
}

/// Whether the node `at` is a list of characters or of bytes that has at least one.
fn is_list_of_symbols(case: &Recording, at: usize) -> bool {
    let is_byte = |node: &Node| {
        node.kind() == Kind::Unsigned
            && (32..256).contains(&node.domain.width())
            && node.domain.max < 256
    };
    let elements = &case.subtree(at)[1..];
    case[at].kind() == Kind::Sequence
        && !elements.is_empty()
        && (elements.iter().all(is_byte) || elements.iter().all(|node| node.kind() == Kind::Char))
}

/// The alternatives and fields that lead from the node `outer` down to `inner`. All elements of a list count as one.
fn route(case: &Recording, outer: usize, inner: usize) -> Vec<i128> {
    let mut route = Vec::new();
    let mut at = outer;
    while let Some((nth, child)) =
        case.children(at).enumerate().find(|(_, child)| case.span(*child).contains(&inner))
    {
        route.extend(if case[at].kind() == Kind::Sequence {
            [0, 0]
        } else {
            [case[at].value, nth as i128]
        });
        at = child;
    }
    route
}

/// How well a place has taken a sample.
#[derive(Default)]
pub(crate) enum Fit {
    /// These choices give the sample.
    Exact(Recording),
    /// These choices give what the strategy made of the sample, which may be shorter or have other characters.
    Near(Recording),
    #[default]
    None,
}

/// The search for the choices that put one sample in one place. The caller alternates [`Self::next`] and
/// [`Self::learn`].
pub(crate) struct Placement {
    /// The position among the top-level nodes of the argument that takes the sample.
    pub argument: usize,
    /// The name of that argument, and the `Debug` text of the sample.
    wanted: Binding,
    /// False if the sample had to be changed because the place takes text and it is not UTF-8.
    is_unchanged: bool,
    /// The choices with the sample written into the place's list, or `None` if the place has no list.
    written: Option<Recording>,
    /// The number of the sample's characters or bytes.
    len: usize,
    /// The numbers of the probes of `written` that are still to be made.
    probes: Range<usize>,
    inversion: Option<Inversion>,
    result: Fit,
}

impl Placement {
    /// Starts the search. If the place `is_required` to take the sample, other values of the earlier arguments are
    /// tried too, since its strategy may depend on those.
    pub fn new(place: &Place, bytes: &[u8], is_required: bool) -> Self {
        let text = String::from_utf8_lossy(bytes);
        let wanted = Binding::new(place.name.clone(), if place.is_text { &text } else { &bytes });
        let is_unchanged = !place.is_text || text.as_bytes() == bytes;
        let written = place.list.map(|list| {
            let domain = place.case[list + 1].domain;
            let elements: Vec<_> = match domain.kind {
                Kind::Char => text.chars().map(|c| Node::new(domain, c as i128)).collect(),
                _ => bytes.iter().map(|&byte| Node::new(domain, byte.into())).collect(),
            };
            let Draft(nodes) = Draft::of(&place.case).with_children(list, &[&elements]);
            Recording { nodes, weight: 0 }
        });
        let may_depend = is_required && place.argument > 0;
        let redraws =
            if may_depend { MAX_REDRAWS.min(1 + MAX_REDRAWN_BYTES / (bytes.len() + 1)) } else { 0 };
        let inversion = (written.is_none() && is_unchanged && bytes.len() <= MAX_INVERTED_BYTES)
            .then(|| {
                let comment = Comment::of(std::slice::from_ref(&wanted));
                Inversion::new(comment, Some((*place.case).clone()), MAX_INVERSION_TRIES)
            });
        Self {
            argument: place.argument,
            wanted,
            is_unchanged,
            written,
            len: if place.is_text { text.chars().count() } else { bytes.len() },
            probes: 0..1 + redraws,
            inversion,
            result: Fit::None,
        }
    }

    /// The next case to probe, or `None` once the search has ended.
    pub fn next(&mut self) -> Option<Request> {
        let Some(written) = &self.written else {
            return self.inversion.as_mut()?.next().map(probe);
        };
        let number = self.probes.next().filter(|_| !matches!(self.result, Fit::Exact(_)))?;
        // The strategy of a later argument may depend on this one, so those are always redrawn.
        let mut nodes = Place::with_holes(written, |nth| {
            nth > self.argument || number > 1 && nth < self.argument
        });
        if number == 1 {
            // An earlier number is most often the length.
            for at in written.children(0).take(self.argument).filter(|&at| is_integer(&written[at]))
            {
                nodes[at].value = self.len as i128;
            }
        }
        let mut request = probe(nodes);
        request.input.seed = CaseSeed::new(0, number as u64, number.min(MAX_SIZE));
        Some(request)
    }

    /// Takes the result of the latest probe.
    pub fn learn(&mut self, execution: &Execution) {
        if let Some(inversion) = &mut self.inversion {
            inversion.learn(execution);
        } else if matches!(execution.status, Status::Skipped) {
            let is_sample = |binding: &Binding| {
                binding.name() == self.wanted.name() && shows(binding.value(), self.wanted.value())
            };
            let is_exact =
                self.is_unchanged && execution.description.bindings.iter().any(is_sample);
            let case = (*execution.recording).clone();
            self.result = if is_exact { Fit::Exact(case) } else { Fit::Near(case) };
        }
    }

    /// The result of a search that has ended.
    pub fn take_result(&mut self) -> Fit {
        match self.inversion.take().and_then(Inversion::into_choices) {
            Some(case) => Fit::Exact(case),
            None => std::mem::take(&mut self.result),
        }
    }
}

/// Whether the `Debug` text of a value has that of a `sample` in it, or is a byte string of the same bytes.
fn shows(value: &str, sample: &str) -> bool {
    value.contains(sample)
        || value.starts_with("b\"")
            && matches!(Value::parse(value, false), Value::Text(chars)
                if format!("{:?}", Vec::from_iter(chars.iter().map(|&c| u32::from(c)))) == sample)
}
