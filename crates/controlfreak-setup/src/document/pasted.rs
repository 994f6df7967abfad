//! What text that was pasted from a web page or a chat brings along, and no parser names.

use crate::Fault;

const STOWAWAYS: [(&[&str], &str); 4] = [
    (&["```"], "a Markdown fence"),
    (&["\u{a0}", "\u{202f}"], "a no-break space"),
    (&["\u{200b}", "\u{feff}"], "an invisible character"),
    (&["“", "”", "‘", "’"], "a curly quote"),
];

/// Adds to the cause of a malformed line of `text` what it has of those.
pub(super) fn explain(mut fault: Fault, text: &str) -> Fault {
    if let Fault::Malformed { line, cause } = &mut fault
        && let Some(line) = text.lines().nth(line.saturating_sub(1))
        && let Some((_, name)) =
            STOWAWAYS.iter().find(|(forms, _)| forms.iter().any(|form| line.contains(form)))
    {
        *cause = format!("{cause}; it has {name}");
    }
    fault
}
