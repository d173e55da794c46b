//! The order in which a queue serves, with every student behind one address.

use std::time::Duration;

use futures::FutureExt;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use server::queue::{
    Client, MAX_PLACES, MAX_PLACES_WITHOUT_ID, MAX_WAITING, Queue, Student, Ticket,
};
use shared::wire::{Job, Lane};

use crate::serving::assert_says;

fn student(name: impl ToString) -> Student {
    let name = name.to_string();
    Student { client: Client::Id(name.clone()), name: Some(name), address: [192, 0, 2, 7].into() }
}

fn join(queue: &Queue, names: &str) -> Vec<Ticket> {
    names.chars().map(|name| queue.join(&student(name)).unwrap()).collect()
}

fn running(queue: &Queue) -> Vec<Job> {
    queue.jobs().into_iter().filter(|job| job.place.position == 0).collect()
}

#[test]
fn students_take_turns_however_many_requests_one_sent_first() {
    let queue = Queue::new(Lane::Model, 1);
    let _tickets = join(&queue, "aaaaabbc");
    let foretold: String = queue.jobs().into_iter().map(|job| job.student).collect();
    let served = std::iter::from_fn(|| running(&queue).pop().filter(|job| queue.cancel(job.id)));
    assert_eq!(served.map(|job| job.student).collect::<String>(), foretold);
    assert_eq!(foretold, "aabcabaa");
}

#[test]
fn jobs_that_never_end_leave_half_the_slots_to_others() {
    let queue = Queue::new(Lane::Tools, 4);
    let _tickets = join(&queue, "aaaaaabc");
    assert_eq!(running(&queue).into_iter().map(|job| job.student).collect::<String>(), "aabc");
}

#[test]
fn places_are_limited_for_one_student_and_for_all() {
    let queue = Queue::new(Lane::Tools, 1);
    let fill = |student: &Student| std::iter::from_fn(|| queue.join(student).ok()).collect();
    let own: Vec<_> = fill(&student("a"));
    assert_says(queue.join(&student("a")).err().unwrap().cause, "You have 6 requests");
    let unnamed: Vec<_> =
        fill(&Student { client: Client::Unnamed([192, 0, 2, 7].into()), ..student("") });
    assert_eq!((own.len(), unnamed.len()), (MAX_PLACES, MAX_PLACES_WITHOUT_ID));

    let _others: Vec<_> = (0..600).filter_map(|name| queue.join(&student(name)).ok()).collect();
    assert_eq!(queue.jobs().len(), 1 + MAX_WAITING);
    assert_says(queue.join(&student("late")).err().unwrap().cause, "The queue is full");
    drop(own);
    assert!(queue.join(&student("late")).is_ok());
}

#[test]
fn the_expected_wait_grows_with_the_position_once_a_job_has_been_timed() {
    let queue = Queue::new(Lane::Model, 1);
    let mut tickets: Vec<_> = (0..200).map(|name| queue.join(&student(name)).unwrap()).collect();
    let waits = || queue.jobs().into_iter().map(|job| job.place.wait_seconds).collect::<Vec<_>>();
    assert!(waits().iter().all(Option::is_none));
    let work = async {
        std::thread::sleep(Duration::from_millis(20));
        Ok(())
    };
    assert_eq!(tickets.remove(0).run(|_| {}, work).now_or_never(), Some(Ok(())));
    assert!(waits().is_sorted() && waits()[150] >= Some(3), "{:?}", waits());
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 64, ..Default::default()
    })]

    #[test]
    fn no_job_is_lost_and_none_waits_beside_a_slot_that_it_may_use(
        slots in 1..5usize,
        moves in prop::collection::vec((0..6u8, prop::option::weighted(0.4, 0..40usize)), 0..80),
    ) {
        let queue = Queue::new(Lane::Tools, slots);
        let mut tickets = Vec::new();
        for (name, leaver) in moves {
            match leaver.filter(|_| !tickets.is_empty()) {
                Some(index) => drop(tickets.remove(index % tickets.len())),
                None => tickets.extend(queue.join(&student(name)).ok()),
            }
            let (jobs, running) = (queue.jobs(), running(&queue));
            prop_assert!(jobs.len() == tickets.len() && running.len() <= slots);
            for (index, job) in jobs[running.len()..].iter().enumerate() {
                let own = running.iter().filter(|other| other.student == job.student).count();
                prop_assert!(running.len() == slots || own == (slots / 2).max(1));
                prop_assert_eq!(job.place.position, index + 1);
            }
        }
    }
}
