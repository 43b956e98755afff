//! The manual's pages, read as far as tests need: fenced blocks, links, headings and shell words.

use std::path::PathBuf;

use crate::support::{files_below, root};

pub struct Page {
    pub path: PathBuf,
    pub blocks: Vec<Block>,
    /// The lines outside the blocks.
    pub prose: Vec<String>,
}

pub struct Block {
    /// The page's file name and the block's line, for messages.
    pub place: String,
    pub language: String,
    /// The file that it is meant as: the line before it ends with that name in backticks, and a colon.
    pub file: Option<String>,
    /// Whether that line says to add it to the "end of" the file.
    pub is_added: bool,
    pub text: String,
}

/// The README and everything under `docs/`.
pub fn pages() -> Vec<Page> {
    let paths = std::iter::once(root().join("README.md")).chain(files_below(&root().join("docs")));
    paths
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .map(Page::read)
        .collect()
}

impl Page {
    pub fn read(path: PathBuf) -> Self {
        let text = std::fs::read_to_string(&path)
            .unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        let mut page = Self {
            path,
            blocks: Vec::new(),
            prose: Vec::new(),
        };
        let mut lines = (1..).zip(text.lines());
        let mut lead = "";
        while let Some((number, line)) = lines.next() {
            let Some(language) = line.trim_start().strip_prefix("```") else {
                lead = if line.trim().is_empty() { lead } else { line };
                page.prose.push(line.to_owned());
                continue;
            };
            let inside = lines.by_ref().take_while(|(_, line)| line.trim() != "```");
            let is_added = lead.contains("end of `");
            let name = std::mem::take(&mut lead)
                .trim_end()
                .strip_suffix("`:")
                .and_then(|lead| lead.rsplit('`').next());
            let is_file = |name: &&str| {
                [".toml", ".rules", ".csv", ".txt"]
                    .iter()
                    .any(|end| name.ends_with(end))
            };
            page.blocks.push(Block {
                place: format!("{}:{number}", page.name()),
                language: language.trim().to_owned(),
                file: name
                    .filter(is_file)
                    .filter(|name| {
                        language != "sh" && (language != "text" || name.ends_with(".txt"))
                    })
                    .map(str::to_owned),
                is_added,
                text: inside.map(|(_, line)| format!("{line}\n")).collect(),
            });
        }
        page
    }

    pub fn name(&self) -> String {
        self.path
            .file_name()
            .unwrap()
            .to_string_lossy()
            .into_owned()
    }

    /// Where its links and pictures point.
    pub fn links(&self) -> Vec<String> {
        let outside_code: String = self
            .prose
            .iter()
            .flat_map(|line| line.split('`').step_by(2))
            .collect();
        outside_code
            .split("](")
            .skip(1)
            .map(|rest| rest.split(')').next().unwrap().to_owned())
            .collect()
    }

    /// What a link can put after `#`, as GitHub makes it from each heading.
    pub fn anchors(&self) -> Vec<String> {
        let headings = self.prose.iter().filter(|line| line.starts_with('#'));
        let anchor = |line: &String| {
            let words = line
                .trim_start_matches('#')
                .trim()
                .to_lowercase()
                .replace(' ', "-");
            words
                .chars()
                .filter(|letter| letter.is_alphanumeric() || matches!(letter, '-' | '_'))
                .collect()
        };
        headings.map(anchor).collect()
    }
}

/// The words that a shell would make of a line, up to any comment. What it would treat specially is refused.
pub fn shell_words(line: &str) -> Result<Vec<String>, String> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    for letter in line.chars() {
        match (quote, letter) {
            (Some(open), _) if open == letter => quote = None,
            (Some('"'), '$' | '`')
            | (None, '$' | '`' | '(' | ')' | '<' | '>' | '|' | '&' | ';' | '*') => {
                return Err(format!("a shell would take the `{letter}` for its own"));
            }
            (None, '"' | '\'') => (quote, word) = (Some(letter), word.or(Some(String::new()))),
            (None, '#') if word.is_none() => break,
            (None, ' ') => words.extend(word.take()),
            _ => word.get_or_insert_default().push(letter),
        }
    }
    words.extend(word);
    if quote.is_some() {
        Err("a quote is never closed".into())
    } else {
        Ok(words)
    }
}
