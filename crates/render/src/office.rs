//! The zip of XML parts that PowerPoint and Word files both are.

use std::io::Cursor;

use askama::Template;
use domain::content::Theme;
use oxml_opc::OpcPackage;

use crate::RenderError;
use crate::palette::Color;
use crate::view::View;

/// The face that slides are measured in. Where it is absent, Office puts in a sans of about its width;
/// where Arial is absent, as on many Linux machines, the stand-in is a fifth wider.
const LATIN_FONT: &str = "Noto Sans CJK SC";
/// Comes with Windows and with Office for macOS.
pub const CHINESE_FONT: &str = "Microsoft YaHei";

const TYPES: &str = "application/vnd.openxmlformats-officedocument";
const RELATIONS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

pub struct Package(OpcPackage);

#[derive(Template)]
#[template(path = "render/properties.xml")]
struct Properties<'a> {
    view: &'a View<'a>,
}

#[derive(Template)]
#[template(path = "render/theme.xml")]
pub struct ThemePart {
    pub theme: Theme,
}

/// Points in the units of Office files.
pub trait Points {
    fn emu(&self) -> i64;
    fn hundredths(&self) -> i64;
    fn twips(&self) -> i64;
}

impl Points for f32 {
    fn emu(&self) -> i64 {
        (f64::from(*self) * 12_700.0).round() as i64
    }

    fn hundredths(&self) -> i64 {
        (self * 100.0).round() as i64
    }

    fn twips(&self) -> i64 {
        (self * 20.0).round() as i64
    }
}

impl Package {
    pub fn new(view: &View, main_part: &str) -> Result<Self, RenderError> {
        Self::begun(OpcPackage::new(), view, main_part)
    }

    /// Starts from the parts of a stored package.
    pub fn on(stored: &[u8], view: &View, main_part: &str) -> Result<Self, RenderError> {
        Self::begun(
            OpcPackage::from_reader(Cursor::new(stored)).map_err(RenderError::write)?,
            view,
            main_part,
        )
    }

    fn begun(mut package: OpcPackage, view: &View, main_part: &str) -> Result<Self, RenderError> {
        package.package_rels.add(&format!("{RELATIONS}/officeDocument"), &main_part[1..]);
        package
            .package_rels
            .add(oxml_opc::relationship::rel_types::CORE_PROPERTIES, "docProps/core.xml");
        package
            .content_types
            .add_override("/docProps/core.xml", oxml_opc::content_types::CORE_PROPERTIES);
        package.set_part("/docProps/core.xml", Properties { view }.render()?.into_bytes());
        Ok(Self(package))
    }

    /// `kind` is the middle of the content type, such as `presentationml.slide`.
    pub fn xml(&mut self, name: &str, kind: &str, part: &impl Template) -> Result<(), RenderError> {
        self.0.content_types.add_override(name, &format!("{TYPES}.{kind}+xml"));
        self.0.set_part(name, part.render()?.into_bytes());
        Ok(())
    }

    pub fn binary(&mut self, name: &str, content_type: &str, bytes: Vec<u8>) {
        self.0.content_types.add_default(name.rsplit('.').next().unwrap_or(name), content_type);
        self.0.set_part(name, bytes);
    }

    /// `target` is relative to the part `from`. Returns the id by which that part refers to it.
    pub fn link(&mut self, from: &str, kind: &str, target: &str) -> String {
        self.0.get_or_create_part_rels(from).add(&format!("{RELATIONS}/{kind}"), target)
    }

    pub fn bytes(&self) -> Result<Vec<u8>, RenderError> {
        let mut zip = Cursor::new(Vec::new());
        self.0.write_to(&mut zip).map_err(RenderError::write)?;
        Ok(zip.into_inner())
    }
}
