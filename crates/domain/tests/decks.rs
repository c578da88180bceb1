use std::collections::HashSet;
use std::fs;

use larkpilot_domain::chat::Message;
use larkpilot_domain::compose::Composer;
use larkpilot_domain::extract;
use larkpilot_domain::request::Request;
use serde_json::Value;

fn sample(name: &str) -> Vec<Message> {
    let file = format!("{}/../../tests/cases/chats/{name}.chat.json", env!("CARGO_MANIFEST_DIR"));
    let mut chat: Value = serde_json::from_slice(&fs::read(file).unwrap()).unwrap();
    serde_json::from_value(chat["messages"].take()).unwrap()
}

#[test]
fn a_rich_chat_gets_exactly_the_pages_asked_for_and_reaches_every_layout() {
    let chats =
        ["membership-launch", "sales-review", "supplier-change", "trade-fair", "outage-postmortem"];
    let messages = chats.into_iter().flat_map(sample).enumerate();
    let messages: Vec<_> = messages
        .map(|(at, message)| Message { id: format!("n{at}"), reply_to: None, ..message })
        .collect();
    let brief = extract::brief(&messages);

    let mut layouts = HashSet::new();
    for pages in (2..=30).chain([45]) {
        let request = Request::parse(&format!("做{pages}页PPT"));
        let deck = Composer::new(&brief, &request).deck();
        assert_eq!(deck.slides.len(), pages);
        assert_eq!(deck.slides.iter().map(|slide| &slide.id).collect::<HashSet<_>>().len(), pages);
        assert!(
            deck.slides.iter().all(|slide| slide.layout.capacity().contains(&slide.items.len()))
        );
        layouts.extend(deck.slides.iter().map(|slide| format!("{:?}", slide.layout)));
    }
    assert_eq!(layouts.len(), 12, "{layouts:?}");
}
