//! Results as one web page that needs no other file.

use lidka_formats::number::grouped;
use lidka_pattern::World;
use lidka_render::{Picture, svg};

use crate::{LongLived, Results, Row, SoupId};

const STYLE: &str = include_str!("report.css");
const PICTURE_SIZE: u32 = 56;
const SAMPLES_SHOWN: usize = 3;

impl Results {
    /// A page with a picture of each object, which loads nothing and runs no script.
    pub fn html(&self) -> String {
        let summary = escaped(&self.summary());
        let seeds: Vec<_> =
            self.done().map(|(seed, _)| format!("<code>{}</code>", escaped(seed))).collect();
        let rows: String = self.rows().iter().map(|row| self.object_row(row)).collect();
        let lifespan = |LongLived { soup, generations }| {
            format!("<tr><td>{}<td class=number>{}\n", code(&soup), grouped(&generations))
        };
        let long_lived: String = self.long_lived().into_iter().map(lifespan).collect();
        format!(
            "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n\
             <meta name=viewport content=\"width=device-width, initial-scale=1\">\n\
             <title>{summary}</title>\n<style>\n{STYLE}</style>\n\
             <h1>Soup census</h1>\n<p>{summary}.\n\
             <p class=muted>From {}. To watch a soup, run <code>lidka</code> with its id.\n\
             <table>\n<tr><th><th>Object<th class=number>Count<th class=number>Frequency<th>Sample soups\n{rows}</table>\n\
             <h2>Longest lived</h2>\n\
             <table>\n<tr><th>Soup<th class=number>Generations, about\n{long_lived}</table>\n",
            seeds.join(", "),
        )
    }

    fn object_row(&self, row: &Row) -> String {
        let picture = Picture { size: Some((PICTURE_SIZE, PICTURE_SIZE)), ..Picture::default() };
        let drawing = row
            .pattern()
            .and_then(|pattern| svg(&World::new(pattern, self.rule.clone()), &picture).ok());
        let per_soup = row.count as f64 / self.soups() as f64;
        let frequency = match per_soup {
            0.1.. => format!("{per_soup:.2} a soup"),
            _ => format!("1 in {} soups", grouped(&(per_soup.recip().round() as u64))),
        };
        let samples: Vec<_> = row.samples.iter().take(SAMPLES_SHOWN).map(code).collect();
        format!(
            "<tr><td class=picture>{}<td><b>{}</b><code class=muted>{}</code><td class=number>{}<td class=number>{frequency}<td>{}\n",
            String::from_utf8_lossy(&drawing.unwrap_or_default()),
            escaped(row.name.as_deref().unwrap_or_default()),
            escaped(&row.apgcode),
            grouped(&row.count),
            samples.join("<br>"),
        )
    }
}

fn code(soup: &SoupId) -> String {
    format!("<code class=soup>{}</code>", escaped(&soup.to_string()))
}

/// For the content of an element.
fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
