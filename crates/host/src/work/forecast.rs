//! Running a trial for the collision preview.

use std::time::Duration;

use lidka_analysis::{Motion, periodicity};
use lidka_engines::{EngineChoice, Options, Stop};
use lidka_formats::number::grouped;
use lidka_session::editing::centre;
use lidka_session::{Forecast, Trial};

use super::advance;

/// A later answer would be about a place that the pointer has left.
const PATIENCE: Duration = Duration::from_secs(1);
const PATH_PATIENCE: Duration = Duration::from_millis(100);
const LONGEST_PERIOD: u64 = 256;

/// `None` if it cannot be worked out in time.
pub(crate) fn forecast(trial: &Trial, options: &Options, stop: &Stop) -> Option<Forecast> {
    let options = Options { engine: EngineChoice::Auto, accelerator: None, ..options.clone() };
    let future = advance(&trial.world, &trial.generations.into(), &options, &stop.within(PATIENCE))
        .ok()?
        .pattern;
    let ghost = trial.reach.as_ref().map_or_else(|| future.clone(), |reach| future.clipped(reach));
    let motion =
        periodicity(&trial.piece, LONGEST_PERIOD, &stop.within(PATH_PATIENCE)).ok().flatten();
    let path =
        motion.filter(Motion::travels).zip(trial.piece.pattern.bounds()).map(|(motion, bounds)| {
            let travelled = |step: i64| step * i64::from(trial.generations) / motion.period as i64;
            trial.path(centre(&bounds), (travelled(motion.dx), travelled(motion.dy)))
        });
    let outcome = if ghost.is_empty() {
        "nothing left".into()
    } else {
        super::reports::cells(&ghost.population())
    };
    Some(Forecast {
        caption: format!("In {} generations: {outcome}", grouped(&trial.generations)),
        ghost,
        path: path.unwrap_or_default(),
    })
}
