//! Counts as people type them.

/// Largest first within each family, so that a default is shown in its shortest form.
pub const SUFFIXES: [(&str, u64); 9] = [
    ("GiB", 1 << 30),
    ("MiB", 1 << 20),
    ("G", 1_000_000_000),
    ("M", 1_000_000),
    ("KiB", 1 << 10),
    ("K", 1_000),
    ("GB", 1_000_000_000),
    ("MB", 1_000_000),
    ("KB", 1_000),
];

/// Reads a count such as `5000`, `1_000_000`, `2M`, `512MiB` or `none`.
pub fn amount(text: &str) -> Result<u64, String> {
    if text.eq_ignore_ascii_case("none") {
        return Ok(u64::MAX);
    }
    let plain = text.replace(['_', ','], "");
    let digits = plain.trim_end_matches(char::is_alphabetic);
    let suffix = &plain[digits.len()..];
    let unit =
        SUFFIXES.iter().chain(&[("", 1)]).find(|(name, _)| name.eq_ignore_ascii_case(suffix));
    let value = unit.zip(digits.trim().parse::<u64>().ok());
    let ((_, size), count) =
        value.ok_or("write a whole number from 0 up, such as 5000, 2M or 512MiB, or `none`")?;
    count.checked_mul(*size).ok_or_else(|| "that is too large; write `none` for no limit".into())
}

#[cfg(test)]
mod tests {
    use super::amount;

    #[test]
    fn amounts_take_separators_and_suffixes() {
        assert_eq!(amount("1_000,000"), Ok(1_000_000));
        assert_eq!(amount("2m"), Ok(2_000_000));
        assert_eq!(amount("3MiB"), Ok(3 << 20));
        assert_eq!(amount("none"), Ok(u64::MAX));
        for wrong in ["", "-1", "1.5", "M", "5 apples", "99999999999G"] {
            assert!(amount(wrong).is_err(), "{wrong}");
        }
    }
}
