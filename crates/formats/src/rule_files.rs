//! Finding the `.rule` file for a rule's name.

use std::fs::File;
use std::path::Path;

use lidka_rules::{Rule, rule_file_name};

use crate::archive::{Bundle, read_limited};
use crate::{Error, Result, limits};

/// The places to look in, in order.
#[derive(Default)]
pub(crate) struct RuleFiles<'a> {
    /// Whole rule files, such as one inside the pattern.
    pub texts: Vec<&'a str>,
    pub bundle: Option<&'a Bundle<'a>>,
    pub folders: Vec<&'a Path>,
}

impl RuleFiles<'_> {
    pub fn parse(&self, text: &str) -> Result<Rule> {
        // A file that is there but cannot be read must not be reported as missing.
        let mut failure = None;
        let rule = Rule::parse_with(text, |name| {
            self.find(name).unwrap_or_else(|error| {
                failure = Some(error);
                None
            })
        });
        failure.map_or_else(|| Ok(rule?), Err)
    }

    fn find(&self, name: &str) -> Result<Option<String>> {
        if let Some(text) = self.texts.iter().find(|text| rule_file_name(text) == Some(name)) {
            return Ok(Some((*text).to_owned()));
        }
        let file_name = format!("{name}.rule");
        if let Some(bundle) = self.bundle
            && let Some(member) = bundle.find(&file_name)
        {
            let bytes = bundle.extract(&member, limits::RULE_FILE_BYTES);
            return Ok(Some(decode(&bytes.map_err(|error| error.in_file(member))?)));
        }
        let mut paths = self.folders.iter().map(|folder| folder.join(&file_name));
        paths.find(|path| path.is_file()).map(|path| read_text(&path)).transpose()
    }
}

/// Reads the rule that a `.rule` file defines.
pub fn open_rule_file(path: &Path) -> Result<Rule> {
    Ok(Rule::from_rule_file(&read_text(path)?)?)
}

/// Reads the rule that the contents of a `.rule` file define.
pub fn read_rule_file(bytes: &[u8]) -> Result<Rule> {
    Ok(Rule::from_rule_file(&decode(bytes))?)
}

/// Reads a rule file or other small text, in UTF-8 or as its byte order mark says.
pub fn read_text(path: &Path) -> Result<String> {
    let read = || Ok(decode(&read_limited(File::open(path)?, 0, limits::RULE_FILE_BYTES)?));
    read().map_err(|error: Error| error.in_file(path.display()))
}

fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}
