//! Who runs next, and for how long.

use lidka_rules::Transition;

use super::Auto;
use super::contender::{Contender, Kind, approximate};

/// Times are in seconds.
const SHORTEST_SLICE: f64 = 150e-6;
const LONGEST_SLICE: f64 = 0.1;
/// An engine that may yet speed up can lose this share of the time that the job is expected to
/// take, up to `MOST_AT_ONCE`...
const JOB_SHARE: f64 = 0.013;
const MOST_AT_ONCE: f64 = 0.4;
/// ...and this share more if it is as fast as the favourite, falling off with the square...
const CLOSE_SHARE: f64 = 0.15;
/// ...and any engine this share of the time that has passed...
const ELAPSED_SHARE: f64 = 0.035;
/// ...which rises to this for a job with no end in sight.
const ENDLESS_SHARE: f64 = 0.2;
/// HashLife can lose this share of the job instead where it is nearly sure to win: on tree rules,
/// whose cells are slow to compute, and on patterns whose tiles keep recurring.
const SURE_SHARE: f64 = 0.4;
/// Guns, ships and breeders soon fall below the first novelty, and chaos stays above the second.
const NOVELTY: [f64; 2] = [0.2, 0.38];
/// The closeness granted to a GPU that is untried.
const PROMISING: f64 = 0.7;
/// Direct stepping speeds up only if the pattern settles, so it is not tried when it was further
/// behind than this. A mere guess at its rate can be far too low, if most of the pattern is still.
const HOPELESS: f64 = 4.0;
const HOPELESS_BY_GUESS: f64 = 20.0;
/// Every tile starts awake, so a trial that shows their true rate takes this many times a load.
const SETTLING: f64 = 4.0;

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

/// What trials may lose in a job that has run for `elapsed` and needs `remaining` more, for an
/// engine whose rate is `closeness` times the favourite's.
pub fn allowance(kind: Kind, closeness: f64, elapsed: f64, remaining: f64) -> f64 {
    let share = JOB_SHARE + CLOSE_SHARE * closeness.min(1.0).powi(2);
    let hope = if kind == Kind::Direct { 0.0 } else { share * remaining };
    (hope + ELAPSED_SHARE * elapsed).min(most_allowed(elapsed))
}

fn most_allowed(elapsed: f64) -> f64 {
    MOST_AT_ONCE + ENDLESS_SHARE * elapsed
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

    /// Getting the present world out of the engine in front. HashLife's is mostly shared, so quick.
    fn export_seconds(&self) -> f64 {
        let front = self.front.map(|front| &self.contenders[front]);
        front.filter(|front| front.kind != Kind::Hash).map_or(0.0, |front| front.start_seconds)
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

    fn has_tree_rule(&self) -> bool {
        matches!(self.known.rule.transition(), Transition::Tree(_))
    }

    /// From 0 to 1.
    fn confidence_in_hash(&self, favourite: &Contender) -> f64 {
        if self.has_tree_rule() {
            return 1.0;
        }
        let [regular, chaotic] = NOVELTY;
        let novelty = favourite.engine.as_ref().and_then(|engine| engine.novelty());
        novelty.map_or(0.0, |novelty| ((chaotic - novelty) / (chaotic - regular)).clamp(0.0, 1.0))
    }

    /// A turn for a challenger, if its allowance covers what it is expected to lose.
    fn trial(&self, index: usize, favourite: &Contender, left: f64, finish: f64) -> Option<Turn> {
        let (challenger, favourite_rate) = (&self.contenders[index], favourite.rate()?);
        let closeness = challenger.rate().unwrap_or(0.0) / favourite_rate;
        let is_untried_gpu = challenger.kind == Kind::Gpu && challenger.engine.is_none();
        let closeness = if is_untried_gpu { PROMISING } else { closeness };
        let confidence =
            if challenger.kind == Kind::Hash { self.confidence_in_hash(favourite) } else { 0.0 };
        let rest = favourite.pace.seconds_for(left).map_or(finish, |rest| rest.max(finish));
        let if_sure =
            (confidence * SURE_SHARE * (self.seconds + rest)).min(most_allowed(self.seconds));
        // However sure it is, a trial cannot save more than the rest of the job.
        let spare = (allowance(challenger.kind, closeness, self.seconds, finish) - challenger.loss)
            .max((if_sure - challenger.loss).min(rest / 2.0));
        // Tiles that recur are mostly copies of one another, which the guess takes to be distinct.
        let start_seconds = challenger.start_seconds
            * if self.has_tree_rule() { 1.0 } else { 1.0 - 0.8 * confidence };
        let behind =
            self.behind(challenger).filter(|&behind| behind <= challenger.next_lump(false) / 2.0);
        let lump = challenger.next_lump(behind.is_none()).min(left + behind.unwrap_or(0.0));
        let mut affordable = spare + (lump - behind.unwrap_or(0.0)) / favourite_rate;
        if favourite.generation.is_none() {
            affordable += favourite.start_seconds;
        }
        let expected = match (behind, challenger.pace.rate()) {
            // Each new trial can go twice as far as the last.
            (None, _) => challenger
                .loss
                .max(challenger.creation_seconds() + self.export_seconds() + start_seconds),
            (Some(_), Some(rate)) => lump / rate - challenger.pace.waited(),
            (Some(_), None) => 0.0,
        };
        if challenger.kind == Kind::Direct && behind.is_none() {
            let is_guess = challenger.pace.rate().is_none();
            let is_hopeless = closeness * if is_guess { HOPELESS_BY_GUESS } else { HOPELESS } < 1.0;
            let needed =
                (SETTLING * challenger.start_seconds).max(expected).max(4.0 * SHORTEST_SLICE);
            if is_hopeless || needed > spare.min(finish / 4.0) {
                return None;
            }
        }
        (affordable >= expected.max(SHORTEST_SLICE)).then_some(Turn {
            contender: index,
            seconds: slice(challenger).min(affordable),
            reload: behind.is_none(),
            trial: Some(Trial { affordable, favourite_rate }),
        })
    }
}

/// Short after a load, while the engine's rate is in doubt.
fn slice(contender: &Contender) -> f64 {
    (contender.pace.seconds() / 6.0).clamp(SHORTEST_SLICE, LONGEST_SLICE)
}
