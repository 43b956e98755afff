//! Starts `oddsmith serve`, and asks it as the page would. The benchmark shares this file.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

/// Only so that a test fails in place of hanging.
const PATIENCE: Duration = Duration::from_secs(600);

pub struct Server {
    pub process: Child,
    /// `127.0.0.1:PORT`.
    pub host: String,
    /// `/SECRET/`.
    pub base: String,
}

pub struct Response {
    pub status: u16,
    head: String,
    body: BufReader<TcpStream>,
}

impl Server {
    pub fn start(folder: &Path) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_oddsmith"));
        Self::of(
            command
                .arg("serve")
                .arg(folder)
                .args(["--port", "0", "--no-open"]),
        )
    }

    pub fn of(command: &mut Command) -> Self {
        let mut process = command
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut line = String::new();
        BufReader::new(process.stdout.as_mut().unwrap())
            .read_line(&mut line)
            .unwrap();
        let address = line.trim_end().strip_prefix("http://").expect(&line);
        let (host, base) = address.split_at(address.find('/').unwrap());
        Self {
            process,
            host: host.to_owned(),
            base: base.to_owned(),
        }
    }

    /// Sends these bytes and nothing more.
    pub fn connect(&self, request: &[u8]) -> TcpStream {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        // A request that is refused may not be read to its end.
        let _ = stream.write_all(request);
        stream
    }

    pub fn raw(&self, request: &[u8]) -> Response {
        let (mut body, mut head) = (BufReader::new(self.connect(request)), String::new());
        while !head.ends_with("\r\n\r\n") {
            assert!(body.read_line(&mut head).unwrap() > 0, "no answer");
        }
        Response {
            status: head[9..12].parse().unwrap(),
            head,
            body,
        }
    }

    /// In HTTP/1.0, whose bodies come as they are and end with the connection.
    pub fn send(&self, method: &str, path: &str, body: &[u8]) -> Response {
        let (host, base, length) = (&self.host, &self.base, body.len());
        let head = format!(
            "{method} {base}{path} HTTP/1.0\r\nHost: {host}\r\nContent-Length: {length}\r\n\r\n"
        );
        self.raw(&[head.as_bytes(), body].concat())
    }

    pub fn get(&self, path: &str) -> Response {
        self.send("GET", path, b"")
    }

    pub fn post(&self, path: &str, body: Value) -> Response {
        self.send("POST", path, body.to_string().as_bytes())
    }

    pub fn ask(&self, question: &Value) -> Response {
        self.post("api/ask", json!({ "lane": "test", "question": question }))
    }

    /// The last line of the answer.
    pub fn answer(&self, question: &Value) -> Value {
        self.ask(question).lines().last().unwrap()
    }

    /// A night of a game's samples: its party, against each of its other sheets.
    pub fn sample_night(&self, game: &str) -> Value {
        let games = self.get("api/games").json();
        let game = games["games"]
            .as_array()
            .unwrap()
            .iter()
            .find(|it| it["name"] == game)
            .unwrap();
        let (party, foes) = game["samples"].as_array().unwrap().split_first().unwrap();
        let foes = foes
            .iter()
            .map(|it| json!({ "name": it["name"], "foes": it["grid"] }));
        json!({ "view": "night", "game": game["name"], "party": party["grid"], "encounters": foes.collect::<Vec<_>>() })
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

impl Response {
    pub fn header(&self, name: &str) -> Option<&str> {
        let mut lines = self.head.lines();
        lines.find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
    }

    pub fn bytes(mut self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.body.read_to_end(&mut bytes).unwrap();
        bytes
    }

    pub fn text(self) -> String {
        String::from_utf8(self.bytes()).unwrap()
    }

    pub fn json(self) -> Value {
        let (status, text) = (self.status, self.text());
        assert_eq!(status, 200, "{text}");
        serde_json::from_str(&text).unwrap()
    }

    /// Each as it comes.
    pub fn lines(self) -> impl Iterator<Item = Value> {
        assert_eq!(self.status, 200);
        self.body
            .lines()
            .map(|line| serde_json::from_str(&line.unwrap()).unwrap())
    }
}
