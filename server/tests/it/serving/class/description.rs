//! The OpenAPI description and the manual, against what the server does.

use serde_json::Value;

use super::*;

#[tokio::test]
async fn each_described_route_exists_needs_what_it_says_and_is_in_the_manual() {
    let model = Mock::answering([]).await;
    let server = class(&model, &[]).await;
    let description: Value = answer(server.request(Method::GET, "api/openapi.json")).await;
    let mut rows = Vec::new();
    for (path, operations) in description["paths"].as_object().unwrap() {
        for (method, operation) in operations.as_object().unwrap() {
            let method: Method = method.to_uppercase().parse().unwrap();
            let mut is_locked = Vec::new();
            for code in ["", CODE, KEY] {
                let request = server.request(method.clone(), &path[1..].replace("{id}", "1"));
                let response = request.header(header::ACCESS_CODE, code).send().await.unwrap();
                assert_ne!(response.status(), 405);
                is_locked.push(response.status() == 401);
                assert!(!response.text().await.unwrap().contains("nothing at this address"));
            }
            let who = match is_locked[..] {
                [false, false, false] => "anyone",
                [true, false, false] => "student",
                [true, true, false] => "teacher",
                _ => panic!("{method} {path}: {is_locked:?}"),
            };
            let scheme = operation["security"][0].as_object().unwrap().keys().next();
            assert_eq!(scheme.map_or("anyone", String::as_str), who);
            rows.push(format!("| `{method} {}` | {who} |", &path[1..]));
        }
    }
    let manual = include_str!("../../../../../docs/http-api.md");
    for row in &rows {
        assert!(manual.contains(row), "{row}");
    }
    let is_route = |line: &&str| {
        ["anyone", "student", "teacher"].iter().any(|who| line.contains(&format!("` | {who} |")))
    };
    assert_eq!(manual.lines().filter(is_route).count(), rows.len());
    assert!(model.seen().is_empty());
}
