//! Words by concept. The text constants are pieces of patterns, for text in lower case.

pub const DECK: &str =
    r"pptx?|幻灯片?|演示文稿|演示稿|胶片|powerpoint|keynote|slide ?deck|slides?|deck|presentation";

pub const DIAGRAM: &str = r"(?:流程|架构|路线|示意|关系|结构|泳道|甘特|分工|时间线|时间轴|导)图|画布|白板|diagram|flow ?chart|画[^，。,;；]{0,8}?(?:图|flow|流程|时间线|时间轴)|draw(?-u:\b)";

pub const DOCUMENT: &str = r"文档|方案|纪要|报告|简报|总结|复盘|计划书?|要点|材料|备忘录?|一页纸|提案|周报|清单|document|docx?|brief|plan|minutes|memo|report|summary|recap|notes|write-?up|proposal|one[- ]?pager|post-?mortem";

/// How a row or a column of totals is named.
pub const TOTAL_ROW: &str =
    r"[合总小]计|^(?:总和|汇总|全年|平均|(?:grand |sub-?)?total|sum|average)(?:$|[ :：(（])";
/// What makes a figure's subject a total.
pub const TOTAL: &str = "总|合计|共计|一共|total|overall|altogether|sum";

/// A number in digits, with any separators and decimals.
pub const DECIMAL: &str = r"(?:[0-9]{1,3}(?:,[0-9]{3})+|[0-9]+)(?:\.[0-9]+)?";
/// For a character class: the numerals that count things.
pub const NUMERALS: &str = "一二两三四五六七八九十";
/// For a character class: the numerals that number a chapter or a month.
pub const ORDINALS: &str = "一二三四五六七八九十";
/// Each at its value.
pub const ENGLISH_NUMBERS: [&str; 21] = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
    "twenty",
];
pub const ENGLISH_TENS: [&str; 4] = ["thirty", "forty", "fifty", "sixty"];

pub const MONTHS: &str =
    "january|february|march|april|may|june|july|august|september|october|november|december";
pub const SHORT_MONTHS: &str = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec";
pub const WEEKDAYS: &str = "monday|tuesday|wednesday|thursday|friday|saturday|sunday";
pub const CHINESE_WEEK: &str = "周|星期|礼拜";
/// For a character class: what follows [`CHINESE_WEEK`] in a weekday's name.
pub const CHINESE_DAYS: &str = "一二三四五六日天";
