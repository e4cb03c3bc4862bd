//! `report.html`.

use askama::Template;

use super::property::Property;

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    title: &'a str,
    properties: &'a [Property],
}

pub fn render(title: &str, properties: &[Property]) -> askama::Result<String> {
    Page { title, properties }.render()
}
