//! Says which items of the standard library have a side effect. The call graph in `effects` starts
//! from these.

use crate::write::api::model::Effect;

/// The items of `std::net` that only hold an address.
pub const ADDRESSES: [&str; 6] =
    ["IpAddr", "Ipv4Addr", "Ipv6Addr", "SocketAddr", "SocketAddrV4", "SocketAddrV6"];
/// The methods of `Path` that use the file system.
const PATH_METHODS: &str = "canonicalize exists is_dir is_file is_symlink metadata read_dir read_link \
    symlink_metadata try_exists";

/// The effect of the standard item whose path has these `segments`, or `None` if it has none. The
/// path may lack its `std`.
pub fn of_item(segments: &[&str]) -> Option<Effect> {
    match segments.strip_prefix(&["std"]).unwrap_or(segments) {
        ["net", item, ..] if ADDRESSES.contains(item) => None,
        ["process", "abort" | "id" | "ExitCode" | "Termination", ..] => None,
        ["os", "raw", ..] | ["os", _, "ffi", ..] => None,
        ["fs" | "os", ..] => Some(Effect::Files),
        ["path", _, method] if is_of_path(method) => Some(Effect::Files),
        ["net", ..] => Some(Effect::Network),
        ["process", ..] | ["env", "set_var" | "remove_var" | "set_current_dir"] => {
            Some(Effect::Process)
        }
        ["io", "stdin" | "Stdin", ..] | ["sync", "Barrier" | "Condvar", ..] => Some(Effect::Waits),
        ["sync", "mpsc", "Receiver" | "SyncSender" | "channel" | "sync_channel", ..] => {
            Some(Effect::Waits)
        }
        ["thread", name] if name.starts_with("sleep") || name.starts_with("park") => {
            Some(Effect::Waits)
        }
        _ => None,
    }
}

/// The effect of a method called `name` that the crate does not define, or `None` if it has none.
pub fn of_method(name: &str) -> Option<Effect> {
    match name {
        "canonicalize" | "read_dir" | "read_link" => Some(Effect::Files),
        "to_socket_addrs" => Some(Effect::Network),
        "recv" | "recv_timeout" | "wait" | "wait_timeout" | "wait_while" => Some(Effect::Waits),
        _ => None,
    }
}

/// Whether `Path` has a method called `name` that uses the file system.
pub fn is_of_path(name: &str) -> bool {
    PATH_METHODS.split_whitespace().any(|method| method == name)
}
