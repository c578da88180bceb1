//! Copying a master with its theme, layouts and pictures. Slides, notes, macros, embedded objects and
//! links to the outside stay behind, since every deck made from the template would carry them.

use std::collections::{HashMap, HashSet};
use std::io::Cursor;

use domain::content::look::Unfit;
use domain::limits::TEMPLATE_BYTES;
use oxml_opc::OpcPackage;

use super::{LAYOUTS, Outcome, linked, rewrite, unfit};
use crate::material::package::{Element, Package, parse};

const MASTER: &str = "/ppt/slideMasters/slideMaster1.xml";
const THEME: &str = "/ppt/theme/theme1.xml";
const TYPES: &str = "application/vnd.openxmlformats-officedocument";
const PICTURES: [(&str, &str); 11] = [
    ("png", "image/png"),
    ("jpg", "image/jpeg"),
    ("jpeg", "image/jpeg"),
    ("gif", "image/gif"),
    ("bmp", "image/bmp"),
    ("tif", "image/tiff"),
    ("tiff", "image/tiff"),
    ("svg", "image/svg+xml"),
    ("emf", "image/x-emf"),
    ("wmf", "image/x-wmf"),
    ("wdp", "image/vnd.ms-photo"),
];

/// A package with only a master. Its parts have the names that the renderer gives its own.
pub(super) struct Bare {
    package: OpcPackage,
    pub master: String,
    pub theme: String,
    pub layouts: Vec<String>,
}

struct Copier<'a, 'b> {
    from: &'a mut Package<'b>,
    to: OpcPackage,
    /// The new name of each part that is kept.
    names: HashMap<String, String>,
    scale: f64,
    room: usize,
}

fn layout_name(position: usize) -> String {
    format!("/ppt/slideLayouts/slideLayout{}.xml", position + 1)
}

impl Bare {
    pub fn copy(from: &mut Package, master: &str, scale: f64) -> Outcome<Self> {
        let theme = linked(from, master, "theme")?.ok_or(Unfit::Corrupt)?;
        let (text, links) = (from.text(master).map_err(unfit)?, from.links(master).map_err(unfit)?);
        let document = parse(&text).map_err(unfit)?;
        let listed = document.descendants().filter(|node| node.name() == "sldLayoutId");
        let mut layouts = Vec::new();
        let mut names =
            HashMap::from([(master.into(), MASTER.into()), (theme.clone(), THEME.into())]);
        for layout in listed.filter_map(|entry| links.get(entry.value("id")?)).take(LAYOUTS) {
            let name = layout_name(layouts.len());
            layouts.push(layout);
            if names.insert(layout.clone(), name).is_some() {
                return Err(Unfit::Corrupt);
            }
        }

        let mut copier = Copier { from, to: OpcPackage::new(), names, scale, room: TEMPLATE_BYTES };
        let master = copier.part(master, "presentationml.slideMaster")?;
        let theme = rewrite::with_fonts(&copier.part(&theme, "theme")?, &master)?;
        copier.to.set_part(THEME, theme.clone().into_bytes());
        let layouts = layouts.iter().map(|part| copier.part(part, "presentationml.slideLayout"));
        let layouts = layouts.collect::<Outcome<_>>()?;
        Ok(Self { package: copier.to, master, theme, layouts })
    }

    /// The picture that a layout, or else the master, has under this id.
    pub fn picture(&self, layout: Option<u8>, id: &str) -> Option<&[u8]> {
        let sheet = layout.map_or(MASTER.into(), |position| layout_name(position.into()));
        let link = self.package.get_part_rels(&sheet)?.get_by_id(id)?;
        self.package.get_part(&link.target.replacen("..", "/ppt", 1))
    }

    pub fn bytes(&self) -> Outcome<Vec<u8>> {
        let mut zip = Cursor::new(Vec::new());
        self.package.write_to(&mut zip).map_err(|_| Unfit::Corrupt)?;
        Ok(zip.into_inner())
    }
}

impl Copier<'_, '_> {
    /// `kind` is the middle of its content type. Returns its XML as it is kept.
    fn part(&mut self, part: &str, kind: &str) -> Outcome<String> {
        let (name, mut kept) = (self.names[part].clone(), HashSet::new());
        for link in self.from.relations(part).map_err(unfit)? {
            let target = match link.kind() {
                _ if link.is_external => None,
                "image" | "hdphoto" => self.picture(&link.target)?,
                "slideMaster" | "slideLayout" | "theme" => self.names.get(&link.target).cloned(),
                _ => None,
            };
            if let Some(target) = target {
                let links = self.to.get_or_create_part_rels(&name);
                links.add_with_id(&link.id, &link.relation, &target.replacen("/ppt", "..", 1));
                kept.insert(link.id);
            }
        }
        let text = self.from.text(part).map_err(unfit)?;
        self.charge(text.len())?;
        let text = rewrite::fitted(&text, self.scale, &kept)?;
        self.to.content_types.add_override(&name, &format!("{TYPES}.{kind}+xml"));
        self.to.set_part(&name, text.clone().into_bytes());
        Ok(text)
    }

    fn picture(&mut self, part: &str) -> Outcome<Option<String>> {
        let ending = part.rsplit('.').next().unwrap_or_default().to_lowercase();
        let known = PICTURES.iter().find(|(known, _)| *known == ending);
        let Some((_, content_type)) = known.filter(|_| self.from.has(part)) else {
            return Ok(None);
        };
        if !self.names.contains_key(part) {
            let bytes = self.from.bytes(part).map_err(unfit)?;
            self.charge(bytes.len())?;
            let name = format!("/ppt/media/image{}.{ending}", self.names.len());
            self.to.content_types.add_default(&ending, content_type);
            self.to.set_part(&name, bytes);
            self.names.insert(part.to_owned(), name);
        }
        Ok(self.names.get(part).cloned())
    }

    fn charge(&mut self, bytes: usize) -> Outcome<()> {
        self.room = self.room.checked_sub(bytes).ok_or(Unfit::TooLarge)?;
        Ok(())
    }
}
