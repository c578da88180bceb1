//! The instructions that rules can follow with no model.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::clauses::{
    NAMES_A_PART, clauses, holds_back, is_conditional, part, pattern, quotes_text,
};
use super::fact_rules::{assign, settle, step, value};
use super::{Reviser, exhibits};
use crate::content::{Layout, Section, Slide, Theme};
use crate::edit::{Edit, Op};
use crate::language::naming::{best, likeness};
use crate::language::patterns::patterns;
use crate::language::values::names_no_day;
use crate::language::{folded, numerals};
use crate::notice::Notice;
use crate::request::{deliverables_in, pages};

/// An instruction, sorted into edits and the clauses that no rule reads.
#[derive(Debug, Default)]
pub struct ParsedInstruction {
    pub edits: Vec<(String, Vec<Edit>)>,
    pub rest: Vec<String>,
    /// Clauses that ask for something to stay as it is. They are only passed on to a model.
    pub held: Vec<String>,
}

type Rule = fn(&Reviser, &Captures) -> Option<Vec<Edit>>;

/// The first rule that matches a clause and finds what it names is the one.
#[rustfmt::skip]
static RULES: LazyLock<Vec<(Regex, Rule)>> = LazyLock::new(|| {
    let rules: [(&str, Rule); 41] = [
        ("^<delete>(?<a>.+)$", delete),
        ("^(?<a>.+?)<delete>$", delete),
        ("^(?:delete|remove|drop|cut) (?<a>.+)$", delete),
        ("^(?<a>.+?)(?:[移挪放调提]动?[到在至])(?<b>.*?)的?(?<side>之?[前后]面?|末尾|结尾|开头)?$", shift),
        ("^(?:move|put) (?<a>.+?) (?:to (?:the )?)?(?<side>before|after|end|front|start|last|first)(?: (?<b>.+))?$", shift),
        ("^move (?<a>.+?) to (?:position )?(?<b>.+)$", shift),
        ("^(?:交换|对调|swap )?(?<a>第 ?(?:<n>) ?页|slide [0-9]+)(?:[和与跟]| and | with )(?<b>第 ?(?:<n>) ?页|slide [0-9]+)(?:对调|互换|交换|换一?下)?(?:位置|顺序)?$", swap),
        ("^(?<a><slide>)(?:<becomes>|做成|用)一?[个张]?表格$", table),
        ("^(?:make|turn|change|convert|show) (?<a><slide>) (?:into |to |as )?a table$", table),
        ("^(?<a><slide>)?的?(?:图表?)?(?:<becomes>|做成|画成|用)一?[个张]?(?<b>(?:折线|趋势|曲线|柱状|柱形|条形|堆叠|堆积|子弹|环形|饼|瀑布|漏斗|甘特)图)$", chart),
        ("^(?:make|turn|change|convert|show) (?:(?<a><slide>)|it|the chart) (?:into |to |as )?an? (?<b>line|column|bar|stacked|bullet|donut|doughnut|pie|waterfall|funnel|gantt)(?: chart| graph)?$", chart),
        ("^在?(?<a><slide>)?[里上中]?(?:突出|高亮|强调)(?:显示|一下)?(?<b>.+)$", highlight),
        ("^highlight (?<b>.+?)(?: (?:on|in) (?<a><slide>))?$", highlight),
        ("^(?:(?:品牌色|主题色|主色)(?:<becomes>|用|是)?|(?:use|set) (?:the |our )?brand colou?r (?:to )?) ?(?<a>#[0-9a-f]{6})$", theme),
        ("^(?<a><slide>)?的?(?:标题|题目|名字)<becomes>[:：]?(?<b>.+)$", rename),
        ("^(?:(?:change|set) the title(?: of (?<a><slide>))?|rename it|retitle it) to (?<b>.+)$", rename),
        ("^(?:(?:再|增|添|新|补)?[加增补]上?一?个?(?:小?节|章节?|部分|段))[:：]?(?<b>.+)$", section),
        ("^add a (?:new )?section(?: on| about| called| for|:)? (?<b>.+)$", section),
        ("^add an? (?<b>[a-z ]+) section$", section),
        (r"^(?:主题|配色|风格|背景)?(?:<becomes>|用|(?:use|switch to|change to|make it|(?:change|set) the theme to) )?(?:the |a )?(?<a>深色|暗色|黑色|绿色|蓝色|浅色|默认|藏青|商务|红色|米色|暖色|navy|crimson|red|paper|dark|green|forest|blue|indigo|light|default)的? ?(?:主题|配色|风格|背景|theme|mode)?$", theme),
        (r"^(?:页数)?(?:[压缩减砍删扩加增精简充展控制改调]+[到成为在至]|只要|不超过|(?:cut|trim|shorten|reduce|expand|extend|make|keep)(?: it| this| the deck)?(?: down)?(?: to)? )?(?<a>(?:<n>|[a-z-]+) ?(?:页|张|slides|pages))(?:以内|之内|左右)?$", length),
        ("^(?<a>.+?)(?:(?:改|换)?由|交给|转给|改让|改成|换成|改为)(?<b>.+?)来?负责$", assign),
        ("^(?<a>.+?)的?负责人<becomes>(?<b>.+)$", assign),
        ("^(?:(?:re)?assign|change the owner of) (?<a>.+?) to (?<b>.+)$", assign),
        ("^(?<a>.+?)再?(?:[往向]前[推挪提移调]|前移|提早|(?<up>[往向]后[推延挪移调顺]+迟?|后[移延推]|[推延][迟后期]?|顺延))了?(?<b><period>)$", step),
        ("^(?:bring|pull|move|shift) (?:forward|up|in) (?<a>.+?)(?: by)? (?<b><period>)$", step),
        ("^(?:bring|pull|move|shift|bump) (?<a>.+?) (?:forward|up|in|earlier|(?<up>back|out|later))(?: by)? (?<b><period>)$", step),
        ("^(?:make|move|shift|push|bring|pull) (?<a>.+?)(?: by| to)? (?<b><period>) (?:earlier|sooner|forward|(?<up>later|back|out))$", step),
        ("^(?<up>push|put back|move back|delay|postpone|defer|extend|slip) (?:back |out )?(?<a>.+?)(?: back| out)?(?: by| for)? (?<b><period>)$", step),
        ("^(?<a>.+?)再?(?:(?<up>增加|追加|上调|提高|加|涨|(?:往后|向后)[推延挪]|[推延][迟后期]|顺延)|减少|下调|降低|砍掉|减掉|减|降|提前)了?(?<b>[0-9<numerals>][^到至]*)$", step),
        ("^(?:(?<up>increase|raise|extend|delay|postpone|push)|decrease|reduce|lower|cut) (?<a>.+?)(?: back| out)? by (?<b>.+)$", step),
        ("^(?<up>add) (?<b>.?[0-9].*?) to (?<a>.+)$", step),
        ("^(?<a>.*?)(?:就按|就用|就定|按|以)(?<b>.{0,6}[0-9].*?)(?:来|算|为准)?$", settle),
        ("^(?:let.?s |we.?ll )?(?:go with|settle on) (?<b>.+?)(?: for (?<a>.+))?$", settle),
        ("^(?<a>.+?)不是(?<old>.+?)[，,]? ?(?:而|应该)?是(?<b>.+?)了?$", value),
        ("^(?<a>.+?)(?:从|由)(?<old>.+?)<becomes>(?<b>.+?)了?$", value),
        ("^(?<a>.+?)<becomes>[:：]?(?<b>.+?)了?$", value),
        ("^(?:change|set|move|update|push|correct|raise|lower|cut) (?<a>.+?) from (?<old>.+?) to (?<b>.+)$", value),
        ("^(?:change|set|move|update|push|correct|raise|lower|cut|rename) (?<a>.+?)(?: back| up| down)? to (?<b>.+)$", value),
        ("^(?<a>.+?) (?:is now|are now|should be|(?:has |is |was )?(?:moved|moves|changed|changes|slips|slipped) to) (?<b>.+)$", value),
        ("^(?:change|replace) (?<a>.+?) with (?<b>.+)$", value),
    ];
    rules.into_iter().map(|(source, rule)| (pattern(source), rule)).collect()
});
patterns! { pattern:
    SLIDES = "^<slide>$";
    NUMBERS = "(?<to>[-~到至]|to)? ?第?(?<number><n>)";
    SECTION_WORDS = "^the |^section (?:on )?|[那这]?一?(?:小?节|章节?|部分|段|块)$| section$|[“”「」\"]";
    PAGE_WORDS = "^the slide (?:on|about) |的?[那这]一?[页张]$| slide$";
}

fn orders_a_change(clause: &str) -> bool {
    patterns! { pattern:
        CHANGES = "[改换]得|[改换][成为到]|润色|重写|改写|精简|缩短|扩写|删[掉除]|去掉|[加补]上?一[页张节段]|写得.{1,8}(?:一?点|一?些)$|翻译?成[中英]文|^(?:rewrite|reword|shorten|expand|polish|revise|rename|translate) |^make (?:it|this|the [a-z ]+) (?:more|less|shorter|longer|simpler|clearer)|^add an? (?:slide|section|paragraph)";
    }
    CHANGES.is_match(clause) || RULES.iter().any(|(rule, _)| rule.is_match(clause))
}

/// 不要PPT，写成文档就行 opens like a deletion, and is a request.
fn picks_another_form(text: &str, first: &str) -> bool {
    patterns! { pattern:
        TURNS_DOWN = "^不要|不要了?$";
        DROPS = "^(?:<delete>|(?:drop|cut|remove) )|<delete>$";
        WANTS = r"[做写画出来]|只要|就[行好够可]|即可|\b(?:make|write|draw|create|just|only|instead|will do|is (?:enough|fine))\b";
        UNBROKEN = "^不要 ?(?:ppt|幻灯片|文档|流程图)了? ?(?:只要|只[做写]|就[做写]|[做写画]成)";
    }
    let names_a_form = |words: &str| !deliverables_in(words).is_empty();
    let asks_for_one = |part: &str| WANTS.is_match(part) && names_a_form(part);
    (TURNS_DOWN.is_match(first) || DROPS.is_match(first) && names_a_form(first))
        && !NAMES_A_PART.is_match(text)
        && text.split(['，', ',', '；', ';', '。', '.', '\n']).skip(1).any(asks_for_one)
        || UNBROKEN.is_match(first)
}

/// Whether a message to the bot begins by asking for a change to something that exists.
pub fn is_instruction(text: &str) -> bool {
    patterns! { pattern:
        STARTS_WORK = "整理|总结|汇总|生成|[做写画出] ?一?[个份]|^(?:make|create|write|draw) (?:me )?an? |^(?:make|create|write|build|generate|prepare|produce|draft|do|need|want|just|only|some|new)(?: me| us)?(?: some| the| [0-9]+| [a-z]+teen| two| three| four| five| six| seven| eight| nine| ten| eleven| twelve| twenty)? slides$";
        THEN_WORK = "^再?[做写画出] ?一?[个份]|整理成|^(?:make|create|write|draw) (?:me )?an? ";
    }
    let clauses = clauses(text);
    let Some((first, later)) = clauses.split_first() else { return false };
    if super::pictures::inserts_a_picture(first) {
        return true;
    }
    let asks = first.ends_with(['吗', '?', '？', '呢']);
    !asks
        && !picks_another_form(text, first)
        && !STARTS_WORK.is_match(first)
        && !later.iter().any(|clause| THEN_WORK.is_match(clause))
        && (orders_a_change(first) || NAMES_A_PART.is_match(first))
}

/// The message without its clauses about the result's form, which state no fact.
pub fn without_format_requests(text: &str) -> String {
    patterns! { pattern:
        FORM = concat!(
            "<slide>|[那这一](?:[页节]|段(?:[^时日期路]|$))|^(?:标题|题目)|[改换写]得|润色|翻译?成[中英]文",
            // A colour, a language or a length is the result's only where nothing else is named.
            "|^(?:[这那][个份]|全部|整个|都|方案|报告|文档|ppt|主题|配色|风格|背景|页数)*",
            "(?:<becomes>|用|只要|不超过|[压缩减砍删扩精简充展控制]+[到成为在至])",
            "(?:[中英]文|[深暗黑绿蓝浅]色|(?:<n>) ?页)",
            r"|\b(?:slides?|section|paragraph|theme|the title)\b|^translate ",
            r"|^\w+ (?:it|this|the deck|the document|to) .*\b(?:pages|english|chinese|dark)$",
        );
    }
    // Pasted material keeps its lines and its punctuation.
    if text.trim().contains('\n') {
        return text.to_owned();
    }
    let (format_requests, rest): (Vec<_>, Vec<_>) = clauses(text)
        .into_iter()
        .partition(|clause| FORM.is_match(clause) && orders_a_change(clause));
    if format_requests.is_empty() { text.to_owned() } else { rest.join("\n") }
}

impl Reviser<'_> {
    /// Every clause is read against the deliverables as its writer saw them.
    pub fn understand(&self, instruction: &str) -> ParsedInstruction {
        let mut understood = ParsedInstruction::default();
        for clause in clauses(instruction) {
            let read = |(pattern, rule): &(Regex, Rule)| rule(self, &pattern.captures(&clause)?);
            let orders = quotes_text(&clause) || !is_conditional(&clause);
            if orders && holds_back(&clause) {
                understood.held.push(clause);
            } else if orders && let Some(edits) = RULES.iter().find_map(read) {
                understood.edits.push((clause, edits));
            } else {
                understood.rest.push(clause);
            }
        }
        understood
    }

    /// Why these words of an instruction cannot be followed, where code can tell.
    pub fn obstacle(&self, clause: &str) -> Option<Notice> {
        patterns! { pattern:
            SLIDE = "<slide>";
        }
        let (words, slides) = (clause.to_owned(), self.deck().len());
        if names_no_day(clause) {
            return Some(Notice::NoSuchDay { words });
        }
        let mut named = SLIDE.find_iter(clause);
        (slides > 0 && named.any(|slide| self.slides_named(slide.as_str()).is_none()))
            .then_some(Notice::NoSuchSlide { words, slides })
    }

    fn deck(&self) -> &[Slide] {
        self.content.deck.as_ref().map_or(&[], |deck| &deck.slides)
    }

    pub(super) fn chapters(&self) -> &[Section] {
        self.content.document.as_ref().map_or(&[], |document| &document.sections)
    }

    /// Positions in the deck, by number or by name.
    pub(super) fn slides_named(&self, words: &str) -> Option<Vec<usize>> {
        let (deck, plain) = (self.deck(), folded(words));
        if !SLIDES.is_match(&plain) {
            let name = PAGE_WORDS.is_match(&plain).then(|| PAGE_WORDS.replace_all(&plain, ""))?;
            let score = |at: &usize| {
                let slide = &deck[*at];
                2 * likeness(&slide.section, &name)
                    + likeness(&slide.title.plain(&self.brief), &name)
            };
            return Some(vec![best(0..deck.len(), score)?]);
        }
        let says = |words: &[&str]| words.iter().any(|word| plain.contains(word));
        let ordinal = ["first", "second", "third"].iter().position(|word| says(&[word]));
        let mut numbers: Vec<usize> = match ordinal {
            _ if says(&["最后", "last", "final"]) => {
                return Some(vec![deck.len().checked_sub(1)?]);
            }
            _ if says(&["封面", "cover"]) => vec![1],
            ordinal => ordinal.map(|at| at + 1).into_iter().collect(),
        };
        for found in NUMBERS.captures_iter(&plain) {
            let number =
                Some(numerals::parse(&found["number"])? as usize).filter(|n| *n <= deck.len())?;
            let from = numbers.last().filter(|_| found.name("to").is_some());
            numbers.extend(from.map_or(number, |from| from + 1)..=number);
        }
        numbers.iter().map(|n| n.checked_sub(1).filter(|at| *at < deck.len())).collect()
    }

    fn slide_named(&self, words: &str) -> Option<usize> {
        <[usize; 1]>::try_from(self.slides_named(words)?).ok().map(|[at]| at)
    }

    /// Only by its whole heading, or by a part of it that is called a section.
    pub(super) fn section_named(&self, words: &str) -> Option<usize> {
        let name = folded(&SECTION_WORDS.replace_all(words, ""));
        let called_so = name.chars().count() < words.trim_start_matches("the ").chars().count();
        let score = |at: &usize| match folded(&self.chapters()[*at].heading.plain(&self.brief)) {
            heading if heading == name => 2,
            heading => usize::from(called_so && !name.is_empty() && heading.contains(&name)),
        };
        best(0..self.chapters().len(), score)
    }

    pub(super) fn node_named(&self, words: &str) -> Option<&str> {
        let name = folded(words.trim_end_matches("这一步").trim_end_matches(" step"));
        let nodes = self.content.diagrams.iter().flat_map(|diagram| &diagram.nodes);
        let named = |node: &&crate::content::Node| {
            node.label.facts().next().is_none() && folded(&node.label.plain(&self.brief)) == name
        };
        best(nodes, |node| usize::from(named(node))).map(|node| node.id.as_str())
    }
}

fn delete(work: &Reviser, found: &Captures) -> Option<Vec<Edit>> {
    let words = part(found, "a");
    let ids: Vec<&str> = match work.slides_named(words) {
        Some(slides) => slides.into_iter().map(|at| work.deck()[at].id.as_str()).collect(),
        None => {
            let section = work.section_named(words).map(|at| work.chapters()[at].id.as_str());
            vec![section.or_else(|| work.node_named(words))?]
        }
    };
    Some(ids.into_iter().map(|id| Edit::new(Op::Delete, id, "")).collect())
}

fn shift(work: &Reviser, found: &Captures) -> Option<Vec<Edit>> {
    let (what, anchor, side) = (part(found, "a"), part(found, "b"), folded(part(found, "side")));
    let is_slide = work.slide_named(what).is_some();
    let named =
        |words: &str| if is_slide { work.slide_named(words) } else { work.section_named(words) };
    let ids: Vec<&str> = match is_slide {
        true => work.deck().iter().map(|slide| slide.id.as_str()).collect(),
        false => work.chapters().iter().map(|section| section.id.as_str()).collect(),
    };
    let from = named(what)?;
    let forwards =
        ["前", "开头", "before", "front", "start", "first"].iter().any(|word| side.contains(word));
    // The ends of a deck are inside its cover and its sources.
    let sources =
        work.deck().iter().rev().take_while(|slide| is_slide && slide.layout == Layout::Sources);
    let gap = match anchor {
        "" | "最" if side.is_empty() => return None,
        "" | "最" if forwards => usize::from(is_slide),
        "" | "最" => ids.len() - sources.count(),
        _ => {
            let to = named(anchor).or_else(|| anchor.parse::<usize>().ok()?.checked_sub(1))?;
            to + usize::from(if side.is_empty() { to > from } else { !forwards })
        }
    };
    let after = if gap == 0 { "" } else { ids.get(gap - 1)? };
    Some(vec![Edit::new(Op::Move, ids[from], after)])
}

fn swap(work: &Reviser, found: &Captures) -> Option<Vec<Edit>> {
    patterns! { pattern:
        SWAPS = "换|对调|swap";
    }
    let (a, b) = (work.slide_named(part(found, "a"))?, work.slide_named(part(found, "b"))?);
    let (first, last, id) = (a.min(b), a.max(b), |at: usize| work.deck()[at].id.as_str());
    let before_first = first.checked_sub(1).map_or("", id);
    SWAPS.is_match(&found[0]).then(|| {
        vec![Edit::new(Op::Move, id(first), id(last)), Edit::new(Op::Move, id(last), before_first)]
    })
}

fn table(work: &Reviser, found: &Captures) -> Option<Vec<Edit>> {
    let slides = work.slides_named(part(found, "a"))?.into_iter();
    Some(slides.map(|at| Edit::new(Op::Table, &work.deck()[at].id, "")).collect())
}

fn rename(work: &Reviser, found: &Captures) -> Option<Vec<Edit>> {
    // 标题改得正式一点 asks for a judgement, and names no title.
    let name = Some(part(found, "b"))
        .filter(|name| !name.starts_with('得') && !name.ends_with(['点', '些']))?;
    let id = match part(found, "a") {
        "" => "",
        slide => &work.deck()[work.slide_named(slide)?].id,
    };
    Some(vec![Edit::new(Op::Rename, id, name)])
}

fn section(work: &Reviser, found: &Captures) -> Option<Vec<Edit>> {
    work.content.document.as_ref().map(|_| vec![Edit::new(Op::Section, "", part(found, "b"))])
}

fn theme(_: &Reviser, found: &Captures) -> Option<Vec<Edit>> {
    Some(vec![Edit::new(Op::Theme, "", &Theme::named(&folded(part(found, "a")))?.name()?)])
}

/// The slides that are named. With none named, the deck's one exhibit that `is_meant`, and the document's.
fn exhibits_meant(
    work: &Reviser,
    found: &Captures,
    is_meant: impl Fn(&Slide) -> bool,
) -> Option<Vec<String>> {
    let ids: Vec<String> = match part(found, "a") {
        "" => {
            let tables = exhibits::in_document(&work.content);
            let meant = [work.deck(), &tables]
                .map(|all| all.iter().filter(|own| is_meant(own)).collect::<Vec<_>>());
            let is_clear = meant.iter().all(|own| own.len() <= 1);
            meant.iter().flatten().filter(|_| is_clear).map(|own| own.id.clone()).collect()
        }
        slides => {
            work.slides_named(slides)?.into_iter().map(|at| work.deck()[at].id.clone()).collect()
        }
    };
    (!ids.is_empty()).then_some(ids)
}

fn chart(work: &Reviser, found: &Captures) -> Option<Vec<Edit>> {
    let (name, brief) = (part(found, "b"), &work.brief);
    let layout = Layout::named(name)?;
    let suits = |slide: &Slide| exhibits::redrawn(slide, brief, layout).is_some();
    let ids = exhibits_meant(work, found, |slide| {
        slide.layout.is_chart() && slide.layout != layout && suits(slide)
    })?;
    // What does not suit as it stands is for an editor to rework.
    let all_suit = work.deck().iter().filter(|slide| ids.contains(&slide.id)).all(suits);
    all_suit.then(|| ids.iter().map(|id| Edit::new(Op::Chart, id, name)).collect())
}

fn highlight(work: &Reviser, found: &Captures) -> Option<Vec<Edit>> {
    let name = part(found, "b");
    let has = |slide: &Slide| exhibits::highlighted(slide, &work.brief, name).is_some();
    let ids = exhibits_meant(work, found, |slide| slide.layout.is_chart() && has(slide))?;
    let all_have = work.deck().iter().filter(|slide| ids.contains(&slide.id)).all(has);
    all_have.then(|| ids.iter().map(|id| Edit::new(Op::Highlight, id, name)).collect())
}

fn length(_: &Reviser, found: &Captures) -> Option<Vec<Edit>> {
    let count = pages::named_in(&folded(part(found, "a")).replace('张', "页"))?;
    Some(vec![Edit::new(Op::Pages, "", &count.to_string())])
}
