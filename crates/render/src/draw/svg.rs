//! A drawing as SVG, with its text kept as text.

use askama::Template;
use domain::content::Theme;

use super::{Drawing, Mark, Step, dashes};
use crate::scene::Stroke;
use crate::text::Align;

#[derive(Template)]
#[template(path = "render/drawing.svg")]
pub struct Svg<'a> {
    pub drawing: Drawing,
    pub theme: Theme,
    pub title: String,
    pub locale: &'a str,
}

impl Svg<'_> {
    fn path_data(&self, steps: &[Step]) -> String {
        let step = |step: &Step| match *step {
            Step::Move((x, y)) => format!("M{x:.1} {y:.1}"),
            Step::Line((x, y)) => format!("L{x:.1} {y:.1}"),
            Step::Curve(points) => {
                format!("C{}", points.map(|(x, y)| format!("{x:.1} {y:.1}")).join(" "))
            }
            Step::Close => "Z".to_owned(),
        };
        steps.iter().map(step).collect()
    }

    fn dash_array(&self, stroke: &Stroke) -> Option<String> {
        dashes(*stroke).map(|lengths| format!("{} {}", lengths[0], lengths[1]))
    }
}
