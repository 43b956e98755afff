//! The server behind `oddsmith serve`.
//!
//! `server` accepts connections, `guard` refuses what is not from the page, and `routes` hands each request to
//! threads of its own. `question` is what the page asks, and `posed` makes it the scenario, flags and files that
//! a command would have had. From there on the code is the command line's, and so the figures are too.

mod answer;
mod assets;
mod catalogue;
mod controls;
mod download;
mod export;
mod folder;
mod grids;
mod guard;
mod job;
mod lanes;
mod posed;
mod problems;
mod question;
mod reply;
mod roll_values;
mod routes;
mod save;
mod server;
mod story;
mod workspace;

pub(crate) use server::Server;
