//! The layouts of a slide or an exhibit.

use std::ops::RangeInclusive;

use askama::Template;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::language::Language;

/// The one list of layouts, which it hands to the macro `$with`. A line gives the module of
/// `render::slides` that draws the layout, how many rows fit a page, what those rows must hold, and
/// the names that a draft or an instruction may call it by. A layout with no name is made only by code.
#[macro_export]
macro_rules! layouts {
    ($with:ident) => {
        $with! {
            /// `lead.head` is the subtitle. Items are key facts: `label` over `head`. A picture is the logo.
            Cover: cover, 0..=3, Items(3), [];
            /// Findings of `label`, `head`, `detail`, a figure and its name. The lead is the ask.
            Summary: summary, 1..=6, Items(5), ["summary"];
            /// A `label`, a value and a `detail`. The value is `head`, or else the first fact's.
            Figures: figures, 1..=6, Items(3), ["figures", "kpi"];
            /// A row for each period, and a column for each measure.
            Trends: trends, 2..=24, Measures, ["trends", "sparklines"];
            Line: line, 2..=36, Series, ["line", "折线图", "趋势图", "曲线图"];
            Columns: columns, 2..=12, Series, ["columns", "column", "柱状图", "柱形图"];
            Stacked: stacked, 2..=8, Stacks, ["stacked", "堆叠图", "堆积图"];
            Chart: bars, 2..=12, Series, ["bars", "bar", "chart", "条形图"];
            Bullet: bullet, 2..=8, Targets, ["bullet", "子弹图"];
            Donut: donut, 2..=7, Parts, ["donut", "doughnut", "pie", "环形图", "饼图"];
            Waterfall: waterfall, 3..=9, Bridge, ["waterfall", "bridge", "瀑布图"];
            Funnel: funnel, 2..=6, Stages, ["funnel", "漏斗图"];
            /// A row for each criterion, and a column for each option.
            Options: options, 1..=6, Table, ["options"];
            /// Options, each a `label`, a value and a `detail`.
            Comparison: comparison, 2..=4, Items(3), ["comparison"];
            /// An item's value is a date, and `label` and `detail` say what happens then.
            Timeline: timeline, 2..=6, Items(3), ["timeline"];
            Gantt: gantt, 2..=9, Dates, ["gantt", "甘特图"];
            /// The second column rates each row.
            Status: status, 1..=7, Table, ["status"];
            Risks: risks, 1..=6, Levels, ["risks", "risk"];
            /// `lead.facts` names a process, which is drawn in lanes if its steps have any.
            Process: process, 0..=0, Items(3), ["process", "swimlane", "flow"];
            /// A row is a layer of a system, and then its parts.
            Layers: layers, 2..=5, Table, ["layers", "architecture"];
            /// A list of `label` (a keyword), `head` and `detail`.
            Points: points, 1..=6, Items(3), ["points"];
            /// As `Points`, side by side, and each with the name of an icon.
            Features: features, 2..=4, Items(4), ["features"];
            /// `lead.facts` names a picture, and `lead.label` describes it. Items are as in `Points`.
            Picture: picture, 0..=3, Items(3), ["picture", "image", "photo"];
            /// With no `columns`, the lead may name them.
            Table: rows, 1..=12, Table, ["table", "actions"];
            /// The aside has what must be decided, and the rows are the steps that follow.
            Closing: closing, 1..=6, Table, ["decisions", "closing", "next"];
            /// `head` is the task, `detail` a note, and the first fact gives the owner and the deadline.
            Actions: actions, 1..=6, Items(3), [];
            /// A divider. `lead.head` is its line, and the items list all sections.
            Section: section, 2..=6, Items(3), [];
            /// `lead.head` is an open question, `lead.facts` its sides and `lead.detail` who decides.
            Decisions: decisions, 0..=4, Items(3), [];
            /// An item is the first source of its first fact.
            Sources: sources, 1..=10, Items(3), [];
        }
    };
}

/// The icons that a writer can name, by their names in Tabler Icons.
pub const ICONS: &str = include_str!("icons.txt").trim_ascii();

/// What a layout's rows must hold. In all but `Items`, the first cell names the row.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Needs {
    /// A list, whose items have at most so many cells.
    Items(usize),
    /// Any cells under any headings.
    Table,
    /// Up to three columns of numbers in one unit, or four on a line.
    Series,
    /// Two to four columns in one unit, which are the parts of each row.
    Stacks,
    /// Up to four columns of numbers, each in a unit of its own.
    Measures,
    /// An actual and its target.
    Targets,
    /// Parts that sum to a whole.
    Parts,
    /// A total, changes to it, and the total that they lead to.
    Bridge,
    /// Numbers that never rise.
    Stages,
    /// A day, or a first and a last day.
    Dates,
    /// A likelihood and an impact.
    Levels,
}

macro_rules! define {
    ($($(#[$doc:meta])* $layout:ident: $module:ident, $rows:expr, $needs:expr, $names:expr;)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
        #[serde(rename_all = "lowercase")]
        pub enum Layout {
            $($(#[$doc])* $layout,)*
        }

        impl Layout {
            pub const ALL: &[Self] = &[$(Self::$layout,)*];

            /// How many rows fit on one page.
            pub fn capacity(self) -> RangeInclusive<usize> {
                match self { $(Self::$layout => $rows,)* }
            }

            pub fn needs(self) -> Needs {
                use Needs::*;
                match self { $(Self::$layout => $needs,)* }
            }

            /// A draft is printed with the first.
            pub fn names(self) -> &'static [&'static str] {
                match self { $(Self::$layout => &$names,)* }
            }
        }
    };
}
layouts!(define);

#[derive(Template)]
#[template(path = "compose/layouts.zh.txt")]
struct ChineseGuide(Layout);

#[derive(Template)]
#[template(path = "compose/layouts.en.txt")]
struct EnglishGuide(Layout);

impl Layout {
    pub fn named(name: &str) -> Option<Self> {
        let name = name.trim().to_lowercase();
        Self::ALL.iter().copied().find(|layout| layout.names().contains(&&*name))
    }

    /// Whether it makes a picture of its rows, and so depends on what they hold.
    pub fn is_chart(self) -> bool {
        !matches!(self.needs(), Needs::Items(_) | Needs::Table)
    }

    /// For a writer: a line on each layout that it may choose.
    pub fn guide(language: Language) -> String {
        let line = |layout: &Self| {
            let words = match language {
                Language::Zh => ChineseGuide(*layout).to_string(),
                Language::En => EnglishGuide(*layout).to_string(),
            };
            Some(format!("- {}: {}", layout.names().first()?, words.trim()))
        };
        Self::ALL.iter().filter_map(line).collect::<Vec<_>>().join("\n")
    }
}
