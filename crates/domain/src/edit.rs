//! One change to delivered work, as an instruction or a model's reply asks for it.

#[derive(Debug, Clone)]
pub struct Edit {
    pub op: Op,
    pub id: String,
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Op {
    /// The fact `id` gets the value `text`.
    Value,
    /// The figure `id` goes up by `text`, or the date `id` is that much later.
    Raise,
    Lower,
    /// The action `id` goes to the person `text`.
    Assign,
    /// A section headed `text` goes last, with the facts on that or the words after a colon.
    Section,
    Delete,
    /// The slide or section `id` goes after `text`, or first.
    Move,
    /// `text` names the section, slide or node `id`, or with no id the whole work.
    Rename,
    /// The slide `id` becomes a table.
    Table,
    /// The slide or table `id` is drawn in the layout named `text`.
    Chart,
    /// In the slide or table `id`, the row or column named `text` is the one highlighted.
    Highlight,
    Pages,
    Theme,
}

impl Edit {
    /// Whether it only rearranges or renames, which takes no judgement.
    pub fn is_mechanical(&self) -> bool {
        matches!(
            self.op,
            Op::Delete | Op::Move | Op::Rename | Op::Table | Op::Chart | Op::Highlight | Op::Theme
        )
    }

    pub fn new(op: Op, id: &str, text: &str) -> Self {
        Self { op, id: id.to_owned(), text: text.to_owned() }
    }
}
