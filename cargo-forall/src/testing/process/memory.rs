//! How much memory processes hold. Only Linux tells.

use std::collections::BTreeMap;
use std::fs;

/// The resident bytes of each process group. What is only reserved, as the stacks of threads mostly
/// are, does not count.
pub fn by_group() -> BTreeMap<i32, u64> {
    let mut held = BTreeMap::new();
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    let processes = entries.filter(|it| it.file_name().as_encoded_bytes()[0].is_ascii_digit());
    for stat in processes.flat_map(|it| fs::read_to_string(it.path().join("stat"))) {
        if let Some((group, pages)) = group_and_pages(&stat) {
            *held.entry(group).or_default() += pages * rustix::param::page_size() as u64;
        }
    }
    held
}

/// They are fields 5 and 24 of proc_pid_stat(5). The second is a name in parentheses.
fn group_and_pages(stat: &str) -> Option<(i32, u64)> {
    let fields: Vec<_> = stat.rsplit_once(") ")?.1.split(' ').collect();
    Some((fields.get(2)?.parse().ok()?, fields.get(21)?.parse().ok()?))
}
