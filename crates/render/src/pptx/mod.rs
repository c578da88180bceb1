//! Scenes as a PowerPoint package: slides and their notes, on a master of our own or a template's.

mod chart;
mod connector;
mod sheet;

use std::collections::HashMap;

use askama::Template;
use domain::content::Deck;

use self::sheet::{Part, Sheet};
use crate::RenderError;
use crate::office::{Package, ThemePart};
use crate::scene::Shape;
use crate::slides::frame::{self, Frame};
use crate::slides::{self, templated};
use crate::text::clean;
use crate::view::View;
use crate::wording::Label;

const PRESENTATION: &str = "/ppt/presentation.xml";
const MASTER: &str = "/ppt/slideMasters/slideMaster1.xml";
const NOTES_MASTER: &str = "/ppt/notesMasters/notesMaster1.xml";
const SETTINGS: [(&str, &str); 3] = [
    ("presProps", "p:presentationPr"),
    ("viewProps", "p:viewPr"),
    ("tableStyles", r#"a:tblStyleLst def="{2D5ABB26-0587-4C30-8999-92F81FD0307C}""#),
];

#[derive(Template)]
#[template(path = "render/pptx/presentation.xml")]
struct Presentation {
    master: String,
    notes_master: String,
    slides: Vec<String>,
}

/// A part that PowerPoint wants to find, though it holds only defaults.
#[derive(Template)]
#[template(path = "render/pptx/settings.xml")]
struct Settings {
    root: &'static str,
}

/// The notes of a slide or, with none, the notes master.
#[derive(Template)]
#[template(path = "render/pptx/notes.xml")]
struct Notes<'a> {
    locale: &'a str,
    paragraphs: Option<Vec<String>>,
}

pub fn write(view: &View, deck: &Deck, master: Option<&[u8]>) -> Result<Vec<u8>, RenderError> {
    let mut package = match (deck.theme.look(), master) {
        (Some(_), Some(master)) => Package::on(master, view, PRESENTATION)?,
        (Some(_), None) => return Err(RenderError::NoMaster),
        (None, _) => own_master(view)?,
    };
    let mut presentation = Presentation {
        master: package.link(PRESENTATION, "slideMaster", "slideMasters/slideMaster1.xml"),
        notes_master: package.link(PRESENTATION, "notesMaster", "notesMasters/notesMaster1.xml"),
        slides: Vec::new(),
    };
    package.link(PRESENTATION, "theme", "theme/theme1.xml");
    for (kind, root) in SETTINGS {
        package.link(PRESENTATION, kind, &format!("{kind}.xml"));
        package.xml(
            &format!("/ppt/{kind}.xml"),
            &format!("presentationml.{kind}"),
            &Settings { root },
        )?;
    }
    notes_master(&mut package, view)?;

    let mut pictures = HashMap::new();
    for (at, (slide, scene)) in deck.slides.iter().zip(slides::scenes(view, deck)).enumerate() {
        let number = at + 1;
        let (file, notes_file) =
            (format!("slides/slide{number}.xml"), format!("notesSlides/notesSlide{number}.xml"));
        let (name, notes_name) = (format!("/ppt/{file}"), format!("/ppt/{notes_file}"));
        presentation.slides.push(package.link(PRESENTATION, "slide", &file));
        let layout = match deck.theme.look() {
            Some(look) => templated::frame(look, slide.layout).layout.into(),
            None => Frame::of(slide.layout) as usize,
        };
        package.link(&name, "slideLayout", &format!("../{}", layout_file(layout)));
        package.link(&name, "notesSlide", &format!("../{notes_file}"));
        let mut paragraphs = slides::notes(view, slide);
        paragraphs.extend(scene.cut.iter().map(|text| clean(text)));
        let mut links = HashMap::new();
        for (position, shape) in scene.shapes.iter().enumerate() {
            if let Shape::Picture(_, picture) = shape
                && let Some((extension, bytes)) = picture.file()
            {
                // A logo is on every slide, and stored once.
                let file = pictures.entry(bytes).or_insert_with_key(|bytes| {
                    let file = format!("media/picture{number}-{position}.{extension}");
                    package.binary(
                        &format!("/ppt/{file}"),
                        &format!("image/{extension}"),
                        bytes.clone(),
                    );
                    file
                });
                links.insert(position, package.link(&name, "image", &format!("../{file}")));
            }
            if let Shape::Chart(chart) = shape {
                let target =
                    chart::add(&mut package, view, chart, &format!("chart{number}-{position}"))?;
                links.insert(position, package.link(&name, "chart", &target));
            }
        }
        package.xml(
            &name,
            "presentationml.slide",
            &Sheet { view, scene, part: Part::Slide { links } },
        )?;

        package.link(&notes_name, "notesMaster", "../notesMasters/notesMaster1.xml");
        package.link(&notes_name, "slide", &format!("../{file}"));
        let notes = Notes { locale: view.locale(), paragraphs: Some(paragraphs) };
        package.xml(&notes_name, "presentationml.notesSlide", &notes)?;
    }
    package.xml(PRESENTATION, "presentationml.presentation.main", &presentation)?;
    package.bytes()
}

fn layout_file(position: usize) -> String {
    format!("slideLayouts/slideLayout{}.xml", position + 1)
}

/// With a layout for each `Frame`.
fn own_master(view: &View) -> Result<Package, RenderError> {
    let mut package = Package::new(view, PRESENTATION)?;
    let mut layout_links = Vec::new();
    for (at, layout) in Frame::ALL.into_iter().enumerate() {
        let name = format!("/ppt/{}", layout_file(at));
        layout_links.push(package.link(MASTER, "slideLayout", &format!("../{}", layout_file(at))));
        package.link(&name, "slideMaster", "../slideMasters/slideMaster1.xml");
        let part = Part::Layout { name: view.say(Label::Frame(layout)) };
        package.xml(
            &name,
            "presentationml.slideLayout",
            &Sheet { view, scene: frame::empty(view, layout), part },
        )?;
    }
    let master = Sheet { view, scene: frame::master(view), part: Part::Master { layout_links } };
    package.xml(MASTER, "presentationml.slideMaster", &master)?;
    package.link(MASTER, "theme", "../theme/theme1.xml");
    package.xml("/ppt/theme/theme1.xml", "theme", &ThemePart { theme: view.theme })?;
    Ok(package)
}

fn notes_master(package: &mut Package, view: &View) -> Result<(), RenderError> {
    let master = Notes { locale: view.locale(), paragraphs: None };
    package.xml(NOTES_MASTER, "presentationml.notesMaster", &master)?;
    package.link(NOTES_MASTER, "theme", "../theme/theme2.xml");
    package.xml("/ppt/theme/theme2.xml", "theme", &ThemePart { theme: view.paper_theme() })
}
