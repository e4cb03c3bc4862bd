//! Finds that java-properties 2.0.0 does not retry an interrupted read, with no wrapper of the test's own.

use proptest_core::io::Faults;
use proptest_core::prelude::*;

#[test]
fn an_interrupted_read_is_found_and_shrunk_from_every_seed() {
    let mut most_cases = 0;
    for seed in 0..100 {
        let reads =
            |faults: Faults| java_properties::read(faults.reader(&b"key = value\n"[..])).is_ok();
        let report = Runner::new().seed(seed).check(any(), reads);
        assert_eq!(report.failure().unwrap().shrunk()[0].value(), "[Interrupted { at: 0 }]");
        most_cases = most_cases.max(report.cases());
    }
    println!("found within {most_cases} cases");
}
