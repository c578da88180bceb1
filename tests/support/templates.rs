//! A group's own template, which must go the same way on every back end.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};

use sandbox::{Message, Sandbox};

use crate::{AGREED, Browser, Editor, Group};

/// See `make.py` beside it.
pub const TEMPLATE: &[u8] = include_bytes!("../fixtures/uploads/template.pptx");
const ACCENT: &str = "B3122B";

/// The parts of an Office file, by name.
pub struct Package(pub BTreeMap<String, Vec<u8>>);

impl Package {
    pub fn open(bytes: &[u8]) -> Self {
        let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
        let count = zip.len();
        let part = |at| {
            let (mut part, mut bytes) = (zip.by_index(at).unwrap(), Vec::new());
            part.read_to_end(&mut bytes).unwrap();
            (String::from_utf8_lossy(part.name_raw()).into_owned(), bytes)
        };
        Self((0..count).map(part).collect())
    }

    /// Every part whose name starts so, as one text.
    pub fn text(&self, start: &str) -> String {
        let parts = self.0.iter().filter(|(name, _)| name.starts_with(start));
        parts.map(|(_, bytes)| String::from_utf8_lossy(bytes)).collect()
    }

    /// Replaces words in every XML part whose name starts so.
    #[must_use]
    pub fn with(mut self, start: &str, old: &str, new: &str) -> Self {
        assert!(self.text(start).contains(old), "{old} in {start}");
        for (_, bytes) in self.0.iter_mut().filter(|(name, _)| name.starts_with(start)) {
            if let Ok(text) = str::from_utf8(bytes) {
                *bytes = text.replace(old, new).into_bytes();
            }
        }
        self
    }

    pub fn bytes(&self) -> Vec<u8> {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (name, bytes) in &self.0 {
            zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
            zip.write_all(bytes).unwrap();
        }
        zip.finish().unwrap().into_inner()
    }

    pub fn is_on_the_template(&self) -> bool {
        self.text("ppt/theme/theme1.xml").contains(ACCENT)
    }
}

impl Group {
    /// Sends a file, and replies to it with these words. Returns the bot's answer.
    pub async fn offer_template(&self, bytes: &[u8], words: &str) -> String {
        let file = self.send(self.carrying("赵磊", "file", "品牌.pptx", bytes)).await;
        self.answer_to(&self.reply(&file, "赵磊", words).await).await.shown()
    }

    /// The deck that answers this request, and what its card says.
    pub async fn deck_for(&self, request: &Message) -> (Package, String) {
        let ends = |card: &Message| {
            card.parent_id.as_ref() == Some(&request.id)
                && matches!(card.colour(), Some("green" | "red"))
        };
        let card = self.bot_message("the delivery", ends).await;
        assert_eq!(card.colour(), Some("green"), "{}", card.shown());
        (Package::open(&self.files().pop().expect("a deck").bytes), card.shown())
    }
}

pub async fn a_groups_template_is_used_until_it_is_dropped(sandbox: &Sandbox, origin: &str) {
    let (group, other) = (Group::new(sandbox), Group::new(sandbox));
    group.earlier(&AGREED);
    other.earlier(&AGREED);
    let answer = group.offer_template(TEMPLATE, "@LarkPilot 把这个设为本群模板").await;
    assert!(answer.contains("已把“品牌.pptx”设为"), "{answer}");

    let request = group.say("李娜", "/pilot 做个PPT").await;
    let (deck, card) = group.deck_for(&request).await;
    assert!(deck.is_on_the_template() && deck.text("ppt/slides/").contains("11月22日"));
    assert!(!deck.text("").contains("999万"), "its sample slide is neither copied nor read");
    assert!(!card.contains("份资料") && !card.contains("非文字消息"), "{card}");
    assert!(
        !other.deck_for(&other.say("李娜", "/pilot 做个PPT").await).await.0.is_on_the_template()
    );

    assert!(group.ask("王芳", "@LarkPilot 停用模板").await.shown().contains("默认样式"));
    assert!(
        !group.deck_for(&group.say("李娜", "/pilot 做个PPT").await).await.0.is_on_the_template()
    );

    // The earlier deck stays on it, with people's edits too.
    let task = format!("/api/tasks/{}", app::store::task_id(&request.id));
    let owner = Browser::logged_in(origin, sandbox, "李娜").await;
    let editor = Editor::open(&owner, &task).await;
    editor.save(&editor.types_in_title("cover", "待审")).await;
    let edited =
        Package::open(&owner.download(&format!("{task}/versions/live/files/deck.pptx")).await);
    assert!(edited.is_on_the_template() && edited.text("ppt/slides/slide1.xml").contains("待审"));
}
