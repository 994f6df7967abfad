//! One round as its seed decides it: a page with a button, and what a click on that does.

use std::time::Duration;

use controlfreak_core::geometry::Rect;
use fastrand::Rng;

use crate::panel::{Control, Kind, Scene};

pub(super) const BUTTON: &str = "button";

/// An application's messages in one script.
struct Messages {
    /// The one that the server is asked about.
    sought: &'static str,
    /// One that means otherwise, and has it inside a longer word. Chinese and Japanese mark no word's ends,
    /// so there it only starts or ends alike.
    opposite: &'static str,
    unrelated: &'static str,
}

/// Latin, Cyrillic, Greek, Arabic, Hebrew, Chinese, Japanese and Korean.
const SCRIPTS: [Messages; 8] = [
    Messages { sought: "Connected", opposite: "Disconnected", unrelated: "Please wait" },
    Messages {
        sought: "Доступно", opposite: "Недоступно", unrelated: "Ошибка сети"
    },
    Messages {
        sought: "Ενεργό", opposite: "Ανενεργό", unrelated: "Σφάλμα δικτύου"
    },
    Messages {
        sought: "سلكي", opposite: "لاسلكي", unrelated: "خطأ في الشبكة"
    },
    Messages {
        sought: "פעיל", opposite: "מפעיל מחדש", unrelated: "שגיאת רשת"
    },
    Messages { sought: "已保存文件", opposite: "未保存文件", unrelated: "网络错误" },
    Messages {
        sought: "保存しました", opposite: "保存しませんでした", unrelated: "通信エラー"
    },
    Messages {
        sought: "활성화됨", opposite: "비활성화됨", unrelated: "네트워크 오류"
    },
];

/// How the server is asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Question {
    /// With the click's `expect`.
    Expect,
    /// With `wait_for_text` after the click.
    Wait,
}

pub(super) struct Round {
    pub(super) question: Question,
    pub(super) sought: &'static str,
    pub(super) should_appear: bool,
    pub(super) succeeds: bool,
    /// Whether the opposite message shows before or after the click.
    pub(super) has_opposite: bool,
    /// The button's label.
    pub(super) label: String,
    pub(super) before: Scene,
    pub(super) after: Scene,
    /// How long the application takes over the click.
    pub(super) delay: Duration,
    pub(super) description: String,
}

impl Round {
    pub(super) fn new(seed: u64) -> Self {
        let random = &mut Rng::with_seed(seed);
        let Messages { sought, opposite, unrelated } = SCRIPTS[random.usize(..SCRIPTS.len())];
        let question = if random.bool() { Question::Expect } else { Question::Wait };
        let (should_appear, succeeds) = (random.bool(), random.bool());
        let mut other = || ["", unrelated, opposite][random.usize(..3)];
        let first = if should_appear { other() } else { sought };
        let last = if should_appear == succeeds { sought } else { other() };

        let label = format!("Apply {}", random.u32(100..1000));
        let mut controls = files(random);
        // Consecutive rounds click far apart, or the server would wait to avoid a double click.
        let left = random.i32(20..100) + if seed.is_multiple_of(2) { 0 } else { 300 };
        controls.push(control(BUTTON, Kind::Button, &label, Rect::new(left, 350, 130, 30)));
        let mut place = || Rect::new(random.i32(20..300), random.i32(230..300), 260, 24);
        let [place, elsewhere] = [place(), place()];
        let scene = |id, text: &str, bounds| {
            let message = (!text.is_empty()).then(|| control(id, Kind::Label, text, bounds));
            Scene {
                controls: controls.iter().cloned().chain(message).collect(),
                ..Scene::default()
            }
        };
        let before = scene("status", first, place);
        let is_rebuilt = random.u8(..3) == 0;
        let after = if is_rebuilt {
            scene("notice", last, elsewhere)
        } else {
            scene("status", last, place)
        };

        let change = if should_appear { "appears" } else { "disappears" };
        let moved = if is_rebuilt { " elsewhere" } else { "" };
        Self {
            question,
            sought,
            should_appear,
            succeeds,
            has_opposite: [first, last].contains(&opposite),
            label,
            before,
            after,
            delay: Duration::from_millis(random.u64(..200)),
            description: format!(
                "seed {seed}, {question:?} \"{sought}\" {change}, \"{first}\" to \"{last}\"{moved}"
            ),
        }
    }
}

/// Lines that no earlier round had, so that the server has nothing of this page in a cache.
fn files(random: &mut Rng) -> Vec<Control> {
    let line = |(row, name)| {
        let text = format!("{name} {}, {} pages", random.u32(1000..10_000), random.u32(2..100));
        control(name, Kind::Label, &text, Rect::new(20, 20 + 30 * row, 300, 24))
    };
    (0..).zip(["Invoice", "Report", "Contract", "Order", "Receipt", "Letter"]).map(line).collect()
}

fn control(id: &str, kind: Kind, text: &str, bounds: Rect) -> Control {
    Control { id: id.into(), parent: None, kind, text: text.into(), bounds, scroll: 0 }
}
