//! Identify, census, search and the collision preview.

use std::sync::Arc;
use std::time::{Duration, Instant};

use lidka_analysis::{Census, census_with, identify_with, object_at};
use lidka_formats::number;
use lidka_pattern::{BigPoint, BigRect};
use lidka_search::{Progress, Results, Search};
use lidka_session::protocol::{Effect, JobKind, Panel, SearchOptions, SearchReport, SoupFind};
use lidka_session::{Refusal, Result};

use super::Client;
use super::jobs::Reporter;
use crate::Role;
use crate::work::{self, reports};

/// After this, a pattern is called unknown.
const IDENTIFY_PATIENCE: Duration = Duration::from_secs(30);
const SEARCH_REPORT_INTERVAL: Duration = Duration::from_millis(400);
const FINDS_KEPT: usize = 40;

/// What lies behind the census and the identity on show.
#[derive(Default)]
pub(super) struct Findings {
    census: Option<Counted>,
    /// The entry to mark as soon as the board has reached the census's generation.
    awaited: Option<usize>,
    /// The tab and the version of its board, when last looked at.
    subject: (u64, u64),
}

struct Counted {
    census: Census,
    /// The version of the board that was counted.
    version: u64,
}

impl Client {
    /// Names the object at a cell; with none, the selection or the whole pattern.
    pub(super) fn identify(&mut self, cell: Option<BigPoint>) -> Result {
        let (board, options) = (self.world(), self.engine_options());
        let (selected, is_click) = (self.viewer().selected(&board), cell.is_some());
        let revision = self.read(|session| session.revision());
        let identify = move |job: &Reporter| {
            let world = match cell {
                Some(cell) => object_at(&board, &cell, &job.stop)?,
                None => Some(selected).filter(|world| !world.pattern.is_empty()),
            };
            let Some(world) = world else { return Ok(None) };
            let found = identify_with(&world, &options, &job.stop.within(IDENTIFY_PATIENCE))?;
            Ok(Some((reports::identity(&world, &found), world.pattern.bounds())))
        };
        let seat = self.tab().seat.id;
        self.start_job(JobKind::Identify, "Identifying", identify, move |client, found| {
            let Some((identity, bounds)) = found else {
                return client.ask_front_end(Effect::info("There is nothing there to identify."));
            };
            if !client.accepts_findings_from(seat) {
                return Ok(());
            }
            client.view.identity = Some(Arc::new(identity));
            if is_click {
                client.effects.push(Effect::Show { panel: Panel::Identify });
            }
            let is_in_place = is_click && client.read(|session| session.revision()) == revision;
            client.mark(Vec::from_iter(bounds.filter(|_| is_in_place)), None);
            Ok(())
        })
    }

    /// Counts from the last edit, so that the answer is the same however far the board has run.
    pub(super) fn take_census(&mut self) -> Result {
        let (world, version) =
            self.read(|session| (session.last_edit().clone(), session.version()));
        let (seat, options) = (self.tab().seat.id, self.engine_options());
        let count = move |job: &Reporter| {
            let census = census_with(&world, &options, &job.stop)?;
            Ok((reports::census(&census), census))
        };
        self.start_job(
            JobKind::Census,
            "Taking a census",
            count,
            move |client, (report, census)| {
                if !client.accepts_findings_from(seat) {
                    return Ok(());
                }
                (client.findings.census, client.findings.awaited) =
                    (Some(Counted { census, version }), None);
                client.view.census = Some(Arc::new(report));
                Ok(())
            },
        )
    }

    /// Findings last until the next edit or change of tab, so that none describes another pattern.
    pub(super) fn forget_stale_findings(&mut self) {
        let subject = (self.tab().seat.id, self.read(|session| session.version()));
        if self.findings.subject != subject {
            self.findings = Findings { subject, ..Findings::default() };
            (self.view.census, self.view.identity) = (None, None);
        }
    }

    /// Edits that were made while a job ran do not hide its findings, or on a busy board none would show.
    fn accepts_findings_from(&mut self, seat: u64) -> bool {
        self.forget_stale_findings();
        self.tab().seat.id == seat
    }

    /// Takes the board to the generation that was counted, where the objects are.
    pub(super) fn show_objects(&mut self, apgcode: Option<String>) -> Result {
        self.mark(Vec::new(), None);
        let Some((counted, apgcode)) = self.findings.census.as_ref().zip(apgcode) else {
            return Ok(());
        };
        let entry = counted.census.entries.iter().position(|entry| entry.apgcode == apgcode);
        let (version, generation) = (counted.version, counted.census.world.generation.clone());

        self.edit(|viewer, session| {
            if session.version() != version {
                return Err(Refusal::new("The board has changed since this census. Take another."));
            }
            if *session.generation() != generation && !viewer.can_edit() {
                return Err(Refusal::watching());
            }
            if viewer.can_edit() {
                session.go_to("jump", generation);
            }
            Ok(())
        })?;
        self.findings.awaited = entry;
        Ok(())
    }

    /// Marks the objects that were asked for once the board is there, and notes when marks are gone.
    pub(super) fn mark_objects(&mut self) -> Result {
        if self.findings.awaited.is_none() {
            if !self.viewer().has_marks() {
                self.note_shown(None);
            }
            return Ok(());
        }
        let Some(world) =
            self.read(|session| (!session.is_travelling()).then(|| session.world().clone()))
        else {
            return Ok(());
        };
        let counted = self.findings.census.as_ref().zip(self.findings.awaited.take());
        if let Some((Counted { census, .. }, index)) =
            counted.filter(|(counted, _)| counted.census.world.generation == world.generation)
        {
            let entry = &census.entries[index];
            let (places, apgcode) = (entry.places.clone(), entry.apgcode.clone());
            if let Some(all) = places.iter().cloned().reduce(|all, place| all.union(&place)) {
                self.edit(|viewer, _| viewer.reveal(&all));
            }
            self.mark(places, Some(apgcode));
        }
        Ok(())
    }

    fn mark(&mut self, places: Vec<BigRect>, apgcode: Option<String>) {
        self.findings.awaited = None;
        self.edit(|viewer, session| viewer.mark(places, session));
        self.note_shown(apgcode);
    }

    fn note_shown(&mut self, apgcode: Option<String>) {
        if let Some(report) = self.view.census.as_mut().filter(|report| report.shown != apgcode) {
            Arc::make_mut(report).shown = apgcode;
        }
    }

    pub(super) fn search(
        &mut self,
        SearchOptions { seed, soups, symmetry }: SearchOptions,
    ) -> Result {
        let soups = u64::try_from(number::parse(&soups)?)
            .map_err(|_| Refusal::new("That is too many soups."))?;
        let symmetry = symmetry.parse()?;
        let rule = self.world().rule.with_topology(lidka_rules::Topology::Open);
        let threads = if self.role == Role::Watch { 1 } else { self.engine_options().threads };
        let search = move |job: &Reporter| {
            run_search(&Search::new(rule, symmetry, seed)?, soups, threads, job)
        };
        self.start_job(JobKind::Search, "Searching soups", search, Self::show_search)
    }

    fn show_search(&mut self, report: SearchReport) -> Result {
        self.view.search = Some(Arc::new(report));
        Ok(())
    }

    /// One trial runs at a time; when it ends, the next is of wherever the piece has got to.
    pub(super) fn start_preview(&mut self) -> Result {
        if !self.viewer().has_gesture() {
            self.jobs.cancel(|kind| kind == JobKind::Preview);
            return Ok(());
        }
        if self.jobs.any(|kind| kind == JobKind::Preview) {
            return Ok(());
        }
        let Some(trial) = self.edit(|viewer, session| viewer.next_trial(session)) else {
            return Ok(());
        };
        let options = self.engine_options();
        let run = move |job: &Reporter| Ok(work::forecast(&trial, &options, &job.stop));
        self.start_job(JobKind::Preview, "Previewing", run, |client, forecast| {
            client.edit(|viewer, _| viewer.set_forecast(forecast));
            Ok(())
        })
    }
}

fn run_search(search: &Search, soups: u64, threads: usize, job: &Reporter) -> Result<SearchReport> {
    let (started, mut reported) = (Instant::now(), Instant::now());
    let report = |results: &Results, finds: &[SoupFind]| {
        let (summary, rows) = reports::search(
            results,
            results.soups() as f64 / started.elapsed().as_secs_f64().max(1e-6),
        );
        SearchReport { summary, rows, finds: finds.iter().rev().cloned().collect() }
    };
    let (mut results, mut kept) = (Results::new(search), Vec::new());
    search.resume(&mut results, 0..soups, threads, &job.stop, |Progress { results, finds }| {
        kept.extend(
            finds
                .iter()
                .map(|find| SoupFind { text: find.to_string(), soup: find.soup().to_string() }),
        );
        kept.drain(..kept.len().saturating_sub(FINDS_KEPT));
        if reported.elapsed() >= SEARCH_REPORT_INTERVAL {
            reported = Instant::now();
            let so_far = report(results, &kept);
            job.report(results.soups() as f64 / soups as f64, |client| client.show_search(so_far));
        }
    })?;
    Ok(report(&results, &kept))
}
