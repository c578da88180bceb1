//! Feishu's Markdown, less the tags that hold ids and the words that are struck out.

pub(super) fn plain(markdown: &str) -> String {
    let text = replace_spans(markdown, "<at ", "</at>", |inside| {
        inside.split_once('>').map(|(_, name)| format!("@{name}"))
    });
    let text =
        replace_spans(&text, "![", ")", |inside| inside.contains("](img_").then(String::new));
    replace_spans(&text, "~~", "~~", |_| Some(String::new()))
}

/// A span for which `replace` gives nothing stays as it is.
fn replace_spans(
    text: &str,
    open: &str,
    close: &str,
    replace: impl Fn(&str) -> Option<String>,
) -> String {
    let (mut done, mut rest) = (String::new(), text);
    while let Some((before, opened)) = rest.split_once(open)
        && let Some((inside, after)) = opened.split_once(close)
    {
        done += before;
        done += &replace(inside).unwrap_or_else(|| format!("{open}{inside}{close}"));
        rest = after;
    }
    done + rest
}
