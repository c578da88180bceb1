//! What a new value is about, when its own clause does not say.

use super::mention::{CHANGE, Mention, PAST, TARGET};
use super::naming::{self, TOTAL};
use crate::extract::asks::Want;
use crate::extract::clause::Clause;
use crate::extract::cue::cues;
use crate::extract::ledger::{Claim, ClaimId, Standing};
use crate::extract::measure::Role;
use crate::extract::phrase;
use crate::extract::reader::Reader;
use crate::extract::values::Form;
use crate::extract::wording::Phrase;
use crate::extract::words::Terms;
use crate::facts::Kind;

cues! {
    /// Makes 下周三 or "Friday" a date in the plan and not just talk.
    SCHEDULE = r"上线|发[布版货车]|截止|开[业幕工始学课展会售]|交[付货稿房]|验收|评审|提测|到[货场期]|出发|启动|[定排改推挪][在到]|彩排|进场|完工|签约|汇报|考试|培训|
        \b(?:launch\w*|deadline|ddl|due|live|ships?|release|kick-?off|starts?|opens?|closes?|deliver\w*|arrives?|review|demo|freeze|cutover|inspection|moved|pushed|scheduled|booked)\b";
    TODAY = r"^(?:[今昨]|today|tonight|this)";
    WHOLE_WEEK = r"(?:周|week)$";
    /// A verb that needs the thing before it: "arriving Oct 26".
    PARTICIPLE = r"^[a-z]+ing$";
}

impl<'a> Reader<'a> {
    /// The claim to record for a new value, and the one that it competes with. A value that
    /// nothing names gets an empty subject, and waits for later talk to name it.
    pub(super) fn interpret(
        &mut self,
        mention: &Mention<'a>,
        former: Option<ClaimId>,
    ) -> Option<(Claim<'a>, Option<ClaimId>)> {
        if self.read_constraint(mention) {
            return None;
        }
        let answerable = self.pending(mention.turn).filter(|(_, ask)| {
            let age = mention.turn.index - ask.turn.index;
            ask.takes(&mention.measure)
                && (age > 0 || ask.at + 1 == mention.at)
                && (ask.want != Want::Other || age <= 1)
        });
        let asked =
            answerable.max_by_key(|(at, ask)| (ask.turn.index, ask.want != Want::Other, *at));
        let want = asked.map(|(_, ask)| ask.want);
        let asked_about = asked.and_then(|(_, ask)| ask.subject.clone());
        let ask = asked.map(|(at, _)| at);
        let mut mention = mention.clone();
        if asked.is_some_and(|(_, ask)| TARGET.is_match(&ask.clause().shape))
            && !mention.measure.is_date()
        {
            mention.measure.role = Role::Target;
        }
        let mention = &mention;
        if !is_worth_reading(mention, want) {
            return None;
        }
        // 6万稳当: two characters after a bare figure are a remark, unless the chat knows them.
        let remark = |phrase: &String| {
            mention.left.is_none()
                && mention.reading.form != Form::Count
                && !mention.measure.is_date()
                && self.is_stray(phrase)
        };
        let local = mention.subject().filter(|phrase| {
            !remark(phrase)
                || mention.turn.clauses.iter().filter(|clause| clause.has_figures()).count() > 2
        });
        // After a pointed question, words behind the value only qualify it.
        let fresh = asked.is_some_and(|(_, ask)| !ask.answered || self.heading(mention).is_none());
        let pointed = asked_about.clone().filter(|_| fresh && want != Some(Want::Other));
        let own = local.clone().filter(|_| {
            mention.left.is_some()
                || pointed.is_none()
                || mention.counted().is_some() && want == Some(Want::Topic)
        });
        let said_of = match (&own, &pointed) {
            (Some(own), _) if naming::is_bare_attribute(own) && mention.changes => Terms::default(),
            (Some(_), _) => mention.terms.clone(),
            (None, None) if TOTAL.is_match(&mention.clause().shape) && !mention.changes => {
                naming::key(&Phrase::Total.say(mention.turn.language))
            }
            (None, pointed) => naming::key(pointed.as_deref().unwrap_or_default()),
        };
        let asked_terms = naming::key(pointed.as_deref().unwrap_or_default());
        let rival = former
            .or_else(|| self.mistyped(mention))
            .or_else(|| self.rival(mention, said_of, want.is_some()))
            .or_else(|| {
                let revised = self.revised(mention, &asked_terms)?;
                self.ledger[revised.claim].stale |=
                    !revised.sure && !mention.proposed && !mention.conditional;
                revised.sure.then_some(revised.claim)
            });
        if mention.conditional && rival.is_some() {
            return None;
        }
        if let Some(rival) = rival.filter(|rival| {
            !self.ledger[*rival].terms.is_empty()
                || own.is_none() && !self.ledger[*rival].is_unnamed()
        }) {
            return Some((naming::successor(mention, &self.ledger[rival]), Some(rival)));
        }
        let in_passing = mention.reading.slight && want.is_none() && mention.left.is_none()
            || mention.is_troubled() && mention.measure.monthless;
        if in_passing && rival.is_none() {
            return None;
        }

        let borrowed =
            || pointed.clone().or_else(|| self.heading(mention)).or_else(|| asked_about.clone());
        let subject = match own {
            Some(own) if naming::is_bare_attribute(&own) || leans_on_context(&own) => {
                let follows = mention.measure.role != Role::Plain && asked_about.is_none();
                let thing = self.last_subject(mention, true).filter(|_| follows).or_else(borrowed);
                naming::qualified(mention, thing.as_deref(), &own)?
            }
            // A verb after "we" names less than the question or the clause before it.
            Some(own) if !mention.is_named() && mention.left.is_some() && self.is_stray(&own) => {
                pointed.clone().unwrap_or(own)
            }
            Some(own) => self.under_heading(mention, own),
            None if mention.measure.role == Role::Past => return None,
            None => borrowed()
                .or_else(|| naming::implied(mention, want))
                .or_else(|| self.last_subject(mention, false))
                .unwrap_or_default(),
        };
        if let Some(ask) = ask.filter(|_| mention.left.is_none()) {
            self.asks[ask].answered = true;
        }
        let is_local = local.is_some_and(|local| local == subject);
        let label = naming::label(mention, &subject, want.filter(|_| !is_local));
        if let Some(unnamed) = rival {
            naming::rename(&mut self.ledger[unnamed], &label);
        }
        let mut claim = naming::claim(mention, &label, is_local);
        if naming::is_bare_attribute(&label)
            && !TOTAL.is_match(&label.to_ascii_lowercase())
            && mention.terms.is_empty()
        {
            claim.terms = Terms::default();
        }
        claim.called_for = want.is_some_and(|want| want != Want::Other)
            || CHANGE.is_match(&mention.clause().shape) && mention.is_named();
        claim.context =
            Terms::union([&claim.context, &Terms::of(&asked_about.unwrap_or_default())]);
        Some((claim, rival))
    }

    /// "Exams run until the 20th" dates nothing in the plan. It objects to the date just given.
    fn read_constraint(&mut self, mention: &Mention) -> bool {
        let (shape, span) = (&mention.clause().shape, &mention.reading.value.span);
        let bounds = shape[..span.start].trim_end_matches("the ").ends_with("until ")
            || shape[span.end..].starts_with('才')
            || shape[..span.start].contains(" only ");
        let known = self.ledger.recent().any(|(_, claim)| claim.terms.touches(&mention.terms));
        if !bounds || !mention.measure.is_date() || !mention.is_named() || known {
            return false;
        }
        let objected_to = self.ledger.recent().find(|(_, claim)| {
            claim.is(Kind::Date, Standing::Held)
                && claim.speaker != mention.turn.speaker
                && mention.turn.index - claim.touched <= 2
        });
        let Some((id, _)) = objected_to else { return false };
        (self.ledger[id].doubted, self.ledger[id].touched) = (true, mention.turn.index);
        true
    }

    /// What the clauses before the value are about.
    pub(super) fn heading(&self, mention: &Mention) -> Option<String> {
        let turn = mention.turn;
        let priced_apiece =
            naming::EACH.is_match(&mention.clause().shape[..mention.reading.value.span.start]);
        let mut before =
            turn.clauses[..mention.at].iter().rev().take(3).filter(|clause| !clause.casual);
        let named = before.find_map(|clause| {
            match clause
                .values
                .iter()
                .find(|reading| !reading.slight && reading.form != Form::Relative)
            {
                Some(reading) if reading.form != mention.reading.form && !priced_apiece => {
                    phrase::last(clause, 0..reading.value.span.start)
                }
                Some(_) => None,
                None => phrase::first(clause, clause.whole()).filter(|phrase| {
                    !(clause.ends_sentence
                        && phrase::is_only_a_phrase(clause)
                        && self.is_stray(phrase))
                }),
            }
        });
        // A thought is often typed as two messages.
        named.or_else(|| {
            let previous = self
                .earlier(turn, 1)
                .find(|previous| previous.speaker == turn.speaker && mention.at == 0)?;
            let (_, last) = previous
                .work()
                .next_back()
                .filter(|_| !previous.clauses.iter().any(Clause::has_figures))?;
            phrase::heading(last)
        })
    }

    /// A short subject is often the end of a phrase that the clause before began: 补偿券，无门槛.
    fn under_heading(&self, mention: &Mention, own: String) -> String {
        let before = mention.turn.clauses[..mention.at].last().filter(|before| {
            !before.casual && !before.ends_sentence && phrase::is_only_a_phrase(before)
        });
        let short = !own.is_ascii() && own.chars().count() <= 3;
        match before.and_then(phrase::heading) {
            Some(heading)
                if short
                    && heading.chars().count() <= 6
                    && !heading.contains(&own)
                    && !self.is_stray(&heading) =>
            {
                heading + &own
            }
            _ => own,
        }
    }

    /// One word that no other message uses.
    fn is_stray(&self, phrase: &str) -> bool {
        let terms = Terms::of(phrase);
        terms.len() == 1
            && terms.iter().all(|term| self.vocabulary.turns_with(term) <= 1)
            && !naming::MONEY.is_match(&phrase.to_ascii_lowercase())
    }

    /// The subject of the figure just before: one of the same sort, which "the target" goes with,
    /// or of another sort, of which this value tells more.
    fn last_subject(&self, mention: &Mention, same_sort: bool) -> Option<String> {
        let reach = if same_sort { 3 } else { 1 };
        let mut nearby = self
            .ledger
            .recent()
            .filter(|(_, claim)| claim.is_live() && mention.turn.index - claim.touched <= reach);
        let (_, claim) = nearby.find(|(_, claim)| claim.measure.is_some())?;
        let old = claim.measure.as_ref()?;
        let fits = if same_sort {
            old.comparable(&mention.measure)
        } else {
            (old.form != mention.reading.form || !old.comparable(&mention.measure))
                && !old.is_date()
                && !mention.measure.is_date()
        };
        let thing = naming::thing_of(&claim.fact.subject);
        Some(PAST.replace(&thing, "").trim().to_owned()).filter(|thing| fits && !thing.is_empty())
    }
}

fn leans_on_context(subject: &str) -> bool {
    let subject = subject.to_ascii_lowercase();
    PAST.replace(&subject, "").trim().is_empty() || PARTICIPLE.is_match(&subject)
}

/// Passing words such as 明天, 两个 or a year need a reason to count as a fact.
fn is_worth_reading(mention: &Mention, want: Option<Want>) -> bool {
    let shape = &mention.clause().shape;
    let answers = want.is_some_and(|want| want != Want::Other);
    let typed = mention.typed().to_ascii_lowercase();
    let number =
        mention.reading.value.normalized.as_deref().and_then(|number| number.parse::<f64>().ok());
    match mention.reading.form {
        Form::Relative | Form::Month => {
            let planned =
                !WHOLE_WEEK.is_match(&typed) && (SCHEDULE.is_match(shape) || mention.deadline);
            !mention.is_past() && !TODAY.is_match(&typed) && (answers || planned)
        }
        form if mention.reading.slight => {
            let terse = mention.clause().terms.len() <= 2;
            let stated = TOTAL.is_match(shape)
                || mention.is_named()
                    && terse
                    && mention.right.is_none()
                    && !shape.contains(['我', '这']);
            answers && terse
                || number > Some(1.0) && (form == Form::Duration && stated || mention.opinion)
        }
        Form::Money if number < Some(100.0) && !typed.contains(|c: char| c.is_ascii_digit()) => {
            answers || mention.left.is_some()
        }
        Form::Bare => {
            let year = number.is_some_and(|number| (2015.0..2036.0).contains(&number));
            let digit = typed.len() == 1
                && mention.clause().is_chinese()
                && !answers
                && !mention.changes
                && mention.left.is_some();
            !year && !digit && (!typed.starts_with('0') || typed.starts_with("0."))
        }
        _ => true,
    }
}
