//! Which values the engine may make and drop for its own ends.

use std::any::type_name;
use std::mem::needs_drop;

/// Whether a `T` may hold a lock, or have a destructor that minds its never being used. Only the
/// standard library's own data is known not to.
#[inline(always)]
pub(crate) fn may_have_user_drop<T>() -> bool {
    needs_drop::<T>() && !is_standard(type_name::<T>())
}

fn is_standard(name: &str) -> bool {
    name.split(|c: char| !c.is_alphanumeric() && c != '_' && c != ':').all(|path| {
        match path.split_once("::") {
            Some((krate, _)) => {
                ["core", "alloc", "std"].contains(&krate) && !path.ends_with("Guard")
            }
            None => path != "dyn",
        }
    })
}

#[test]
fn only_plain_and_standard_data_is_safe_to_drop() {
    struct Own<T>(T);
    assert!(
        !may_have_user_drop::<Own<u8>>() && !may_have_user_drop::<(Vec<Option<String>>, [u8; 2])>()
    );
    assert!(may_have_user_drop::<Vec<Own<u8>>>() && may_have_user_drop::<Box<dyn Send>>());
    assert!(may_have_user_drop::<std::sync::MutexGuard<'_, ()>>());
}
