//! Light or dark in the window. A page keeps its visitor's choice in the browser.

use lidka_session::Result;
use lidka_session::protocol::{Action, Input};
use serde::{Deserialize, Serialize};

use super::Client;
use crate::remembered::Remembered;

#[derive(Default, Serialize, Deserialize)]
struct Lighting {
    /// The user's own choice, if it differs from their system's.
    dark: Option<bool>,
}

impl Remembered for Lighting {
    const FILE_NAME: &str = "lighting.json";
}

impl Client {
    pub(super) fn follow_system(&mut self, dark: bool) -> Result {
        self.system_is_dark = Some(dark);
        let dark = Lighting::recall(self.host().settings()).dark.unwrap_or(dark);
        self.pass_on(Input::SetDark { dark })
    }

    pub(super) fn switch_lighting(&mut self) -> Result {
        self.pass_on(Action::Dark.into())?;
        let chosen = Some(self.viewer().look().dark);
        Lighting { dark: chosen.filter(|_| chosen != self.system_is_dark) }
            .remember(self.host().settings());
        Ok(())
    }
}
