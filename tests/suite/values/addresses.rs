//! Tests of the strategies for host names, email addresses and URLs. `bench/generators` has published parsers judge them.

use proptest_core::string::{email, hostname, url};

use crate::support::*;

#[test]
fn names_reach_their_limits_and_keep_to_them() {
    let names = samples(hostname(), 5000);
    let labels = || names.iter().flat_map(|name| name.split('.'));
    assert_eq!(labels().map(str::len).max(), Some(63));
    assert!(labels().all(|label| !label.is_empty() && label.trim_matches('-') == label));
    assert!(names.iter().all(|name| name.len() <= 253));

    let addresses = samples(email(), 5000);
    assert_eq!(addresses.iter().filter_map(|address| address.find('@')).max(), Some(64));
    assert!(addresses.iter().all(|address| address.len() <= 254 && !address.contains(".@")));
}

#[test]
fn addresses_shrink_to_the_part_that_matters() {
    assert_minimum(hostname(), |name| name.contains('-'), r#""a-a.aa""#);
    assert_minimum(email(), |address| address.contains('\''), r#""'@a.aa""#);
    assert_minimum(url(), |url| url.contains('['), r#""http://[::]""#);
    assert_minimum(
        url(),
        |url| url.starts_with("https") && url.contains('#'),
        r##""https://0.0.0.0#""##,
    );
}
