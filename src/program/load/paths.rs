//! The names of files. They are only text here, and follow the same rules on every system.
//!
//! A path is a **prefix**, such as `/`, `C:\`, `res://` or `//server/share/`, and then folders and
//! a file. A relative path has no prefix. Both `/` and `\` separate folders.

const SEPARATORS: [char; 2] = ['/', '\\'];

/// The schemes in which a machine's name follows the `//`. In others, such as `res://`, a folder does.
const SCHEMES_WITH_HOST: [&str; 6] = ["content", "file", "ftp", "http", "https", "smb"];

/// The path of `name` as seen from the folder of the file `neighbour`. It is written with the
/// separator that `neighbour` has before its file, since the host's loader may know no other.
pub(super) fn beside(neighbour: &str, name: &str) -> String {
    if !split_prefix(name).0.is_empty() {
        return simplified(name);
    }
    let (prefix, rest) = split_prefix(neighbour);
    let folder = &neighbour[..prefix.len() + rest.rfind(SEPARATORS).map_or(0, |last| last + 1)];
    let separator = if folder.ends_with('\\') { "\\" } else { "/" };
    simplified(&format!("{folder}{}", name.replace(SEPARATORS, separator)))
}

/// The same text for all ways to write one path.
pub(super) fn identity(path: &str) -> String {
    let path = simplified(path).replace('\\', "/");
    let mut path = match (path.strip_prefix("//?/UNC/"), path.strip_prefix("//?/")) {
        (Some(share), _) => format!("//{share}"),
        (_, Some(local)) => local.to_owned(),
        _ => path,
    };
    if after_drive(&path).is_some() {
        path[..1].make_ascii_uppercase();
    }
    path
}

/// `path` without `.`, doubled separators and, as far as it can be, `..`. A `..` never leaves
/// the prefix: `res://../a` is `res://a`, as `/../a` is `/a`.
fn simplified(path: &str) -> String {
    let (prefix, rest) = split_prefix(path);
    // Each part keeps the separator that follows it.
    let mut parts: Vec<&str> = Vec::new();
    for part in rest.split_inclusive(SEPARATORS) {
        let can_leave = |last: &&str| last.trim_end_matches(SEPARATORS) != "..";
        match part.trim_end_matches(SEPARATORS) {
            "" | "." => {}
            ".." if parts.last().is_some_and(can_leave) => _ = parts.pop(),
            ".." if prefix.ends_with(SEPARATORS) => {}
            _ => parts.push(part),
        }
    }
    format!("{prefix}{}", parts.concat().trim_end_matches(SEPARATORS))
}

fn split_prefix(path: &str) -> (&str, &str) {
    let rest = after_scheme(path)
        .or_else(|| after_share(path))
        .or_else(|| after_drive(path))
        .or_else(|| path.strip_prefix(SEPARATORS))
        .unwrap_or(path);
    path.split_at(path.len() - rest.len())
}

/// What follows `res://`, `rom:/`, `https://host/`, `file:///C:/` or `jar:file:///a.apk!/`.
fn after_scheme(path: &str) -> Option<&str> {
    let (schemes, rest) = path.split_at(path.find(SEPARATORS)?);
    let schemes = schemes.strip_suffix(':')?;
    let is_in_scheme = |c: char| c.is_ascii_alphanumeric() || "+-._:".contains(c);
    // One letter is a drive.
    if schemes.len() < 2 || !schemes.chars().all(is_in_scheme) {
        return None;
    }
    let is_archive = schemes.contains(':') || schemes == "jar" || schemes == "zip";
    if let Some((_, inside)) = rest.rsplit_once("!/").filter(|_| is_archive) {
        return Some(inside);
    }
    let scheme = schemes.rsplit(':').next()?;
    let has_host = SCHEMES_WITH_HOST.iter().any(|known| known.eq_ignore_ascii_case(scheme));
    let rest = match rest.strip_prefix("//").filter(|_| has_host) {
        Some(host) => after_part(host),
        None => rest.trim_start_matches(SEPARATORS),
    };
    Some(after_drive(rest).unwrap_or(rest))
}

/// What follows `//server/share/`, or Windows' long forms `\\?\C:\` and `\\?\UNC\server\share\`.
fn after_share(path: &str) -> Option<&str> {
    let server = path.strip_prefix(SEPARATORS)?.strip_prefix(SEPARATORS)?;
    let server = server.strip_prefix(r"?\UNC\").unwrap_or(server);
    let (name, share) = server.split_once(SEPARATORS)?;
    (!name.is_empty()).then_some(share.split_once(SEPARATORS)?.1)
}

/// What follows `C:` or `C:\`.
fn after_drive(path: &str) -> Option<&str> {
    let rest = path.strip_prefix(|c: char| c.is_ascii_alphanumeric())?.strip_prefix(':')?;
    Some(rest.strip_prefix(SEPARATORS).unwrap_or(rest))
}

fn after_part(path: &str) -> &str {
    path.split_once(SEPARATORS).map_or("", |(_, rest)| rest)
}
