//! From what a user typed to a rule: a rule string, a rule file or a well-known name.

use std::str::FromStr;

use crate::file::{self, RuleFile};
use crate::{Rule, RuleError, catalogue, notation};

/// Longer names cannot be files.
const LONGEST_NAME: usize = 250;

impl FromStr for Rule {
    type Err = RuleError;

    /// Reads any rule that needs no file.
    fn from_str(text: &str) -> Result<Self, RuleError> {
        Self::parse_with(text, |_| None)
    }
}

impl Rule {
    /// Reads a rule, with an optional grid, calling `find` for the text of `NAME.rule`.
    ///
    /// `find` is also asked for files that only give colours and names (`B3_S23`, `Worm-shared`).
    /// The names it gets hold no path separator.
    ///
    /// ```
    /// let file = "@RULE Fall\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:none\n\
    ///             010001\n100000";
    /// let find = |name: &str| (name == "Fall").then(|| file.to_string());
    /// let rule = lidka_rules::Rule::parse_with("Fall:T8,8", find)?;
    /// assert_eq!(rule.source(), Some(file));
    /// # Ok::<(), lidka_rules::RuleError>(())
    /// ```
    pub fn parse_with(
        text: &str,
        mut find: impl FnMut(&str) -> Option<String>,
    ) -> Result<Self, RuleError> {
        let end = text.find(':').unwrap_or(text.len());
        let mut find = |name: &str| {
            (name.len() <= LONGEST_NAME).then(|| find(&name.replace(['/', '\\'], "_"))).flatten()
        };
        let rule = resolve(text, end, &mut find)?;
        rule.on_grid(notation::parse_grid(text, end)?).map_err(|error| match error {
            RuleError::Syntax { message, .. } => RuleError::syntax(text, end + 1, message),
            other => other,
        })
    }

    /// Reads a whole `.rule` file, as the rule that it names, on the open plane.
    pub fn from_rule_file(text: &str) -> Result<Self, RuleError> {
        let name = file::rule_file_name(text).ok_or_else(|| RuleError::File {
            name: String::new(),
            line: 1,
            message: "a rule file starts with @RULE and the rule's name".into(),
        })?;
        Self::parse_with(name, |wanted| (wanted == name.replace('/', "_")).then(|| text.into()))
    }
}

/// The rule that `text[..end]` stands for.
fn resolve(
    text: &str,
    end: usize,
    find: &mut dyn FnMut(&str) -> Option<String>,
) -> Result<Rule, RuleError> {
    let name = text[..end].trim();
    let parsed = notation::parse(text, end);
    let file_name = parsed.as_ref().map_or(name, Rule::name).to_string();
    let file_text = if name.is_empty() { None } else { find(&file_name) };
    let file = file_text.as_deref().map(|text| RuleFile::new(&file_name, text));

    let mut rule = match parsed {
        Ok(rule) => rule,
        Err(error) => match file.as_ref().map(RuleFile::compile).transpose()?.flatten() {
            Some(rule) => rule,
            None if notation::is_attempt(name) && !is_well_known(name) => return Err(error),
            None => well_known(name, file.as_ref())?,
        },
    };
    if let Some(file) = &file {
        let family = file_name.rsplit_once('-').map(|(family, _)| format!("{family}-shared"));
        if let Some(shared) = family.and_then(|name| find(&name)) {
            RuleFile::new(name, &shared).dress(&mut rule);
        }
        file.dress(&mut rule);
    }
    Ok(rule)
}

/// `2x2` and `34 Life` start like rule strings.
fn is_well_known(name: &str) -> bool {
    !name.contains(['/', ',']) && catalogue::find(name).is_some()
}

fn well_known(name: &str, file: Option<&RuleFile>) -> Result<Rule, RuleError> {
    match (catalogue::find(name), file) {
        (Some(entry), _) if entry.rule == "WireWorld" => file::wireworld(),
        (Some(entry), _) => notation::parse(entry.rule, usize::MAX),
        (None, Some(file)) => Err(file.error(1, "there is no @TABLE or @TREE section")),
        (None, None) => {
            let suggestion = (name.len() <= LONGEST_NAME).then(|| catalogue::nearest(name));
            Err(RuleError::Unknown { name: name.into(), suggestion: suggestion.flatten() })
        }
    }
}
