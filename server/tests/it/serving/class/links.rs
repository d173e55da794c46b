//! Short links, and the database that holds them.

use std::os::unix::fs::PermissionsExt;

use futures::{StreamExt, stream};
use rustix::process::Signal;
use server::store::{self, Deleter, Deletion, LINKS_A_PAGE, NewLink, Store};
use shared::link::MAX_BUNDLE_BYTES;
use shared::wire::{LinkList, Tokens};

use super::*;
use crate::serving::assert_says;

fn at(server: &Running, method: Method, link: &CreatedLink) -> RequestBuilder {
    server.request(method, &format!("api/links/{}", link.id))
}

async fn text_of(server: &Running, link: &CreatedLink) -> String {
    at(server, Method::GET, link).send().await.unwrap().text().await.unwrap()
}

#[tokio::test]
async fn anyone_reads_a_link_and_only_its_author_or_the_teacher_deletes_it() {
    let server = class(&Mock::answering([]).await, &[]).await;
    let text = file("Dépôt <b>", "A secret plan");
    let (own, other) = (server.share(&text).await, server.share(&format!("\u{feff}{text}")).await);
    assert_eq!([text_of(&server, &own).await, text_of(&server, &other).await], [&*text; 2]);
    let list: LinkList = answer(server.teacher(Method::GET, "api/teacher/links")).await;
    let listed = list.links.iter().map(|it| (&it.id, &*it.title, it.author.as_deref(), it.bytes));
    let expected = [&other.id, &own.id].map(|id| (id, "Dépôt <b>", Some("Ada"), text.len() as u64));
    assert_eq!(listed.collect::<Vec<_>>(), expected);

    let path = server.folder.path().join(store::FILE_NAME);
    let holds = |part: &str| String::from_utf8_lossy(&std::fs::read(&path).unwrap()).contains(part);
    assert!(holds("A secret plan") && !holds(&own.delete_token));
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o077, 0);

    let delete = |link| at(&server, Method::DELETE, link);
    assert_refused(delete(&own).header(header::ACCESS_CODE, CODE), 403, "Only its author").await;
    let with_own_token = |link| delete(link).header(header::DELETE_TOKEN, &own.delete_token);
    assert_refused(with_own_token(&other), 403, "Only its author").await;
    assert_eq!(status_of(with_own_token(&own)).await, 204);
    assert_eq!(status_of(delete(&other).header(header::ACCESS_CODE, KEY)).await, 204);
    assert_refused(at(&server, Method::GET, &own), 404, "It was deleted").await;
    assert_refused(server.request(Method::GET, "api/links/%FF"), 404, "no such link").await;
    assert!(!holds("A secret plan"));
}

#[tokio::test]
async fn slow_readers_of_a_large_link_are_bounded_and_keep_no_small_one_from_opening() {
    let server = class(&Mock::answering([]).await, &[]).await;
    let small = file("Small", "");
    let large = server.share(&(small.clone() + &" ".repeat(MAX_BUNDLE_BYTES - small.len()))).await;
    let mut unread = Vec::new();
    for _ in 0..2 * server::queue::MAX_DOWNLOAD_MIB / (MAX_BUNDLE_BYTES >> 20) {
        unread.push(at(&server, Method::GET, &large).send().await.unwrap());
    }
    assert!(unread.iter().any(|it| it.status() == 429 && it.headers().contains_key("retry-after")));
    assert_eq!(text_of(&server, &server.share(&small).await).await, small);
    for response in unread {
        response.bytes().await.unwrap();
    }
    assert_eq!(text_of(&server, &large).await.len(), MAX_BUNDLE_BYTES);
}

#[tokio::test]
async fn every_acknowledged_link_survives_a_kill_in_the_middle_of_writing() {
    let model = Mock::answering([]).await;
    let mut server = class(&model, &[]).await;
    let write = |number: usize| {
        let text = file(&number.to_string(), &"x".repeat(20_000));
        let request = server.student("Ada", Method::POST, "api/links").body(text.clone());
        async move { (answer::<CreatedLink>(request).await, text) }
    };
    let writes = stream::iter((0..200).map(write).collect::<Vec<_>>());
    let mut writes = writes.buffer_unordered(8);
    let acknowledged: Vec<_> = writes.by_ref().take(20).collect().await;
    server.stop(Signal::KILL).await;

    let server = class_in(server.folder, &model, &[]).await;
    for (link, text) in acknowledged {
        assert_eq!(text_of(&server, &link).await, text);
    }
    server.share(&file("After", "")).await;
}

#[tokio::test]
async fn a_bad_file_a_large_one_and_a_full_store_are_each_refused() {
    let server = class(&Mock::answering([]).await, &["--store-mib", "1"]).await;
    let post = |body: Vec<u8>| server.student("Ada", Method::POST, "api/links").body(body);
    let large = file("Large", &"x".repeat(600_000));
    for (body, words) in [
        (&b"{}"[..], "no draft or run"),
        (&large.as_bytes()[..100], "cut off"),
        (br#"{"fsmScgShared": 99}"#, "newer version"),
        (b"\xff\xfe{\0}\0", "not UTF-8"),
    ] {
        assert_refused(post(body.into()), 422, words).await;
    }
    assert_refused(post(vec![b' '; MAX_BUNDLE_BYTES + 1]), 413, "larger than 8 MiB").await;

    let link = server.share(&large).await;
    assert_refused(post(large.clone().into()), 507, "store is full (1 MiB)").await;
    assert_eq!(text_of(&server, &link).await, large);
    let used = server.overview().await.store;
    assert!(used.links == 1 && (600_000..used.max_bytes).contains(&used.bytes), "{used:?}");
    status_of(at(&server, Method::DELETE, &link).header(header::ACCESS_CODE, KEY)).await;
    server.share(&large).await;
}

#[tokio::test]
async fn links_are_listed_a_page_at_a_time() {
    let folder = TempDir::new().unwrap();
    let store = Store::open(folder.path(), u64::MAX).unwrap();
    let mut ids = Vec::new();
    for _ in 0..=LINKS_A_PAGE {
        ids.insert(0, store.add_link(NewLink::default()).await.unwrap().id);
    }
    let first = store.list_links(None).await.unwrap();
    let second = store.list_links(first.next).await.unwrap();
    assert_eq!((first.links.len(), second.next), (LINKS_A_PAGE, None));
    assert!(first.links.iter().chain(&second.links).map(|link| &link.id).eq(&ids));
}

/// The sample is frozen: a later schema must open it as it is.
#[tokio::test]
async fn a_database_of_version_1_opens_and_a_newer_or_damaged_one_is_left_alone() {
    let sample = include_bytes!("store-1.sqlite");
    let folder = TempDir::new().unwrap();
    let path = folder.path().join(store::FILE_NAME);
    std::fs::write(&path, sample).unwrap();
    let store = Store::open(folder.path(), u64::MAX).unwrap();
    let id = || "tuqgbg2swgjpa2ffsbvx".to_owned();
    let document = String::from_utf8(store.document(id()).await.unwrap().unwrap()).unwrap();
    assert_eq!(Bundle::read(&document).unwrap().title(), "Dépôt");
    assert_eq!(store.preview(id()).await.unwrap().unwrap().description, "Hold a deposit.");
    assert_eq!(store.secrets(false).await.unwrap().access_code, "duv3-xwfu-3vns");
    assert_eq!(store.tokens().await.unwrap(), Tokens { spent: 0, cap: Some(5000) });
    let author = Deleter::Author("um36qhfkup3gwnbr2k2r".into());
    assert_eq!(store.delete_link(id(), author).await.unwrap(), Deletion::Done);
    drop(store);

    const LAST_BYTE_OF_THE_VERSION: usize = 63;
    let mut newer = sample.to_vec();
    newer[LAST_BYTE_OF_THE_VERSION] = 99;
    for (bytes, words) in [(newer, "a newer FSM-SCG"), (vec![b'x'; 4096], "not a database")] {
        std::fs::write(&path, &bytes).unwrap();
        assert_says(format!("{:#}", Store::open(folder.path(), 0).err().unwrap()), words);
        assert_eq!(std::fs::read(&path).unwrap(), bytes);
    }
}
