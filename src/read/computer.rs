//! Which computer a log is from. None of this enters the facts.

#[derive(Clone, Default)]
pub struct Computer {
    pub name: Option<String>,
    /// One at each project.
    pub ids: Vec<i64>,
}

impl Computer {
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
