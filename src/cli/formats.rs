//! The values of `--format` and `--voice`.

use clap::ValueEnum;

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Markdown,
    Bbcode,
}

impl From<Format> for crate::Format {
    fn from(format: Format) -> Self {
        match format {
            Format::Text => Self::Text,
            Format::Json => Self::Json,
            Format::Markdown => Self::Markdown,
            Format::Bbcode => Self::Bbcode,
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Voice {
    /// The project's admin, who says "we"
    Admin,
    /// Somebody on a forum, who names each project
    Helper,
}

impl From<Voice> for crate::Voice {
    fn from(voice: Voice) -> Self {
        match voice {
            Voice::Admin => Self::Admin,
            Voice::Helper => Self::Helper,
        }
    }
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum FleetFormat {
    #[default]
    Text,
    Json,
    Csv,
    /// One file with charts, which loads nothing
    Html,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum FindingsFormat {
    #[default]
    Text,
    Json,
    Markdown,
    Bbcode,
    /// Annotations for a GitHub workflow
    Github,
    /// SARIF 2.1.0, for code scanning
    Sarif,
}

impl FindingsFormat {
    /// `None` for those that list only findings.
    pub fn of_report(self) -> Option<Format> {
        match self {
            Self::Text => Some(Format::Text),
            Self::Json => Some(Format::Json),
            Self::Markdown => Some(Format::Markdown),
            Self::Bbcode => Some(Format::Bbcode),
            Self::Github | Self::Sarif => None,
        }
    }
}
