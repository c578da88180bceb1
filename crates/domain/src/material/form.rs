//! Forms: grids with no header, where each name stands beside its value.

use super::merged::{is_beside, is_filled};
use crate::language::cells::{is_figure, is_period};
use crate::language::patterns::{caseless, patterns};

const MOST_ROWS: usize = 60;
const NAME_CHARS: usize = 30;

patterns! { caseless:
    FIELD = r"[:：]$|(?:名称?|[责请办系人]人|日期|时间|期限|周期|地[点址]|部门|单位|预算|金额|费用|人数|数量|规模|电话|手机|邮箱|方式|[编型账证]号|类[型别]|性别|年龄|民族|籍贯|学历|专业|年月|职[务位称]|岗位|状态|级别?|主题|事由|原因|目[标的]|内容|说明|备注|意见|来源|客户|供应商|[甲乙]方|版本)(?:[(（].*[)）])?$|\b(?:name|title|project|owner|lead|manager|sponsor|applicant|contact|date|time|start|end|deadline|due|duration|location|venue|address|department|team|company|client|customer|vendor|supplier|budget|amount|cost|headcount|attendees|phone|e-?mail|number|no\.|id|type|status|priority|purpose|reason|description|notes?|version|by)(?: \(.*\))?$";
    HEADING = r"^(?:[数取]?值|详情|信息|结果|情况|单价|描述|values?|details?|answers?|results?|information)(?: ?[(（].*[)）])?$";
}

/// A line of a form. Rows and columns count from 0.
pub(super) struct Entry<'a> {
    pub row: usize,
    pub column: usize,
    /// `None` for a line that stands alone, such as a title.
    pub name: Option<&'a str>,
    pub value: &'a str,
}

/// A row's cells from the grid's margin, with each merged one once.
fn cells(row: &[String], margin: usize) -> Vec<(usize, &str)> {
    let mut cells: Vec<_> = row.iter().map(String::as_str).enumerate().skip(margin).collect();
    cells.dedup_by(|(_, next), (_, first)| next == first || is_beside(next));
    cells.pop_if(|(_, last)| last.is_empty());
    cells
}

fn is_field(name: &str) -> bool {
    FIELD.is_match(&name.replace(|c: char| c == ' ' && !name.is_ascii(), ""))
}

/// `None` for any other grid. Nothing in a form's shape tells it from a table, so its words must.
pub(super) fn read(grid: &[Vec<String>]) -> Option<Vec<Entry<'_>>> {
    let grid = Some(grid).filter(|grid| grid.len() <= MOST_ROWS)?;
    let margin = grid.iter().filter_map(|row| row.iter().position(|c| is_filled(c))).min()?;
    let rows: Vec<_> = grid.iter().map(|row| cells(row, margin)).collect();
    let paired: Vec<_> = rows.iter().filter(|row| row.len() > 1).collect();
    let names = |skipped: usize| {
        paired.iter().flat_map(move |row| row.iter().step_by(2).skip(skipped).map(|cell| cell.1))
    };
    let mostly_fields =
        |skipped| 2 * names(skipped).filter(|name| is_field(name)).count() > names(skipped).count();
    let values = |row: &[(usize, &str)]| -> Vec<String> {
        row.iter().skip(1).step_by(2).map(|(_, value)| (*value).to_owned()).collect()
    };
    let is_heading = |text: &String| is_field(text) || HEADING.is_match(text) || is_period(text);
    let (first, rest) = paired.split_first().filter(|(_, rest)| !rest.is_empty())?;
    let is_wide = names(1).next().is_some();
    let only_figures = rest.iter().flat_map(|row| values(row)).all(|value| is_figure(&value));
    let is_form = names(0).all(|name| !is_figure(name) && name.chars().count() <= NAME_CHARS)
        && names(0).all(|name| !name.is_empty())
        && !values(first).iter().all(is_heading)
        && mostly_fields(0)
        && if is_wide { mostly_fields(1) } else { is_field(first[0].1) && !only_figures };
    let mut entries = Vec::new();
    for (row, cells) in rows.iter().enumerate().filter(|_| is_form) {
        for pair in cells.chunks(2) {
            entries.extend(match *pair {
                [(_, name), (column, value)] if is_filled(value) => {
                    let name = Some(name.trim_end_matches([':', '：']));
                    Some(Entry { row, column, name, value })
                }
                [(column, value)] if cells.len() == 1 => {
                    Some(Entry { row, column, name: None, value })
                }
                _ => None,
            });
        }
    }
    is_form.then_some(entries)
}
