//! Briefs and content in few words.

use domain::content::{
    Block, Body, CONTENT_VERSION, Content, Deck, Document, Item, Layout, Section, Slide, Text,
    Theme,
};
use domain::facts::{Brief, Fact, Flow, Kind, Link, Source, Status, Step};
use domain::language::Language;

#[derive(Debug)]
pub struct Sample {
    pub brief: Brief,
    pub content: Content,
}

impl Sample {
    pub fn new(language: Language, title: &str, byline: &str) -> Self {
        let content = Content {
            version: CONTENT_VERSION,
            language,
            title: title.into(),
            byline: byline.into(),
            notices: Vec::new(),
            document: None,
            deck: None,
            diagrams: Vec::new(),
        };
        Self { brief: Brief::new(Vec::new(), Vec::new()), content }
    }

    /// Adds the next fact from `subject|value|sender|quote`, said a minute after the one before.
    pub fn fact(&mut self, kind: Kind, fields: &str) -> &mut Fact {
        let [subject, value, sender, quote] = fields.splitn(4, '|').collect::<Vec<_>>()[..] else {
            panic!("four fields in {fields}");
        };
        let at = self.brief.facts.len();
        let time =
            jiff::civil::date(2026, 10, 12).at(14, 5, 0, 0) + jiff::Span::new().minutes(at as i64);
        let source = Source {
            message_id: format!("m{}", at + 1),
            quote: quote.into(),
            sender: sender.into(),
            time: Some(time),
            ..Source::default()
        };
        let owner = (kind == Kind::Action).then(|| sender.to_owned());
        let fact = Fact {
            id: Fact::id_at(at),
            owner,
            sources: vec![source],
            ..Fact::new(kind, subject, value, quote)
        };
        self.brief.facts.push(fact);
        &mut self.brief.facts[at]
    }

    pub fn figure(&mut self, fields: &str, number: f64, unit: &str) -> &mut Fact {
        let fact = self.fact(Kind::Amount, fields);
        (fact.normalized, fact.unit) = (Some(number.to_string()), Some(unit.into()));
        fact
    }

    /// The last fact replaces the one before it.
    pub fn correct(&mut self, reason: &str) {
        let [.., old, new] = &mut self.brief.facts[..] else { panic!("two facts") };
        old.status = Status::Superseded;
        (new.supersedes, new.reason) = (vec![old.id.clone()], Some(reason.into()));
    }

    /// The last two facts are the sides of an open question.
    pub fn dispute(&mut self, text: &str, decider: &str) {
        let sides = self.brief.facts.iter_mut().rev().take(2).rev().map(|side| {
            side.status = Status::Disputed;
            side.id.clone()
        });
        let (text, facts, decider) = (text.into(), sides.collect(), Some(decider.into()));
        self.brief.questions.push(domain::facts::Question {
            text,
            facts,
            decider,
            sources: Vec::new(),
        });
    }

    /// The lead and the items are as [`item`] reads them.
    pub fn slide(
        &mut self,
        layout: Layout,
        section: &str,
        title: &str,
        lead: &str,
        items: &[impl AsRef<str>],
    ) -> &mut Slide {
        let slides = &mut self
            .content
            .deck
            .get_or_insert(Deck { theme: Theme::Indigo, slides: Vec::new() })
            .slides;
        slides.push(Slide {
            section: section.into(),
            title: Text::parse(title),
            lead: item(lead),
            items: items.iter().map(|fields| item(fields.as_ref())).collect(),
            ..Slide::new(&format!("s{}", slides.len() + 1), layout)
        });
        slides.last_mut().expect("just added")
    }

    pub fn section(&mut self, heading: &str, bodies: Vec<Body>) {
        let sections =
            &mut self.content.document.get_or_insert(Document { sections: Vec::new() }).sections;
        let id = format!("c{}", sections.len() + 1);
        let blocks = bodies
            .into_iter()
            .enumerate()
            .map(|(at, body)| Block { id: format!("{id}b{at}"), body });
        sections.push(Section { heading: Text::parse(heading), blocks: blocks.collect(), id });
    }

    pub fn flow_diagram(&mut self, process: &str) -> Body {
        let (id, fact) = (
            format!("d{}", self.content.diagrams.len() + 1),
            self.brief.fact(process).expect("a fact"),
        );
        self.content.diagrams.push(domain::content::Diagram::of_flow(
            id.clone(),
            fact,
            fact.flow.as_ref().expect("a flow"),
        ));
        Body::Diagram(id)
    }

    pub fn themed(mut self, theme: Theme) -> Self {
        self.content.deck.iter_mut().for_each(|deck| deck.theme = theme);
        self
    }
}

pub const NO_ITEMS: &[&str] = &[];

/// From `label|head|detail|f1 f2`. Missing fields are empty.
pub fn item(fields: &str) -> Item {
    let mut fields = fields.split('|');
    let mut text = || Text::parse(fields.next().unwrap_or_default());
    let (label, head, detail) = (text(), text(), text());
    Item {
        facts: fields.flat_map(str::split_whitespace).map(String::from).collect(),
        ..Item::of([label, head, detail])
    }
}

pub fn texts(markup: &str) -> Vec<Text> {
    markup.split('|').map(Text::parse).collect()
}

pub fn table(header: &str, rows: &[&str]) -> Body {
    Body::Table {
        header: header.split('|').map(String::from).collect(),
        rows: rows.iter().map(|row| texts(row)).collect(),
        chart: None,
    }
}

/// Steps from `a|b?|c`, where a question mark makes a decision and a leading `*` highlights.
pub fn flow(steps: &str, links: &[(usize, usize, &str)]) -> Option<Flow> {
    let steps = steps.split('|').map(|label| Step {
        label: label.trim_start_matches('*').into(),
        decision: label.ends_with(['?', '？']),
        lane: None,
        highlighted: label.starts_with('*'),
    });
    let links = links.iter().map(|&(from, to, label)| Link {
        from,
        to,
        label: (!label.is_empty()).then(|| label.into()),
    });
    Some(Flow { architecture: false, steps: steps.collect(), links: links.collect() })
}
