//! Undo and redo.

const MOST_STEPS: usize = 200;

#[derive(Default)]
pub struct History<T> {
    past: Vec<T>,
    present: T,
    future: Vec<T>,
    /// What the last step typed in, if it was typing.
    typing_in: Option<String>,
}

impl<T: PartialEq> History<T> {
    pub fn present(&self) -> &T {
        &self.present
    }

    /// A run of typing in one document is one step.
    pub fn record(&mut self, next: T, typing_in: Option<String>) {
        if next == self.present {
            return;
        }
        let before = std::mem::replace(&mut self.present, next);
        if typing_in.is_none() || typing_in != self.typing_in {
            self.past.drain(..self.past.len().saturating_sub(MOST_STEPS - 1));
            self.past.push(before);
        }
        self.future.clear();
        self.typing_in = typing_in;
    }

    /// Whatever is typed next is a step of its own.
    pub fn pause(&mut self) {
        self.typing_in = None;
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    pub fn undo(&mut self) {
        if let Some(earlier) = self.past.pop() {
            self.future.push(std::mem::replace(&mut self.present, earlier));
        }
        self.pause();
    }

    pub fn redo(&mut self) {
        if let Some(later) = self.future.pop() {
            self.past.push(std::mem::replace(&mut self.present, later));
        }
        self.pause();
    }
}

#[test]
fn undo_takes_back_one_action_or_one_run_of_typing() {
    let mut history = History::default();
    history.record("pasted", None);
    for typed in ["pasted a", "pasted ab"] {
        history.record(typed, Some("log".to_owned()));
    }
    history.undo();
    assert_eq!(*history.present(), "pasted");
    history.redo();
    assert_eq!((*history.present(), history.can_redo()), ("pasted ab", false));
}
