//! Adding and deleting notes, and who may.

use domain::limits::NOTES;
use domain::memory::notes::{Level, Note};

use super::knowledge::the_one;
use super::{Allowed, Memory};
use crate::chats::Chats;
use crate::notes::{Layer, Notes, SESSION_LASTS, Viewer};
use crate::ports::Write;
use crate::wording::Refused;
use crate::{Result, hash, traces};

impl Memory<'_> {
    pub async fn layers(&self) -> Result<Vec<Layer>> {
        Notes(self.db)
            .layers(Viewer {
                person: self.person,
                group: self.group,
                private: self.group.is_none(),
            })
            .await
    }

    /// Whether they may add a note there, and whether they may change other people's.
    pub async fn rights(&self, layer: &Layer) -> Result<(bool, bool)> {
        let is_in_charge = match layer.level {
            Level::Enterprise => self.is_operator(),
            Level::Department => self.is_operator() || layer.leader.as_deref() == Some(self.person),
            Level::Workspace | Level::Group => self.is_in_charge().await?,
            Level::User | Level::Session => true,
        };
        Ok((is_in_charge || layer.level == Level::Group, is_in_charge))
    }

    /// One that `replaces` another is a rewording, and stays its author's.
    pub async fn note(
        &self,
        level: Level,
        texts: Vec<String>,
        replaces: Option<&str>,
    ) -> Allowed<Vec<Write>> {
        self.add_notes(level, texts, replaces, false).await
    }

    /// Answers to the bot's own questions. Each takes the place of their last answer to that one.
    pub async fn note_answers(&self, answers: Vec<String>) -> Allowed<Vec<Write>> {
        self.add_notes(Level::User, answers, None, true).await
    }

    async fn add_notes(
        &self,
        level: Level,
        texts: Vec<String>,
        replaces: Option<&str>,
        are_answers: bool,
    ) -> Allowed<Vec<Write>> {
        let Some(mut layer) = self.layers().await?.into_iter().find(|layer| layer.level == level)
        else {
            return Ok(Err(Refused::NoLevel(level)));
        };
        let ((may_add, is_in_charge), now) = (self.rights(&layer).await?, self.db.now());
        let replaced =
            layer.notes.iter().map(|(note, _)| note).find(|note| Some(&*note.id) == replaces);
        match replaced {
            _ if !may_add => return Ok(Err(Refused::NotEntitled(level))),
            None if replaces.is_some() => return Ok(Err(Refused::NoSuch)),
            Some(note) if note.by != self.person && !is_in_charge => {
                return Ok(Err(Refused::NotTheirs));
            }
            _ => {}
        }
        let by = replaced.map_or(self.person, |note| &note.by).to_owned();
        layer.all.retain(|note| {
            Some(&*note.id) != replaces
                && (level != Level::Session || now - note.at < SESSION_LASTS)
        });
        for text in texts {
            let id = hash::short(format!("{level:?}{:?}{}{text}", self.group, self.person))[..6]
                .to_owned();
            let new = Note { id, text, by: by.clone(), at: now, heard_in: self.group.cloned() };
            let is_same = |old: &Note| {
                are_answers
                    && new.subject().is_some()
                    && (old.subject(), &old.by, &old.heard_in)
                        == (new.subject(), &new.by, &new.heard_in)
            };
            layer.all.retain(|old| old.id != new.id && !is_same(old));
            layer.all.push(new);
        }
        if layer.all.len() > NOTES {
            return Ok(Err(Refused::TooManyNotes));
        }
        Ok(Ok([layer.saved(now)]
            .into_iter()
            .chain(self.group.map(|group| traces::chat(self.person, group)))
            .collect()))
    }

    /// By its id, or by words that only it holds. Returns its text too.
    pub async fn forget(&self, words: &str) -> Allowed<(Write, String)> {
        let mut layers = self.layers().await?;
        let notes = layers.iter().enumerate().flat_map(|(at, layer)| {
            layer.notes.iter().map(move |(note, _)| ((at, note), &note.id, &note.text))
        });
        let (at, note) = match the_one(notes, words) {
            Ok((at, note)) => (at, note.clone()),
            Err(why) => return Ok(Err(why)),
        };
        let layer = &mut layers[at];
        if note.by != self.person && !self.rights(layer).await?.1 {
            return Ok(Err(Refused::NotTheirs));
        }
        layer.all.retain(|other| *other != note);
        Ok(Ok((layer.saved(self.db.now()), note.text)))
    }

    /// Joining lets a group read the workspace's notes, so it takes an operator.
    pub async fn join_workspace(&self, name: Option<String>) -> Allowed<Write> {
        let Some(group) = self.group else { return Ok(Err(Refused::NoLevel(Level::Group))) };
        if !self.is_operator() {
            return Ok(Err(Refused::NotEntitled(Level::Enterprise)));
        }
        let mut room = Chats(self.db).settings(group).await?;
        room.workspace = name;
        Ok(Ok(room.saved(group)))
    }
}
