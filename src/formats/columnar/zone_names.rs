//! The zones that Arrow's writers name, in the spellings that a datetime type takes.

const UTC: [&str; 12] =
    ["", "UTC", "UCT", "GMT", "GMT0", "GMT+0", "GMT-0", "Greenwich", "Universal", "Zulu", "Z", "+00:00"];

/// `None` for UTC. PHP refuses a name that it does not know.
pub fn usual(name: &str) -> Option<String> {
    let name = match name.as_bytes() {
        [b'+' | b'-', b'0'..=b'9', b'0'..=b'9'] => format!("{name}:00"),
        [b'+' | b'-', b'0'..=b'9', b'0'..=b'9', b'0'..=b'9', b'0'..=b'9'] => format!("{}:{}", &name[..3], &name[3..]),
        _ => name.to_owned(),
    };
    let bare = name.strip_prefix("Etc/").unwrap_or(&name);
    (!UTC.iter().any(|utc| utc.eq_ignore_ascii_case(bare))).then_some(name)
}
