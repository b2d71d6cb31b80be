//! Filling in the templates, which escape every value that they are given.

use super::upkeep;
use crate::contest::Contest;
use crate::contest::layout::SITE_PAGE;
use crate::error::Error;
use crate::seed;
use minijinja::Environment;
use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use serde_json::Value;
use std::path::Path;

const TEMPLATES: [(&str, &str); 11] = [
    ("page.html", include_str!("templates/page.html")),
    ("index.html", include_str!("templates/index.html")),
    ("entry.html", include_str!("templates/entry.html")),
    ("packet.html", include_str!("templates/packet.html")),
    ("grids.html", include_str!("templates/grids.html")),
    ("games.html", include_str!("templates/games.html")),
    ("maps.html", include_str!("templates/maps.html")),
    ("map.html", include_str!("templates/map.html")),
    ("fault.html", include_str!("templates/fault.html")),
    ("site.css", include_str!("templates/site.css")),
    ("tables.js", include_str!("templates/tables.js")),
];

pub struct Templates(Environment<'static>);

impl Templates {
    pub fn new(contest: &Contest) -> Result<Self, Error> {
        let mut templates = Environment::new();
        let syntax = SyntaxConfig::builder().trim_blocks(true).build();
        templates.set_syntax(syntax.map_err(Error::new)?);
        templates.add_global("contest", contest.manifest.name.clone());
        for (name, source) in TEMPLATES {
            templates.add_template(name, source).map_err(Error::new)?;
        }
        Ok(Self(templates))
    }

    pub fn write(&self, template: &str, path: &Path, mut content: Value) -> Result<(), Error> {
        // The nonce is a hash of what came from entrants, so pages repeat and yet none of it can
        // quote the nonce.
        content["nonce"] = seed::digest_of(&[content.to_string().as_bytes()]).into();
        let html = self
            .0
            .get_template(template)
            .and_then(|template| template.render(Serde(content)));
        upkeep::update(path, &SITE_PAGE, html.map_err(Error::new)?.as_bytes())
    }
}
