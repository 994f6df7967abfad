//! Names the characters that come with text pasted from a web page or a chat, which parsers do not.

use crate::Fault;

const PASTE_ARTEFACTS: [(&[&str], &str); 4] = [
    (&["```"], "a Markdown fence"),
    (&["\u{a0}", "\u{202f}"], "a no-break space"),
    (&["\u{200b}", "\u{feff}"], "an invisible character"),
    (&["“", "”", "‘", "’"], "a curly quote"),
];

/// If the malformed line of `text` has one of those, adds its name to the cause.
pub(super) fn explain(mut fault: Fault, text: &str) -> Fault {
    if let Fault::Malformed { line, cause } = &mut fault
        && let Some(line) = text.lines().nth(line.saturating_sub(1))
        && let Some((_, name)) =
            PASTE_ARTEFACTS.iter().find(|(forms, _)| forms.iter().any(|form| line.contains(form)))
    {
        *cause = format!("{cause}; it has {name}");
    }
    fault
}
