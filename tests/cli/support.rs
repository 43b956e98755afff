//! An empty folder to run `oddsmith` in, and ways to read what it printed and wrote.

use std::collections::BTreeMap;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::process::{Command, Output};

use tempfile::TempDir;

/// A row of a CSV file, by header.
pub type Row = BTreeMap<String, String>;

/// A temporary folder, which is the current one for every command run in it.
pub struct Folder(TempDir);

/// A command that has finished.
#[derive(Debug)]
pub struct Done {
    /// `None` if a signal killed it.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// With these files, each a path and its text.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self::new();
        files
            .iter()
            .for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn rows(&self, name: &str) -> Vec<Row> {
        rows(&self.read(name))
    }

    pub fn files(&self, name: &str) -> BTreeMap<String, Vec<u8>> {
        contents(&self.path(name))
    }

    /// `oddsmith` with these arguments, not yet started.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_oddsmith"));
        command
            .args(arguments)
            .current_dir(self.0.path())
            .env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Done {
        if arguments.first() == Some(&"serve") {
            return self.serve_briefly(&arguments[1..]);
        }
        self.command(arguments).output().unwrap().into()
    }

    /// A server never ends by itself. One that gets as far as its address is stopped, and has succeeded.
    fn serve_briefly(&self, arguments: &[&str]) -> Done {
        use std::io::BufRead;
        use std::process::Stdio;
        let mut command = self.command(&[&["serve", "--no-open"], arguments].concat());
        let mut child = command
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let (mut reader, mut stdout) = (
            std::io::BufReader::new(child.stdout.take().unwrap()),
            String::new(),
        );
        reader.read_line(&mut stdout).unwrap();
        let is_serving = stdout.starts_with("http://");
        match is_serving {
            true => child.kill().unwrap(),
            false => _ = std::io::Read::read_to_string(&mut reader, &mut stdout).unwrap(),
        }
        let done: Done = child.wait_with_output().unwrap().into();
        Done {
            status: if is_serving { Some(0) } else { done.status },
            stdout,
            ..done
        }
    }
}

/// The repository.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Every file below a folder, in order.
pub fn files_below(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = std::fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    paths.sort();
    paths
        .into_iter()
        .flat_map(|path| {
            if path.is_dir() {
                files_below(&path)
            } else {
                vec![path]
            }
        })
        .collect()
}

/// The bytes of every file below a folder, by its path from there with `/` between the parts.
pub fn contents(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let read = |path: PathBuf| {
        let name = path
            .strip_prefix(folder)
            .unwrap()
            .to_string_lossy()
            .replace(MAIN_SEPARATOR, "/");
        (name, std::fs::read(path).unwrap())
    };
    files_below(folder).into_iter().map(read).collect()
}

/// Runs a command that needs no files.
pub fn oddsmith(arguments: &[&str]) -> Done {
    Folder::new().run(arguments)
}

pub fn rows(text: &str) -> Vec<Row> {
    csv::Reader::from_reader(text.as_bytes())
        .deserialize()
        .map(Result::unwrap)
        .collect()
}

#[track_caller]
pub fn number(row: &Row, column: &str) -> f64 {
    row[column]
        .parse()
        .unwrap_or_else(|_| panic!("no number under {column} in {row:?}"))
}

impl From<Output> for Done {
    fn from(output: Output) -> Self {
        let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Done {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(
            self.status,
            Some(status),
            "\n{}\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn succeeds(self) -> Self {
        self.exits(0)
    }

    /// Exits with 2 and says this.
    #[track_caller]
    pub fn refuses(self, text: &str) -> Self {
        self.exits(2).says(text)
    }

    /// On standard error.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stderr.contains(text),
            "`{text}` is not in:\n{}",
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        assert!(
            !self.stderr.contains(text),
            "`{text}` is in:\n{}",
            self.stderr
        );
        self
    }

    /// On standard output.
    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text),
            "`{text}` is not in:\n{}",
            self.stdout
        );
        self
    }

    /// Standard output, read as CSV.
    pub fn rows(&self) -> Vec<Row> {
        rows(&self.stdout)
    }
}
