//! Bugs that show only once a sequence of operations, or a collection, has reached a particular
//! state.

use std::collections::BTreeMap;

#[derive(Debug, proptest_core::Arbitrary)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
pub enum Move {
    Up,
    Down,
    Left,
    Right,
}

/// No walk leaves the maze. A walk ends when it hits a wall or revisits a cell.
pub fn maze_walk(moves: Vec<Move>) -> bool {
    const MAZE: [&[u8; 11]; 7] = [
        b"###########",
        b"#.#.....#!#",
        b"#.#.###.#.#",
        b"#.#...#.#.#",
        b"#.###.#.#.#",
        b"#.....#...#",
        b"###########",
    ];
    let mut row = 1;
    let mut column = 1;
    let mut seen = [[false; 11]; 7];
    for step in moves {
        seen[row][column] = true;
        match step {
            Move::Up => row -= 1,
            Move::Down => row += 1,
            Move::Left => column -= 1,
            Move::Right => column += 1,
        }
        match MAZE[row][column] {
            // Bug: the far end has a hole.
            b'!' => return false,
            b'.' if !seen[row][column] => {}
            _ => break,
        }
    }
    true
}

#[derive(Debug, proptest_core::Arbitrary)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
pub enum Transaction {
    Open { account: u32, deposit: u32 },
    Freeze { account: u32 },
    Transfer { from: u32, to: u32, amount: u32 },
    Close { account: u32 },
}

/// A bank neither makes nor loses money.
pub fn frozen_account(transactions: Vec<Transaction>) -> bool {
    let mut accounts = BTreeMap::<u32, (u64, bool)>::new();
    let mut total = 0;
    for transaction in transactions {
        match transaction {
            Transaction::Open {
                account: account @ 1_000_000..9_000_000,
                deposit: deposit @ 5000..50_000,
            } if !accounts.contains_key(&account) => {
                accounts.insert(account, (deposit.into(), false));
                total += u64::from(deposit);
            }
            Transaction::Freeze { account } => {
                accounts.get_mut(&account).into_iter().for_each(|entry| entry.1 = true)
            }
            Transaction::Transfer { from, to, amount }
                if from != to && accounts.contains_key(&to) =>
            {
                let Some((balance, false)) = accounts.get_mut(&from) else { continue };
                let Some(rest) = balance.checked_sub(amount.into()) else { continue };
                *balance = rest;
                // Bug: a transfer that empties its source loses the money if the destination is
                // frozen.
                if let Some((balance, _)) =
                    accounts.get_mut(&to).filter(|entry| rest > 0 || !entry.1)
                {
                    *balance += u64::from(amount);
                }
            }
            Transaction::Close { account } => {
                total -= accounts.remove(&account).map_or(0, |entry| entry.0)
            }
            _ => {}
        }
    }
    accounts.values().map(|entry| entry.0).sum::<u64>() == total
}

/// A hash table with linear probing holds exactly the keys that were inserted and not removed.
pub fn probing_table(operations: Vec<(bool, u32)>) -> bool {
    const SLOTS: usize = 1024;
    let home = |key: u32| (key.wrapping_mul(0x9E37_79B1) >> 22) as usize;
    let mut slots = [None; SLOTS];
    for (inserts, key) in operations.into_iter().take(64) {
        let probes =
            (home(key)..).take_while(|at| slots[at % SLOTS].is_some_and(|stored| stored != key));
        let at = home(key) + probes.count();
        // Bug: a removal three or more slots from home forgets that the table wraps.
        if !inserts && at >= SLOTS && at - home(key) >= 3 && slots[at % SLOTS].is_some() {
            return false;
        }
        slots[at % SLOTS] = inserts.then_some(key);
    }
    true
}

#[derive(Debug, proptest_core::Arbitrary)]
#[cfg_attr(feature = "arbitrary", derive(arbitrary::Arbitrary))]
pub enum Segment {
    Open { sequence: u32 },
    Confirm { sequence: u32, acknowledged: u32 },
    Data { sequence: u32, len: u8 },
    Close { sequence: u32 },
}

/// A connection that is closed in order has delivered all of its data.
pub fn sliding_window(segments: Vec<Segment>) -> bool {
    let mut next = 0u32;
    let mut cookie = None;
    let mut is_open = false;
    let mut received = 0;
    for segment in segments {
        match segment {
            Segment::Open { sequence } if !is_open => {
                next = sequence.wrapping_add(1);
                cookie = Some(sequence.rotate_left(13).wrapping_mul(0x0100_0193) ^ 0x811C_9DC5);
            }
            Segment::Confirm { sequence, acknowledged }
                if sequence == next && cookie == Some(acknowledged) =>
            {
                is_open = true
            }
            Segment::Data { sequence, len: len @ 1.. } if is_open && sequence == next => {
                next = next.wrapping_add(len.into());
                received += 1;
            }
            // Bug: two buffers take turns, and so a third segment overwrites the first.
            Segment::Close { sequence } if is_open && sequence == next => return received < 3,
            _ => {}
        }
    }
    true
}

/// A merge sort's stack has room for all the runs that are waiting to be merged.
pub fn sorted_runs(keys: Vec<u16>) -> bool {
    let mut pending = Vec::<usize>::new();
    for run in keys.chunk_by(|a, b| a <= b) {
        let mut len = run.len();
        while let Some(last) = pending.pop_if(|last| *last <= len) {
            len += last;
        }
        pending.push(len);
        // Bug: runs that get ever shorter are never merged.
        if pending.len() > 9 {
            return false;
        }
    }
    true
}

/// No two services in an accepted configuration use the same port.
pub fn service_ports(ports: BTreeMap<String, u16>) -> bool {
    let (Some(&web), Some(&metrics)) = (ports.get("web"), ports.get("metrics")) else {
        return true;
    };
    // Bug: the web server also takes the port 363 above its own, for TLS.
    web < 1024 || web.checked_add(363) != Some(metrics)
}
