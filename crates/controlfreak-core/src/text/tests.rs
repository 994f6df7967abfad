use proptest::prelude::*;

use super::MatchMode::{Exact, Substring, Tolerant};
use super::*;
use crate::ErrorCode;
use crate::backend::{TextLine, Word};
use crate::geometry::Rect;

/// `text` in a monospaced font of 8 by 12 pixels, so that two spaces make a wide gap.
fn line(text: &str, left: i32, top: i32) -> TextLine {
    let mut x = left;
    let mut words = Vec::new();
    for word in text.split(' ') {
        let width = 8 * u32::try_from(word.chars().count()).unwrap();
        let bounds = Rect::new(x, top, width, 12);
        x = bounds.right() + 8;
        words.extend((width > 0).then(|| Word::new(word, bounds)));
    }
    line_of(words).unwrap()
}

fn page<T: AsRef<str>>(texts: &[T]) -> Vec<TextLine> {
    texts.iter().zip(0..).map(|(text, row)| line(text.as_ref(), 0, row * 40)).collect()
}

fn query(text: &str, mode: MatchMode) -> Query {
    Query::new(text, false, mode, mode == Tolerant).unwrap()
}

fn tier(lines: &[TextLine], text: &str) -> Option<MatchTier> {
    find(lines, &query(text, Tolerant)).tier
}

fn texts(matches: &[Match]) -> Vec<&str> {
    matches.iter().map(|found| found.text.as_str()).collect()
}

#[test]
fn bad_queries_are_refused() {
    let long = "x".repeat(MAX_QUERY_SCALARS + 1);
    for (text, mode, confusions) in [
        (" \t\u{3000}", Exact, false),
        (&long, Exact, false),
        ("Save", Exact, true),
        ("Save", Substring, true),
    ] {
        let error = Query::new(text, false, mode, confusions).unwrap_err();
        assert_eq!(error.code, ErrorCode::InvalidArguments);
    }
    assert!(Query::new(&long[1..], false, Tolerant, true).is_ok());
}

#[test]
fn an_exact_click_needs_the_whole_label() {
    let lines = page(&["Don't Save", "Save As...", "SAVE"]);
    let (found, tier) = find_unique(&lines, &query(" save\n", Exact)).unwrap();
    assert_eq!((found.text.as_str(), found.bounds.top, tier), ("SAVE", 80, MatchTier::Exact));

    let miss = find_unique(&lines, &Query::new("Save", true, Exact, false).unwrap()).unwrap_err();
    assert_eq!(miss.code, ErrorCode::OcrNoMatch);
}

#[test]
fn case_folding_covers_greek() {
    assert_eq!(tier(&page(&["ΟΔΟΣ"]), "οδος"), Some(MatchTier::Exact));
}

#[test]
fn a_run_between_wide_gaps_counts_as_a_line() {
    let lines = page(&["File  Save As  Help"]);
    let (found, _) = find_unique(&lines, &query("save as", Exact)).unwrap();
    assert_eq!(found.bounds, Rect::new(48, 0, 56, 12));
    assert!(find_unique(&lines, &query("File Save As Help", Exact)).is_ok());

    let miss = find_unique(&lines, &query("Save", Exact)).unwrap_err();
    assert_eq!(texts(&miss.candidates), ["Save As", "File", "Help"]);
}

#[test]
fn a_substring_is_bounded_by_its_words() {
    let lines = page(&["İİİ read the terms first"]);
    let (found, tier) = find_unique(&lines, &query("HE TER", Substring)).unwrap();
    assert_eq!(
        found,
        Match { text: lines[0].text.clone(), bounds: Rect::new(72, 0, 72, 12), doubt: None }
    );
    assert_eq!(tier, MatchTier::Substring);
}

#[test]
fn repeated_and_overlapping_matches_are_ambiguous() {
    let twins = [line("OK", 0, 0), line("OK", 0, 0)];
    for (lines, query) in [
        (&twins[..], query("ok", Exact)),
        (&page(&["OK  OK"]), query("ok", Exact)),
        (&page(&["no no no"]), query("no no", Substring)),
    ] {
        let miss = find_unique(lines, &query).unwrap_err();
        assert_eq!((miss.code, miss.candidates.len()), (ErrorCode::OcrAmbiguousMatch, 2));
    }
    assert!(find_unique(&page(&["banana"]), &query("an", Substring)).is_ok());
}

#[test]
fn a_tolerant_match_is_never_clicked() {
    let miss = find_unique(&page(&["Save"]), &query("Save", Tolerant)).unwrap_err();
    assert_eq!(miss.code, ErrorCode::InvalidArguments);
}

#[test]
fn tolerant_search_stops_at_the_first_tier_with_a_match() {
    let lines = page(&["Don’t", "Don‘t", "D0n't"]);
    let found = find(&lines, &query("Don't", Tolerant));
    assert_eq!(found.tier, Some(MatchTier::Normalized));
    assert_eq!(texts(&found.matches), ["Don’t", "Don‘t"]);
}

#[test]
fn typography_is_normalized() {
    for (shown, typed) in [
        ("Ｓａｖｅ…", "save..."),
        ("“a”\u{A0}b", "\"a\" \t b"),
        ("a‑b–c—d−e", "a-b-c-d-e"),
        ("Cafe\u{301}", "café"),
    ] {
        assert_eq!(tier(&page(&[shown]), typed), Some(MatchTier::Normalized), "{shown}");
    }
}

#[test]
fn only_a_wrapped_label_is_joined() {
    let joined = |left, top| tier(&[line("Bin", left, top), line("Recycle", 0, 0)], "recycle bin");
    for (left, top) in [(0, 12), (6, 24), (-6, 24)] {
        assert_eq!(joined(left, top), Some(MatchTier::Joined));
    }
    for (left, top) in [(0, 11), (0, 25), (7, 12)] {
        assert_eq!(joined(left, top), None);
    }
    let found = find(&[line("ab", 0, 0), line("c", 0, 14)], &query("ab c", Tolerant));
    assert_eq!(
        found.matches,
        [Match { text: "ab c".into(), bounds: Rect::new(0, 0, 16, 26), doubt: None }]
    );

    let half = "x".repeat(128);
    assert_eq!(tier(&[line(&half, 0, 0), line(&half, 0, 14)], &format!("{half} {half}")), None);
}

#[test]
fn one_look_alike_is_forgiven_on_request() {
    let long = "x".repeat(63);
    let lines = page(&["He1p", "0K!", "C0nf1g", &format!("0{long}"), &format!("0{long}x")]);
    for typed in ["Help", "He|p", &format!("o{long}")] {
        assert_eq!(tier(&lines, typed), Some(MatchTier::OcrConfusion), "{typed}");
    }
    for typed in ["OK!", "Config", "Heop", "Helps", "Hep", &format!("o{long}x")] {
        assert_eq!(tier(&lines, typed), None, "{typed}");
    }
    assert_eq!(find(&lines, &Query::new("Help", false, Tolerant, false).unwrap()).tier, None);
}

#[test]
fn a_region_keeps_only_the_labels_that_it_does_not_cut() {
    let contained = within(page(&["File  Save As", "Below"]), Rect::new(0, 0, 84, 20));
    assert_eq!(contained, Contained { lines: page(&["File"]), some_cut: true });
    assert!(!within(page(&["File  Save As"]), Rect::new(0, 0, 40, 20)).some_cut);
}

#[test]
fn only_chinese_and_japanese_words_are_joined_without_spaces() {
    assert_eq!(line("ファイル を 開 く PDF 파일 열기", 0, 0).text, "ファイルを開く PDF 파일 열기");
}

#[test]
fn a_page_reads_by_rows_and_leaves_out_what_touches_its_edge() {
    let lines = vec![line("c", 1, 15), line("b", 50, 1), line("a", 1, 3), line("cut", 76, 1)];
    let page = page_of(lines, &controlfreak_pixels::Frame::filled(100, 30, [0; 3])).lines;
    assert_eq!(page.iter().map(|line| &line.text).collect::<Vec<_>>(), ["a", "b", "c"]);
}

fn labels() -> impl Strategy<Value = Vec<String>> {
    prop::collection::vec("[abAİß0o’]{1,3}( {1,2}[abAİß0o’]{1,3}){0,3}", 1..30)
}

proptest! {
    #[test]
    fn every_line_is_found_by_its_own_text(labels in labels(), pick: prop::sample::Index) {
        let lines = page(&labels);
        let wanted = pick.get(&lines);
        for mode in [Exact, Substring, Tolerant] {
            let found = find(&lines, &query(&wanted.text, mode));
            prop_assert!(found.matches.iter().any(|found| found.bounds == wanted.bounds));
        }
    }

    #[test]
    fn a_click_is_allowed_exactly_when_one_run_equals_the_query(
        labels in labels(),
        wanted in "[abA]{1,2}",
    ) {
        let runs = labels.iter().flat_map(|label| label.split("  "));
        let equal = runs.filter(|run| run.eq_ignore_ascii_case(&wanted)).count();
        match find_unique(&page(&labels), &query(&wanted, Exact)) {
            Ok(_) => prop_assert_eq!(equal, 1),
            Err(miss) if equal == 0 => prop_assert_eq!(miss.code, ErrorCode::OcrNoMatch),
            Err(miss) => prop_assert!(equal > 1 && miss.candidates.len() == equal),
        }
    }

    #[test]
    fn the_order_of_lines_changes_no_match(labels in labels(), wanted in "[ab0’]{1,2}( [ab])?") {
        let mut lines = page(&labels);
        for mode in [Exact, Substring, Tolerant] {
            let before = find(&lines, &query(&wanted, mode));
            lines.reverse();
            let after = find(&lines, &query(&wanted, mode));
            prop_assert_eq!((before.tier, before.matches.len()), (after.tier, after.matches.len()));
            prop_assert!(before.matches.iter().all(|found| after.matches.contains(found)));
        }
    }

    #[test]
    fn matches_stay_inside_a_line_whatever_an_engine_returns(
        text in "\\PC{0,12}",
        words in prop::collection::vec("\\PC{0,3}", 0..4),
        wanted in "[^\\s\\pC]",
    ) {
        let bounds = Rect::new(0, 0, 400, 10);
        let word = |(text, index): (String, i32)| Word::new(text, Rect::new(index * 100, 0, 30, 10));
        let words = words.into_iter().zip(0..).map(word).collect();
        let lines = [TextLine { text: text + &wanted, bounds, words }];
        let found = find(&lines, &query(&wanted, Substring));
        prop_assert!(!found.matches.is_empty());
        prop_assert!(found.matches.iter().all(|found| bounds.encloses(found.bounds)));
    }

    #[test]
    fn shortening_keeps_a_prefix_of_whole_characters(text in "\\PC{250,260}") {
        let (kept, shortened) = shorten(&text);
        prop_assert!(text.starts_with(&kept));
        prop_assert_eq!(kept.chars().count(), text.chars().count().min(MAX_TEXT_SCALARS));
        prop_assert_eq!(shortened, kept != text);
    }
}

#[test]
fn ocr_lines_are_one_label_only_where_they_had_to_wrap() {
    let is_wrapped_in = |rows: &[&str], pitch: i32, room: u32| {
        let lines: Vec<_> =
            rows.iter().zip(0..).map(|(text, row)| line(text, 0, row * pitch)).collect();
        is_wrapped(&lines.iter().collect::<Vec<_>>(), lines[1].bounds, |_| Some([8, room]))
    };
    assert!(is_wrapped_in(&["Don't", "Save"], 18, 8), "a narrow button");
    assert!(is_wrapped_in(&["Delete", "all"], 18, 500), "a phrase on the open page");
    assert!(!is_wrapped_in(&["Edit", "Save"], 18, 200), "a list with room to spare");
    assert!(!is_wrapped_in(&["Edit", "Save"], 26, 8), "a menu");
    assert!(!is_wrapped_in(&["Edit", "Save", "Find", "Exit"], 18, 8), "a narrow list");
}

#[test]
fn an_ocr_line_goes_on_in_unread_words_but_not_in_an_icon() {
    let place = Rect::new(0, 0, 40, 12);
    let beside = |left, width| {
        [crate::backend::Ink { bounds: Rect::new(left, 0, width, 12), is_icon: false }]
    };
    assert!(goes_on(place, &beside(45, 26), [8, 5]));
    assert!(!goes_on(place, &beside(45, 12), [8, 5]));
    assert!(!goes_on(place, &beside(70, 26), [8, 30]));
    assert!(goes_on(place, &[], [8, 1]), "its pane cuts it off");
}
