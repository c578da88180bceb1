//! Ids, each kind a type of its own, so that one cannot be passed for another.

use std::borrow::Borrow;

use derive_more::{AsRef, Deref, Display, From, Into};
use serde::{Deserialize, Serialize};

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident),*) => {$(
        $(#[$doc])*
        #[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(Serialize, Deserialize, AsRef, Deref, Display, From, Into)]
        #[as_ref([u8])]
        #[deref(forward)]
        #[from(String, &str, &String)]
        pub struct $name(String);

        impl PartialEq<&Self> for $name {
            fn eq(&self, other: &&Self) -> bool {
                self == *other
            }
        }

        impl PartialEq<$name> for &$name {
            fn eq(&self, other: &$name) -> bool {
                *self == other
            }
        }

        impl Borrow<str> for $name {
            fn borrow(&self) -> &str {
                &self.0
            }
        }
    )*};
}

ids! {
    /// A group, or a private chat. Each has a queue of jobs.
    ChatId,
    /// A person's open id.
    PersonId,
    TaskId
}

impl PersonId {
    /// Their own queue. Feishu also takes it for their chat with the bot.
    pub fn chat(&self) -> ChatId {
        ChatId(self.0.clone())
    }
}

impl ChatId {
    /// Whose own queue this is.
    pub fn person(&self) -> PersonId {
        PersonId(self.0.clone())
    }
}
