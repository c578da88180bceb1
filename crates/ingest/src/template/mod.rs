//! Reads a PPTX as a template: its measures, and a package that holds its master and nothing else.

mod artwork;
mod bare;
mod colors;
mod frames;
mod rewrite;
mod spots;
mod swatch;
mod untitled;

use std::panic::catch_unwind;

use domain::content::look::{Look, Unfit};
use domain::limits::SOURCE_BYTES;
use domain::material::Unreadable;

use self::bare::Bare;
use self::spots::Master;
use crate::archive;
use crate::material::is_locked;
use crate::material::package::{Element, Package, parse};

const PRESENTATION: &str = "http://schemas.openxmlformats.org/presentationml/2006/main";
/// The width of our page in EMU.
const WIDTH: f64 = 12_192_000.0;
const LAYOUTS: usize = 100;
const MASTERS: usize = 20;

type Outcome<T> = Result<T, Unfit>;

pub(crate) fn unfit(why: Unreadable) -> Unfit {
    match why {
        Unreadable::Encrypted => Unfit::Encrypted,
        Unreadable::TooLarge => Unfit::TooLarge,
        Unreadable::Unsupported => Unfit::NotPptx,
        _ => Unfit::Corrupt,
    }
}

/// [`Look::file`] is left for whoever stores the package.
pub fn read_template(bytes: &[u8]) -> Result<(Look, Vec<u8>), Unfit> {
    match bytes {
        _ if bytes.len() > SOURCE_BYTES => Err(Unfit::TooLarge),
        _ if is_locked(bytes) => Err(Unfit::Encrypted),
        _ if !bytes.starts_with(archive::SIGNATURE) => Err(Unfit::NotPptx),
        _ => catch_unwind(|| read(bytes)).unwrap_or(Err(Unfit::Corrupt)),
    }
}

fn read(bytes: &[u8]) -> Outcome<(Look, Vec<u8>)> {
    let mut package = Package::open(bytes).map_err(unfit)?;
    let main = package.main_part().map_err(unfit)?;
    let text = package.text(&main).map_err(unfit)?;
    let document = parse(&text).map_err(unfit)?;
    let root = document.root_element();
    if root.tag_name().namespace() != Some(PRESENTATION) {
        return Err(Unfit::NotPptx);
    }
    let side = |name| root.at(&["sldSz"])?.value(name)?.parse::<f64>().ok();
    let (width, height) = side("cx").zip(side("cy")).ok_or(Unfit::Corrupt)?;
    if !(width > 0.0 && (width / height - 16.0 / 9.0).abs() < 0.01) {
        return Err(Unfit::NotWide);
    }

    let links = package.links(&main).map_err(unfit)?;
    let listed = |list, entry| -> Vec<&String> {
        let entries = root.all(list).flat_map(|list| list.all(entry));
        entries.filter_map(|entry| links.get(entry.value("id")?)).collect()
    };
    let mut used = Vec::new();
    for slide in listed("sldIdLst", "sldId").into_iter().take(LAYOUTS) {
        if let Some(layout) = linked(&mut package, slide, "slideLayout")? {
            used.extend(linked(&mut package, &layout, "slideMaster")?);
        }
    }
    // Decks gather masters as slides are pasted in. The one meant is under most slides after the cover.
    let used = if used.len() > 1 { &used[1..] } else { &used };
    let mut masters = listed("sldMasterIdLst", "sldMasterId");
    masters.truncate(MASTERS);
    masters.sort_by_key(|master| std::cmp::Reverse(used.iter().filter(|it| it == master).count()));
    let mut why = None;
    for master in masters {
        let bare = Bare::copy(&mut package, master, WIDTH / width)?;
        match measure(&bare) {
            Ok(look) => return Ok((look, bare.bytes()?)),
            Err(unfit) => why = why.or(Some(unfit)),
        }
    }
    Err(why.unwrap_or(Unfit::NoLayout))
}

fn linked(package: &mut Package, from: &str, kind: &str) -> Outcome<Option<String>> {
    let all = package.relations(from).map_err(unfit)?;
    Ok(all.into_iter().find(|link| link.kind() == kind).map(|link| link.target))
}

fn measure(bare: &Bare) -> Outcome<Look> {
    let (master, theme) = (parse(&bare.master).map_err(unfit)?, parse(&bare.theme).map_err(unfit)?);
    let layouts: Result<Vec<_>, _> = bare.layouts.iter().map(|layout| parse(layout)).collect();
    let layouts = layouts.map_err(unfit)?;
    let master = Master { root: master.root_element(), theme: theme.root_element() };
    let layouts =
        layouts.iter().zip(0..).map(|(layout, at)| master.layout(layout.root_element(), at));
    frames::look(&layouts.collect::<Vec<_>>(), bare)
}
