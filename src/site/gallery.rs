//! The maps that entries brought, as the templates take them.

use super::addresses::entry_page;
use crate::contest::{Contest, MapLine};
use crate::text;
use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use serde_json::{Value, json};

/// A map with its picture and its figures.
pub fn card(contest: &Contest, line: &MapLine) -> Value {
    let picture = contest
        .rules
        .team_maps()
        .and_then(|rules| rules.picture(&line.name));
    let standing = line.standing.as_ref().ok();
    json!({
        "name": text::one_line(&line.name),
        "author": text::one_line(&line.author),
        "author_page": entry_page(&line.author),
        "description": text::one_line(&line.description),
        "picture": picture.map(|png| BASE64.encode(png)),
        "par": line.par,
        "rank": standing.map(|standing| standing.rank),
        "score": standing.map(|standing| shown(Some(standing.score))),
        "difficulty": standing.map(|standing| shown(standing.difficulty)),
        "reason": line.standing.as_ref().err().map(|reason| text::one_line(reason)),
    })
}

/// [`card`], with how each of its author's rivals fared.
pub fn card_with_visitors(contest: &Contest, line: &MapLine) -> Value {
    let format = &contest.rules.format;
    let visitors = line.standing.iter().flat_map(|standing| &standing.visitors);
    let rows = visitors.map(|visitor| {
        json!({
            "name": text::one_line(&contest.manifest.entries[visitor.entry].name),
            "rating": shown(visitor.rating),
            "scores": visitor.scores.iter().map(|&score| shown(Some(score))).collect::<Vec<_>>(),
        })
    });
    let settings = (0..format.setting_count()).filter_map(|setting| format.setting_name(setting));
    let mut card = card(contest, line);
    card["visitors"] = rows.collect();
    card["settings"] = settings.collect();
    card
}

fn shown(figure: Option<f64>) -> String {
    figure.map_or("–".to_owned(), |figure| format!("{figure:.3}"))
}
