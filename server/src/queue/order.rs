//! Who runs and who is next. Students take turns, however many requests each has sent.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use shared::wire::{Job, Lane, Place};
use tokio::sync::watch;

use super::{Client, MAX_PLACES, MAX_PLACES_WITHOUT_ID, MAX_WAITING, Student};

/// How many finished jobs the expected wait is judged by.
const TIMED_JOBS: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Full {
    Queue,
    /// The student holds as many places as one may.
    Places(usize),
}

struct Entry {
    id: u64,
    student: Student,
    /// A student has one job in each round, and rounds are served in order.
    round: u64,
    since: Instant,
    /// Dropping it tells a job that it is cancelled.
    place: watch::Sender<Place>,
}

pub struct Order {
    lane: Lane,
    slots: usize,
    round: u64,
    running: Vec<Entry>,
    waiting: Vec<Entry>,
    times: VecDeque<Duration>,
}

impl Order {
    pub fn new(lane: Lane, slots: usize) -> Self {
        let (running, waiting, times) = Default::default();
        Self { lane, slots, round: 0, running, waiting, times }
    }

    pub fn add(&mut self, id: u64, student: &Student) -> Result<watch::Receiver<Place>, Full> {
        let own = || self.entries().filter(|entry| entry.student.client == student.client);
        let allowed = match student.client {
            Client::Id(_) => MAX_PLACES,
            Client::Unnamed(_) => MAX_PLACES_WITHOUT_ID,
        };
        if own().count() >= allowed {
            return Err(Full::Places(allowed));
        }
        if self.waiting.len() >= MAX_WAITING {
            return Err(Full::Queue);
        }
        let round = own().map(|entry| entry.round).fold(self.round, u64::max) + 1;
        let index = self.waiting.partition_point(|entry| entry.round <= round);
        let (place, receiver) = watch::channel(self.place(index + 1));
        let entry = Entry { id, student: student.clone(), round, since: Instant::now(), place };
        self.waiting.insert(index, entry);
        self.advance();
        Ok(receiver)
    }

    /// False if it is not here.
    pub fn remove(&mut self, id: u64) -> bool {
        let before = self.entries().count();
        self.running.retain(|entry| entry.id != id);
        self.waiting.retain(|entry| entry.id != id);
        self.advance();
        self.entries().count() < before
    }

    pub fn record_time(&mut self, time: Duration) {
        self.times.push_front(time);
        self.times.truncate(TIMED_JOBS);
    }

    /// How long it takes until this many more jobs have started.
    pub fn time_for(&self, jobs: usize) -> Option<Duration> {
        let mean = self.times.iter().sum::<Duration>().checked_div(self.times.len() as u32)?;
        Some(mean * jobs as u32 / self.slots as u32)
    }

    pub fn places_of(&self, client: &Client) -> Vec<Place> {
        let own = self.entries().filter(|entry| entry.student.client == *client);
        own.map(|entry| *entry.place.borrow()).collect()
    }

    pub fn jobs(&self) -> Vec<Job> {
        let job = |entry: &Entry| Job {
            id: entry.id,
            student: entry.student.label(),
            address: entry.student.address.to_string(),
            place: *entry.place.borrow(),
            seconds: entry.since.elapsed().as_secs(),
        };
        self.entries().map(job).collect()
    }

    fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.running.iter().chain(&self.waiting)
    }

    fn place(&self, position: usize) -> Place {
        let wait_seconds = self.time_for(position).map(|wait| wait.as_secs_f64().ceil() as u64);
        Place { lane: self.lane, position, wait_seconds }
    }

    fn advance(&mut self) {
        while self.running.len() < self.slots
            && let Some(index) = self.waiting.iter().position(|entry| self.may_start(entry))
        {
            let entry = Entry { since: Instant::now(), ..self.waiting.remove(index) };
            self.round = self.round.max(entry.round);
            entry.place.send_replace(self.place(0));
            self.running.push(entry);
        }
        for (index, entry) in self.waiting.iter().enumerate() {
            let place = self.place(index + 1);
            entry.place.send_if_modified(|told| std::mem::replace(told, place) != place);
        }
    }

    /// A job cannot be interrupted, so half the slots are kept from a student whose jobs never end.
    fn may_start(&self, entry: &Entry) -> bool {
        let own = self.running.iter().filter(|other| other.student.client == entry.student.client);
        own.count() < (self.slots / 2).max(1)
    }
}
