//! Sharing a range of soups among threads.

use std::ops::Range;
use std::sync::mpsc::{RecvTimeoutError, SyncSender, sync_channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{fmt, thread};

use lidka_analysis::common_name;
use lidka_engines::Stop;
use lidka_formats::number::grouped;
use lidka_rules::{Rule, Topology};

use crate::arena::Ships;
use crate::runner::{Runner, try_rule};
use crate::{Error, LongLived, Result, Results, SoupId, Symmetry};

/// The soups that a thread claims at a time.
const BATCH: u64 = 32;
/// How often threads hand in what they have, and the caller hears of it.
const REPORT_INTERVAL: Duration = Duration::from_millis(100);

/// An endless, numbered sequence of soups. Soup `i` is Catagolue's for the seed followed by `i`.
#[derive(Clone, Debug)]
pub struct Search {
    rule: Arc<Rule>,
    symmetry: Symmetry,
    seed: String,
    ships: Arc<Ships>,
}

/// Where a search has got to.
#[derive(Debug)]
pub struct Progress<'a> {
    /// Everything so far. It is whole, and can be saved as a checkpoint.
    pub results: &'a Results,
    /// What has turned up since the last report.
    pub finds: &'a [Find],
}

/// Something worth telling the searcher at once.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Find {
    /// The first of a kind that has proved uncommon.
    Rare { apgcode: String, name: Option<String>, soup: SoupId },
    /// A soup that outlasted all before it.
    LongLived(LongLived),
}

impl Find {
    pub fn soup(&self) -> &SoupId {
        match self {
            Self::Rare { soup, .. } | Self::LongLived(LongLived { soup, .. }) => soup,
        }
    }
}

impl fmt::Display for Find {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rare { apgcode, name: Some(name), soup } => {
                write!(f, "{soup} yields {apgcode} ({name})")
            }
            Self::Rare { apgcode, name: None, soup } => write!(f, "{soup} yields {apgcode}"),
            Self::LongLived(LongLived { soup, generations }) => {
                write!(f, "{soup} lasts about {} generations", grouped(generations))
            }
        }
    }
}

impl Search {
    /// Tries a few fixed soups, which takes some milliseconds, and refuses a rule that explodes.
    pub fn new(
        rule: impl Into<Arc<Rule>>,
        symmetry: Symmetry,
        seed: impl Into<String>,
    ) -> Result<Self> {
        let rule = rule.into();
        if *rule.topology() != Topology::Open {
            return Err(Error::BoundedGrid(rule.to_string()));
        }
        if rule.source().is_some() {
            return Err(Error::RuleFile(rule.to_string()));
        }
        let rule = rule.without_history().map_or(rule, Arc::new);
        let ships = Arc::new(try_rule(&rule)?);
        Ok(Self { rule, symmetry, seed: seed.into(), ships })
    }

    pub fn rule(&self) -> &Arc<Rule> {
        &self.rule
    }

    pub fn symmetry(&self) -> Symmetry {
        self.symmetry
    }

    pub fn seed(&self) -> &str {
        &self.seed
    }

    pub fn soup(&self, index: u64) -> SoupId {
        SoupId {
            rule: Arc::clone(&self.rule),
            symmetry: self.symmetry,
            seed: format!("{}{index}", self.seed),
        }
    }

    /// The census of `soups`, or [`Error::Stopped`] if `stop` comes first.
    pub fn run(&self, soups: Range<u64>, threads: usize, stop: &Stop) -> Result<Results> {
        let mut results = Results::new(self);
        self.resume(&mut results, soups.clone(), threads, stop, |_| ())?;
        if results.missing(&self.seed, soups).is_empty() {
            Ok(results)
        } else {
            Err(Error::Stopped)
        }
    }

    /// Adds to `results` those of `soups` that they lack, until `stop` is requested.
    ///
    /// `report` is called on this thread, at least ten times a second and after the last soup.
    /// Stopping is no error: `results` then hold the soups that were finished.
    pub fn resume(
        &self,
        results: &mut Results,
        soups: Range<u64>,
        threads: usize,
        stop: &Stop,
        mut report: impl FnMut(Progress<'_>),
    ) -> Result<()> {
        results.check_matches(&self.rule, self.symmetry)?;
        let missing = results.missing(&self.seed, soups);
        let batches =
            missing.iter().map(|range| (range.end - range.start).div_ceil(BATCH)).sum::<u64>();
        let queue = Mutex::new(missing.into_iter().flat_map(|range| {
            range
                .clone()
                .step_by(BATCH as usize)
                .map(move |start| start..start.saturating_add(BATCH).min(range.end))
        }));
        let claim = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
        let threads = threads.max(1).min(usize::try_from(batches).unwrap_or(usize::MAX));
        thread::scope(|scope| {
            // Leaving this closure drops the receiver, which ends the workers.
            let (sender, receiver) = sync_channel(threads);
            for number in 0..threads {
                let sender = sender.clone();
                let work = move || {
                    self.work(claim, &sender, stop).or_else(|error| sender.send(Err(error)))
                };
                let thread = thread::Builder::new().name(format!("lidka-search-{number}"));
                thread.spawn_scoped(scope, work).map_err(Error::Thread)?;
            }
            drop(sender);
            loop {
                let finds = match receiver.recv_timeout(REPORT_INTERVAL) {
                    Ok(part) => absorb(results, &part?)?,
                    Err(RecvTimeoutError::Timeout) => Vec::new(),
                    Err(RecvTimeoutError::Disconnected) => return Ok(()),
                };
                report(Progress { results, finds: &finds });
            }
        })
    }

    fn work(
        &self,
        claim: impl Fn() -> Option<Range<u64>>,
        sender: &SyncSender<Result<Results>>,
        stop: &Stop,
    ) -> Result<()> {
        let mut runner = Runner::new(&self.rule, self.symmetry, stop);
        let hand_in = |runner: &mut Runner| {
            let mut results = Results::new(self);
            runner.drain_into(&mut results, &self.seed);
            sender.send(Ok(results)).is_ok()
        };
        let mut last_report = Instant::now();
        for index in std::iter::from_fn(claim).flatten() {
            match runner.count(&self.seed, index, &self.ships) {
                Ok(()) => (),
                Err(lidka_analysis::Error::Stopped) => break,
                Err(cause) => {
                    return Err(Error::Soup { soup: self.soup(index).to_string(), cause });
                }
            }
            if last_report.elapsed() >= REPORT_INTERVAL {
                last_report = Instant::now();
                if !hand_in(&mut runner) {
                    break;
                }
            }
        }
        hand_in(&mut runner);
        Ok(())
    }
}

/// Merges `part` into `results`, and returns what was notable in it.
fn absorb(results: &mut Results, part: &Results) -> Result<Vec<Find>> {
    /// Not to have turned up in this many soups makes a thing rare; far more for a still life.
    const RARE: u64 = 2_000;
    const RARE_STILL_LIFE: u64 = 1_000_000;
    let soups = results.soups();
    let mut finds = Vec::new();
    for (apgcode, tally) in
        part.objects.iter().filter(|(apgcode, _)| !results.objects.contains_key(*apgcode))
    {
        let needed = match apgcode.get(..2) {
            Some("xs") => RARE_STILL_LIFE,
            Some("xp" | "xq") => RARE,
            _ => 0,
        };
        if let Some(soup) = tally.samples.first().filter(|_| soups >= needed) {
            finds.push(Find::Rare {
                apgcode: apgcode.clone(),
                name: common_name(&part.rule, apgcode),
                soup: part.soup_id(soup),
            });
        }
    }
    let record = |results: &Results| results.longest.first().map(|(generations, _)| *generations);
    if soups >= RARE && record(part) > record(results) {
        finds.extend(part.long_lived().into_iter().take(1).map(Find::LongLived));
    }
    results.merge(part)?;
    Ok(finds)
}
