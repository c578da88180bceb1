use serde_json::{Value, json};

use crate::world::*;

fn nested(levels: usize) -> Value {
    (0..levels).fold(markdown("deep"), |inner, _| panel(inner))
}

#[tokio::test]
async fn a_card_within_the_rules_is_shown_at_every_depth() {
    let world = World::new().await;
    let link = json!({"tag": "button", "text": plain("Open"), "behaviors": [{"type": "open_url", "default_url": "https://example.com/d"}]});
    let picker = json!({"tag": "select_static", "name": "size", "options": [{"text": plain("Small"), "value": "s"}]});
    let words = format!("<at id={}></at> 2 &#42; 3", world.ann.open_id);
    let sent = world.send_card(&card(json!([markdown(&words), nested(5), link, form(vec![picker]), {"tag": "hr", "margin": "4px 0"}]))).await;

    for part in ["2 * 3", "deep", "https://example.com/d", "Small"] {
        assert!(sent.shown().contains(part), "{part}");
    }
    assert_eq!(sent.buttons(), ["Open", "Save"]);
    assert_eq!(sent.options("size"), [("Small".into(), "s".into())]);
    assert_eq!(world.send("interactive", &card(json!(vec![markdown("a"); 200]))).await["code"], 0);
}

#[tokio::test]
async fn each_broken_rule_is_refused_with_its_cause() {
    let world = World::new().await;
    let table = json!({"tag": "table", "columns": [{"name": "a"}], "rows": []});
    let input = json!({"tag": "input", "name": "a"});
    let named = |id: &str| json!({"tag": "hr", "element_id": id});
    let option = json!({"text": plain("A"), "value": "a"});
    for (elements, cause) in [
        (json!([{"tag": "action", "actions": []}]), "200861"),
        (json!([{"tag": "note"}]), "200861"),
        (json!([plain("bare")]), "unsupported tag plain_text"),
        (json!([{"tag": "column_set", "columns": [markdown("a")]}]), "unsupported tag markdown"),
        (
            json!([panel(json!({"tag": "hr", "colour": "red"}))]),
            "unknown property colour, at card.body.elements.0.elements.0",
        ),
        (json!([{"tag": "markdown"}]), "content is required"),
        (json!([{"tag": "hr", "margin": "100px"}]), "invalid value"),
        (json!(vec![markdown("a"); 201]), "11310"),
        (json!(vec![button("a"); 101]), "11310"),
        (json!([nested(6)]), "too deep"),
        (json!([named("a"), named("a")]), "element_id"),
        (json!([named("1a")]), "element_id"),
        (json!([named(&"a".repeat(21))]), "element_id"),
        (json!(vec![&table; 6]), "table number"),
        (json!([markdown(&"|a|\n|-|\n|1|\n\n".repeat(5))]), "table number"),
        (json!([panel(table.clone())]), "at the root"),
        (json!([panel(form(vec![]))]), "at the root"),
        (json!([{"tag": "form", "name": "f", "elements": [input]}]), "no submit button"),
        (json!([form(vec![input.clone(), input.clone()])]), "repeated"),
        (json!([form(vec![json!({"tag": "input"})])]), "200530"),
        (json!([{"tag": "input", "max_length": 1001}]), "max_length"),
        (json!([{"tag": "input", "max_length": 2, "default_value": "三个字"}]), "over max_length"),
        (json!([{"tag": "input", "placeholder": plain(&"x".repeat(101))}]), "placeholder"),
        (json!([{"tag": "button", "text": plain("a")}]), "behaviors is required"),
        (
            json!([{"tag": "button", "behaviors": [{"type": "callback", "value": "a"}]}]),
            "an object",
        ),
        (
            json!([{"tag": "button", "behaviors": [{"type": "open_url", "default_url": "/d"}]}]),
            "default_url",
        ),
        (json!([{"tag": "select_static", "options": [option, option]}]), "one value"),
        (json!([{"tag": "select_person", "options": [{"value": "ou_nobody"}]}]), "100290"),
        (json!([markdown("<at id=ou_nobody></at>")]), "100290"),
        (json!([markdown("<at id=all></at>")]), "@all"),
        (json!([markdown("![图](https://example.com/a.png)")]), "200570"),
    ] {
        let refused = world.send("interactive", &card(elements)).await;
        assert!(
            refused["code"] == 230_099 && text(&refused, "/msg").contains(cause),
            "{cause}: {refused}"
        );
    }
    for old in [
        json!({"elements": []}),
        json!({"schema": "2.0", "body": {}, "config": {"wide_screen_mode": true}}),
    ] {
        assert_eq!(world.send("interactive", &old).await["code"], 230_099);
    }
    assert!(world.sandbox.tenant().messages.is_empty());
}

#[tokio::test]
async fn markup_in_plain_text_or_escaped_is_only_text() {
    let world = World::new().await;
    let words = "![图](https://example.com/a.png) <at id=all></at>";
    let escaped = words.replace('<', "&#60;").replace('[', "&#91;");
    let sent = world
        .send_card(&card(json!([{"tag": "div", "text": plain(words)}, markdown(&escaped)])))
        .await;
    assert_eq!(sent.shown(), format!("{words}\n{words}"));
}
