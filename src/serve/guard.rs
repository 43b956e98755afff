//! Keeps out every page but ours.
//!
//! Any page in the browser can send requests to this port. It cannot know the secret, which starts every path.
//! `Origin` gives it away too, and `Host` does if it has pointed a name of its own at this machine.

use hyper::Request;
use hyper::header::{HOST, ORIGIN};

pub(super) struct Guard {
    port: u16,
    secret: String,
}

impl Guard {
    pub fn new(port: u16) -> Self {
        let secret = format!("{:032x}", rand::random::<u128>());
        Self { port, secret }
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.secret)
    }

    /// The path after the secret, or why the request is refused.
    pub fn admit<'r, B>(&self, request: &'r Request<B>) -> Result<&'r str, &'static str> {
        let values = |name| {
            request
                .headers()
                .get_all(name)
                .iter()
                .map(|it| it.to_str().unwrap_or_default())
        };
        let mut hosts = values(HOST).chain(request.uri().authority().map(|it| it.as_str()));
        if values(HOST).count() != 1 || !hosts.all(|host| self.is_own(host)) {
            return Err(
                "This server answers only at 127.0.0.1, and the Host of this request is another.",
            );
        }
        if !values(ORIGIN).all(|it| {
            it.strip_prefix("http://")
                .is_some_and(|host| self.is_own(host))
        }) {
            return Err(
                "This server answers only its own page, and the Origin of this request is another.",
            );
        }
        let path = request.uri().path().strip_prefix('/').unwrap_or_default();
        let (secret, rest) = path.split_at(path.find('/').unwrap_or(path.len()));
        match self.is_secret(secret) {
            true => Ok(rest),
            false => Err(
                "This address lacks the secret of this run. Use the whole address that `oddsmith serve` printed.",
            ),
        }
    }

    fn is_own(&self, host: &str) -> bool {
        let (name, port) = host.rsplit_once(':').unwrap_or((host, "80"));
        (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost"))
            && port == self.port.to_string()
    }

    /// It takes as long however much of a guess is right.
    fn is_secret(&self, guess: &str) -> bool {
        let pairs = guess.bytes().zip(self.secret.bytes());
        guess.len() == self.secret.len() && pairs.fold(0, |wrong, (a, b)| wrong | (a ^ b)) == 0
    }
}
