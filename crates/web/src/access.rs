//! The keys in links, and what each lets its holder do.

use constant_time_eq::constant_time_eq;
use lidka_host::Role;

use crate::refusal::Refusal;

pub(crate) struct Keys {
    /// Empty on loopback, where the bare address edits.
    pub edit: String,
    pub watch: String,
}

impl Keys {
    /// Whoever can reach loopback may edit, so there the keys keep no secret.
    pub fn for_loopback() -> Self {
        Self { edit: String::new(), watch: "watch".into() }
    }

    pub fn unguessable() -> Result<Self, getrandom::Error> {
        let key = || Ok(format!("{:016x}{:016x}", getrandom::u64()?, getrandom::u64()?));
        Ok(Self { edit: key()?, watch: key()? })
    }

    pub fn role_of(&self, key: &str) -> Result<Role, Refusal> {
        [(&self.edit, Role::Edit), (&self.watch, Role::Watch)]
            .into_iter()
            .find(|(ours, _)| constant_time_eq(ours.as_bytes(), key.as_bytes()))
            .map(|(_, role)| role)
            .ok_or(Refusal::WrongKey)
    }
}
