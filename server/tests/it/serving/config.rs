//! The config file and the environment, as the program reads them.

use shared::wire::ChatRequest;
use tempfile::{NamedTempFile, TempDir};

use super::mock::{Mock, says};
use super::running::{Running, serve};
use super::{assert_says, question};

fn file(text: &str) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    file
}

#[tokio::test]
async fn each_endpoint_of_a_windows_file_gets_its_own_key() {
    let mock = Mock::with(|_| says("Yes")).await;
    let url = &mock.url;
    let text = format!(
        "\u{feff}model = 'c'
         [[endpoint]]\nname = 'école'\nurl = '{url}/a'\nkey = 'secret-a'\nmodels = ['a']
         [[endpoint]]\nname = 'lab'\nurl = '{url}/b'\nkey_env = 'LAB_KEY'\nmodels = ['b', 'c']
         max_output_tokens = 99
         [[endpoint]]\nname = 'open'\nurl = '{url}/c'\nmodels = ['a']"
    );
    let config = file(&text.replace('\n', "\r\n"));
    let keys = [("LAB_KEY", "secret-b\r\n"), ("FSM_SCG_API_KEY", "secret-flag")];
    let server = Running::start(&["--config", config.path().to_str().unwrap()], &keys).await;

    let status = server.status().await;
    let shown = format!("{status:?} {}", server.stderr());
    assert!(!shown.contains("secret") && !shown.contains(url), "{shown}");
    let ids: Vec<_> = status.models.into_iter().map(|model| model.id).collect();
    assert_eq!(ids, ["lab:c", "lab:b", "école:a", "open:a"]);
    for model in [None, Some("école:a".into()), Some("open:a".into())] {
        server.ask(&ChatRequest { model, ..question("Hi") }).await.reply();
    }
    let sent = mock.seen().into_iter().map(|seen| {
        let key = seen.headers.get("authorization").map_or("no key", |key| key.to_str().unwrap());
        format!("{} {key} {}", &seen.path[..2], seen.body["max_tokens"])
    });
    let expected = ["/b Bearer secret-b 99", "/a Bearer secret-a 16384", "/c no key 16384"];
    assert_eq!(sent.collect::<Vec<_>>(), expected);
}

#[tokio::test]
async fn the_flag_takes_its_key_from_the_environment() {
    let mock = Mock::answering([says("Yes")]).await;
    let flags = ["--llm-url", &mock.url, "--model", "coder"];
    let server = Running::start(&flags, &[("FSM_SCG_API_KEY", "secret")]).await;
    assert_eq!(server.ask(&question("Hi")).await.reply().model, "coder");
    assert_eq!(mock.seen()[0].headers["authorization"], "Bearer secret");
}

#[tokio::test]
async fn a_faulty_file_is_explained_without_quoting_a_key() {
    let head = "[[endpoint]]\nname = 'a'\n";
    for (rest, said) in [
        ("url = 'http://localhost'\nkey = sk-secret", "line 4"),
        ("url = 'http://localhost'\nmodels = 'sk-secret'", "line 4: expected a sequence"),
        ("url = 'http://localhost'\napi_key = 'sk-secret'", "unknown field `api_key`"),
        ("url = 'http://localhost'\nkey_env = 'sk-secret'", "the key itself goes in key"),
        ("url = 'http://localhost'\nkey = '“sk-secret”'", "not ASCII"),
        ("url = 'http://me:sk-secret@localhost'", "password"),
        ("url = 'localhost:11434'", "must look like"),
        ("key = 'sk-secret'", "missing field `url`"),
        (&format!("url = 'http://localhost'\n{head}url = 'http://localhost'"), "two endpoints"),
    ] {
        let (config, folder) = (file(&format!("{head}{rest}")), TempDir::new().unwrap());
        let flags = ["--config", config.path().to_str().unwrap()];
        let output = serve(&folder, &flags, &[]).output().await.unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(2));
        assert!(!stderr.contains("secret"), "{stderr}");
        assert_says(stderr, said);
    }
}
