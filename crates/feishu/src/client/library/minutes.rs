//! The transcript of a recorded meeting, turn by turn.

use domain::material::{Locator, MaterialPart, PartBody, Unreadable};

use super::session::{Session, Titled};
use crate::event::text;

/// A line such as `李娜 00:01:05.700`, as its speaker and its time to the second.
fn heading(line: &str) -> Option<Locator> {
    let (speaker, time) = line.rsplit_once(' ')?;
    let at = time.split_once('.').map_or(time, |(whole, _)| whole);
    let is_pair = |part: &str| part.len() == 2 && part.bytes().all(|c| c.is_ascii_digit());
    (at.contains(':') && at.split(':').all(is_pair))
        .then(|| Locator::Spoken { speaker: speaker.trim().to_owned(), at: at.to_owned() })
}

/// What comes before the first turn, the date and the keywords, was said by nobody.
fn turns(transcript: &str) -> Vec<MaterialPart> {
    let (mut parts, mut turn, mut may_begin) = (Vec::new(), None, true);
    for line in transcript.lines().map(str::trim) {
        // Words can end in a time too, but they follow a heading and no blank line.
        match heading(line).filter(|_| may_begin || turn.is_none()) {
            Some(at) => turn = Some(at),
            None if line.is_empty() => {}
            None => parts.extend(
                turn.clone().map(|at| MaterialPart { at, body: PartBody::Text(line.to_owned()) }),
            ),
        }
        may_begin = line.is_empty();
    }
    parts
}

impl Session<'_> {
    pub(super) async fn minutes(&self, token: &str) -> Titled {
        let path = ["minutes", "v1", "minutes", token, "transcript"];
        let about = self.get(&path[..4], &[]).await?;
        let query = [("need_speaker", "true"), ("need_timestamp", "true"), ("file_format", "txt")];
        let transcript = String::from_utf8(self.file(&path, &query).await?);
        let parts = turns(&transcript.map_err(|_| Unreadable::Garbled)?);
        Ok((text(&about["minute"]["title"]).unwrap_or_default(), parts))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn turns_keep_their_speaker_and_time() {
        let transcript = "\u{feff}2026年7月10日 上午 10:01|31分钟 8秒\r\n\r\n文字记录:\r\n说话人 1 00:00:01.700 \r\n上线定在 10:30\r\n\r\nAnn Lee 12:05\r\nFine.\r\nGo on.\r\n";
        let part = |speaker: &str, at: &str, words: &str| MaterialPart {
            at: Locator::Spoken { speaker: speaker.into(), at: at.into() },
            body: PartBody::Text(words.into()),
        };
        let expected = [
            part("说话人 1", "00:00:01", "上线定在 10:30"),
            part("Ann Lee", "12:05", "Fine."),
            part("Ann Lee", "12:05", "Go on."),
        ];
        assert_eq!(turns(transcript), expected);
    }
}
