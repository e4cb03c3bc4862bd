//! Shrinking problems on maps, sets, grids, graphs and samples.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use proptest_core::prelude::*;
use proptest_core::sample::{Index, shuffle, subsequence};

use crate::shrinking::{Problem, Row};

pub fn rows() -> Vec<Row> {
    vec![
        shared_value(),
        two_groups(),
        partial_overlap(),
        gap_then_value(),
        peak(),
        far_cell(),
        triangle(),
        long_ancestry(),
        overtaking(),
        heavy_subsequence(),
        late_negative(),
        heavy_pair(),
    ]
}

fn shared_value() -> Row {
    Problem::new("map, shared value", BTreeMap::from([(0, 0), (1, 0)]), |map| {
        BTreeSet::from_iter(map.values()).len() < map.len()
    })
    .over(any::<BTreeMap<u8, i32>>())
}

fn two_groups() -> Row {
    let minimum = BTreeMap::from([(String::new(), vec![0]), ("a".to_owned(), vec![0])]);
    Problem::new("map, two groups", minimum, |groups| {
        groups.values().filter(|group| !group.is_empty()).count() >= 2
    })
    .over(any::<HashMap<String, Vec<u8>>>().prop_map(BTreeMap::from_iter))
}

fn partial_overlap() -> Row {
    let minimum = (BTreeSet::from([0, 1]), BTreeSet::from([0, -1]));
    Problem::new("set, partial overlap", minimum, |(a, b)| {
        !a.is_disjoint(b) && !a.is_subset(b) && !b.is_subset(a)
    })
    .over(any::<(BTreeSet<i32>, BTreeSet<i32>)>())
}

fn gap_then_value() -> Row {
    Problem::new("list, value after a gap", vec![None, Some(0)], |list| {
        list.iter().skip_while(|x| x.is_some()).any(Option::is_some)
    })
    .over(any::<Vec<Option<i64>>>())
}

/// Fails for a grid with a cell that exceeds both the cell to its right and the one below.
fn peak() -> Row {
    let grids =
        (1..=8usize, 1..=8usize).prop_flat_map(|(rows, columns)| vec(vec(0..10, columns), rows));
    Problem::new("grid, peak", vec![vec![1, 0], vec![0, 0]], |grid| {
        grid.windows(2).any(|rows| {
            let mut cells = rows[0].windows(2).zip(&rows[1]);
            cells.any(|(pair, &below)| pair[0] > pair[1] && pair[0] > below)
        })
    })
    .over(grids)
}

/// Fails for a grid, stored row by row, with a large cell past the first row and the second column.
fn far_cell() -> Row {
    let grids = (1..=8usize, 1..=8usize).prop_flat_map(|(rows, columns)| {
        (Just(rows), Just(columns), vec(any::<u8>(), rows * columns))
    });
    Problem::new("grid, far cell", (2, 3, vec![0, 0, 0, 0, 0, 100]), |(_, columns, cells)| {
        let mut later_rows = cells.chunks(*columns).skip(1);
        later_rows.any(|row| row.iter().skip(2).any(|&cell| cell >= 100))
    })
    .over(grids)
}

/// Fails for a graph with a directed cycle through three distinct nodes.
fn triangle() -> Row {
    let graphs = (1..=10u8).prop_flat_map(|nodes| (Just(nodes), vec((0..nodes, 0..nodes), 0..=30)));
    Problem::new("graph, triangle", (3, vec![(0, 1), (1, 2), (2, 0)]), |(nodes, edges)| {
        let joined = |from, to| from != to && edges.contains(&(from, to));
        let closes = |a, b| (0..*nodes).any(|c| joined(b, c) && joined(c, a));
        edges.iter().any(|&(a, b)| a != b && closes(a, b))
    })
    .over(graphs)
}

/// Fails for a tree of depth three. The tree is given as the parent of each node after the root.
fn long_ancestry() -> Row {
    let trees = from_fn(|source| {
        let nodes = source.draw(&(0..20usize))?;
        (0..nodes).map(|last| source.draw(&(0..=last))).collect()
    });
    Problem::new("graph, long ancestry", vec![0, 1, 2], |parents: &Vec<usize>| {
        let mut depths = vec![0];
        for &parent in parents {
            depths.push(depths[parent] + 1);
        }
        depths.contains(&3)
    })
    .over(trees)
}

fn overtaking() -> Row {
    Problem::new("shuffle, overtaking", vec![0, 1, 3, 4, 5, 2, 6, 7], |order| {
        order.iter().find(|&&x| x == 2 || x == 5) == Some(&5)
    })
    .over(shuffle(Vec::from_iter(0..8)))
}

fn heavy_subsequence() -> Row {
    Problem::new("subsequence, heavy", vec![11, 19], |picked| picked.iter().sum::<i32>() >= 30)
        .over(subsequence(Vec::from_iter(0..20), 0..=20))
}

fn late_negative() -> Row {
    let picks = (vec(any::<i32>(), 1..), any::<Index>())
        .prop_map(|(list, index)| (index.index(list.len()), list));
    Problem::new("index, late negative", (2, vec![0, 0, -1]), |(index, list)| {
        *index >= 2 && list[*index] < 0
    })
    .over(picks)
}

/// Fails for two lists of one length that are drawn separately, and have large values at one position.
fn heavy_pair() -> Row {
    Problem::new("two lists, heavy pair", (vec![101], vec![201]), |(a, b)| {
        a.len() == b.len() && a.iter().zip(b).any(|(&a, &b)| a > 100 && b > 200)
    })
    .over(any::<(Vec<u8>, Vec<u8>)>())
}
