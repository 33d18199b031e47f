//! Opens a fleet's files, and sorts them by their content.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek};
use std::path::{Path, PathBuf};

use anyhow::Result;
use indicatif::ProgressBar;
use walkdir::WalkDir;

use super::{files, requests};
use crate::error::Limit;
use crate::fleet::{Source, Survey, Tally, may_be_list};

#[derive(Default)]
pub struct Sources {
    records: Vec<Opened>,
    /// Lists of hosts, and requests that were named one by one.
    hosts: Vec<Opened>,
    /// Folders, and files whose name says that they are requests.
    pub of_requests: Vec<PathBuf>,
    /// The files in those folders that are among the others.
    pub taken: Vec<PathBuf>,
}

struct Opened {
    path: PathBuf,
    head: Vec<u8>,
    content: Content,
}

enum Content {
    File,
    /// What follows the head of a pipe.
    Piped(Box<dyn Read>),
    /// All of a pipe. Advice needs the hosts twice.
    Spooled(File),
}

impl Sources {
    pub fn open(paths: &[PathBuf]) -> Result<Self> {
        let mut sources = Self::default();
        for path in paths {
            let is_folder = !files::is_standard_input(path)
                && path.metadata().map_err(|error| files::failure(path, error))?.is_dir();
            if is_folder {
                sources.add_folder(path)?;
            } else if may_be_list(&path.file_name().unwrap_or_default().to_string_lossy(), false) {
                sources.add_file(path)?;
                continue;
            }
            sources.of_requests.push(path.clone());
        }
        Ok(sources)
    }

    fn add_folder(&mut self, root: &Path) -> Result<()> {
        let entries = WalkDir::new(root).follow_links(true).into_iter().flatten();
        for entry in entries.filter(|entry| {
            entry.file_type().is_file() && may_be_list(&entry.file_name().to_string_lossy(), true)
        }) {
            let Ok(opened) = Opened::new(entry.path()) else { continue };
            if let Some(source) = opened.source()? {
                self.taken.push(entry.into_path());
                if source.lists_hosts() { &mut self.hosts } else { &mut self.records }.push(opened);
            }
        }
        Ok(())
    }

    fn add_file(&mut self, path: &Path) -> Result<()> {
        let opened = Opened::new(path)?;
        match opened.source()? {
            Some(source) if !source.lists_hosts() => self.records.push(opened),
            None if Source::is_spec(&opened.head) => {
                return Err(files::failure(path, "this is a plan class spec. Give it with --spec"));
            }
            _ => self.hosts.push(opened.spooled().map_err(|error| files::failure(path, error))?),
        }
        Ok(())
    }

    pub fn count_records(&mut self, survey: &Survey, tally: &mut Tally) -> Result<()> {
        self.records.iter_mut().try_for_each(|opened| opened.count(survey, tally))
    }

    pub fn count_hosts(&mut self, survey: &Survey, tally: &mut Tally) -> Result<()> {
        self.hosts.iter_mut().try_for_each(|opened| opened.count(survey, tally))
    }
}

impl Opened {
    fn new(path: &Path) -> Result<Self> {
        let (mut file, mut head) = (files::open(path)?, Vec::new());
        file.by_ref()
            .take(Source::HEAD as u64)
            .read_to_end(&mut head)
            .map_err(|error| files::failure(path, error))?;
        let is_plain = !files::is_standard_input(path) && path.is_file();
        Ok(Self {
            path: path.to_owned(),
            head,
            content: if is_plain { Content::File } else { Content::Piped(file) },
        })
    }

    fn source(&self) -> Result<Option<Source>> {
        Ok(Source::starting_with(&self.head)
            .map_err(|error| error.within(&files::label(&self.path)))?)
    }

    fn spooled(mut self) -> io::Result<Self> {
        if matches!(self.content, Content::Piped(_)) {
            let mut copy = tempfile::tempfile()?;
            io::copy(&mut self.reader()?, &mut copy)?;
            self.content = Content::Spooled(copy);
        }
        Ok(self)
    }

    /// From the start.
    fn reader(&mut self) -> io::Result<Box<dyn Read + '_>> {
        Ok(match &mut self.content {
            Content::File => Box::new(File::open(&self.path)?),
            Content::Piped(rest) => Box::new(Cursor::new(&self.head).chain(rest)),
            Content::Spooled(copy) => Box::new(copy.rewind().map(|()| copy)?),
        })
    }

    fn count(&mut self, survey: &Survey, tally: &mut Tally) -> Result<()> {
        let (path, source) = (self.path.clone(), self.source()?);
        let (name, metadata) = (files::label(&path), path.metadata().ok());
        let failure = |error| files::failure(&path, error);
        let mut file = self.reader().map_err(failure)?;
        let Some(mut source) = source else {
            let request = files::read_past(file, Limit::DOCUMENT).map_err(failure)?;
            let examined = survey.examine_request(&request, tally.wants_traits());
            tally.add_request(&name, metadata.as_ref().map_or(0, requests::modified), examined);
            return Ok(());
        };
        let progress = ProgressBar::new(metadata.map_or(0, |metadata| metadata.len()));
        let (mut piece, mut pushed) = (vec![0; Source::HEAD], Ok(()));
        while pushed.is_ok()
            && let length @ 1.. = file.read(&mut piece).map_err(failure)?
        {
            pushed = source.push(&piece[..length], survey, tally);
            progress.inc(length as u64);
        }
        progress.finish_and_clear();
        source.finish(&name, pushed, survey, tally);
        Ok(())
    }
}
