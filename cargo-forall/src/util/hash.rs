//! Hashing for cache keys and checksums, with XXH64. A hash that stands for some code or data, so
//! that a later run can tell whether it has changed, is called a fingerprint.

use std::fs::File;
use std::hash::{Hash, Hasher};
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use xxhash_rust::xxh64::{Xxh64, xxh64};

/// Hashes any value. The result is the same in every run of one build of this program. Another
/// build may differ, because `std` does not fix which bytes a type gives to the hasher.
pub fn hash(value: impl Hash) -> u64 {
    let mut hasher = Xxh64::default();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Mixes `value` into `fingerprint`. The order of the calls affects the result.
pub fn add(fingerprint: &mut u64, value: impl Hash) {
    *fingerprint = hash((*fingerprint, value));
}

/// Hashes text, with the same result on every machine and in every build of this program.
pub fn of_text(text: &str) -> u64 {
    xxh64(text.as_bytes(), 0)
}

/// Hashes the contents of a file, without holding all of them in memory.
pub fn of_file(path: &Path) -> io::Result<u64> {
    let mut reader = BufReader::new(File::open(path)?);
    let mut hasher = Xxh64::default();
    while !reader.fill_buf()?.is_empty() {
        hasher.update(reader.buffer());
        reader.consume(reader.buffer().len());
    }
    Ok(hasher.finish())
}
