//! `oddsmith fight`: a party's sheet and a sheet for each encounter, to the odds of the whole night.

use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::flags::RunFlags;
use super::outcome::{Outcome, Status};
use super::trace::Telling;
use super::{interrupt, output, pipeline};
use crate::diagnostic::{Diagnostic, Result};
use crate::findings::Verb;
use crate::phrases::portable;
use crate::report;
use crate::scenario::copy::{self, File};
use crate::scenario::{self, Files, NightFile, Overrides, night};
use crate::study::Thoroughness;

/// Check a night of fights, straight from your spreadsheets
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[group(id = "fight")]
pub(super) struct Args {
    /// dresden, vtm, rice, nwod, gurps, srd5, or a .rules file or folder with `encounter` and `recover`
    game: String,

    /// The heroes: a .csv, .xlsx or .ods file (`oddsmith new party.csv --for GAME` writes one to fill in)
    party: PathBuf,

    /// A file for each encounter, in order, or a workbook with a sheet for each
    #[arg(required = true)]
    foes: Vec<PathBuf>,

    /// What the party gets between encounters
    #[arg(
        long,
        default_value = "none",
        ignore_case = true,
        overrides_with = "rest"
    )]
    rest: Rest,

    /// Tell one night as play, in place of the odds
    #[arg(long)]
    story: bool,

    /// Tell a night that ends with this holding, such as night.Morgan.dead
    #[arg(long, value_name = "CONDITION", allow_hyphen_values = true)]
    until: Option<String>,

    /// Also write the night as a scenario file, to edit and `run`. Nothing is ever overwritten
    #[arg(long, value_name = "FILE", overrides_with = "save")]
    save: Option<PathBuf>,

    #[command(flatten)]
    pub flags: RunFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum Rest {
    /// Wounds, and all that was spent, carry over
    None,
    /// Each game's page says what this gives back
    Short,
    /// All who are alive are restored
    Full,
}

const EXAMPLES: &str = "\
By default it rolls until each chance is within half a point.

Examples:
  oddsmith fight dresden party.csv ghouls.csv boss.csv
  oddsmith fight srd5 party.csv dungeon.xlsx --rest short --save tonight.toml
  oddsmith fight srd5 party.csv ogres.csv --set ogres.Ogre.count=3
  oddsmith fight vtm coterie.csv sabbat.csv --until night.Rook.dead";

/// Of the report's folder.
const NAME: &str = "fight";

pub(super) fn execute(args: Args) -> Outcome {
    if scenario::names_a_roster(&args.game) {
        let message = format!("the game comes first, and `{}` is a sheet", args.game);
        return Err(Diagnostic::error(message)
            .help("name one before the sheets, as in `oddsmith fight dresden party.csv ghouls.csv`")
            .into());
    }
    let (files, flags) = (Files::disk(), args.flags.changes.overrides());
    let own_rules = Some(Path::new(&args.game)).filter(|path| is_a_path(path));
    let game = own_rules.map_or_else(
        || args.game.to_lowercase(),
        |path| scenario::module_name(&files, path),
    );
    let rest = match args.rest {
        Rest::None => night::Rest::None,
        Rest::Short => night::Rest::Short,
        Rest::Full => night::Rest::Full,
    };
    // The night's own file has all the house rules, so that its game can be one of them. The other flags
    // are laid over it, so that a mistake is shown where it was typed.
    let uses: Vec<_> = own_rules
        .map(Path::to_owned)
        .into_iter()
        .chain(flags.uses.clone())
        .collect();
    let options = args.flags.method.options();
    let night = NightFile {
        game: &game,
        party: &args.party,
        foes: &args.foes,
        rest,
        overrides: &Overrides {
            uses: uses.clone(),
            ..Overrides::default()
        },
        options: &scenario::Options::default(),
    };
    let scenario = night.load(
        &files,
        NAME,
        &Overrides {
            uses: Vec::new(),
            ..flags.clone()
        },
    )?;
    let with_flags = NightFile {
        overrides: &Overrides {
            uses,
            ..flags.clone()
        },
        options: &options,
        ..night
    };
    let saved = args
        .save
        .map(|path| file_to_save(&with_flags, path))
        .transpose()?;
    let study = pipeline::prepare(scenario, Thoroughness::FirstError)?;
    if let Some(file) = saved.filter(|file| !file.is_in_place()) {
        interrupt::held_off(|| copy::create_all(std::slice::from_ref(&file)))?;
        output::say(&format!("Saved: {}", file.path.display()));
    }

    if args.story || args.until.is_some() {
        let telling = Telling {
            until: args.until.as_deref(),
            seed: options.seed,
            ..Telling::default()
        };
        return telling.tell(&study, report::night_story);
    }
    pipeline::ensure_writable(&args.flags.out)?;
    let sheets = [&args.party]
        .into_iter()
        .chain(&args.foes)
        .map(|path| portable(path))
        .collect();
    let verb = Verb::Fight {
        game: portable(Path::new(&args.game)),
        sheets,
        rest,
    };
    let findings = pipeline::run(study, &options, args.flags.output.command(verb, &flags))?;
    let printed = output::print(&pipeline::text(&findings, args.flags.output.format));
    let status: Result<Status> = pipeline::conclude(&findings, Some(&args.flags.out));
    Ok(printed.and(status)?)
}

/// A bare word is a module's name, even beside a folder of that name: a GM may keep her sheets in `dresden/`.
fn is_a_path(game: &Path) -> bool {
    let is_bundled = game
        .to_str()
        .is_some_and(|name| crate::language::bundled_module(&name.to_lowercase()).is_some());
    !is_bundled && (game.extension().is_some() || game.exists())
}

/// Refuses a file that is there already before the night is played, and not after.
fn file_to_save(night: &NightFile, typed: PathBuf) -> Result<File> {
    let path = copy::scenario_path(typed)?;
    let bytes = night
        .toml(path.parent().unwrap_or(Path::new("")))?
        .into_bytes();
    let file = File { path, bytes };
    if file.path.symlink_metadata().is_ok() && !file.is_in_place() {
        let message = format!(
            "`{}` already exists, and holds something else",
            file.path.display()
        );
        return Err(Diagnostic::error(message).help("save under another name, or delete it first"));
    }
    Ok(file)
}
