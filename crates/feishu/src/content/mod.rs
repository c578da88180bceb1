//! Message bodies as plain text.

mod card;
mod markdown;

use domain::id::PersonId;
use serde_json::Value;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Mention {
    /// What stands in the body, such as `@_user_1`.
    pub key: String,
    pub open_id: PersonId,
    pub name: String,
}

const EVERYONE: &str = "@_all";

/// The words of a message, with mentions as `@Name`. `None` for a type that has none, and
/// for a body that is empty or no JSON, as a recalled message's is.
pub fn read(message_type: &str, content: &str, mentions: &[Mention]) -> Option<String> {
    let body: Value = serde_json::from_str(content).ok()?;
    let text = match message_type {
        "text" => body["text"].as_str()?.to_owned(),
        "post" => post(&body)?,
        "todo" => post(&body["summary"])?,
        "interactive" => card::words(&body),
        "share_calendar_event" | "calendar" | "general_calendar" => {
            body["summary"].as_str()?.to_owned()
        }
        "video_chat" => body["topic"].as_str()?.to_owned(),
        "location" => body["name"].as_str()?.to_owned(),
        // The options are put as a question, since none of them has been decided.
        "vote" => {
            let options: Vec<_> =
                body["options"].as_array()?.iter().filter_map(Value::as_str).collect();
            format!("{} ({})?", body["topic"].as_str()?, options.join(" / "))
        }
        _ => return None,
    };
    let text = name_mentions(text.trim(), mentions);
    (!text.is_empty()).then_some(text)
}

/// The keys of what can be downloaded from a message, each with its name if it is a file.
pub fn uploads(message_type: &str, content: &str) -> Vec<(String, Option<String>)> {
    fn pictures(node: &Value) -> Vec<&str> {
        match node {
            Value::Array(nodes) => nodes.iter().flat_map(pictures).collect(),
            Value::Object(_) if node["tag"] == "img" => {
                node["image_key"].as_str().into_iter().collect()
            }
            Value::Object(fields) => fields.values().flat_map(pictures).collect(),
            _ => Vec::new(),
        }
    }
    let body: Value = serde_json::from_str(content).unwrap_or_default();
    let (mut keys, name) = match message_type {
        "file" | "audio" | "media" | "folder" => (
            Vec::from_iter(body["file_key"].as_str()),
            Some(body["file_name"].as_str().unwrap_or_default()),
        ),
        "image" => (Vec::from_iter(body["image_key"].as_str()), None),
        "post" => (pictures(&body), None),
        _ => (Vec::new(), None),
    };
    // A post has its pictures twice if it has both `content` and `content_v2`.
    let mut seen = std::collections::HashSet::new();
    keys.retain(|key| seen.insert(*key));
    let own = keys.into_iter().map(|key| (key, name));
    let attached = attached_files(&body).filter(|_| message_type == "post");
    own.chain(attached).map(|(key, name)| (key.to_owned(), name.map(str::to_owned))).collect()
}

/// A file with a caption, or several at once, come as a post with a list of `files`.
fn attached_files(body: &Value) -> impl Iterator<Item = (&str, Option<&str>)> {
    let lists = with_locales(body).filter_map(|post| post["files"].as_array());
    lists.flatten().filter(|file| file["is_folder"] != true).filter_map(|file| {
        Some((file["file_key"].as_str()?, Some(file["file_name"].as_str().unwrap_or_default())))
    })
}

/// The sending form wraps a post in a locale key.
fn with_locales(body: &Value) -> impl Iterator<Item = &Value> {
    std::iter::once(body).chain(body.as_object().into_iter().flat_map(|fields| fields.values()))
}

fn post(body: &Value) -> Option<String> {
    let post = with_locales(body)
        .find(|post| post["content"].is_array() || post["content_v2"].is_array())?;
    // `content` has as plain nodes what `content_v2` has as Markdown.
    let paragraphs = [&post["content"], &post["content_v2"]]
        .into_iter()
        .filter_map(Value::as_array)
        .find(|paragraphs| paragraphs.iter().any(|nodes| !nodes[0].is_null()));
    let title = post["title"].as_str().map(str::to_owned);
    let lines = paragraphs
        .into_iter()
        .flatten()
        .filter_map(Value::as_array)
        .map(|nodes| nodes.iter().map(node).collect::<String>().trim_end().to_owned());
    let lines: Vec<String> =
        title.into_iter().chain(lines).filter(|line| !line.is_empty()).collect();
    Some(lines.join("\n"))
}

fn node(node: &Value) -> String {
    let field = |name: &str| node[name].as_str().unwrap_or_default();
    let is_struck = node["style"].as_array().is_some_and(|all| all.contains(&"lineThrough".into()));
    match field("tag") {
        _ if is_struck => String::new(),
        "md" => markdown::plain(field("text")),
        "a" if field("text") == field("href") => field("href").to_owned(),
        "a" => format!("[{}]({})", field("text"), field("href")),
        "at" if matches!(field("user_id"), "all" | EVERYONE) => EVERYONE.to_owned(),
        "at" if field("user_id").starts_with("@_") => field("user_id").to_owned(),
        "at" => format!("@{}", field("user_name")),
        "emotion" => format!("[{}]", field("emoji_type")),
        _ => field("text").to_owned(),
    }
}

/// One pass with the longest key first: `@_user_1` is a prefix of `@_user_10`, and a name may
/// itself look like a key.
fn name_mentions(text: &str, mentions: &[Mention]) -> String {
    let mut named = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(at) = rest.find("@_") {
        named.push_str(&rest[..at]);
        rest = &rest[at..];
        let known = mentions.iter().map(|mention| (mention.key.as_str(), mention.name.as_str()));
        let (key, name) = known
            .chain([(EVERYONE, "all")])
            .filter(|(key, _)| !key.is_empty() && rest.starts_with(key))
            .max_by_key(|(key, _)| key.len())
            .unwrap_or(("@_", "_"));
        named.push('@');
        named.push_str(name);
        rest = &rest[key.len()..];
    }
    named + rest
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};
    use serde_json::json;

    use super::*;

    fn mention(key: &str, name: &str) -> Mention {
        Mention { key: key.into(), open_id: PersonId::default(), name: name.into() }
    }

    #[test]
    fn mentions_are_named_in_one_pass() {
        let mentions = [mention("@_user_1", "_user_10"), mention("@_user_10", "周舟")];
        let body = json!({"text": "@_user_10 问 @_user_1，@_all @_x"}).to_string();
        assert_eq!(read("text", &body, &mentions).unwrap(), "@周舟 问 @_user_10，@all @_x");
    }

    #[test]
    fn every_form_of_post_keeps_its_lines() {
        let lines = json!([
            [{"tag": "at", "user_id": "@_user_1"}, {"tag": "text", "text": " 请整理"}],
            [],
            [{"tag": "text", "text": "1. "}, {"tag": "a", "text": "背景", "href": "https://example.com"}]
        ]);
        let flat = json!({"title": "计划", "content": lines});
        let markdown =
            "<at user_id=\"ou_1\">小助手</at> 请整理![图](img_1)\n1. [背景](https://example.com)";
        let second = json!([[{"tag": "md", "text": markdown}]]);
        let doubled = json!({"title": "计划", "content": lines, "content_v2": second});
        let alone = json!({"title": "计划", "content": [[]], "content_v2": second});
        for body in [json!({"zh_cn": flat}), flat, doubled, alone] {
            let text = read("post", &body.to_string(), &[mention("@_user_1", "小助手")]);
            assert_eq!(text.unwrap(), "计划\n@小助手 请整理\n1. [背景](https://example.com)");
        }
    }

    #[test]
    fn struck_out_words_were_not_said() {
        let struck = json!({"tag": "text", "text": "80万", "style": ["bold", "lineThrough"]});
        let body = json!({"content": [[{"tag": "text", "text": "预算"}, struck, {"tag": "text", "text": "60万"}]]});
        assert_eq!(read("post", &body.to_string(), &[]).unwrap(), "预算60万");
    }

    #[test]
    fn a_posts_files_are_found_beside_a_locale_and_folders_are_skipped() {
        let files =
            json!([{"file_key": "f", "file_name": "a.pdf"}, {"file_key": "d", "is_folder": true}]);
        let body = json!({"zh_cn": {"content": [[]]}, "files": files}).to_string();
        assert_eq!(uploads("post", &body), [("f".into(), Some("a.pdf".into()))]);
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() })]

        #[test]
        fn markdown_never_grows(text in r"(<at |</at>|>|!\[|\]\(img_|\)|~~|名|a){0,12}") {
            prop_assert!(markdown::plain(&text).len() <= text.len());
        }
    }

    #[test]
    fn bodies_without_words_read_as_nothing() {
        assert_eq!(read("text", "This message was recalled", &[]), None);
        assert_eq!(read("text", "", &[]), None);
        assert_eq!(read("image", r#"{"image_key":"img_1"}"#, &[]), None);
    }
}
