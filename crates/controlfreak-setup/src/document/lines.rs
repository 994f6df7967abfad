//! Positions of lines in a text.

/// The number of the line that holds `offset`, from 1.
pub(super) fn line_at(text: &[u8], offset: usize) -> usize {
    text[..offset.min(text.len())].split(|&byte| byte == b'\n').count()
}

/// The text's last line end. If the text mixes them, that is the one an appended table should match.
pub(super) fn newline_of(text: &str) -> &'static str {
    match text.rsplit_once('\n') {
        Some((line, _)) if line.ends_with('\r') => "\r\n",
        _ => "\n",
    }
}

pub(super) fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |end| end + 1)
}

/// Where the line that holds `offset` ends, before its line end.
pub(super) fn line_end(text: &str, offset: usize) -> usize {
    text[offset..].find(['\r', '\n']).map_or(text.len(), |length| offset + length)
}

/// Where the line before the one that holds `offset` ends.
pub(super) fn previous_line_end(text: &str, offset: usize) -> Option<usize> {
    let before = text[..line_start(text, offset)].strip_suffix('\n')?;
    Some(before.strip_suffix('\r').unwrap_or(before).len())
}

/// The blanks that the line holding `offset` starts with.
pub(super) fn indent_at(text: &str, offset: usize) -> &str {
    let line = &text[line_start(text, offset)..];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}
