//! Word lists that sort words into classes, so that rules can be written about the classes.
//!
//! In a list, a line such as `[artefact deck]` gives the classes of the words below it, and `_`
//! joins the words of a phrase. A word that is listed twice has the classes of both places. The
//! longest entry wins, so 地图 hides the 图 in it, and `[]` lists words that only hide others.

/// A set of classes, one bit each.
pub type Classes = u64;

/// Declares a constant for each class, and their `NAMES` for [`entries`].
macro_rules! classes {
    ($($(#[$doc:meta])* $name:ident)+) => {
        const NAMES: &[&str] = &[$(stringify!($name)),+];
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Bit { $($name),+ }
        $($(#[$doc])* pub(super) const $name: Classes = 1 << Bit::$name as u32;)+
    };
}
pub(crate) use classes;

/// Each word or phrase of the lists, with the classes that it stands under.
pub fn entries(lists: &[&str], names: &[&str]) -> Vec<(String, Classes)> {
    let class = |name: &str| -> Classes {
        let bit = names.iter().position(|known| known.eq_ignore_ascii_case(name));
        1 << bit.expect("the lists are constant and tested")
    };
    let (mut entries, mut classes) = (Vec::new(), 0);
    for line in lists.iter().flat_map(|list| list.lines()).filter(|line| !line.starts_with("# ")) {
        match line.strip_prefix('[').and_then(|line| line.strip_suffix(']')) {
            Some(heading) => {
                classes = heading.split_whitespace().fold(0, |all, name| all | class(name))
            }
            None => entries
                .extend(line.split_whitespace().map(|word| (word.replace('_', " "), classes))),
        }
    }
    entries
}
