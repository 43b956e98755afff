//! The texts that stand for a roster: `party.csv`, `book.xlsx` and `book.xlsx#Sheet`.

/// All stand for a roster, so that one which cannot be read is refused and not taken for a label.
const WORKBOOKS: [&str; 5] = [".xlsx", ".xlsm", ".xls", ".ods", ".numbers"];

pub(super) struct RosterPath {
    /// With `/` between its parts.
    pub file: String,
    pub sheet: Option<String>,
}

impl RosterPath {
    pub fn new(typed: &str) -> Self {
        let typed = typed.trim();
        let mut marks = typed.match_indices('#').map(|(at, _)| at);
        let (file, sheet) = match marks.find(|&at| is_workbook(&typed[..at])) {
            Some(at) => (&typed[..at], typed[at + 1..].trim()),
            None => (typed, ""),
        };
        Self {
            file: file.replace('\\', "/"),
            sheet: (!sheet.is_empty()).then(|| sheet.to_owned()),
        }
    }

    pub fn is_workbook(&self) -> bool {
        is_workbook(&self.file)
    }
}

fn is_workbook(file: &str) -> bool {
    WORKBOOKS
        .iter()
        .any(|ending| without_ending(file, ending).is_some())
}

pub(crate) fn names_a_roster(text: &str) -> bool {
    let path = RosterPath::new(text);
    let ends_in = |ending| without_ending(&path.file, ending).is_some();
    path.is_workbook() || ends_in(".csv") || ends_in(".tsv")
}

pub(super) fn without_ending<'t>(text: &'t str, ending: &str) -> Option<&'t str> {
    let (stem, end) = text.split_at_checked(text.len().checked_sub(ending.len())?)?;
    end.eq_ignore_ascii_case(ending).then_some(stem)
}
