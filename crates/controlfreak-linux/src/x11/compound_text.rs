//! Compound Text, in which Xlib gives a title that Latin-1 cannot hold. Escape sequences choose a
//! character set for the bytes below 128, and another for those above.

use encoding_rs::{
    EUC_JP, EUC_KR, Encoding, GBK, ISO_8859_2, ISO_8859_3, ISO_8859_4, ISO_8859_5, ISO_8859_6,
    ISO_8859_7, ISO_8859_8, ISO_8859_10, ISO_8859_13, ISO_8859_14, ISO_8859_15, ISO_8859_16,
    REPLACEMENT, SHIFT_JIS, UTF_8, WINDOWS_874, WINDOWS_1252, WINDOWS_1254,
};

const ESCAPE: u8 = 0x1B;
const HIGH: u8 = 0x80;

/// Each set is named by an encoding that has it in the bytes above 128.
struct Sets {
    /// `None` for ASCII.
    low: Option<&'static Encoding>,
    high: &'static Encoding,
    in_utf8: bool,
}

/// Text in a set that is not known becomes U+FFFD.
pub(super) fn decode(mut bytes: &[u8]) -> String {
    let mut sets = Sets { low: None, high: WINDOWS_1252, in_utf8: false };
    let mut text = String::new();
    loop {
        let (plain, rest) = split_before(bytes, |byte| byte == ESCAPE);
        sets.append(plain, &mut text);
        let (kind, rest) = split_before(rest.get(1..).unwrap_or_default(), |byte| byte >= b'0');
        bytes = match (kind, rest) {
            // A segment in an encoding of its own, which begins with its length.
            (b"%/", [_, upper, lower, rest @ ..]) => {
                text.push(char::REPLACEMENT_CHARACTER);
                let length = usize::from(upper & !HIGH) << 7 | usize::from(lower & !HIGH);
                rest.get(length..).unwrap_or_default()
            }
            (_, [name, rest @ ..]) => {
                sets.choose(kind, *name);
                rest
            }
            (_, []) => return text,
        };
    }
}

fn split_before(bytes: &[u8], is_end: impl Fn(u8) -> bool) -> (&[u8], &[u8]) {
    bytes.split_at(bytes.iter().copied().position(is_end).unwrap_or(bytes.len()))
}

impl Sets {
    fn choose(&mut self, kind: &[u8], name: u8) {
        match (kind, name) {
            (b"%", _) => self.in_utf8 = name == b'G',
            (b"(", b'B' | b'J') => self.low = None,
            (b"$(", _) => self.low = Some(two_byte_set(name)),
            (b"$)", _) => self.high = two_byte_set(name),
            (b"-", _) => self.high = one_byte_set(name),
            (b")", b'I') => self.high = SHIFT_JIS,
            ([b'(', ..], _) => self.low = Some(REPLACEMENT),
            _ => self.high = REPLACEMENT,
        }
    }

    fn append(&self, bytes: &[u8], text: &mut String) {
        if self.in_utf8 {
            return text.push_str(&UTF_8.decode_without_bom_handling(bytes).0);
        }
        let set_of = |byte: &u8| match byte {
            HIGH.. => Some(self.high),
            b'!'..=b'~' => self.low,
            _ => None,
        };
        for run in bytes.chunk_by(|one, next| set_of(one) == set_of(next)) {
            if let Some(set) = set_of(&run[0]) {
                let raised: Vec<_> = run.iter().map(|byte| byte | HIGH).collect();
                text.push_str(&set.decode_without_bom_handling(&raised).0);
            } else {
                text.extend(run.iter().copied().map(char::from));
            }
        }
    }
}

fn one_byte_set(name: u8) -> &'static Encoding {
    match name {
        b'A' => WINDOWS_1252,
        b'B' => ISO_8859_2,
        b'C' => ISO_8859_3,
        b'D' => ISO_8859_4,
        b'F' => ISO_8859_7,
        b'G' => ISO_8859_6,
        b'H' => ISO_8859_8,
        b'L' => ISO_8859_5,
        b'M' => WINDOWS_1254,
        b'T' => WINDOWS_874,
        b'V' => ISO_8859_10,
        b'Y' => ISO_8859_13,
        b'_' => ISO_8859_14,
        b'b' => ISO_8859_15,
        b'f' => ISO_8859_16,
        _ => REPLACEMENT,
    }
}

fn two_byte_set(name: u8) -> &'static Encoding {
    match name {
        b'A' => GBK,
        b'B' => EUC_JP,
        b'C' => EUC_KR,
        _ => REPLACEMENT,
    }
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn what_is_unknown_or_cut_short_spoils_nothing_else() {
        assert_eq!(decode(b"a\x1b-~\xe9\xe9b\x1b-A\xe9"), "a\u{fffd}bé");
        assert_eq!(decode(b"a\x1b%/2\x80\x84x\x02\x1b\x1bb"), "a\u{fffd}b");
        for cut in [&b"a\x1b"[..], b"a\x1b$(", b"a\x1b%/"] {
            assert_eq!(decode(cut), "a");
        }
    }
}
