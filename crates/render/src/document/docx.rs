//! The document as a Word file, in named styles with real lists and tables.

use std::collections::HashMap;

use askama::Template;
use domain::content::Theme;

use super::{MARGIN, PAGE, Part, Report, origins, picture_scale};
use crate::RenderError;
use crate::draw::png;
use crate::office::{CHINESE_FONT, Package, Points, ThemePart};
use crate::origins::Origin;
use crate::palette::Color;
use crate::view::View;
use crate::wording::Label;

const MAIN: &str = "/word/document.xml";

#[derive(Template)]
#[template(path = "render/docx/document.xml")]
struct Body<'a> {
    view: &'a View<'a>,
    theme: Theme,
    parts: &'a [Part<'a>],
    origins: Vec<Origin>,
    /// By position among the parts.
    pictures: HashMap<usize, Picture>,
    footer_link: String,
}

struct Picture {
    link: String,
    width: f32,
    height: f32,
    alt: String,
}

#[derive(Template)]
#[template(path = "render/docx/styles.xml")]
struct Styles {
    theme: Theme,
}

/// Each ordered list has its own numbering, so that it starts from 1.
#[derive(Template)]
#[template(path = "render/docx/numbering.xml")]
struct Numbering<'a> {
    parts: &'a [Part<'a>],
}

#[derive(Template)]
#[template(path = "render/docx/footer.xml")]
struct Footer {
    title: String,
}

#[derive(Template)]
#[template(path = "render/docx/settings.xml")]
struct Settings;

#[derive(Template)]
#[template(path = "render/docx/fonts.xml")]
struct Fonts;

pub fn docx(report: &Report) -> Result<Vec<u8>, RenderError> {
    let (view, parts, theme) = (report.view, &report.parts[..], report.view.paper_theme());
    let mut package = Package::new(view, MAIN)?;
    attach(&mut package, "styles", &Styles { theme })?;
    attach(&mut package, "numbering", &Numbering { parts })?;
    attach(&mut package, "settings", &Settings)?;
    attach(&mut package, "fontTable", &Fonts)?;
    package.xml("/word/theme/theme1.xml", "theme", &ThemePart { theme })?;
    package.link(MAIN, "theme", "theme/theme1.xml");
    let footer_link = attach(&mut package, "footer", &Footer { title: view.title() })?;

    let mut pictures = HashMap::new();
    for (at, part) in parts.iter().enumerate() {
        let Some((drawing, alt)) = part.picture(view) else { continue };
        let file = format!("media/picture{at}.png");
        package.binary(&format!("/word/{file}"), "image/png", png::write(&drawing, theme)?);
        let scale = picture_scale(drawing.width, drawing.height);
        let (width, height) = (drawing.width * scale, drawing.height * scale);
        let link = package.link(MAIN, "image", &file);
        pictures.insert(at, Picture { link, width, height, alt });
    }
    package.xml(
        MAIN,
        "wordprocessingml.document.main",
        &Body { view, theme, parts, origins: origins(view, parts), pictures, footer_link },
    )?;
    package.bytes()
}

fn attach(package: &mut Package, kind: &str, part: &impl Template) -> Result<String, RenderError> {
    package.xml(&format!("/word/{kind}.xml"), &format!("wordprocessingml.{kind}"), part)?;
    Ok(package.link(MAIN, kind, &format!("{kind}.xml")))
}

impl Body<'_> {
    fn picture(&self, position: &usize) -> Option<&Picture> {
        self.pictures.get(position)
    }
}
