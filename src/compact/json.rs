//! serde_json parses into a `Value` once, and records are read from that by name only, with an
//! error that holds nothing. Its own typed reader is several times the code for each record.

use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{DeserializeOwned, Deserializer, IntoDeserializer, Visitor};
use serde_json::Value;

pub fn write(value: &impl serde::Serialize) -> String {
    serde_json::to_string_pretty(value).unwrap_or_default()
}

/// The error is the line of the fault.
pub fn parse(text: &str) -> Result<Value, usize> {
    serde_json::from_str(text).map_err(|error| error.line())
}

/// `None` if the value does not have the type's shape.
pub fn typed<T: DeserializeOwned>(value: &Value) -> Option<T> {
    T::deserialize(Node(value)).ok()
}

#[derive(Debug)]
struct Misfit;

impl std::fmt::Display for Misfit {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("the JSON has another shape")
    }
}

impl std::error::Error for Misfit {}

impl serde::de::Error for Misfit {
    fn custom<T: std::fmt::Display>(_: T) -> Self {
        Self
    }
}

#[derive(Clone, Copy)]
struct Node<'a>(&'a Value);

type Entry<'a> = (&'a str, Node<'a>);

impl<'a> Node<'a> {
    fn fields(self) -> Result<MapDeserializer<'a, std::vec::IntoIter<Entry<'a>>, Misfit>, Misfit> {
        let fields = self
            .0
            .as_object()
            .ok_or(Misfit)?
            .iter()
            .map(|(name, value)| (name.as_str(), Node(value)));
        Ok(MapDeserializer::new(fields.collect::<Vec<_>>().into_iter()))
    }
}

impl<'a> IntoDeserializer<'a, Misfit> for Node<'a> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

type Read<'a, V> = Result<<V as Visitor<'a>>::Value, Misfit>;

impl<'a> Deserializer<'a> for Node<'a> {
    type Error = Misfit;

    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Read<'a, V> {
        match self.0 {
            Value::Bool(flag) => visitor.visit_bool(*flag),
            Value::String(text) => visitor.visit_str(text),
            Value::Number(number) => match (number.as_u64(), number.as_i64()) {
                (Some(whole), _) => visitor.visit_u64(whole),
                (_, Some(whole)) => visitor.visit_i64(whole),
                _ => visitor.visit_f64(number.as_f64().ok_or(Misfit)?),
            },
            Value::Array(items) => visitor.visit_seq(SeqDeserializer::new(items.iter().map(Node))),
            Value::Null | Value::Object(_) => Err(Misfit),
        }
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Read<'a, V> {
        if self.0.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_struct<V: Visitor<'a>>(self, _: &str, _: &[&str], visitor: V) -> Read<'a, V> {
        visitor.visit_map(self.fields()?)
    }

    fn deserialize_enum<V: Visitor<'a>>(self, _: &str, _: &[&str], visitor: V) -> Read<'a, V> {
        match self.0.as_str() {
            Some(variant) => visitor.visit_enum(variant.into_deserializer()),
            None => visitor.visit_enum(MapAccessDeserializer::new(self.fields()?)),
        }
    }

    fn deserialize_ignored_any<V: Visitor<'a>>(self, visitor: V) -> Read<'a, V> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        <V: Visitor<'a>>
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct
        newtype_struct seq tuple tuple_struct map identifier
    }
}
