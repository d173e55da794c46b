//! The rates, for a class behind one address and on a clock that stands still.

use std::time::Instant;

use axum::http::HeaderMap;
use server::http::{AccessCode, Door, identify};
use server::queue::{
    ADDRESS_GUESS_RATE, CLIENT_GUESS_RATE, NEWCOMER_RATE, REQUEST_RATE, Student, UPLOAD_RATE,
};
use shared::wire::Access::{self, Teacher, Visitor};

use super::*;

const IN: Option<Access> = Some(Access::Student);

fn door(is_chosen: bool) -> Door {
    Door::new(Some(AccessCode { text: CODE.into(), is_chosen }), KEY.into())
}

fn caller(number: u32, code: &str) -> (HeaderMap, Student) {
    let mut headers = HeaderMap::new();
    headers.insert(header::ACCESS_CODE, code.parse().unwrap());
    headers.insert(header::CLIENT_ID, format!("browser-{number}").parse().unwrap());
    let student = identify(&headers, [192, 0, 2, 7].into()).unwrap();
    (headers, student)
}

/// `None` is a 429.
fn knock(door: &Door, number: u32, code: &str, now: Instant) -> Option<Access> {
    let (headers, student) = caller(number, code);
    door.access(&headers, &student, now).ok()
}

#[test]
fn one_browser_that_keeps_guessing_stops_only_itself() {
    let (door, now) = (door(true), Instant::now());
    let answered = (0..5_000).filter_map(|_| knock(&door, 0, "guess", now));
    assert_eq!(answered.collect::<Vec<_>>(), [Visitor; CLIENT_GUESS_RATE.burst as usize]);
    assert_eq!(knock(&door, 0, CODE, now), None);
    assert_eq!(knock(&door, 1, CODE, now), IN);
    assert_eq!(knock(&door, 0, CODE, now + CLIENT_GUESS_RATE.every), IN);
}

#[test]
fn a_guesser_who_changes_ids_is_stopped_and_the_class_goes_on() {
    for is_chosen in [true, false] {
        let (door, now) = (door(is_chosen), Instant::now());
        assert_eq!(knock(&door, 0, CODE, now), IN);
        let answered = (2..5_000).filter_map(|number| knock(&door, number, "guess", now));
        assert_eq!(answered.count(), ADDRESS_GUESS_RATE.burst as usize);
        assert_eq!((knock(&door, 0, CODE, now), knock(&door, 1, KEY, now)), (IN, Some(Teacher)));
        assert_eq!(knock(&door, 1, CODE, now), IN.filter(|_| !is_chosen));
        assert_eq!(knock(&door, 1, CODE, now + ADDRESS_GUESS_RATE.every), IN);
    }
}

#[test]
fn new_ids_requests_and_uploads_each_have_a_rate() {
    let (door, now) = (door(false), Instant::now());
    let admitted = (0..5_000).filter_map(|number| knock(&door, number, CODE, now));
    assert_eq!(admitted.count(), NEWCOMER_RATE.burst as usize);
    assert_eq!(knock(&door, 0, CODE, now), IN);

    for (_, student) in [caller(0, CODE), caller(1, CODE)] {
        let requests = (0..5_000).filter(|_| door.count_request(&student, now).is_ok());
        assert_eq!(requests.count(), REQUEST_RATE.burst as usize);
        let mebibytes = (0..5_000).filter(|_| door.count_upload(&student, 1 << 20, now).is_ok());
        assert_eq!(mebibytes.count(), UPLOAD_RATE.burst as usize >> 10);
    }
}
