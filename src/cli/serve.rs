//! `oddsmith serve`: a page with live answers, on this machine alone.

use std::path::PathBuf;

use super::outcome::Outcome;
use super::output;
use crate::serve::Server;

/// Open a page in your browser, where changing a number moves the chart
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The one folder that the page may read and save files in
    #[arg(default_value = ".")]
    folder: PathBuf,

    /// The port to listen on, or 0 for any free one [default: 6336, or any free one if that is taken]
    #[arg(long, value_name = "N", overrides_with = "port")]
    port: Option<u16>,

    /// Only print the address, and open no browser
    #[arg(long, overrides_with = "no_open")]
    no_open: bool,
}

const EXAMPLES: &str = "\
Examples:
  oddsmith serve
  oddsmith serve campaign --port 8000 --no-open";

pub(super) fn execute(args: &Args) -> Outcome {
    let server = Server::bind(&args.folder, args.port)?;
    let address = server.address();
    output::print(&format!("{address}\n"))?;
    output::say(&format!(
        "The page may read and save files in {}. Press Ctrl-C to stop.",
        server.folder().display()
    ));
    if !args.no_open {
        // Some launchers last as long as the browser does.
        std::thread::spawn(move || {
            if open::that(&address).is_err() {
                output::say("No browser could be opened: paste the address above into yours.");
            }
        });
    }
    match server.run()? {}
}
