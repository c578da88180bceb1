//! Notes, and which of them a person or a prompt may see.

use domain::id::{ChatId, PersonId};
use domain::memory::notes::{Level, Note, applying};
use domain::task::Task;
use futures_util::future::try_join_all;
use serde_json::{Value, json};

use crate::chats::Chats;
use crate::people::Profiles;
use crate::ports::{Expect, Item, Key, MINUTE, Write};
use crate::store::{Db, memory_item};
use crate::{Error, Result, hash};

/// The partition of the three broad levels.
pub(crate) const SHARED: &str = "notes";
pub(crate) const SESSION_LASTS: i64 = 8 * 60 * MINUTE;

/// For whom, and about which group.
#[derive(Clone, Copy)]
pub(crate) struct Viewer<'a> {
    pub person: &'a PersonId,
    pub group: Option<&'a ChatId>,
    /// What comes of it goes to that person alone.
    pub private: bool,
}

/// One level, as one viewer finds it.
pub(crate) struct Layer {
    pub level: Level,
    /// The workspace's or the department's.
    pub name: String,
    /// Those that the viewer may see, each with whether it applies.
    pub notes: Vec<(Note, bool)>,
    pub leader: Option<PersonId>,
    key: Key,
    pub all: Vec<Note>,
    expect: Expect,
}

impl Viewer<'_> {
    /// A person's own note reaches a group's output only if they said it in that group.
    fn sees(&self, level: Level, note: &Note, now: i64) -> bool {
        let said_here = note.heard_in.as_ref() == self.group;
        let is_theirs = said_here || (self.private && note.heard_in.is_none());
        match level {
            Level::User => is_theirs || (self.private && self.group.is_none()),
            Level::Session => is_theirs && now - note.at < SESSION_LASTS,
            _ => true,
        }
    }
}

impl Layer {
    pub fn saved(&self, now: i64) -> Write {
        let expires = (self.level == Level::Session).then_some(now + SESSION_LASTS);
        Item { expires, ..Item::new(self.key.clone(), &self.all) }.put(self.expect)
    }
}

/// The notes of every level.
pub(crate) struct Notes<'a>(pub &'a Db);

impl Notes<'_> {
    /// The broadest first.
    pub(crate) async fn layers(&self, viewer: Viewer<'_>) -> Result<Vec<Layer>> {
        let mut places =
            vec![(Level::Enterprise, Key::new(SHARED, "enterprise"), String::new(), None)];
        if let Some(group) = viewer.group {
            let workspace = Chats(self.0).settings(group).await?.workspace;
            let place = |name: String| {
                (
                    Level::Workspace,
                    Key::new(SHARED, format!("workspace#{}", hash::short(name.to_lowercase()))),
                    name,
                    None,
                )
            };
            places.extend(workspace.map(place));
        }
        // A group can have members from outside the department.
        if viewer.private
            && let Some(department) =
                Profiles(self.0).get(viewer.person).await?.0.standing.department
        {
            let key = Key::new(SHARED, format!("department#{}", department.id));
            places.push((Level::Department, key, department.name, department.leader));
        }
        let person = &viewer.person.chat();
        let own = |level, scope, sort| (level, memory_item(scope, sort), String::new(), None);
        places.extend(viewer.group.map(|group| own(Level::Group, group, "notes")));
        places.extend([own(Level::User, person, "notes"), own(Level::Session, person, "session")]);

        let read = async |(level, key, name, leader): (Level, Key, String, Option<PersonId>)| {
            let (all, expect) = self.0.load::<Vec<Note>>(&key).await?;
            let all = all.unwrap_or_default();
            let seen = all.iter().filter(|note| viewer.sees(level, note, self.0.now()));
            let notes = seen.map(|note| (note.clone(), false)).collect();
            Ok::<_, Error>(Layer { level, name, notes, leader, key, all, expect })
        };
        let mut layers = try_join_all(places.into_iter().map(read)).await?;
        let seen: Vec<_> = layers
            .iter()
            .flat_map(|layer| layer.notes.iter().map(|(note, _)| (layer.level, note)))
            .collect();
        let applies = applying(&seen);
        let notes = layers.iter_mut().flat_map(|layer| &mut layer.notes);
        notes.zip(applies).for_each(|((_, slot), applies)| *slot = applies);
        Ok(layers)
    }

    /// The records that every prompt of this task gets: its skill, and the notes that apply.
    pub(crate) async fn background(&self, task: &Task) -> Result<Vec<Value>> {
        let group = match task.private {
            true => task.sources.group.as_ref().map(|group| &group.id),
            false => Some(&task.place.chat_id),
        };
        let mut records =
            Vec::from_iter(task.skill.as_ref().map(|(_, markdown)| json!({"skill": markdown})));
        for Layer { level, notes, .. } in
            self.layers(Viewer { person: &task.owner, group, private: task.private }).await?
        {
            let applying = notes.into_iter().filter(|(_, applies)| *applies);
            records.extend(applying.map(|(note, _)| json!({"note": note.text, "level": level})));
        }
        Ok(records)
    }
}
