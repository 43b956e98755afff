//! The command itself, and what the server refuses.

use std::process::Command;

use super::*;

fn get_with(server: &Server, path: &str, headers: &str) -> (u16, String) {
    let response = server.raw(format!("GET {path} HTTP/1.0\r\n{headers}\r\n").as_bytes());
    (response.status, response.text())
}

#[test]
fn the_first_line_is_an_address_on_this_machine_with_a_new_secret() {
    let ((_folder, first), (_other, second)) = (serve(&[]), serve(&[]));
    assert!(first.host.starts_with("127.0.0.1:"));
    assert_eq!(first.base.len(), 34);
    assert_ne!(first.base, second.base);
    assert_eq!(
        first.get("api/about").json()["version"],
        env!("CARGO_PKG_VERSION")
    );
}

#[test]
fn a_missing_folder_and_a_taken_port_are_refused() {
    let (folder, server) = serve(&[]);
    folder
        .run(&["serve", "nowhere"])
        .refuses("there is no folder `nowhere`");
    let port = server.host.split_once(':').unwrap().1;
    folder
        .run(&["serve", "--port", port])
        .refuses("cannot listen on port")
        .says("--port 0");
}

#[cfg(target_os = "linux")]
#[test]
fn the_browser_is_given_the_address() {
    use std::os::unix::fs::PermissionsExt;
    let folder = Folder::with(&[("xdg-open", "#!/bin/sh\necho \"$1\" > opened\n")]);
    std::fs::set_permissions(folder.path("xdg-open"), PermissionsExt::from_mode(0o755)).unwrap();
    assert!(
        Command::new("mkfifo")
            .arg(folder.path("opened"))
            .status()
            .unwrap()
            .success()
    );
    let server = Server::of(
        folder
            .command(&["serve", "--port", "0"])
            .env("PATH", folder.path("")),
    );
    assert_eq!(
        folder.read("opened"),
        format!("http://{}{}\n", server.host, server.base)
    );
}

#[test]
fn only_the_secret_opens_any_route() {
    let (_folder, server) = serve(&[]);
    let host = format!("Host: {}\r\n", server.host);
    let secret = server.base.trim_matches('/');
    let wrong = [
        format!("/{}/", "0".repeat(32)),
        format!("/{}/", &secret[..31]),
        format!("/{secret}0/"),
    ];
    for path in ["/", "/api/about", "/index.html"]
        .into_iter()
        .chain(wrong.iter().map(|it| &**it))
    {
        let (status, text) = get_with(&server, path, &host);
        assert_eq!(status, 403, "{path}");
        assert!(text.contains("lacks the secret") && !text.contains(secret));
    }
    assert_eq!(get_with(&server, &server.base, &host).0, 200);
    assert_eq!(get_with(&server, &format!("/{secret}"), &host).0, 307);
}

#[test]
fn a_foreign_host_or_origin_is_refused_even_with_the_secret() {
    let (_folder, server) = serve(&[]);
    let (own, port) = (&server.host, server.host.split_once(':').unwrap().1);
    for (headers, reason) in [
        (String::new(), "Host"),
        (format!("Host: example.test:{port}\r\n"), "Host"),
        (format!("Host: 127.0.0.1.example.test:{port}\r\n"), "Host"),
        ("Host: 127.0.0.1:1\r\n".to_owned(), "Host"),
        (format!("Host: {own}\r\nHost: example.test\r\n"), "Host"),
        (
            format!("Host: {own}\r\nOrigin: http://example.test\r\n"),
            "Origin",
        ),
        (
            format!("Host: {own}\r\nOrigin: http://127.0.0.1:1\r\n"),
            "Origin",
        ),
        (format!("Host: {own}\r\nOrigin: null\r\n"), "Origin"),
    ] {
        let (status, text) = get_with(&server, &server.base, &headers);
        assert_eq!(status, 403, "{headers}");
        assert!(text.contains(reason), "{text}");
    }
    for host in [own.clone(), format!("localhost:{port}")] {
        let headers = format!("Host: {host}\r\nOrigin: http://{host}\r\n");
        assert_eq!(get_with(&server, &server.base, &headers).0, 200);
    }
}

#[test]
fn the_page_is_embedded_and_under_a_strict_policy() {
    let (_folder, server) = serve(&[("secret.css", "mine")]);
    for (path, kind) in [
        ("", "text/html"),
        ("report.css", "text/css"),
        ("icon.svg", "image/svg+xml"),
    ] {
        let response = server.get(path);
        assert!(response.header("content-type").unwrap().starts_with(kind));
        let policy = response.header("content-security-policy").unwrap();
        assert!(
            policy.starts_with("default-src 'none'") && policy.contains("frame-ancestors 'none'")
        );
        assert!(!policy.contains("unsafe") && !policy.contains("http"));
        assert_eq!(response.header("x-content-type-options"), Some("nosniff"));
        assert_eq!(response.header("access-control-allow-origin"), None);
    }
    for path in [
        "secret.css",
        "../Cargo.toml",
        "../../src/report/html/style.css",
        "api/ask",
    ] {
        assert_eq!(server.get(path).status, 404, "{path}");
    }
    assert_eq!(server.send("DELETE", "api/save", b"").status, 405);
}

#[test]
fn a_large_or_malformed_request_is_refused() {
    let (_folder, server) = serve(&[]);
    let head = |length: &str| {
        format!(
            "POST {}api/ask HTTP/1.1\r\nHost: {}\r\nConnection: close\r\n{length}\r\n\r\n",
            server.base, server.host
        )
    };
    let declared = server.raw(head("Content-Length: 16777217").as_bytes());
    assert_eq!(declared.status, 413);
    assert!(declared.text().contains("limit of 16 MB"));
    let undeclared = head("Transfer-Encoding: chunked") + "1000001\r\n" + &" ".repeat(0x100_0001);
    assert_eq!(server.raw(undeclared.as_bytes()).status, 413);
    let unknown =
        json!({ "lane": "a", "question": { "view": "odds", "rolls": ["d6"], "sede": "1" } });
    for body in [String::new(), "[".repeat(100_000), unknown.to_string()] {
        let response = server.send("POST", "api/ask", body.as_bytes());
        assert_eq!(response.status, 400);
        assert!(response.text().contains("cannot be read"));
    }
}

#[test]
fn nothing_outside_the_folder_is_read_or_written() {
    let folder = Folder::with(&[
        ("outside/own.toml", "measure = { x = 'd6' } # PRIVATE"),
        ("outside/own.rules", "PRIVATE"),
        ("outside/own.csv", "PRIVATE\n1"),
        ("served/fine.toml", "measure = { x = 'd6' }"),
    ]);
    let mut ways = vec!["../outside/own".to_owned(), "../outside/missing".to_owned()];
    ways.push(folder.path("outside/own").display().to_string());
    #[cfg(unix)]
    {
        let link = |to: &str, name: &str| {
            std::os::unix::fs::symlink(folder.path(to), folder.path(name)).unwrap()
        };
        link("outside", "served/door");
        for ending in ["toml", "rules", "csv"] {
            link(
                &format!("outside/own.{ending}"),
                &format!("served/link.{ending}"),
            );
            link(
                &format!("outside/new.{ending}"),
                &format!("served/dangling.{ending}"),
            );
        }
        ways.extend(["door/own", "door/missing", "link", "dangling"].map(String::from));
    }
    let (before, server) = (
        folder.files("outside"),
        Server::start(&folder.path("served")),
    );
    let with = |keys: String| json!({ "view": "scenario", "name": "a.toml", "files": { "a.toml": keys + "\nmeasure = { x = 'd6' }" } });
    let fine =
        |key: &str, value: Value| json!({ "view": "scenario", "name": "fine.toml", key: value });
    for way in ways {
        let replies = [
            server.answer(&json!({ "view": "scenario", "name": format!("{way}.toml") })),
            server.answer(&with(format!("use = '{way}.rules'"))),
            server.answer(&with(format!(
                "variant = [{{ name = 'a', use = '{way}.rules' }}]"
            ))),
            server.answer(&with(format!("params = {{ party = '{way}.csv' }}"))),
            server.answer(&fine("use", json!([format!("{way}.rules")]))),
            server.answer(&fine("set", json!({ "party": format!("{way}.csv") }))),
            server
                .post("api/open", json!({ "name": format!("{way}.toml") }))
                .json(),
            save(&server, &rolls(&["d6"]), &format!("{way}.toml")),
            save(
                &server,
                &fine("files", json!({ format!("{way}.rules"): "" })),
                "copy.toml",
            ),
        ];
        for reply in replies {
            assert_refused(&reply, "outside the folder");
            assert!(!reply.to_string().contains("PRIVATE"));
        }
    }
    let listed = server.get("api/scenarios").json();
    assert_eq!(
        items(&listed["scenarios"])
            .iter()
            .filter(|it| it["bundled"] == false)
            .count(),
        1
    );
    assert_eq!(listed["rules"], json!([]));
    assert_eq!(folder.files("outside"), before);
}

#[cfg(unix)]
#[test]
fn a_link_inside_the_folder_is_followed_and_a_pipe_is_not_waited_for() {
    let (folder, server) = serve(&[("real.toml", "measure = { x = 'd6' }\ntrials = 100")]);
    std::os::unix::fs::symlink("real.toml", folder.path("link.toml")).unwrap();
    assert!(
        Command::new("mkfifo")
            .arg(folder.path("pipe.toml"))
            .status()
            .unwrap()
            .success()
    );
    let answer = |name| server.answer(&json!({ "view": "scenario", "name": name }));
    assert_eq!(answer("link.toml")["trials"], 100);
    assert_refused(&answer("pipe.toml"), "not an ordinary file");
}

fn endless(lane: &str, serial: u64) -> Value {
    let question =
        json!({ "view": "odds", "rolls": ["d6"], "engine": "every-die", "trials": "1000000000M" });
    json!({ "lane": lane, "serial": serial, "question": question })
}

#[test]
fn neither_a_heavy_question_nor_a_stalled_client_holds_up_the_next() {
    let (_folder, server) = serve(&[]);
    let half = format!(
        "POST {}api/ask HTTP/1.1\r\nHost: {}\r\nContent-Length: 9\r\n\r\n{{",
        server.base, server.host
    );
    let _stalled: Vec<_> = (0..50)
        .flat_map(|_| [server.connect(b"GET /"), server.connect(half.as_bytes())])
        .collect();
    let _unread = ["a", "b", "c"].map(|lane| server.post("api/ask", endless(lane, 1)));
    assert_has(&server.answer(&rolls(&["2d6"]))["summary"], "mean 7,");
}

#[test]
fn a_newer_question_cancels_the_older_in_its_lane_and_never_the_reverse() {
    let (_folder, server) = serve(&[]);
    let older = server.post("api/ask", endless("a", 2));
    let overtaken = server.post("api/ask", endless("a", 1));
    assert_eq!(overtaken.lines().last().unwrap()["type"], "cancelled");
    let newer = server.post(
        "api/ask",
        json!({ "lane": "a", "serial": 3, "question": rolls(&["d6"]) }),
    );
    assert_eq!(newer.lines().last().unwrap()["final"], true);
    assert_eq!(older.lines().last().unwrap()["type"], "cancelled");
}

#[cfg(target_os = "linux")]
#[test]
fn work_stops_when_its_client_goes_away() {
    let (_folder, server) = serve(&[]);
    let threads = || {
        std::fs::read_dir(format!("/proc/{}/task", server.process.id()))
            .unwrap()
            .count()
    };
    server.get("api/about").json();
    let idle = threads();
    let mut lines = server.post("api/ask", endless("a", 1)).lines();
    lines.find(|line| line["type"] == "answer").unwrap();
    assert!(threads() > idle + 1);
    drop(lines);
    // The thread that took the request waits a while for another.
    let mut polls =
        (0..6_000).inspect(|_| std::thread::sleep(std::time::Duration::from_millis(10)));
    assert!(polls.any(|_| threads() <= idle + 1));
}

#[test]
fn users_text_stays_text_and_no_fragment_needs_an_inline_style() {
    let scenario = r#"
        title = "<script>t</script>"
        trials = 100
        sweep = { who = ['<img src=x onerror=a>', '" style="background:red'], n = "1..3" }
        measure = { x = { value = "d6 > n or who == 'a'", label = "</svg><script>l</script>" } }
    "#;
    let (_folder, server) = serve(&[]);
    let name = "a\"<b>.toml";
    let answer =
        server.answer(&json!({ "view": "scenario", "name": name, "files": { name: scenario } }));
    assert_has(&answer["tables"], "&lt;img");
    assert_has(&answer["tables"], "data-shade=\"#");
    for markup in [
        &answer["summary"],
        &answer["tables"],
        &answer["rules"],
        &answer["charts"][0]["svg"],
    ] {
        for part in ["<script", "<img", "<style", "style=\"", "href=\""] {
            assert!(!text(markup).contains(part), "{part} in {markup}");
        }
    }
    let file = server.post(
        "api/download",
        json!({ "result": answer["result"], "format": "csv" }),
    );
    assert_eq!(file.header("x-file-name"), Some("a--b-.csv"));
}
