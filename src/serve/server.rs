//! Listens on this machine's own address, and gives each connection a task.

use std::convert::Infallible;
use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};

use super::folder::Folder;
use super::guard::Guard;
use super::lanes::Lanes;
use super::routes::{self, Site};
use crate::diagnostic::{Diagnostic, Result};

/// A browser keeps a page's stored work by port, so the usual one is tried first.
const USUAL_PORT: u16 = 6336;
const LONGEST_HEAD: usize = 64 << 10;
const PATIENCE: Duration = Duration::from_secs(60);

pub(crate) struct Server {
    listener: TcpListener,
    site: Arc<Site>,
}

impl Server {
    pub fn bind(folder: &Path, port: Option<u16>) -> Result<Self> {
        let folder = Folder::new(folder)?;
        let on = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = port.map_or_else(|| on(USUAL_PORT).or_else(|_| on(0)), on);
        let listener = listener.map_err(|error| {
            Diagnostic::error(format!(
                "cannot listen on port {}: {}",
                port.unwrap_or(0),
                error.kind()
            ))
            .help("choose another with `--port`, or use `--port 0` for any free one")
        })?;
        let site = Arc::new(Site {
            guard: Guard::new(listener.local_addr().map_err(cannot_start)?.port()),
            folder,
            lanes: Lanes::default(),
        });
        Ok(Self { listener, site })
    }

    /// With the secret of this run.
    pub fn address(&self) -> String {
        self.site.guard.address()
    }

    pub fn folder(&self) -> &Path {
        self.site.folder.root()
    }

    /// One thread serves every connection, since it only moves bytes.
    pub fn run(self) -> Result<Infallible> {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build();
        runtime
            .and_then(|it| it.block_on(self.accept()))
            .map_err(cannot_start)
    }

    async fn accept(self) -> io::Result<Infallible> {
        self.listener.set_nonblocking(true)?;
        let listener = tokio::net::TcpListener::from_std(self.listener)?;
        loop {
            let Ok((stream, _)) = listener.accept().await else {
                // Too many are open, most likely, and some will close.
                tokio::time::sleep(Duration::from_millis(50)).await;
                continue;
            };
            // Without this a short answer may wait 40 ms for company.
            let _ = stream.set_nodelay(true);
            let site = self.site.clone();
            let service = service_fn(move |request| routes::respond(site.clone(), request));
            let connection = http1::Builder::new()
                .timer(TokioTimer::new())
                .header_read_timeout(PATIENCE)
                .max_buf_size(LONGEST_HEAD)
                .serve_connection(TokioIo::new(stream), service);
            tokio::spawn(connection);
        }
    }
}

fn cannot_start(error: io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot start the server: {error}"))
}
