//! Why a rule was refused.

/// A rule string or rule file that cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RuleError {
    /// `position` counts the characters of `text` from 0, and may be just past its end.
    #[error("rule \"{}\", character {}: {message}", abridged(.text), .position + 1)]
    Syntax { text: String, position: usize, message: String },
    /// The name is not built in, and no rule file was found for it.
    #[error(
        "unknown rule \"{0}\": it is not built in and {0}.rule was not found{1}",
        abridged(.name),
        .suggestion.map(|name| format!("; did you mean \"{name}\"?")).unwrap_or_default()
    )]
    Unknown { name: String, suggestion: Option<&'static str> },
    /// `line` counts from 1 at the start of the rule file.
    #[error("{}.rule, line {line}: {message}", abridged(.name))]
    File { name: String, line: usize, message: String },
}

impl RuleError {
    /// An error at byte `offset` of `text`.
    pub(crate) fn syntax(text: &str, offset: usize, message: impl Into<String>) -> Self {
        let position = text.char_indices().take_while(|&(start, _)| start < offset).count();
        Self::Syntax { text: text.into(), position, message: message.into() }
    }

    /// Which character of the rule string is wrong, counting from 0.
    pub fn position(&self) -> Option<usize> {
        match self {
            Self::Syntax { position, .. } => Some(*position),
            _ => None,
        }
    }
}

/// Keeps a megabyte of nonsense out of a message.
pub(crate) fn abridged(text: &str) -> String {
    match text.char_indices().nth(200) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}
