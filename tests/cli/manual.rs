//! Follows the README and `docs/` as a reader would, each page in an empty folder of its own.

use crate::markdown::{Block, Page, pages, shell_words};
use crate::support::{Done, Folder, files_below, root};

/// Commands that build, fetch or time the project, rather than use it.
const PASSED_OVER: [&str; 10] = [
    "cargo bench",
    "cargo build",
    "cargo clippy",
    "cargo fmt",
    "cargo install",
    "cargo test",
    "cd oddsmith",
    "git clone",
    "pip install",
    "python3 benches/",
];
const BY_CARGO: &str = "cargo run --release -- ";
/// Enough to show that a command works.
const TRIALS: &str = "1000";
/// Pages whose `text` blocks are lines that the command before them prints.
const QUOTES_OUTPUT: [&str; 3] = ["tutorial.md", "tracing.md", "best-play.md"];

type Checked<T = ()> = Result<T, String>;

struct Reader<'p> {
    page: &'p Page,
    folder: Folder,
    /// Both streams of the latest command.
    printed: String,
}

impl Reader<'_> {
    fn follow(&mut self, block: &Block) -> Checked {
        if let Some(name) = &block.file {
            let before = if block.is_added {
                self.folder.read(name)
            } else {
                String::new()
            };
            self.folder.write(name, before + &block.text);
            let is_used = self
                .page
                .blocks
                .iter()
                .any(|other| other.text.contains(name));
            if is_used {
                return Ok(());
            }
        }
        match block.language.as_str() {
            "sh" => block
                .text
                .replace("\\\n", " ")
                .lines()
                .try_for_each(|line| self.command(line.trim())),
            "toml" => {
                self.folder.write("example.toml", &block.text);
                self.oddsmith(&["run", "example.toml"])
            }
            // It is either a script or a file of house rules.
            "rules" => self
                .oddsmith(&["odds", "--", &block.text])
                .or_else(|as_script| {
                    self.folder.write("example.rules", &block.text);
                    self.oddsmith(&["odds", "d6", "--use", "example.rules"])
                        .map_err(|as_file| as_script + &as_file)
                }),
            "text" if QUOTES_OUTPUT.contains(&self.page.name().as_str()) => {
                self.was_printed(&block.text)
            }
            "text" | "csv" | "json" | "rust" => Ok(()),
            other => Err(format!(
                "mark this block as sh, toml, rules or text, and not as `{other}`"
            )),
        }
    }

    fn command(&mut self, line: &str) -> Checked {
        let is_variable = |word: &&str| {
            word.starts_with(|letter: char| letter.is_ascii_uppercase()) && word.contains('=')
        };
        let line = line
            .split(' ')
            .skip_while(is_variable)
            .collect::<Vec<_>>()
            .join(" ");
        if line.is_empty()
            || line.starts_with('#')
            || PASSED_OVER.iter().any(|start| line.starts_with(start))
        {
            return Ok(());
        }
        let rest = line
            .strip_prefix("oddsmith ")
            .or(line.strip_prefix(BY_CARGO));
        let words =
            shell_words(rest.ok_or(format!("`{line}` is no command that this test knows"))?)?;
        if words.iter().any(|word| word.starts_with("scenarios")) {
            self.copy_the_scenarios();
        }
        self.oddsmith(&words.iter().map(String::as_str).collect::<Vec<_>>())
    }

    /// For commands that are meant to be typed in a clone of the repository.
    fn copy_the_scenarios(&self) {
        for path in files_below(&root().join("scenarios")) {
            self.folder.write(
                path.strip_prefix(root()).unwrap().to_str().unwrap(),
                std::fs::read(&path).unwrap(),
            );
        }
    }

    fn oddsmith(&mut self, words: &[&str]) -> Checked {
        let mut words = words.to_vec();
        if matches!(
            words[0],
            "run" | "compare" | "odds" | "verify" | "sensitivity" | "fight"
        ) {
            let end_of_flags = words
                .iter()
                .position(|word| *word == "--")
                .unwrap_or(words.len());
            words.splice(end_of_flags..end_of_flags, ["--trials", TRIALS]);
        }
        let Done {
            status,
            stdout,
            stderr,
        } = self.folder.run(&words);
        self.printed = stdout + &stderr;
        if status == Some(0) {
            Ok(())
        } else {
            Err(format!("oddsmith {}\n{stderr}", words.join(" ")))
        }
    }

    fn was_printed(&self, text: &str) -> Checked {
        match text
            .lines()
            .map(str::trim)
            .find(|line| *line != "..." && !self.printed.contains(line))
        {
            Some(line) => Err(format!(
                "`{line}` is not in what the command printed:\n{}",
                self.printed
            )),
            None => Ok(()),
        }
    }
}

#[test]
fn every_command_and_example_works() {
    let read = |page: &Page| {
        let mut reader = Reader {
            page,
            folder: Folder::new(),
            printed: String::new(),
        };
        let failure = |block: &Block| {
            reader
                .follow(block)
                .err()
                .map(|error| format!("{}: {error}", block.place))
        };
        page.blocks.iter().filter_map(failure).collect::<Vec<_>>()
    };
    let pages = pages();
    let failures: Vec<String> = std::thread::scope(|scope| {
        let readers: Vec<_> = pages
            .iter()
            .map(|page| scope.spawn(|| read(page)))
            .collect();
        readers
            .into_iter()
            .flat_map(|reader| reader.join().unwrap())
            .collect()
    });
    assert!(failures.is_empty(), "\n{}", failures.join("\n\n"));
}

#[test]
fn every_link_leads_somewhere() {
    let mut broken = Vec::new();
    for page in pages() {
        for link in page.links().iter().filter(|link| !link.starts_with("http")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() {
                page.path.clone()
            } else {
                page.path.parent().unwrap().join(file)
            };
            if !target.exists()
                || !anchor.is_empty()
                    && !Page::read(target).anchors().iter().any(|own| own == anchor)
            {
                broken.push(format!("{}: {link}", page.name()));
            }
        }
    }
    assert!(broken.is_empty(), "\n{}", broken.join("\n"));
}

#[test]
fn every_page_is_linked_from_another() {
    let pages = pages();
    let links: Vec<String> = pages.iter().flat_map(Page::links).collect();
    let is_linked = |name: &String| {
        links
            .iter()
            .any(|link| link.split('#').next().unwrap().ends_with(name))
    };
    let lost: Vec<_> = pages[1..]
        .iter()
        .map(Page::name)
        .filter(|name| !is_linked(name))
        .collect();
    assert!(lost.is_empty(), "nothing links to {lost:?}");
}
