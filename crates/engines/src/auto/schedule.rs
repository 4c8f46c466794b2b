//! Who runs next, and for how long.

use super::Auto;
use super::contender::{Contender, Kind, approximate};

/// Times are in seconds.
const SHORTEST_SLICE: f64 = 150e-6;
const LONGEST_SLICE: f64 = 0.1;
/// An engine that may yet speed up can lose this share of the time that the job is expected to
/// take, up to `MOST_AT_ONCE`...
const JOB_SHARE: f64 = 0.012;
const MOST_AT_ONCE: f64 = 0.4;
/// ...and any engine this share of the time that has passed...
const ELAPSED_SHARE: f64 = 0.05;
/// ...which rises to this for a job with no end in sight.
const ENDLESS_SHARE: f64 = 0.2;
/// Direct stepping speeds up only if the pattern settles, so it is not tried when it was further
/// behind than this. A mere guess at its rate can be far too low, if most of the pattern is still.
const HOPELESS: f64 = 3.0;
const HOPELESS_BY_GUESS: f64 = 20.0;

pub struct Turn {
    pub contender: usize,
    pub seconds: f64,
    /// Whether it starts from the present world rather than from where it is.
    pub reload: bool,
    pub trial: Option<Trial>,
}

/// The terms of a turn for an engine that is not the favourite.
pub struct Trial {
    /// The most that starting may cost.
    pub affordable: f64,
    pub favourite_rate: f64,
}

/// What a trial may lose in a job that has run for `elapsed` and needs `remaining` more.
pub fn allowance(kind: Kind, elapsed: f64, remaining: f64) -> f64 {
    let hope = if kind == Kind::Direct { 0.0 } else { JOB_SHARE * remaining };
    (hope + ELAPSED_SHARE * elapsed).min(MOST_AT_ONCE + ENDLESS_SHARE * elapsed)
}

impl Auto {
    /// `None` if every engine has failed.
    pub(super) fn next_turn(&self, left: f64) -> Option<Turn> {
        let running = || self.contenders.iter().enumerate().filter(|(_, c)| c.failure.is_none());
        // Someone who has asked for many small steps will probably ask for as many again.
        let horizon = left.max(self.generations_run / 4.0);
        let finishes = running().map(|(index, c)| (index, self.finish_seconds(c, horizon)));
        let (favourite, finish) = finishes.min_by(|a, b| a.1.total_cmp(&b.1))?;
        let leader = &self.contenders[favourite];
        let mut challengers = running().filter(|&(index, _)| index != favourite);
        let trial = challengers.find_map(|(index, _)| self.trial(index, leader, left, finish));
        Some(trial.unwrap_or_else(|| {
            Turn {
                contender: favourite,
                seconds: if running().count() == 1 { f64::MAX } else { slice(leader) },
                reload: self
                    .catch_up_seconds(leader)
                    .is_none_or(|seconds| seconds > self.reload_seconds(leader)),
                trial: None,
            }
        }))
    }

    /// The generations by which a contender trails the present, if it is loaded.
    fn behind(&self, contender: &Contender) -> Option<f64> {
        Some(approximate(&(&self.generation - contender.generation.as_ref()?)))
    }

    fn catch_up_seconds(&self, contender: &Contender) -> Option<f64> {
        let behind = self.behind(contender)?;
        Some(if behind == 0.0 { 0.0 } else { behind / contender.rate()? })
    }

    /// HashLife would also have to work up to its present step size again.
    fn reload_seconds(&self, contender: &Contender) -> f64 {
        let warm_up =
            if contender.kind == Kind::Hash { contender.pace.seconds() / 2.0 } else { 0.0 };
        contender.start_seconds + warm_up.min(MOST_AT_ONCE)
    }

    fn finish_seconds(&self, contender: &Contender, left: f64) -> f64 {
        let start = self
            .catch_up_seconds(contender)
            .unwrap_or(f64::MAX)
            .min(self.reload_seconds(contender));
        contender.rate().map_or(f64::INFINITY, |rate| start + left / rate)
    }

    /// A turn for a challenger, if its allowance covers what it is expected to lose.
    fn trial(&self, index: usize, favourite: &Contender, left: f64, finish: f64) -> Option<Turn> {
        let (challenger, favourite_rate) = (&self.contenders[index], favourite.rate()?);
        let spare = allowance(challenger.kind, self.seconds, finish) - challenger.loss;
        let behind =
            self.behind(challenger).filter(|&behind| behind <= challenger.next_lump(false) / 2.0);
        let lump = challenger.next_lump(behind.is_none()).min(left + behind.unwrap_or(0.0));
        let mut affordable = spare + (lump - behind.unwrap_or(0.0)) / favourite_rate;
        if self.front.is_none() {
            affordable += favourite.start_seconds;
        }
        let expected = match (behind, challenger.pace.rate()) {
            // Each new trial can go twice as far as the last.
            (None, _) => challenger.start_seconds.max(challenger.loss),
            (Some(_), Some(rate)) => lump / rate - challenger.pace.waited(),
            (Some(_), None) => 0.0,
        };
        let mut seconds = slice(challenger).min(affordable);
        if challenger.kind == Kind::Direct {
            // Every tile starts awake, so only a turn of some length shows its true rate.
            seconds = expected.max(SHORTEST_SLICE);
            let hopeless = if challenger.engine.is_some() { HOPELESS } else { HOPELESS_BY_GUESS };
            if challenger.rate()? * hopeless < favourite_rate
                || 2.0 * seconds > spare.min(finish / 4.0)
            {
                return None;
            }
        }
        (affordable >= expected.max(SHORTEST_SLICE)).then_some(Turn {
            contender: index,
            seconds,
            reload: behind.is_none(),
            trial: Some(Trial { affordable, favourite_rate }),
        })
    }
}

/// Short after a load, while the engine's rate is in doubt.
fn slice(contender: &Contender) -> f64 {
    (contender.pace.seconds() / 6.0).clamp(SHORTEST_SLICE, LONGEST_SLICE)
}
