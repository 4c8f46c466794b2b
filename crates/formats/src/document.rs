//! A world and what its file says about it.

use lidka_pattern::World;

use crate::limits;

/// Everything that a pattern file holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Document {
    /// The cells, rule and generation.
    pub world: World,
    /// The name, author and comments.
    pub metadata: Metadata,
    /// What the user should be told about the reading, such as cells that fell off the grid.
    pub warnings: Vec<String>,
}

/// The words that come with a pattern.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Metadata {
    /// The pattern's title.
    pub name: Option<String>,
    /// Who found or built it.
    pub author: Option<String>,
    /// One string a line, without comment marks.
    pub comments: Vec<String>,
}

impl Document {
    /// A document with no warnings.
    pub fn new(world: World, metadata: Metadata) -> Self {
        Self { world, metadata, warnings: Vec::new() }
    }
}

impl From<World> for Document {
    fn from(world: World) -> Self {
        Self::new(world, Metadata::default())
    }
}

/// How a format marks its name, author and comment lines.
pub(crate) struct Marks {
    pub name: &'static str,
    pub author: &'static str,
    pub comment: &'static str,
}

/// The marks of RLE and macrocell.
pub(crate) const HASH_MARKS: Marks = Marks { name: "#N ", author: "#O ", comment: "#C " };

impl Metadata {
    /// Takes a line as RLE and macrocell write it, with `#N`, `#O`, `#C` or no mark.
    pub(crate) fn add_marked(&mut self, line: &str) {
        let line = line.trim();
        match line.split_at_checked(2).unwrap_or((line, "")) {
            ("#N", name) if self.name.is_none() && is_separate(name) => self.name = words(name),
            ("#O", who) if self.author.is_none() && is_separate(who) => self.author = words(who),
            ("#C", comment) => self.add_comment(comment),
            ("#N" | "#O" | "#c" | "#D", comment) if is_separate(comment) => {
                self.add_comment(comment);
            }
            _ => self.add_comment(line.strip_prefix(['#', '!']).unwrap_or(line)),
        }
    }

    /// Takes what follows the comment mark in a format that spells out `Name:` and `Author:`.
    pub(crate) fn add_labelled(&mut self, text: &str) {
        match text.split_once(':') {
            Some(("Name", name)) if self.name.is_none() => self.name = words(name),
            Some(("Author", author)) if self.author.is_none() => self.author = words(author),
            _ => self.add_comment(text),
        }
    }

    /// Keeps any indent past the usual one space, since comments often hold tables.
    pub(crate) fn add_comment(&mut self, text: &str) {
        // One past the limit is enough for the file to be refused.
        if self.comments.len() <= limits::COMMENTS {
            self.comments.push(text.strip_prefix(' ').unwrap_or(text).trim_end().to_owned());
        }
    }

    /// Writes every line behind a mark, so that none can be taken for cells or a header.
    pub(crate) fn write(&self, marks: &Marks, out: &mut Vec<u8>) {
        let mut write_line = |mark: &str, text: &str| {
            let line = format!("{mark}{}", text.replace(['\n', '\r', '\0'], " "));
            out.extend(line.trim_end().bytes().chain([b'\n']));
        };
        for (mark, text) in [(marks.name, &self.name), (marks.author, &self.author)] {
            if let Some(text) = text {
                write_line(mark, text);
            }
        }
        for line in self.comments.iter().flat_map(|comment| comment.split('\n')) {
            write_line(marks.comment, line);
        }
    }
}

fn is_separate(rest: &str) -> bool {
    rest.chars().next().is_none_or(char::is_whitespace)
}

fn words(text: &str) -> Option<String> {
    Some(text.trim().to_owned()).filter(|text| !text.is_empty())
}
