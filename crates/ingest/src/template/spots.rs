//! A layout's placeholders, with what each inherits from the master.

use domain::content::look::{Edge, Holder, Paint, Rgb, Spot};
use roxmltree::Node;

use super::artwork::{self, Art};
use super::colors::Colors;
use crate::material::package::Element;

pub(super) const EMU: f64 = 12_700.0;
pub(super) const PAGE: [u16; 2] = [960, 540];
const LEGIBLE: f32 = 2.0;
/// A shape over less than this share of a spot only touches its edge.
const STRAY: f32 = 0.08;

#[derive(Clone, Copy)]
pub(super) struct Master<'a> {
    pub root: Node<'a, 'a>,
    pub theme: Node<'a, 'a>,
}

pub(super) struct Layout<'a> {
    pub position: u8,
    pub colors: Colors<'a>,
    root: Node<'a, 'a>,
    master: Node<'a, 'a>,
    artwork: Vec<Art<'a>>,
}

pub(super) fn shapes<'a>(sheet: Node<'a, 'a>) -> impl Iterator<Item = Node<'a, 'a>> {
    sheet.at(&["cSld", "spTree"]).into_iter().flat_map(|tree| tree.all("sp"))
}

fn placeholder<'a>(shape: Node<'a, 'a>) -> Option<Node<'a, 'a>> {
    shape.at(&["nvSpPr", "nvPr", "ph"])
}

/// `None` for a shape that is no placeholder.
pub(super) fn kind_of<'a>(shape: Node<'a, 'a>) -> Option<&'a str> {
    Some(placeholder(shape)?.value("type").unwrap_or("obj"))
}

/// So far as it is on the page.
fn area(shape: Node) -> Option<[u16; 4]> {
    let frame = shape.at(&["spPr", "xfrm"]).or_else(|| shape.at(&["grpSpPr", "xfrm"]))?;
    let points = |part, name| Some(frame.at(&[part])?.value(name)?.parse::<f64>().ok()? / EMU);
    let span = |start, size, end: u16| {
        let (start, size) = (points("off", start)?, points("ext", size)?);
        let [from, to] = [start, start + size].map(|at| (at.round() as u16).min(end));
        Some((from, to.saturating_sub(from)))
    };
    let ((x, w), (y, h)) = (span("x", "cx", PAGE[0])?, span("y", "cy", PAGE[1])?);
    Some([x, y, w, h])
}

impl<'a> Master<'a> {
    pub fn layout(self, root: Node<'a, 'a>, position: u8) -> Layout<'a> {
        let map = root.at(&["clrMapOvr", "overrideClrMapping"]).or(self.root.at(&["clrMap"]));
        let shows_master = !matches!(root.value("showMasterSp"), Some("0" | "false"));
        let sheets = shows_master.then_some(self.root).into_iter().chain([root]);
        let (colors, artwork) =
            (Colors { theme: self.theme, map }, sheets.flat_map(artwork::of_sheet).collect());
        Layout { position, colors, root, master: self.root, artwork }
    }
}

impl<'a> Layout<'a> {
    /// Such as `title` or `secHead`. Layouts that people add have none.
    pub fn kind(&self) -> &'a str {
        self.root.value("type").unwrap_or_default()
    }

    /// Its placeholders, less the title and those along the foot.
    pub fn contents(&self) -> usize {
        let is_content = |kind: &&str| !["title", "ctrTitle", "dt", "ftr", "sldNum"].contains(kind);
        shapes(self.root).filter_map(kind_of).filter(is_content).count()
    }

    pub fn name(&self) -> &'a str {
        self.root.at(&["cSld"]).and_then(|sheet| sheet.value("name")).unwrap_or_default()
    }

    pub fn spots(&self, kinds: &[&str]) -> Vec<Spot> {
        let wanted = |shape: &Node| kind_of(*shape).is_some_and(|kind| kinds.contains(&kind));
        shapes(self.root).filter(wanted).filter_map(|shape| self.measure(shape)).collect()
    }

    /// The largest placeholder of one of these kinds.
    pub fn spot(&self, kinds: &[&str]) -> Option<Spot> {
        let spots = self.spots(kinds).into_iter();
        spots.max_by_key(|spot| u32::from(spot.area[2]) * u32::from(spot.area[3]))
    }

    /// Cut back from logos, so far as it keeps the `least` width and height.
    pub fn cleared(&self, spot: Spot, least: [u16; 2]) -> Spot {
        artwork::clear_of(&self.artwork, spot, least)
    }

    pub fn is_in_the_way(&self, spot: &Spot) -> bool {
        self.artwork.iter().any(|art| art.is_in_the_way(spot.area))
    }

    /// Whether it has a background or any artwork that its master lacks.
    pub fn has_own_look(&self) -> bool {
        self.root.at(&["cSld", "bg"]).is_some() || !artwork::of_sheet(self.root).is_empty()
    }

    /// The foremost picture that fills the page: whether it is the layout's own, its id and its area.
    pub fn picture(&self) -> Option<(bool, &'a str, [u16; 4])> {
        let drawn = self.artwork.iter().rev().filter(|art| art.fills_the_page());
        let page = [self.root, self.master].into_iter().find_map(|it| it.at(&["cSld", "bg"]));
        let page = page.map(|shape| Art { shape, area: [0, 0, PAGE[0], PAGE[1]] });
        drawn.copied().chain(page).find_map(|Art { shape, area }| {
            let id = shape.descendants().find(|node| node.name() == "blip")?.value("embed")?;
            Some((std::ptr::eq(shape.document(), self.root.document()), id, area))
        })
    }

    /// The master's own placeholder of this kind.
    pub fn of_master(&self, kind: &str) -> Option<Spot> {
        self.measure(shapes(self.master).find(|shape| kind_of(*shape) == Some(kind))?)
    }

    pub fn ink(&self) -> Paint {
        self.colors.named("tx1").unwrap_or(Rgb::BLACK.into())
    }

    /// `None` for one that is turned or set vertically.
    fn measure(&self, shape: Node<'a, 'a>) -> Option<Spot> {
        let (holder, family, style) = match kind_of(shape)? {
            "title" => (Holder::Title, "title", "titleStyle"),
            "ctrTitle" => (Holder::CoverTitle, "title", "titleStyle"),
            "sldNum" => (Holder::PageNumber, "sldNum", "otherStyle"),
            "subTitle" => (Holder::Subtitle, "body", "bodyStyle"),
            "body" => (Holder::Body, "body", "bodyStyle"),
            _ => (Holder::Free, "body", "bodyStyle"),
        };
        let parent = shapes(self.master).find(|shape| kind_of(*shape) == Some(family));
        let line = || std::iter::once(shape).chain(parent);
        let each = |path: &'static [&'static str]| line().filter_map(move |shape| shape.at(path));
        let of_box = |name| each(&["txBody", "bodyPr"]).find_map(|node| node.value(name));
        let is_turned = each(&["spPr", "xfrm"]).next()?.value("rot").is_some_and(|rot| rot != "0");
        if is_turned || of_box("vert").is_some_and(|vert| vert != "horz") {
            return None;
        }
        // LibreOffice sets the style on the prompt itself, where no slide inherits it.
        let levels: Vec<Node> = each(&["txBody", "lstStyle", "lvl1pPr"])
            .chain(self.master.at(&["txStyles", style, "lvl1pPr"]))
            .collect();
        let paragraphs = levels.iter().copied().chain(each(&["txBody", "p", "pPr"]));
        let runs = levels.iter().filter_map(|level| level.at(&["defRPr"]));
        let runs: Vec<Node> = runs.chain(each(&["txBody", "p", "r", "rPr"])).collect();
        let of_run = |name| runs.iter().find_map(|run| run.value(name));
        let inset = |name, usual: f64| {
            (of_box(name).and_then(|emu| emu.parse().ok()).unwrap_or(usual) / EMU).round() as u8
        };
        let edge = |name| match name {
            Some("ctr") => Edge::Middle,
            Some("r" | "b") => Edge::End,
            _ => Edge::Start,
        };
        Some(Spot {
            area: line().find_map(area)?,
            inset: [inset("lIns", 91_440.0), inset("tIns", 45_720.0)],
            size: (of_run("sz").and_then(|size| size.parse().ok()).unwrap_or(1800.0) / 100.0_f32)
                as u8,
            bold: matches!(of_run("b"), Some("1" | "true")),
            across: edge(paragraphs.filter_map(|paragraph| paragraph.value("algn")).next()),
            down: edge(of_box("anchor")),
            paint: runs.iter().find_map(|run| self.colors.fill(*run)).unwrap_or(self.ink()),
            holder,
            index: placeholder(shape)?.value("idx").and_then(|at| at.parse().ok()).unwrap_or(0),
        })
    }

    /// The colour behind a spot, or `None` where a picture or a drawing is there.
    pub fn behind(&self, spot: &Spot) -> Option<Rgb> {
        let [.., w, h] = spot.area;
        let share = |area| {
            let [across, down] = artwork::shared(spot.area, area);
            f32::from(across) * f32::from(down) / (f32::from(w) * f32::from(h))
        };
        let mut ground = match [self.root, self.master].iter().find_map(|it| it.at(&["cSld", "bg"]))
        {
            Some(page) => match page.at(&["bgRef"]) {
                Some(styled) => self.colors.inside(styled),
                None => page.at(&["bgPr"]).and_then(|own| self.colors.fill(own)),
            },
            None => self.colors.named("bg1"),
        };
        let shows_master = !matches!(self.root.value("showMasterSp"), Some("0" | "false"));
        let sheets = shows_master.then_some(self.master).into_iter().chain([self.root]);
        let trees = sheets.filter_map(|sheet| sheet.at(&["cSld", "spTree"]));
        for shape in trees.flat_map(|tree| tree.children()) {
            let fill = shape.at(&["spPr"]).and_then(|own| self.colors.fill(own));
            let is_clear = kind_of(shape).is_some() || shape.at(&["spPr", "noFill"]).is_some();
            let is_box = shape.at(&["spPr", "prstGeom"]).and_then(|form| form.value("prst"));
            let is_box = matches!(is_box, Some("rect" | "roundRect"));
            match area(shape).map_or(0.0, share) {
                _ if is_clear && fill.is_none() => {}
                share if share < STRAY => {}
                share if share > 1.0 - STRAY && is_box => ground = fill,
                _ => ground = None,
            }
        }
        ground.map(|paint| paint.rgb)
    }

    /// In a colour that shows on what is known to be behind it.
    pub fn legible(&self, spot: Spot) -> Spot {
        match self.behind(&spot).filter(|ground| ground.contrast(spot.paint.rgb) < LEGIBLE) {
            Some(ground) => Spot { paint: spot.paint.rgb.against(ground, 7.0).into(), ..spot },
            None => spot,
        }
    }

    /// Where what is behind a spot is unknown, the spot's own colour tells light from dark.
    pub fn ground(&self, spot: &Spot) -> Rgb {
        self.behind(spot).unwrap_or_else(|| match self.colors.named("dk2") {
            _ if spot.paint.rgb.is_dark() => Rgb::WHITE,
            dark => dark.map_or(Rgb::BLACK, |dark| dark.rgb).against(Rgb::WHITE, 12.0),
        })
    }
}
