//! Checking one sentence: each figure becomes a reference to a fact, and each link a citation.

use std::ops::Range;

use super::facts::{Facts, Stated};
use super::figures::{self, overlap};
use super::formula::{self, Verdict};
use super::line::{Line, Link};
use super::operands::OperandFinder;
use super::support::Support;
use super::{Corpus, Problem, hazard, long};
use crate::content::{Run, Show, Text};
use crate::facts::{FactId, Formula, Kind, Status};
use crate::language::figure::{Figure, Meaning};
use crate::language::naming::likeness;
use crate::language::numerals::{DIGITS, close, decimal, number_in};
use crate::language::values::Form;
use crate::language::{excerpt, figure, folded};
use crate::review::Fault;

const SUBJECT_CHARS: usize = 32;
/// The most records that one link cites.
const CITED: usize = 6;
/// After these, "two months" counts what is listed, and is no span that someone gave.
const COUNTS_OFF: [&str; 9] =
    ["前", "连续", "后", "这", "头", "first ", "last ", "these ", "those "];

pub(super) struct Sentence {
    pub words: String,
    pub text: Text,
    pub uses: Vec<Use>,
    pub problems: Vec<Problem>,
}

/// A fact that a sentence shows or computes from.
pub(super) struct Use {
    pub fact: FactId,
    pub words: String,
    pub is_history: bool,
}

/// What stands around a sentence.
#[derive(Clone, Copy)]
pub(super) struct SentenceContext<'s> {
    /// The records that its paragraph, list item or row cites.
    pub near: &'s [usize],
    /// A cell's row and column.
    pub subject: &'s str,
    /// The lengths of the lists beside it, which it may count.
    pub counts: &'s [usize],
    /// It is the total of a column of shares that come to 100%.
    pub sums_shares: bool,
    /// Figures with no link are left for later, when all that are linked or computed are known.
    pub links_only: bool,
}

pub(super) struct Binder<'a, 's> {
    corpus: &'a Corpus,
    facts: &'s mut Facts<'a>,
    line: &'s Line,
    context: SentenceContext<'s>,
    /// Of each link, and of all.
    linked: Vec<Vec<usize>>,
    cited: Vec<usize>,
    /// Words that a reference takes the place of. A citation takes the place of none.
    references: Vec<(Range<usize>, FactId, Show)>,
    uses: Vec<Use>,
    problems: Vec<Problem>,
}

/// What a figure is said of: its clause, without it and the other figures, which can change.
pub(super) fn subject_around(text: &str, span: &Range<usize>) -> String {
    let breaks = ['，', '。', '；', '、', '（', '）', ',', ';', '(', ')', '\n'];
    let before = text[..span.start].rsplit(breaks).next().unwrap_or_default();
    let after = text[span.end..].split(breaks).next().unwrap_or_default();
    let trim = |words: &str| {
        let mut rest = words.to_owned();
        if DIGITS.is_match(words) {
            for other in figure::written(words, None).into_iter().rev() {
                rest.replace_range(other.span, "");
            }
        }
        rest.trim_matches(|c: char| !c.is_alphanumeric()).to_owned()
    };
    let words = [trim(before), trim(after)].join(" ");
    excerpt(words.trim(), SUBJECT_CHARS)
}

impl<'a, 's> Binder<'a, 's> {
    pub fn bind(
        corpus: &'a Corpus,
        facts: &'s mut Facts<'a>,
        line: &'s Line,
        context: SentenceContext<'s>,
    ) -> Sentence {
        let (mut linked, mut problems) = (Vec::new(), Vec::new());
        for link in &line.links {
            let (records, unknown) = corpus.resolve(&link.ids);
            let fault = if records.is_empty() { Fault::NoSuchMessage } else { Fault::Doubtful };
            problems.extend((!unknown.is_empty()).then(|| Problem::new(fault, &unknown.join(","))));
            linked.push(records);
        }
        if hazard::is_unsafe(&line.text, corpus) {
            problems.push(Problem::new(Fault::Unsafe, ""));
        }
        let figures = figures::find(line, corpus, facts, &mut problems);
        let (cited, references, uses) = (linked.concat(), Vec::new(), Vec::new());
        let mut binder =
            Self { corpus, facts, line, context, linked, cited, references, uses, problems };
        for figure in figures {
            if let Err(problem) = binder.figure(&figure) {
                binder.problems.push(problem);
            }
        }
        binder.cite();
        let text = binder.text();
        Sentence {
            words: line.text.trim().to_owned(),
            text,
            uses: binder.uses,
            problems: binder.problems,
        }
    }

    fn figure(&mut self, figure: &Figure) -> Result<(), Problem> {
        let (line, words) = (self.line, &self.line.text[figure.span.clone()]);
        let own = subject_around(&line.text, &figure.span);
        let subject = [self.context.subject, &own].join(" ");
        let subject = Some(subject.trim()).filter(|subject| !subject.is_empty()).unwrap_or(words);
        let stated = Stated { figure, words, subject: &excerpt(subject, SUBJECT_CHARS) };
        let link = line.links.iter().position(|link| overlap(&link.span, &figure.span));
        let is_whole_link = link.is_some_and(|at| line.links[at].span.len() <= figure.span.len());
        let is_grammar = figure.value.slight
            && (COUNTS_OFF
                .iter()
                .any(|word| line.text[..figure.span.start].to_lowercase().ends_with(word))
                || matches!(figure.value.form, Form::Count | Form::Bare)
                || figure.value.normalized.as_deref().and_then(number_in) <= Some(1.0));
        let is_label = is_grammar
            || figure.value.form == Form::Month
            || figure.value.form == Form::Relative && figure.meanings.is_empty();
        let fact = match link {
            Some(at) if self.is_result(figure, at) && (!is_grammar || is_whole_link) => {
                Some(self.computed(&stated, at)?)
            }
            Some(at) if is_whole_link && is_label => {
                self.supported(&stated, &self.linked[at].clone()).flatten()
            }
            _ if is_label => return self.label(&stated),
            Some(at) if !self.linked[at].is_empty() => self.linked(&stated, at)?,
            _ => self.unlinked(&stated)?,
        };
        if let Some(fact) = fact {
            let is_history = link.is_some_and(|at| line.links[at].is_history);
            let is_old =
                self.facts.brief.fact(&fact).is_some_and(|fact| fact.status == Status::Superseded);
            let is_computed =
                self.facts.brief.fact(&fact).is_some_and(|fact| fact.formula.is_some());
            let is_corrected = is_computed
                && self
                    .problems
                    .iter()
                    .any(|problem| problem.fault == Fault::Recomputed && problem.words == words);
            let shown =
                if is_corrected { fact.clone() } else { self.facts.spelled(&fact, &stated) };
            self.references.push((
                figure.span.clone(),
                shown,
                if is_old { Show::Was } else { Show::Value },
            ));
            self.uses.push(Use { fact, words: words.to_owned(), is_history });
        }
        Ok(())
    }

    /// Words that seldom state a value: 一个, "three options", 11月, "next week".
    fn label(&self, stated: &Stated) -> Result<(), Problem> {
        let Stated { figure, words, .. } = *stated;
        let corpus = self.corpus;
        let is_unknown = figure.value.form == Form::Month
            && !self.context.links_only
            && !corpus.is_timestamp(figure)
            && !corpus.allows(figure, words)
            && corpus.holders(figure, words, "").is_empty();
        if is_unknown { Err(Problem::new(Fault::Doubtful, words)) } else { Ok(()) }
    }

    /// `Some(None)` where the records support it, but it is no fact.
    #[allow(clippy::option_option)]
    fn supported(&mut self, stated: &Stated, records: &[usize]) -> Option<Option<FactId>> {
        Some(match self.corpus.support_in(stated.figure, stated.words, records)? {
            Support::Said(at, mention) => {
                let mention = self.corpus.records[at].under(self.context.subject, mention);
                Some(self.facts.said(stated, at, mention))
            }
            Support::Incidental => None,
        })
    }

    fn linked(&mut self, stated: &Stated, link: usize) -> Result<Option<FactId>, Problem> {
        let records = [&self.linked[link][..], &self.cited].concat();
        if let Some(fact) = self.supported(stated, &records) {
            return Ok(fact);
        }
        let figure = stated.figure;
        if let Some(result) = self.result_like(figure) {
            return Ok(Some(result));
        }
        // A claim may count its items, or name the year.
        if self.line.links[link].span.len() > figure.span.len() && self.is_count_or_year(figure) {
            return Ok(None);
        }
        let holders = self.corpus.holders(figure, stated.words, &self.line.text);
        let ids: Vec<_> =
            holders.iter().take(3).map(|at| self.corpus.records[*at].alias.as_str()).collect();
        let fault = if ids.is_empty() { Fault::Unsourced } else { Fault::Miscited };
        Err(Problem::new(fault, stated.words).instead(ids.join(",")))
    }

    fn unlinked(&mut self, stated: &Stated) -> Result<Option<FactId>, Problem> {
        let (corpus, Stated { figure, words, subject }) = (self.corpus, *stated);
        let near = [&self.cited[..], self.context.near].concat();
        if let Some(fact) = self.supported(stated, &near) {
            return Ok(fact);
        } else if self.context.links_only
            || figure.value.form == Form::Relative
            || self.is_count_or_year(figure)
            || words == "100%" && self.context.sums_shares
        {
            return Ok(None);
        }
        let is_timestamp = corpus.is_timestamp(figure);
        let equal = self.facts.with_value(stated);
        // Tied to the wrong one of two small numbers, it would turn false when that is corrected.
        if equal.len() > 1 && !figure.is_distinctive() && equal[0].status != Status::Superseded {
            return Ok(None);
        }
        let known = equal.first().filter(|fact| {
            let records: Vec<_> = fact
                .sources
                .iter()
                .filter_map(|source| corpus.position(&source.message_id))
                .collect();
            (figure.meanings.len() == 1 || corpus.support_in(figure, words, &records).is_some())
                && (!is_timestamp || likeness(&fact.subject, subject) > 0)
        });
        if let Some(fact) = known {
            return Ok(Some(fact.id.clone()));
        } else if is_timestamp || corpus.allows(figure, words) {
            return Ok(None);
        } else if let Some(result) = self.result_like(figure) {
            return Ok(Some(result));
        }
        match corpus.holders(figure, words, &self.line.text).first() {
            // A small number is in many messages, and only one that is on the subject is its source.
            Some(at)
                if figure.is_distinctive()
                    || likeness(corpus.records[*at].text(), &self.line.text) > 0 =>
            {
                Ok(self.supported(stated, &[*at]).flatten())
            }
            Some(_) => Ok(None),
            None => Err(Problem::new(Fault::Unsourced, words)),
        }
    }

    /// A result that is worked out elsewhere, and repeated here, perhaps without its unit.
    fn result_like(&self, figure: &Figure) -> Option<FactId> {
        let own = figure.meanings.first()?;
        let scales: Vec<_> =
            self.cited.iter().flat_map(|at| self.corpus.scales(*at, &[])).collect();
        let is_it = |result: &Meaning| {
            own.equals(result) || figure.is_distinctive() && own.may_be(result, &scales)
        };
        Some(self.facts.computed(is_it)?.id.clone())
    }

    fn is_count_or_year(&self, figure: &Figure) -> bool {
        figure.number().filter(|number| close(number.scale, 1.0)).is_some_and(|number| {
            let is_count =
                self.context.counts.iter().any(|count| close(*count as f64, number.size));
            let is_year =
                (1990.0..2100.0).contains(&number.size) && self.corpus.knows_name(number.size);
            let is_rank = figure.value.form == Form::Bare
                && number.size.fract() == 0.0
                && (0.0..=12.0).contains(&number.size);
            matches!(figure.value.form, Form::Count | Form::Bare)
                && (is_count || is_rank || is_year && number.is_bare())
        })
    }

    /// Of the figures in a link with a formula, the result is the last that its records do not hold.
    fn is_result(&self, figure: &Figure, link: usize) -> bool {
        let Link { span, formula: Some(_), .. } = &self.line.links[link] else { return false };
        let mut inside = figure::written(&self.line.text, self.corpus.time());
        inside.retain(|own| {
            overlap(span, &own.span) && (own.number().is_some() || own.value.form == Form::Day)
        });
        let is_new = |own: &&Figure| {
            self.corpus
                .support_in(own, &self.line.text[own.span.clone()], &self.linked[link])
                .is_none()
        };
        let result = inside.iter().rev().find(is_new).or(inside.last());
        result.is_some_and(|result| overlap(&result.span, &figure.span))
    }

    fn computed(&mut self, stated: &Stated, link: usize) -> Result<FactId, Problem> {
        let Link { formula, is_history, .. } = &self.line.links[link];
        let wrong = |instead: String| Problem::new(Fault::Formula, stated.words).instead(instead);
        let cited = [&self.linked[link][..], &self.cited, self.context.near].concat();
        let formula = formula.as_deref().unwrap_or_default();
        let (near, names) = (&cited[..], &folded(&[formula, self.context.subject].join(" ")));
        let mut tie = |cited| {
            OperandFinder { corpus: self.corpus, facts: &mut *self.facts, cited, near, names }
                .tie(formula)
        };
        let long = long::tie(self.corpus, formula, &self.linked[link], stated.figure.number());
        let tied = long.unwrap_or_else(|| {
            tie(&self.linked[link]).or_else(|missing| {
                if formula.contains(char::is_alphabetic) { Err(missing) } else { tie(&cited) }
            })
        });
        let tied = tied.map_err(|missing| wrong(format!("{missing} ?")))?;
        let result = formula::evaluate(&tied.expression)
            .ok_or_else(|| wrong(format!("{} ?", tied.expression)))?;
        let (factor, verdict) = match (stated.figure.number(), tied.sure) {
            (Some(written), Some(sure)) => formula::overrule(result, sure, stated.words, written),
            (Some(written), None) => formula::judge(
                result,
                &formula::factors(&tied.expression, written, &tied.scales),
                stated.words,
                written,
            ),
            (None, _) => {
                let day = formula::day_of(result).map(|day| day.to_string()).unwrap_or_default();
                let days =
                    figure::written(&day, None).pop().map(|day| day.meanings).unwrap_or_default();
                let is_right =
                    stated.figure.meanings.iter().all(|own| days.iter().any(|day| own.equals(day)));
                if is_right && !days.is_empty() {
                    (1.0, Verdict::Right)
                } else {
                    return Err(wrong(day));
                }
            }
        };
        let operands = || tied.facts.iter().flatten().filter_map(|id| self.facts.brief.fact(id));
        let is_a_sum = !tied.expression.contains(['*', '/', '^']);
        for fact in operands() {
            // An old value, and the step that replaced it, give the new one.
            let new = self.facts.brief.standing(fact).filter(|new| new.id != fact.id);
            let is_stepped = is_a_sum
                && new.is_some_and(|new| {
                    let size = stated.figure.number().map(|number| number.size);
                    let is_the_result = !new.is_quantity()
                        || new.number().zip(size).is_some_and(|(own, size)| close(own, size));
                    is_the_result && operands().any(|other| other.message() == new.message())
                });
            self.uses.push(Use {
                fact: fact.id.clone(),
                words: fact.shown().to_owned(),
                is_history: *is_history || is_stepped,
            });
        }
        let expression = tied.kept.unwrap_or(tied.expression);
        let worked = Formula { expression, operands: tied.facts, factor };
        match verdict {
            Verdict::Right => Ok(self.facts.add_computed(stated, worked, &self.linked[link])),
            Verdict::Slip(words) => {
                let figure =
                    figure::written(&words, None).pop().filter(|new| new.value.kind != Kind::Date);
                let figure = figure.ok_or_else(|| wrong(words.clone()))?;
                self.problems.push(Problem::new(Fault::Recomputed, stated.words).instead(&words));
                let corrected = Stated { figure: &figure, words: &words, subject: stated.subject };
                Ok(self.facts.add_computed(&corrected, worked, &self.linked[link]))
            }
            Verdict::Wrong => Err(wrong(format!("{} = {}", worked.expression, decimal(result)))),
        }
    }

    /// Cites each linked record that no reference in the sentence cites already.
    fn cite(&mut self) {
        for (link, records) in self.line.links.iter().zip(self.linked.clone()) {
            let is_bare = self.references.iter().all(|(span, ..)| !overlap(span, &link.span));
            let named = self
                .facts
                .named(&self.line.text[link.span.clone()], &records)
                .filter(|_| is_bare && !link.span.is_empty());
            if let Some((fact, is_owner)) = named {
                self.references.push((
                    link.span.clone(),
                    fact,
                    if is_owner { Show::Owner } else { Show::Value },
                ));
            }
            for at in records.into_iter().take(CITED) {
                let id = &self.corpus.records[at].source.message_id;
                let shown =
                    self.references.iter().filter_map(|(_, fact, _)| self.facts.brief.fact(fact));
                if shown.flat_map(|fact| &fact.sources).all(|source| source.message_id != *id) {
                    let fact = self.facts.quoted(at, &self.line.text);
                    self.references.push((link.span.end..link.span.end, fact, Show::Cite));
                }
            }
        }
    }

    fn text(&mut self) -> Text {
        self.references.sort_by_key(|(span, ..)| (span.start, span.end));
        let (mut runs, mut end) = (Vec::new(), 0);
        for (span, fact, show) in &self.references {
            runs.extend(words(self.line, end..span.start.max(end)));
            runs.push(Run::Fact { fact: fact.clone(), show: *show });
            end = end.max(span.end);
        }
        runs.extend(words(self.line, end..self.line.text.len()));
        Text(runs)
    }
}

fn words(line: &Line, range: Range<usize>) -> impl Iterator<Item = Run> {
    line.text[range.clone()].char_indices().map(move |(at, c)| {
        let is_bold = line.bold.iter().any(|span| span.contains(&(range.start + at)));
        if is_bold { Run::Bold { bold: c.into() } } else { Run::Words(c.into()) }
    })
}
