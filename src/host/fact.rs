//! A value that the input may or may not tell.

use crate::source::Span;

/// How a fact came to be known.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub enum Origin {
    /// The input states it here.
    Seen(Span),
    /// A whole element lacks the tag, so BOINC's default holds. The span is that element's.
    Default(Span),
    /// It follows from other facts.
    #[default]
    Inferred,
    /// It is what cards of this model and driver have.
    ByModel,
    /// The user set it.
    Assumed,
}

impl Origin {
    /// Seen, if there is a place to point to.
    pub fn at(span: Option<Span>) -> Self {
        span.map_or(Self::Inferred, Self::Seen)
    }
}

/// Absent is not unknown: a fact without a value is one that the input does not tell.
#[derive(Debug, Clone, PartialEq)]
pub struct Fact<T> {
    value: Option<T>,
    pub origin: Origin,
}

impl<T> Default for Fact<T> {
    fn default() -> Self {
        Self::maybe(None)
    }
}

impl<T> Fact<T> {
    pub fn new(value: Option<T>, origin: Origin) -> Self {
        Self { value, origin }
    }

    pub fn seen(value: impl Into<Option<T>>, at: Span) -> Self {
        Self::new(value.into(), Origin::Seen(at))
    }

    pub fn inferred(value: T) -> Self {
        Self::maybe(Some(value))
    }

    pub fn maybe(value: Option<T>) -> Self {
        Self::new(value, Origin::Inferred)
    }

    pub fn assumed(value: T) -> Self {
        Self::new(Some(value), Origin::Assumed)
    }

    pub fn get(&self) -> Option<&T> {
        self.value.as_ref()
    }

    pub fn is_unknown(&self) -> bool {
        self.value.is_none()
    }

    pub fn span(&self) -> Option<Span> {
        match self.origin {
            Origin::Seen(span) | Origin::Default(span) if self.value.is_some() => Some(span),
            _ => None,
        }
    }

    pub fn or_else(self, other: impl FnOnce() -> Self) -> Self {
        if self.is_unknown() { other() } else { self }
    }

    /// A fact worked out from this one, which keeps its place in the input.
    pub fn and_then<U>(&self, derive: impl FnOnce(&T) -> Option<U>) -> Fact<U> {
        Fact::new(self.get().and_then(derive), self.origin)
    }

    pub fn map<U>(&self, derive: impl FnOnce(&T) -> U) -> Fact<U> {
        Fact::new(self.get().map(derive), self.origin)
    }
}

impl<T: Copy> Fact<T> {
    pub fn value(&self) -> Option<T> {
        self.value
    }
}

impl Fact<String> {
    pub fn text(&self) -> Option<&str> {
        self.value.as_deref()
    }

    pub fn contains(&self, part: &str) -> Option<bool> {
        self.text().map(|text| text.contains(part))
    }
}

impl Fact<bool> {
    pub fn is_true(&self) -> bool {
        self.value == Some(true)
    }

    pub fn is_false(&self) -> bool {
        self.value == Some(false)
    }
}

impl Fact<Rough> {
    pub fn amount(&self) -> Option<f64> {
        self.value.map(|rough| rough.value)
    }
}

/// A figure and how far the true one may lie from it, since logs round.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Rough {
    pub value: f64,
    pub margin: f64,
}

impl Rough {
    pub fn exact(value: f64) -> Self {
        Self { value, margin: 0.0 }
    }

    pub fn low(self) -> f64 {
        self.value - self.margin
    }

    pub fn high(self) -> f64 {
        self.value + self.margin
    }
}

/// Takes from another account of the same thing whatever this one does not tell.
pub trait Fill {
    fn fill_from(&mut self, other: &Self);
}

impl<T: Clone> Fill for Fact<T> {
    fn fill_from(&mut self, other: &Self) {
        if self.is_unknown() {
            *self = other.clone();
        }
    }
}

/// A record whose fields are all facts.
macro_rules! facts {
    ($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $type:ty,)* }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, PartialEq, Default)]
        pub struct $name {
            $($(#[$field_doc])* pub $field: $crate::host::Fact<$type>,)*
        }

        impl $crate::host::Fill for $name {
            fn fill_from(&mut self, other: &Self) {
                $(self.$field.fill_from(&other.$field);)*
            }
        }
    };
}
pub(super) use facts;

/// Three-valued "and": one certain no outweighs any unknown.
pub fn all(answers: impl IntoIterator<Item = Option<bool>>) -> Option<bool> {
    any(answers.into_iter().map(|answer| answer.map(|yes| !yes))).map(|yes| !yes)
}

/// Three-valued "or": one certain yes outweighs any unknown.
pub fn any(answers: impl IntoIterator<Item = Option<bool>>) -> Option<bool> {
    let mut result = Some(false);
    for answer in answers {
        match answer {
            Some(true) => return answer,
            None => result = None,
            Some(false) => {}
        }
    }
    result
}
