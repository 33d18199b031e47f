//! Which computer a document is from. None of this enters the facts.

use memchr::memmem;

use crate::error::Limit;
use crate::source::prefix;

#[derive(Clone, Default, PartialEq)]
pub struct Computer {
    pub name: Option<String>,
    /// One at each project.
    pub ids: Vec<i64>,
}

impl Computer {
    /// As a state file or a request names it. A text that holds several names no one computer.
    pub fn in_file(text: &str) -> Self {
        let values = |tag: &'static str| {
            let starts = memmem::find_iter(text.as_bytes(), tag).take(Limit::PROJECTS.max);
            starts.filter_map(move |at| prefix(&text[at + tag.len()..], 256).split('<').next())
        };
        let [name] = values("<domain_name>").collect::<Vec<_>>()[..] else {
            return Self::default();
        };
        let ids = values("<hostid>").filter_map(|id| id.trim().parse().ok()).filter(|&id| id > 0);
        Self { name: name.split_whitespace().next().map(str::to_lowercase), ids: ids.collect() }
    }

    /// A new card, driver or client changes neither, and a renamed computer keeps its ids.
    pub fn is_other_than(&self, other: &Self) -> bool {
        let names_differ =
            matches!((&self.name, &other.name), (Some(own), Some(other)) if own != other);
        names_differ && !self.ids.iter().any(|id| other.ids.contains(id))
    }
}

// A derived one would show the name.
impl std::fmt::Debug for Computer {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Computer").finish_non_exhaustive()
    }
}
