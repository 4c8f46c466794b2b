//! Everything that passes between a front end and a board.
//!
//! A front end sends [`Input`] and shows a [`View`], a frame and [`Effect`]s. A script sends
//! [`Request`]s and gets [`Reply`]s. Positions and sizes on screen are in device pixels from the
//! top-left of the board. Numbers that may be large travel as text.

mod action;
mod catalogue;
mod chord;
mod effect;
mod findings;
mod input;
mod script;
mod view;

pub use action::{Action, ActionInfo, Menu};
pub use catalogue::{Catalogue, LibraryEntry, NamedRule, Thumbnail, matches};
pub use chord::Chord;
pub use effect::{Effect, Level, Panel};
pub use findings::{CensusReport, Fact, Identity, Job, JobKind, ObjectRow, SearchReport, SoupFind};
pub use input::{
    Answer, Button, FileFormat, FillSymmetry, Input, PictureFormat, PictureOptions, SearchOptions,
};
pub use script::{Area, Position, Reply, Request, TextFormat};
pub use view::{
    Choice, Controls, EngineReport, FileEntry, Files, Info, PasteMode, Plot, Pointer, Question,
    RuleCheck, SpeedView, Status, Swatch, Tab, Tool, View,
};
