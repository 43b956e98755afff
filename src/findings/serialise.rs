//! Names and serial forms for the few types of earlier stages that findings hold.

use serde::{Serialize, Serializer};

use crate::diagnostic::Diagnostic;
use crate::scenario::case::Better;
use crate::scenario::night::Rest;
use crate::scenario::{ChartKind, EngineChoice, Pick, Statistic};

impl EngineChoice {
    /// As `--engine` takes it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Simulate => "simulate",
            Self::EveryDie => "every-die",
            Self::Exact => "exact",
            Self::Auto => "auto",
        }
    }
}

impl ChartKind {
    /// As the name of a chart's file ends.
    pub fn name(self) -> &'static str {
        match self {
            Self::Line => "line",
            Self::Bar => "bar",
            Self::Stacked => "stacked",
            Self::Heatmap => "heatmap",
            Self::Distribution => "distribution",
            Self::AtLeast => "at-least",
            Self::AtMost => "at-most",
            Self::Joint => "joint",
        }
    }
}

impl Statistic {
    /// As a scenario names it, and `summary.csv` all but the mean.
    pub fn name(self) -> &'static str {
        match self {
            Self::Mean => "mean",
            Self::Median => "median",
            Self::P05 => "p05",
            Self::P95 => "p95",
            Self::Min => "min",
            Self::Max => "max",
            Self::StdDev => "std_dev",
        }
    }
}

impl Serialize for Statistic {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(self.name())
    }
}

impl Serialize for EngineChoice {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(self.name())
    }
}

impl Serialize for ChartKind {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(self.name())
    }
}

impl Serialize for Rest {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(self.name())
    }
}

impl Serialize for Better {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Higher => to.serialize_str("higher"),
            Self::Lower => to.serialize_str("lower"),
            Self::Within(low, high) => [low, high].serialize(to),
        }
    }
}

impl Serialize for Pick {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(match self {
            Self::First => "first",
            Self::Last => "last",
        })
    }
}

/// Its place goes as a file, line and column, and not as the whole source.
impl Serialize for Diagnostic {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Plain<'a> {
            is_warning: bool,
            message: &'a str,
            place: Option<Place<'a>>,
            notes: &'a [String],
            help: &'a [String],
        }
        #[derive(Serialize)]
        struct Place<'a> {
            file: &'a str,
            line: usize,
            column: usize,
        }
        let place = self.place.as_ref().map(|span| {
            let (file, (line, column)) = (&span.source.name, span.line_and_column());
            Place { file, line, column }
        });
        let plain = Plain {
            is_warning: self.is_warning,
            message: &self.message,
            place,
            notes: &self.notes,
            help: &self.help,
        };
        plain.serialize(to)
    }
}
