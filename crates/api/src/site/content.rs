//! A brief and its deliverables with every reference resolved, so that a page only has to draw them.

use app::writeups::saved_name;
use domain::chat::Message;
use domain::compose::Composer;
use domain::content::{self, Body, Citations, Content, Show, Text};
use domain::facts::{self, Brief, Kind, Status};
use domain::language::Language;
use domain::request::Request;
use jiff::civil::DateTime;
use serde::Serialize;
use utoipa::ToSchema;

#[derive(Serialize, ToSchema)]
pub struct Facts {
    facts: Vec<Fact>,
    disputes: Vec<Dispute>,
    /// Asked in the chat and never answered.
    questions: Vec<String>,
}

#[derive(Serialize, ToSchema)]
struct Fact {
    id: String,
    #[schema(value_type = String)]
    kind: Kind,
    subject: String,
    value: String,
    text: String,
    #[schema(value_type = String)]
    status: Status,
    supersedes: Vec<String>,
    owner: Option<String>,
    reason: Option<String>,
    formula: Option<Formula>,
    /// The fact that this one only spells in another way.
    restates: Option<String>,
    sources: Vec<Source>,
}

/// How code worked a value out.
#[derive(Serialize, ToSchema)]
struct Formula {
    expression: String,
    /// The facts behind its numbers and dates.
    facts: Vec<String>,
}

#[derive(Serialize, ToSchema)]
pub struct Neighbourhood {
    messages: Vec<Neighbour>,
}

#[derive(Serialize, ToSchema)]
struct Neighbour {
    sender: String,
    /// Empty where the message has none.
    time: String,
    text: String,
    cited: bool,
}

#[derive(Serialize, ToSchema)]
struct Dispute {
    subject: String,
    facts: Vec<String>,
    decider: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct Source {
    /// Its citation in this version.
    number: Option<usize>,
    sender: String,
    /// Empty where the source has none.
    time: String,
    /// Where in a file, document or page.
    place: Option<String>,
    url: Option<String>,
    quote: String,
}

#[derive(Serialize, ToSchema)]
struct Citation {
    #[serde(flatten)]
    source: Source,
    #[schema(value_type = String)]
    status: Status,
    facts: Vec<String>,
    /// The address of the whole message among its neighbours. A file or a page has none.
    context: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct Version {
    #[serde(flatten)]
    facts: Facts,
    number: u32,
    title: String,
    byline: String,
    #[schema(value_type = String)]
    language: Language,
    notices: Vec<String>,
    blocks: Vec<Block>,
    slides: Vec<Slide>,
    diagrams: Vec<Diagram>,
    citations: Vec<Citation>,
    rehearsal: Vec<Question>,
    files: Vec<File>,
}

#[derive(Default, Serialize, ToSchema)]
struct Block {
    id: String,
    /// heading, subheading, paragraph, callout, suggestion, bullets, steps, table or diagram.
    kind: &'static str,
    passages: Vec<Passage>,
    header: Vec<String>,
    rows: Vec<Vec<Passage>>,
    diagram: Option<String>,
    /// The picture of a table that is drawn as a chart.
    chart: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct Passage {
    spans: Vec<Span>,
    cites: Vec<usize>,
}

#[derive(Serialize, ToSchema)]
struct Span {
    text: String,
    fact: Option<String>,
    /// plain, value, disputed or struck.
    style: &'static str,
    bold: bool,
    /// The citations of the sentence that this span ends.
    cites: Vec<usize>,
}

#[derive(Serialize, ToSchema)]
struct Slide {
    id: String,
    title: String,
    notes: String,
    seconds: u32,
    picture: String,
    cites: Vec<usize>,
}

#[derive(Serialize, ToSchema)]
struct Diagram {
    id: String,
    title: String,
    picture: String,
}

#[derive(Serialize, ToSchema)]
struct Question {
    question: String,
    answer: Passage,
}

#[derive(Serialize, ToSchema)]
struct File {
    name: &'static str,
    /// What a browser calls it.
    saved_as: String,
    url: String,
}

fn minute(time: Option<DateTime>) -> String {
    time.map(|time| time.strftime("%m-%d %H:%M").to_string()).unwrap_or_default()
}

impl Neighbourhood {
    pub fn new(messages: Vec<Message>, cited: &str) -> Self {
        let neighbour = |Message { id, sender, time, text, .. }| Neighbour {
            sender,
            time: minute(time),
            text,
            cited: id == cited,
        };
        Self { messages: messages.into_iter().map(neighbour).collect() }
    }
}

impl Source {
    fn new(source: &facts::Source, number: Option<usize>) -> Self {
        Self {
            number,
            sender: source.sender.clone(),
            time: minute(source.time),
            place: source.place.clone(),
            url: source.url.clone(),
            quote: source.quote.clone(),
        }
    }
}

impl Facts {
    pub fn new(brief: &Brief, citations: Option<&Citations>) -> Self {
        let number = |source| Some(citations?.of_source(source)?.number);
        let fact = |fact: &'_ facts::Fact, sources| Fact {
            id: fact.id.clone(),
            kind: fact.kind,
            subject: fact.subject.clone(),
            value: fact.shown().to_owned(),
            text: fact.text.clone(),
            status: fact.status,
            supersedes: fact.supersedes.clone(),
            owner: fact.owner.clone(),
            reason: fact.reason.clone(),
            formula: fact.formula.as_ref().map(|formula| Formula {
                expression: formula.expression.clone(),
                facts: formula.operands.iter().flatten().cloned().collect(),
            }),
            restates: fact.restates.clone(),
            sources,
        };
        let facts = brief.facts.iter().map(|each| {
            fact(
                each,
                each.sources.iter().map(|source| Source::new(source, number(source))).collect(),
            )
        });
        let disputes = brief.disputes().filter_map(|question| {
            let subject = brief.sides(question).first()?.subject.clone();
            Some(Dispute {
                subject,
                facts: question.facts.clone(),
                decider: question.decider.clone(),
            })
        });
        let unanswered = brief.questions.iter().filter(|question| question.facts.is_empty());
        Self {
            facts: facts.collect(),
            disputes: disputes.collect(),
            questions: unanswered.map(|question| question.text.clone()).collect(),
        }
    }
}

struct Resolver<'a> {
    brief: &'a Brief,
    citations: Citations<'a>,
}

impl Resolver<'_> {
    fn numbers<'f>(&self, facts: impl Iterator<Item = &'f String>) -> Vec<usize> {
        self.citations.of_facts(facts).iter().map(|citation| citation.number).collect()
    }

    fn passage(&self, text: &Text) -> Passage {
        let span = |span: &content::Span| Span {
            text: span.text.to_owned(),
            fact: span.fact.map(|(fact, _)| fact.id.clone()),
            style: match span.fact {
                Some((_, Show::Was)) => "struck",
                Some((fact, Show::Value)) if fact.status == Status::Disputed => "disputed",
                Some((_, Show::Value)) => "value",
                _ => "plain",
            },
            bold: span.bold,
            cites: Vec::new(),
        };
        let mut spans: Vec<Span> = Vec::new();
        for mut sentence in self.citations.sentences(text) {
            // A cell may hold nothing but its citation.
            if sentence.spans.iter().any(|span| !span.text.is_empty()) {
                sentence.spans.retain(|span| !span.text.is_empty());
            }
            spans.extend(sentence.spans.iter().map(span));
            sentence.cites.sort_unstable();
            if let Some(last) = spans.last_mut() {
                last.cites = sentence.cites;
            }
        }
        Passage { spans, cites: self.numbers(text.facts()) }
    }

    fn passages(&self, texts: &[Text]) -> Vec<Passage> {
        texts.iter().map(|text| self.passage(text)).collect()
    }

    fn block(&self, block: &content::Block) -> Block {
        let blank = Block { id: block.id.clone(), ..Block::default() };
        let (kind, texts) = match &block.body {
            Body::Paragraph(text) => ("paragraph", std::slice::from_ref(text)),
            Body::Subheading(text) => ("subheading", std::slice::from_ref(text)),
            Body::Callout(text) => ("callout", std::slice::from_ref(text)),
            Body::Suggestion(text) => ("suggestion", std::slice::from_ref(text)),
            Body::Bullets(items) => ("bullets", &items[..]),
            Body::Steps(items) => ("steps", &items[..]),
            Body::Table { header, rows, .. } => {
                let rows = rows.iter().map(|row| self.passages(row)).collect();
                return Block { kind: "table", header: header.clone(), rows, ..blank };
            }
            Body::Diagram(id) => {
                return Block { kind: "diagram", diagram: Some(id.clone()), ..blank };
            }
        };
        Block { kind, passages: self.passages(texts), ..blank }
    }

    fn section(&self, section: &content::Section) -> Vec<Block> {
        let passages = vec![self.passage(&section.heading)];
        let heading =
            Block { id: section.id.clone(), kind: "heading", passages, ..Block::default() };
        std::iter::once(heading)
            .chain(section.blocks.iter().map(|block| self.block(block)))
            .collect()
    }

    fn citation(&self, cited: &content::Citation, path: &str) -> Citation {
        let from_it = |fact: &&facts::Fact| {
            fact.sources.iter().any(|source| source.message_id == cited.source.message_id)
        };
        Citation {
            source: Source {
                quote: cited.quotes.join(" … "),
                place: cited.place(),
                ..Source::new(cited.source, Some(cited.number))
            },
            status: cited.status,
            context: (!cited.source.is_material())
                .then(|| format!("{path}/citations/{}", cited.number)),
            facts: self.brief.facts.iter().filter(from_it).map(|fact| fact.id.clone()).collect(),
        }
    }
}

impl Version {
    /// `path` is the version's own.
    pub fn new(
        number: u32,
        (brief, content): &(Brief, Content),
        request: &Request,
        path: &str,
        files: Vec<&'static str>,
    ) -> Self {
        let resolver = Resolver { brief, citations: Citations::new(brief, content) };
        let slides =
            content.deck.iter().flat_map(|deck| &deck.slides).enumerate().map(|(at, slide)| {
                Slide {
                    id: slide.id.clone(),
                    title: slide.title.plain(brief),
                    notes: slide.notes.plain(brief),
                    seconds: slide.seconds(brief),
                    picture: format!("{path}/pictures/slide/{}", at + 1),
                    cites: resolver.numbers(slide.facts()),
                }
            });
        let diagrams = content.diagrams.iter().enumerate().map(|(at, diagram)| Diagram {
            id: diagram.id.clone(),
            title: diagram.title.plain(brief),
            picture: format!("{path}/pictures/diagram/{}", at + 1),
        });
        let questions = Composer::new(brief, request).likely_questions().into_iter();
        let questions = questions
            .map(|(question, answer)| Question { question, answer: resolver.passage(&answer) });
        let sections = content.document.iter().flat_map(|document| &document.sections);
        let mut blocks: Vec<_> = sections.flat_map(|section| resolver.section(section)).collect();
        let own = content.document.iter().flat_map(|document| document.blocks());
        for ((block, own), position) in
            blocks.iter_mut().filter(|block| block.kind != "heading").zip(own).zip(1..)
        {
            block.chart =
                own.body.charted(brief).map(|_| format!("{path}/pictures/chart/{position}"));
        }
        Self {
            facts: Facts::new(brief, Some(&resolver.citations)),
            number,
            title: content.title.clone(),
            byline: content.byline.clone(),
            language: content.language,
            notices: content.notices.clone(),
            blocks,
            slides: slides.collect(),
            diagrams: diagrams.collect(),
            citations: resolver
                .citations
                .all()
                .iter()
                .map(|cited| resolver.citation(cited, path))
                .collect(),
            // An answer that this version cannot cite is no use in front of the boss.
            rehearsal: questions.filter(|asked| !asked.answer.cites.is_empty()).collect(),
            files: files
                .into_iter()
                .map(|name| File {
                    name,
                    saved_as: saved_name(content, name),
                    url: format!("{path}/files/{name}"),
                })
                .collect(),
        }
    }
}
