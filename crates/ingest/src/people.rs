//! Senders' names, where a file knows people by their accounts.

use std::collections::HashMap;

use domain::language::patterns::{pattern, patterns};

use crate::raw::{RawMessage, one_line};

/// A name given once is repeated in every message.
const LONGEST_NAME_BYTES: usize = 200;

patterns! { pattern:
    /// `苏晚(wxid_sw01)`, `【管理员】唐栗(10003)`, `贺川<he@example.com>`; not `小王(设计)`.
    WITH_ACCOUNT = r"(?x)^(?:【[^】]*】\s*)*(?<name>.*?)\s*
        [(（<](?<account>(?:wxid|ou)_[-_0-9a-zA-Z]+|[0-9]{5,12}|[-+._0-9a-zA-Z]+@[-.0-9a-zA-Z]+)[)）>]$";
}

/// The account and the name in a heading. Either may be empty.
pub(crate) fn account_and_name(written: &str) -> (&str, &str) {
    let written = written.trim();
    let written = written.strip_prefix('\'').and_then(|w| w.strip_suffix('\'')).unwrap_or(written);
    WITH_ACCOUNT.captures(written).map_or(("", written), |found| {
        let (_, [name, account]) = found.extract();
        (account, name)
    })
}

#[derive(Default)]
pub(crate) struct People {
    names: HashMap<String, String>,
}

impl People {
    /// Notes the account's name, and returns the sender to use until names are filled in.
    pub(crate) fn meet(&mut self, account: &str, name: &str) -> String {
        let (account, name) = (one_line(account), one_line(name));
        if account.is_empty() {
            return name;
        }
        if !name.is_empty() && name != account {
            let name = &name[..name.floor_char_boundary(LONGEST_NAME_BYTES)];
            self.names.insert(account.clone(), name.to_owned());
        }
        account
    }

    /// As `meet`, for a heading that may hold both.
    pub(crate) fn meet_written(&mut self, written: &str) -> String {
        let (account, name) = account_and_name(written);
        self.meet(account, name)
    }

    pub(crate) fn name(&self, account: &str) -> Option<&str> {
        self.names.get(account).map(String::as_str)
    }

    /// An account has one name throughout. A second account of that name is `张伟 (2)`.
    pub(crate) fn name_senders(&self, chat: &mut [RawMessage]) {
        let mut namesakes: HashMap<&str, usize> = HashMap::new();
        let mut shown: HashMap<&str, String> = HashMap::new();
        for raw in chat {
            let Some((account, name)) = self.names.get_key_value(&raw.sender) else { continue };
            let name = shown.entry(account).or_insert_with(|| {
                match *namesakes.entry(name).and_modify(|count| *count += 1).or_insert(1) {
                    1 => name.clone(),
                    number => format!("{name} ({number})"),
                }
            });
            raw.sender.clone_from(name);
        }
    }
}
