//! What a newcomer starts from: a commented scenario, and each game's sample sheets.

use std::path::Path;

use include_dir::{Dir, include_dir};

use crate::diagnostic::{Diagnostic, Result};
use crate::language::label_key;

pub(crate) const STARTER: &str = include_str!("starter.toml");

static SAMPLES: Dir = include_dir!("$CARGO_MANIFEST_DIR/samples");

pub(crate) struct Samples {
    pub game: String,
    /// Each CSV file by its name without the ending. The party is first.
    pub sheets: Vec<(String, &'static [u8])>,
}

impl Samples {
    /// In order of game.
    pub fn all() -> Vec<Self> {
        let of = |folder: &'static Dir<'static>| {
            let files = folder
                .files()
                .filter(|file| file.path().extension().is_some_and(|it| it == "csv"));
            let mut sheets: Vec<_> = files
                .map(|file| (stem(file.path()), file.contents()))
                .collect();
            sheets.sort_by_key(|(name, _)| name != "party");
            Self {
                game: stem(folder.path()),
                sheets,
            }
        };
        SAMPLES.dirs().map(of).collect()
    }

    pub fn of(game: &str) -> Result<Self> {
        let all = Self::all();
        let games: Vec<_> = all.iter().map(|it| it.game.clone()).collect();
        let found = all
            .into_iter()
            .find(|it| label_key(&it.game) == label_key(game));
        found.ok_or_else(|| {
            Diagnostic::error(format!("there is no sample sheet for `{game}`"))
                .suggest(game, &games)
                .help(format!("the games that have one are {}", games.join(", ")))
        })
    }
}

fn stem(path: &Path) -> String {
    path.file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}
