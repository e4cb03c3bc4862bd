//! The input of the running case, in a mapped file that outlives any death of the process.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::choice::float::Precision;
use crate::choice::{Domain, Kind, Node};
use crate::engine::execute::{Purpose, Request};
use crate::generate::{CaseSeed, Pace};
use crate::report::{Origin, Way};
use crate::source::{Guide, Input, Keep};

/// Only the part that is used takes room.
const WORDS: usize = 1 << 24;
const HEAD: usize = 10;
/// The first word says what guides the case. It is 0 while there is none.
const RANDOM: u64 = 1;
const TREE: u64 = 2;
const VALUES: u64 = 3;
const KINDS: [Kind; 9] = [
    Kind::Unsigned,
    Kind::Pick,
    Kind::Char,
    Kind::Signed,
    Kind::Group,
    Kind::Sequence,
    Kind::Size,
    Kind::Float(Precision::Single),
    Kind::Float(Precision::Double),
];

/// The words of a file that other processes see too. Those that it has already are kept.
pub(super) fn mapped(path: &Path, words: usize) -> io::Result<&'static [AtomicU64]> {
    let file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
    forall_sensor::map(&file, words)
}

/// A head, and then three words for each node or value.
pub(super) struct BlackBox(&'static [AtomicU64]);

impl BlackBox {
    pub fn open(folder: &Path) -> io::Result<Self> {
        mapped(&folder.join("case"), WORDS).map(Self)
    }

    pub fn record(&self, Request { input: Input { guide, seed }, keep, example, .. }: &Request) {
        let (head, rest) = self.0.split_at(HEAD);
        let (rows, store) = (rest.chunks_exact(3), |row: &[AtomicU64], words: &[u64]| {
            row.iter().zip(words).for_each(|(cell, &word)| cell.store(word, Relaxed));
        });
        let put = |(row, node): (&[AtomicU64], Node)| {
            let kind = KINDS.iter().position(|&it| it == node.kind()).unwrap_or(0) as u64;
            // Replay looks at the domain of a pick alone.
            let shape = (node.domain.max as u64) << 36 | (node.descendants as u64) << 4 | kind;
            store(row, &[shape, node.value as u64, (node.value >> 64) as u64]);
        };
        let (tag, len) = match guide {
            Guide::Tree(nodes) => (TREE, rows.zip(nodes.iter().copied()).map(put).count()),
            Guide::Values(values) => (
                VALUES,
                rows.zip(values.iter().map(|&it| Node::new(Domain::GROUP, it))).map(put).count(),
            ),
            // A worker asks for no other guide.
            _ => (RANDOM, 0),
        };
        let is_tree = matches!(keep, Keep::Tree);
        let example = example.map_or(0, |it| it as u64 + 1);
        store(&head[HEAD - 3..], &seed.pace.to_words());
        store(
            head,
            &[tag, len as u64, seed.run, seed.index, seed.size as u64, is_tree.into(), example],
        );
    }

    pub fn request(&self) -> Option<Request> {
        let word = |at: usize| self.0[at].load(Relaxed);
        let [tag, len, run, index, size, is_tree, example, pace @ ..] =
            std::array::from_fn::<_, HEAD, _>(word);
        let nodes = (HEAD..).step_by(3).take(len as usize).map(|at| {
            let [shape, low, high] = [at, at + 1, at + 2].map(word);
            let domain = Domain::up_to(KINDS[shape as usize & 15], (shape >> 36) as usize);
            let value = i128::from(high) << 64 | i128::from(low);
            Node { domain, value, descendants: (shape >> 4) as u32 as usize }
        });
        let guide = match tag {
            RANDOM => Guide::None,
            TREE => Guide::Tree(nodes.collect()),
            VALUES => Guide::Values(nodes.map(|node| node.value).collect()),
            _ => return None,
        };
        let example = example.checked_sub(1).map(|it| Origin::Example(it as usize));
        Some(Request::new(
            Input {
                guide,
                seed: CaseSeed { run, index, size: size as usize, pace: Pace::from_words(pace) },
            },
            if is_tree == 1 { Keep::Tree } else { Keep::Log },
            Purpose::Search(example.unwrap_or(Origin::Generated(Way::Guided))),
        ))
    }
}
