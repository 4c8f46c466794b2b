//! Cancellable work on threads of its own.
//!
//! A job works on immutable snapshots, and hands back a closure for its client to run.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender};
use lidka_engines::Stop;
use lidka_session::protocol::{Job, JobKind};
use lidka_session::{Refusal, Result, Session};

use super::Client;
use crate::Role;
use crate::threads::{Wake, shielded, spawn};
use crate::turns::Turns;

/// A client's threads, counting those that were cancelled but have yet to notice.
const MOST_THREADS: usize = 12;
/// Identifications, censuses and searches among all visitors together.
const MOST_LONG_JOBS: usize = 32;
/// Shorter jobs are not shown, since they would only flicker.
const SHOWN_AFTER: Duration = Duration::from_millis(100);

type Delivery = Box<dyn FnOnce(&mut Client) -> Result + Send>;

struct Message {
    job: u64,
    /// `None` once the job is over.
    progress: Option<f64>,
    delivery: Delivery,
}

struct Running {
    id: u64,
    shown: Job,
    stop: Stop,
    started: Instant,
}

pub(super) struct Jobs {
    running: Vec<Running>,
    last_id: u64,
    sender: Sender<Message>,
    receiver: Receiver<Message>,
}

/// A job's line back to its client.
pub(super) struct Reporter {
    pub stop: Stop,
    job: u64,
    sender: Sender<Message>,
    wake: Wake,
}

impl Reporter {
    /// Hands over a result so far.
    pub fn report(
        &self,
        progress: f64,
        delivery: impl FnOnce(&mut Client) -> Result + Send + 'static,
    ) {
        // A client that is not listening needs only the last.
        if self.sender.len() < MOST_THREADS {
            self.send(Some(progress), Box::new(delivery));
        }
    }

    fn send(&self, progress: Option<f64>, delivery: Delivery) {
        if self.sender.send(Message { job: self.job, progress, delivery }).is_ok() {
            (self.wake)();
        }
    }
}

fn is_usually_quick(kind: JobKind) -> bool {
    matches!(kind, JobKind::Open | JobKind::Edit | JobKind::Save)
}

impl Jobs {
    pub fn new() -> Self {
        let (sender, receiver) = crossbeam_channel::unbounded();
        Self { running: Vec::new(), last_id: 0, sender, receiver }
    }

    fn live(&self) -> impl Iterator<Item = &Running> {
        self.running.iter().filter(|job| !job.stop.is_cancelled())
    }

    pub fn any(&self, wanted: impl Fn(JobKind) -> bool) -> bool {
        self.live().any(|job| wanted(job.shown.kind))
    }

    pub fn cancel(&self, unwanted: impl Fn(JobKind) -> bool) {
        self.live().filter(|job| unwanted(job.shown.kind)).for_each(|job| job.stop.cancel());
    }

    pub fn shown(&self) -> Vec<Job> {
        let is_shown = |job: &&Running| match job.shown.kind {
            JobKind::Preview => false,
            kind if is_usually_quick(kind) => job.started.elapsed() >= SHOWN_AFTER,
            _ => true,
        };
        self.live().filter(is_shown).map(|job| job.shown.clone()).collect()
    }
}

impl Drop for Jobs {
    fn drop(&mut self) {
        self.cancel(|_| true);
    }
}

impl Client {
    /// Runs `work` on a thread and then `finish` here, unless it is cancelled first. It replaces any
    /// job of its kind, except that no save cancels another.
    pub(super) fn start_job<T: Send + 'static>(
        &mut self,
        kind: JobKind,
        label: &str,
        work: impl FnOnce(&Reporter) -> Result<T> + Send + 'static,
        finish: impl FnOnce(&mut Self, T) -> Result + Send + 'static,
    ) -> Result {
        let queue = match kind {
            JobKind::Open => Some(self.host().0.reading.clone()),
            JobKind::Save => Some(self.host().0.writing.clone()),
            _ => None,
        };
        self.start_job_in(queue, kind, label, work, finish)
    }

    /// Like [`Client::start_job`], with the queue in which a visitor's job waits its turn.
    pub(super) fn start_job_in<T: Send + 'static>(
        &mut self,
        queue: Option<Turns>,
        kind: JobKind,
        label: &str,
        work: impl FnOnce(&Reporter) -> Result<T> + Send + 'static,
        finish: impl FnOnce(&mut Self, T) -> Result + Send + 'static,
    ) -> Result {
        let is_long = matches!(kind, JobKind::Identify | JobKind::Census | JobKind::Search);
        let token =
            (is_long && self.role != Role::Owner).then(|| Arc::clone(&self.host().0.job_token));
        let (room, queue) = (self.room_for(kind), queue.filter(|_| self.role != Role::Owner));
        let jobs = &mut self.jobs;
        if jobs.running.len() >= MOST_THREADS
            || token.as_ref().is_some_and(|token| Arc::strong_count(token) > MOST_LONG_JOBS + 1)
        {
            return Err(Refusal::new(
                "Too much is being worked on at once. Try again in a moment.",
            ));
        }
        jobs.cancel(|other| other == kind && kind != JobKind::Save);
        jobs.last_id += 1;
        let (id, stop) = (jobs.last_id, Stop::new());
        let reporter = Reporter {
            stop: stop.clone(),
            job: id,
            sender: jobs.sender.clone(),
            wake: Arc::clone(&self.wake),
        };
        spawn("job", move || {
            let result = shielded(room, || {
                let is_wanted = || !reporter.stop.is_cancelled();
                let _turn = queue.map(|queue| queue.wait(is_wanted)).transpose()?;
                work(&reporter)
            });
            drop(token);
            reporter.send(None, Box::new(|client| finish(client, result?)));
        })?;
        let shown = Job { kind, label: label.into(), progress: None };
        jobs.running.push(Running { id, shown, stop, started: Instant::now() });
        Ok(())
    }

    /// The bytes that one operation of a job may build.
    fn room_for(&self, kind: JobKind) -> usize {
        let (universe, room) = (self.tab().seat.universe(), self.read(Session::room));
        match kind {
            _ if self.role == Role::Owner => room.max(universe.engine_options.memory),
            JobKind::Open => universe.room_to_read(),
            _ => room,
        }
    }

    /// Takes in what jobs have sent.
    pub(super) fn collect_jobs(&mut self) {
        while let Ok(message) = self.jobs.receiver.try_recv() {
            self.take_delivery(message);
        }
    }

    /// Waits a moment for quick jobs, so that the next input usually finds them done.
    pub(super) fn await_quick_jobs(&mut self, patience: Duration) {
        let is_quick = |job: &&Running| is_usually_quick(job.shown.kind);
        loop {
            let deadline =
                self.jobs.live().filter(is_quick).map(|job| job.started + patience).max();
            match deadline.map(|deadline| self.jobs.receiver.recv_deadline(deadline)) {
                Some(Ok(message)) => self.take_delivery(message),
                _ => return,
            }
        }
    }

    fn take_delivery(&mut self, Message { job, progress, delivery }: Message) {
        let running = &mut self.jobs.running;
        let Some(index) = running.iter().position(|running| running.id == job) else { return };
        let is_wanted = !running[index].stop.is_cancelled();
        match progress {
            Some(_) => running[index].shown.progress = progress,
            None => drop(running.remove(index)),
        }
        if is_wanted {
            self.attempt(delivery);
        }
    }
}
