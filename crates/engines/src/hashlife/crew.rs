//! Several threads on one step, whenever that is measured to pay.
//!
//! There is no queue. Every worker starts from the root and passes over squares that another has
//! claimed. When nothing else is left, it works on those too, and so takes some of their parts.
//! Nobody waits, and a result found twice is the same both times. Narrow patterns leave too little
//! to share, so spells alone and together are timed by the new squares that they find.

use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::{Duration, Instant};

use super::collect::Roots;
use super::step::Step;
use super::store::Store;
use super::streams::Streams;
use super::table::{Handle, SEATS};
use super::worker::{Job, MARGIN, Pause, Worker};
use crate::{Options, Stop};

/// Long enough to time, and to outweigh waking a thread.
const TRIAL: Duration = Duration::from_millis(2);
/// The most trials' time that passes between two trials.
const LONGEST_SPELL: u32 = 64;
/// Shorter jobs are over before threads could repay their start.
const FIRST_SPELL: u32 = 16;
/// Each thread needs spare room in the tables, which a tiny budget cannot afford.
const BYTES_PER_THREAD: usize = 1 << 20;
/// A pattern with this many nodes has enough to share from its first step.
const WIDE_NODES: usize = 100_000;
/// How much faster the crew must be than one thread.
const WORTHWHILE: f64 = 1.15;

/// A stretch of time alone or together.
#[derive(Clone, Copy)]
enum Spell {
    TrialAlone,
    TrialTogether { rate_alone: f64 },
    Settled,
}

pub struct Crew {
    threads: usize,
    leader: Worker,
    helpers: Vec<Worker>,
    spell: Spell,
    /// What the last trials favoured.
    is_better_together: bool,
    /// The length of a settled spell, in trials. It doubles while they agree.
    trust: u32,
    /// The time spent in this spell and the squares found.
    tally: (Duration, usize),
    /// The threads that worked last.
    pub workers: usize,
}

impl Crew {
    pub fn new(options: &Options) -> Self {
        Self {
            threads: options.threads.min(options.memory / BYTES_PER_THREAD).clamp(1, SEATS),
            leader: Worker::new(0),
            helpers: Vec::new(),
            spell: Spell::Settled,
            is_better_together: false,
            trust: FIRST_SPELL,
            tally: (Duration::ZERO, 0),
            workers: 1,
        }
    }

    /// Begins together, without a trial, if a pattern of this many `nodes` is wide.
    pub fn expect_work(&mut self, nodes: usize) {
        self.is_better_together |= self.threads > 1 && nodes >= WIDE_NODES;
    }

    fn is_together(&self) -> bool {
        match self.spell {
            Spell::TrialAlone => false,
            Spell::TrialTogether { .. } => true,
            Spell::Settled => self.is_better_together,
        }
    }

    /// The room that the next [`Crew::run`] needs in every table.
    pub fn margin(&self) -> usize {
        MARGIN * if self.is_together() { self.threads } else { 1 }
    }

    pub fn is_idle(&self) -> bool {
        self.leader.is_idle()
    }

    /// See [`Worker::begin`].
    pub fn begin(&mut self, root: Handle, level: u32) {
        self.leader.begin(root, level);
    }

    pub fn abandon(&mut self) {
        self.leader.abandon();
        self.helpers.iter_mut().for_each(Worker::abandon);
    }

    pub fn add_roots<'a>(&'a mut self, roots: &mut Roots<'a>) {
        self.leader.add_roots(roots);
        self.helpers.iter_mut().for_each(|helper| helper.add_roots(roots));
    }

    /// Works for one spell at most, and leaves at least `reserve` entries of room.
    pub fn run(
        &mut self,
        store: &Store,
        step: &Step,
        streams: &mut Streams,
        reserve: usize,
        stop: &Stop,
    ) -> Pause {
        let job = Job {
            store,
            step,
            workers: 1,
            margin: self.margin() + reserve,
            must_stop: &|| stop.requested(),
        };
        // Only the leader can coast, and helpers would do the long way what it is about to skip.
        if self.threads == 1 || streams.is_on() {
            self.workers = 1;
            return self.leader.run(&job, Some(streams));
        }
        let length = TRIAL * if let Spell::Settled = self.spell { self.trust } else { 1 };
        let (start, known) = (Instant::now(), store.nodes.distinct());
        let spell = stop.within(length.saturating_sub(self.tally.0));
        self.workers = if self.is_together() { self.threads } else { 1 };
        let pause = self.share(
            &Job { workers: self.workers, must_stop: &|| spell.requested(), ..job },
            streams,
        );
        self.tally =
            (self.tally.0 + start.elapsed(), self.tally.1 + store.nodes.distinct() - known);
        if self.tally.0 >= length {
            self.next_spell();
        }
        pause
    }

    /// Runs the job's workers until any one of them pauses.
    ///
    /// The helpers get new threads: a shared pool might be busy, and this must not wait for it.
    fn share(&mut self, job: &Job, streams: &mut Streams) -> Pause {
        let (has_paused, result) = (AtomicBool::new(false), OnceLock::new());
        let job = Job { must_stop: &|| has_paused.load(Relaxed) || (job.must_stop)(), ..*job };
        let work = &|worker: &mut Worker, streams: Option<&mut Streams>| {
            if let Pause::Done(root) = worker.run(&job, streams) {
                result.get_or_init(|| root);
            }
            has_paused.store(true, Relaxed);
        };
        self.helpers.extend((self.helpers.len() + 1..job.workers).map(Worker::new));
        thread::scope(|scope| {
            for helper in &mut self.helpers[..job.workers - 1] {
                if helper.is_idle() {
                    helper.begin_like(&self.leader);
                }
                // If the system has no thread to give, the others do its part.
                let _ = thread::Builder::new().spawn_scoped(scope, move || work(helper, None));
            }
            work(&mut self.leader, Some(streams));
        });
        result.into_inner().map_or(Pause::Unfinished, Pause::Done)
    }

    /// Begins together and stays so for a long spell, whatever the clock says.
    #[cfg(test)]
    pub fn favour_company(&mut self) {
        (self.is_better_together, self.trust) = (true, LONGEST_SPELL);
    }

    fn next_spell(&mut self) {
        let (time, found) = std::mem::take(&mut self.tally);
        let rate = found as f64 / time.as_secs_f64();
        self.spell = match self.spell {
            Spell::Settled => Spell::TrialAlone,
            Spell::TrialAlone => Spell::TrialTogether { rate_alone: rate },
            Spell::TrialTogether { rate_alone } => {
                let is_better = rate > WORTHWHILE * rate_alone;
                let agrees = is_better == self.is_better_together;
                self.trust = if agrees { (2 * self.trust).min(LONGEST_SPELL) } else { 4 };
                self.is_better_together = is_better;
                Spell::Settled
            }
        };
    }
}
