//! Declares a stored type together with its conversions.

use crate::host::{Fact, Rough, Seen, Time, Version};

/// The stored form of a working type. Places in the input are not stored: the text stays behind.
pub trait Mirror<Working> {
    fn freeze(working: &Working) -> Self;
    fn thaw(self) -> Working;
}

macro_rules! unchanged {
    ($($type:ty),*) => {$(
        impl Mirror<$type> for $type {
            fn freeze(working: &$type) -> Self {
                working.to_owned()
            }

            fn thaw(self) -> $type {
                self
            }
        }
    )*};
}

unchanged!(bool, i64, f64, String, Time);

impl<Working, Stored: Mirror<Working>> Mirror<Fact<Working>> for Option<Stored> {
    fn freeze(working: &Fact<Working>) -> Self {
        working.get().map(Stored::freeze)
    }

    fn thaw(self) -> Fact<Working> {
        Fact::maybe(self.map(Stored::thaw))
    }
}

impl<Working, Stored: Mirror<Working>> Mirror<Option<Working>> for Option<Stored> {
    fn freeze(working: &Option<Working>) -> Self {
        working.as_ref().map(Stored::freeze)
    }

    fn thaw(self) -> Option<Working> {
        self.map(Stored::thaw)
    }
}

impl<Working, Stored: Mirror<Working>> Mirror<Vec<Working>> for Vec<Stored> {
    fn freeze(working: &Vec<Working>) -> Self {
        working.iter().map(Stored::freeze).collect()
    }

    fn thaw(self) -> Vec<Working> {
        self.into_iter().map(Stored::thaw).collect()
    }
}

/// Stored as the thing itself.
#[derive(PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Unplaced<Stored>(Stored);

impl<Working, Stored: Mirror<Working>> Mirror<Seen<Working>> for Unplaced<Stored> {
    fn freeze(working: &Seen<Working>) -> Self {
        Self(Stored::freeze(&working.what))
    }

    fn thaw(self) -> Seen<Working> {
        Seen { what: self.0.thaw(), at: None }
    }
}

impl Mirror<Rough> for (f64, f64) {
    fn freeze(working: &Rough) -> Self {
        (working.value, working.margin)
    }

    fn thaw(self) -> Rough {
        Rough { value: self.0, margin: self.1 }
    }
}

impl Mirror<Version> for (u32, u32, u32) {
    fn freeze(&Version(major, minor, release): &Version) -> Self {
        (major, minor, release)
    }

    fn thaw(self) -> Version {
        Version(self.0, self.1, self.2)
    }
}

/// What a reader fills in anyway is left out, which keeps links short.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// A struct. Every field of the working type is either listed or named after `without`.
macro_rules! record {
    ($name:ident = $working:path {
        $($stored:literal $field:ident: $type:ty,)*
    } $(without $($unstored:ident),*)?) => {
        #[derive(Default, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default)]
        pub struct $name {$(
            #[serde(rename = $stored, skip_serializing_if = "super::mirror::is_default")]
            $field: $type,
        )*}

        impl Mirror<$working> for $name {
            fn freeze(working: &$working) -> Self {
                Self { $($field: Mirror::freeze(&working.$field),)* }
            }

            fn thaw(self) -> $working {
                $working {
                    $($field: self.$field.thaw(),)*
                    $($($unstored: Default::default(),)*)?
                }
            }
        }
    };
}

/// An enum, whose variants may have named or positional fields.
macro_rules! choice {
    ($(#[$attribute:meta])* $name:ident = $working:path {$(
        $(#[$variant_attribute:meta])*
        $stored:literal $variant:ident
        $(($($item:ident: $item_type:ty),*))?
        $({ $($stored_field:literal $field:ident: $field_type:ty),* })?,
    )*}) => {
        #[derive(PartialEq, serde::Serialize, serde::Deserialize)]
        $(#[$attribute])*
        pub enum $name {$(
            $(#[$variant_attribute])*
            #[serde(rename = $stored)]
            $variant
            $(($($item_type),*))?
            $({ $(#[serde(rename = $stored_field)] $field: $field_type),* })?,
        )*}

        impl Mirror<$working> for $name {
            fn freeze(working: &$working) -> Self {
                use $working as Working;
                match working {$(
                    Working::$variant $(($($item),*))? $({ $($field),* })? => Self::$variant
                        $(($(Mirror::freeze($item)),*))?
                        $({ $($field: Mirror::freeze($field)),* })?,
                )*}
            }

            fn thaw(self) -> $working {
                use $working as Working;
                match self {$(
                    Self::$variant $(($($item),*))? $({ $($field),* })? => Working::$variant
                        $(($($item.thaw()),*))?
                        $({ $($field: $field.thaw()),* })?,
                )*}
            }
        }
    };
}

pub(super) use {choice, record, unchanged};
