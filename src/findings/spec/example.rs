//! The text of a rule's example.

/// A whole spec of one class that holds these lines.
macro_rules! one_class {
    ($($line:literal),+ $(,)?) => {
        concat!(
            "<plan_classes>\n  <plan_class>\n",
            $("    ", $line, "\n",)+
            "  </plan_class>\n</plan_classes>\n",
        )
    };
}

pub(in crate::findings) use one_class;
