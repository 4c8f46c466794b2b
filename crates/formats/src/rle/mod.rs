//! Run-length encoding, with Golly's extensions for states, position, generation and rule files.

mod body;
mod header;
mod write;

pub(crate) use body::{is_bare_body, read_body};
pub(crate) use header::is_header;
use lidka_pattern::BigPoint;
pub(crate) use write::{write, write_without_rule_file};

use crate::detect::Found;
use crate::draft::{Draft, Placement};
use crate::lines::{Line, Lines, after_prefix};
use crate::{Result, life};

pub(crate) fn read(found: &Found<'_>) -> Result<Draft> {
    let mut draft = Draft::default();
    read_preamble(&found.preamble, &mut draft)?;
    let mut body = found.start;
    let mut stated_size = None;
    if let Some(line) = found.start.into_iter().next().filter(|line| is_header(line.text)) {
        let header = header::parse(line.text).map_err(|error| error.on_line(line.number))?;
        draft.rule = header.rule.map(|rule| (rule, line.number)).or(draft.rule);
        stated_size = Some((header.width, header.height));
        body = line.resume_at(header.length);
    }
    let end = read_body(body, &mut draft)?;
    if let Placement::Absolute = draft.placement {
        let (width, height) = stated_size.unwrap_or((end.width, end.height));
        draft.placement = Placement::Loose { width, height };
    }
    if let Some((_, rows)) = stated_size.filter(|&(_, rows)| !end.closed && end.height < rows) {
        let found = end.height;
        draft.warnings.push(format!("the file may be cut short: it has {found} of {rows} rows"));
    }
    read_trailer(end.rest, &mut draft);
    Ok(draft)
}

fn read_preamble(lines: &[Line<'_>], draft: &mut Draft) -> Result<()> {
    // Golly obeys `#CXRLE` only ahead of all other comments.
    let mut at_top = true;
    for line in lines {
        let text = line.text.trim();
        if let Some(settings) = after_prefix(text, "#CXRLE").filter(|_| at_top) {
            draft.add_settings(settings, line.number)?;
            continue;
        }
        at_top &= !text.starts_with('#');
        if let Some(rule) = text.strip_prefix("#r ") {
            draft.rule = Some((rule.trim().to_owned(), line.number));
        } else if let Some((x, y)) = text.strip_prefix("#P ").and_then(life::coordinate_pair) {
            draft.placement = Placement::Corner(BigPoint::new(x, y));
        } else if text.strip_prefix("#R ").and_then(life::coordinate_pair).is_none() {
            draft.metadata.add_marked(text);
        }
    }
    Ok(())
}

/// After the cells come comments, and then perhaps a rule file.
fn read_trailer(lines: Lines<'_>, draft: &mut Draft) {
    for line in lines {
        if line.text.trim_start().starts_with("@RULE") {
            draft.rule_file = Some(line.resume_at(0).rest.trim_start().to_owned());
            return;
        }
        if line.text.contains(|c: char| !c.is_whitespace() && !c.is_control()) {
            draft.metadata.add_marked(line.text);
        }
    }
}
