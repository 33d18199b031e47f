//! What a finding about the project's files is about.

use crate::findings::prelude::*;
use crate::host::AppVersion;
use crate::plan::spec::Fault;

pub fn whole_class(class: &Class) -> Subject {
    Subject::Class(class.name().to_owned())
}

pub fn tag_in(class: &Class, tag: Tag) -> Subject {
    Subject::Tag { class: class.name().to_owned(), tag: tag.name().to_owned() }
}

pub fn markup_in(class: &Class, tag: &str, part: &'static str) -> Subject {
    Subject::Markup { class: class.name().to_owned(), tag: tag.to_owned(), part }
}

/// Outside any class, all faults in this part of a tag are one subject.
pub fn markup_at(case: &Case, fault: &Fault, tag: &str, part: &'static str) -> Subject {
    home_of(case, fault).map_or(Subject::Spec(part), |class| markup_in(class, tag, part))
}

pub fn app_version(version: &AppVersion) -> Subject {
    Subject::Version {
        app: version.app.clone(),
        platform: version.platform.clone(),
        class: version.plan_class.clone(),
        number: version.version_num,
    }
}
