//! Small files in the state folder, for what the window remembers between runs. They are only a
//! convenience, so one that cannot be read or written is not worth a message.

use std::fs;

use lidka_formats::write_atomically;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::Settings;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    contents: T,
}

pub(crate) trait Remembered: Serialize + DeserializeOwned + Default {
    const FILE_NAME: &str;

    fn recall(settings: &Settings) -> Self {
        let read = || {
            let bytes = fs::read(settings.state_folder.as_ref()?.join(Self::FILE_NAME)).ok()?;
            serde_json::from_slice::<Versioned<Self>>(&bytes).ok()
        };
        read().filter(|file| file.version == VERSION).map(|file| file.contents).unwrap_or_default()
    }

    fn remember(self, settings: &Settings) -> Option<()> {
        let folder = settings.state_folder.as_ref()?;
        let bytes = serde_json::to_vec(&Versioned { version: VERSION, contents: self }).ok()?;
        fs::create_dir_all(folder).ok()?;
        write_atomically(&folder.join(Self::FILE_NAME), &bytes).ok()
    }
}
