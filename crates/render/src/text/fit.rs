//! Paragraphs into a box: step the sizes down together, and cut only what is too long to read.

use super::breaks::Break;
use super::wrap::{Measured, Wrapped};
use super::{Block, Lines, Para};

const LAST_STEP: usize = 8;
/// How many sizes are tried, to keep a letter or two from a line of their own.
const WIDOW_STEPS: usize = 5;
/// Past the last step, text goes on shrinking by this much a step, down to `TINIEST`.
const SQUEEZE: f32 = 0.92;
const SQUEEZES: usize = 24;
const TINIEST: f32 = 8.0;

struct Setting<'a> {
    text: &'a Measured<'a>,
    size: f32,
    wrapped: Wrapped,
    /// How many of its lines are shown.
    kept: usize,
}

pub fn fit(paras: &[Para], width: f32, height: f32) -> Block {
    fit_alike(&[paras], width, height).remove(0)
}

/// Sets several boxes of one size at the same step, so that the rows of a slide match.
pub fn fit_alike(stacks: &[impl AsRef<[Para]>], width: f32, height: f32) -> Vec<Block> {
    let measured: Vec<Vec<Measured>> = stacks.iter().map(|stack| measure(stack.as_ref())).collect();
    let suits = |stack: &[Measured], step: usize| {
        let settings = set(stack, step, width);
        let is_tidy =
            |one: &Setting| one.kept <= one.text.para.lines && one.wrapped.worst > Break::Forced;
        let retyped: f32 = settings
            .iter()
            .map(|one| one.text.retyped_height(one.size, width - one.text.para.indent))
            .sum();
        total_height(&settings).max(retyped) <= height && settings.iter().all(is_tidy)
    };
    let step = (0..LAST_STEP).find(|step| measured.iter().all(|stack| suits(stack, *step)));
    let strands = |step: &usize| {
        measured
            .iter()
            .flat_map(|stack| set(stack, *step, width))
            .any(|one| one.strands_a_letter(width))
    };
    let step = step.map(|step| {
        (step..LAST_STEP).take(WIDOW_STEPS).find(|step| !strands(step)).unwrap_or(step)
    });
    let blocks = measured.iter().map(|stack| {
        let at = |step| {
            let mut settings = set(stack, step, width);
            shorten(&mut settings, height);
            finish(settings, width)
        };
        let block = at(step.unwrap_or(LAST_STEP));
        if block.cut.is_empty() {
            return block;
        }
        // It is still a misfit, for the editor to shorten. But people's own words have no editor.
        let whole =
            (1..SQUEEZES).map(|more| at(LAST_STEP + more)).find(|block| block.cut.is_empty());
        Block { cut: block.cut, ..whole.unwrap_or_else(|| at(LAST_STEP + SQUEEZES)) }
    });
    blocks.collect()
}

/// Running text, which takes as many full lines as it needs.
pub fn flow(para: &Para, width: f32) -> Lines {
    let (text, size) = (Measured::new(para), para.largest);
    let spans = text.wrap(size, width, Break::Letter).lines;
    let lines = spans.into_iter().map(|span| text.line(span, size)).collect();
    Lines {
        lines,
        size,
        leading: (size * 1.6).round(),
        gap: para.gap,
        align: para.align,
        indent: 0.0,
        number: None,
    }
}

fn measure(paras: &[Para]) -> Vec<Measured<'_>> {
    paras.iter().filter(|para| !para.text.is_blank()).map(Measured::new).collect()
}

fn set<'a>(stack: &'a [Measured<'a>], step: usize, width: f32) -> Vec<Setting<'a>> {
    let settings = stack.iter().map(|text| {
        let Para { largest, smallest, .. } = *text.para;
        let size = match step.saturating_sub(LAST_STEP) {
            0 => largest * (smallest / largest).powf(step as f32 / LAST_STEP as f32),
            more => (smallest * SQUEEZE.powi(more as i32)).max(TINIEST.min(smallest)),
        };
        let size = size.round();
        let wrapped = text.wrap(size, width - text.para.indent, Break::Word);
        Setting { text, size, kept: wrapped.lines.len(), wrapped }
    });
    settings.collect()
}

impl Setting<'_> {
    /// In Office, which fills each line before the next.
    fn strands_a_letter(&self, width: f32) -> bool {
        let filled =
            || self.text.wrap(self.size, width - self.text.para.indent, Break::Letter).lines;
        let last = (self.kept > 1)
            .then(filled)
            .filter(|lines| lines.len() > 1)
            .and_then(|mut lines| lines.pop());
        last.is_some_and(|span| self.text.line(span, self.size).width() < 2.2 * self.size)
    }

    fn leading(&self) -> f32 {
        let size = self.text.tallest(self.size);
        (size * if size >= 24.0 { 1.22 } else { 1.4 }).round()
    }
}

fn total_height(settings: &[Setting]) -> f32 {
    let shown = settings.iter().filter(|setting| setting.kept > 0).enumerate();
    let gap = |at: usize, setting: &Setting| if at == 0 { 0.0 } else { setting.text.para.gap };
    shown.map(|(at, setting)| gap(at, setting) + setting.leading() * setting.kept as f32).sum()
}

/// Takes lines from what is expendable, then from the longest paragraph.
fn shorten(settings: &mut [Setting], height: f32) {
    while total_height(settings) > height {
        let shown = settings.iter_mut().filter(|setting| setting.kept > 0);
        match shown.max_by_key(|setting| (setting.text.para.expendable, setting.kept)) {
            Some(longest) => longest.kept -= 1,
            None => return,
        }
    }
}

fn finish(settings: Vec<Setting>, width: f32) -> Block {
    let mut block = Block::default();
    for setting in settings {
        let leading = setting.leading();
        let Setting { text, size, wrapped, kept } = setting;
        let width = width - text.para.indent;
        let is_cut = kept < wrapped.lines.len();
        if is_cut && !text.para.expendable {
            block.cut.push(text.para.text.plain());
        }
        if kept == 0 {
            continue;
        }
        let spans = if is_cut { wrapped.lines } else { text.balance(wrapped, size, width).lines };
        let lines = spans.into_iter().take(kept).enumerate().map(|(at, span)| {
            if is_cut && at + 1 == kept {
                text.cut_line(span.start, size, width)
            } else {
                text.line(span, size)
            }
        });
        block.paras.push(Lines {
            lines: lines.collect(),
            size: text.tallest(size),
            leading,
            gap: if block.is_empty() { 0.0 } else { text.para.gap },
            align: text.para.align,
            indent: text.para.indent,
            number: text.para.number,
        });
    }
    block
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::palette::Color;
    use crate::text::Line;

    fn lines(text: &str, width: f32) -> Vec<String> {
        fit(&[Para::new(text, 16.0, Color::Ink)], width, 1000.0).lines().map(Line::plain).collect()
    }

    #[test]
    fn numbers_and_dates_stay_whole_at_every_width() {
        let text =
            "上线改到11月22日，预算1.2万元，满60减15。Offers go out Nov 25 after 3 days for $940k.";
        for width in 120..400 {
            let lines = lines(text, width as f32);
            assert_eq!(lines.concat(), text);
            for whole in ["11月22日", "1.2万元", "Nov 25", "3 days", "$940k"] {
                assert!(lines.iter().any(|line| line.contains(whole)), "{whole} in {lines:?}");
            }
            assert!(!lines.iter().any(|line| line.starts_with(['，', '。', '.'])), "{lines:?}");
        }
    }

    #[test]
    fn a_heading_breaks_at_its_comma() {
        assert_eq!(
            lines("目标与上线日期已定，预算待周总拍板", 240.0),
            ["目标与上线日期已定，", "预算待周总拍板"]
        );
    }

    #[test]
    fn a_word_wider_than_the_box_is_split() {
        let word = "Donaudampfschifffahrtsgesellschaftskapitän";
        let block = fit(&[Para::new(word, 16.0, Color::Ink)], 100.0, 200.0);
        assert!(block.width() <= 100.0);
        assert_eq!(block.plain(), word);
    }

    #[test]
    fn text_shrinks_before_it_is_cut() {
        let title = |count| {
            fit(&[Para::new("字".repeat(count), 28.0, Color::Ink).down_to(24.0)], 864.0, 40.0)
        };
        assert_eq!(title(30).paras[0].size, 28.0);
        assert_eq!((title(35).paras[0].size, title(35).cut.len()), (24.0, 0));
        assert_eq!(title(70).plain(), "字".repeat(70));
        assert!(title(400).plain().ends_with('…'));
        assert_eq!(title(40).cut, ["字".repeat(40)]);
    }
}
