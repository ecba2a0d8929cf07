//! MSBuild ends each message with its project file.

use crate::text::{file_name, non_empty};

fn split_project(message: &str) -> Option<(&str, &str)> {
    message.strip_suffix("proj]").and_then(|rest| rest.rsplit_once(" ["))
}

pub fn without_project(message: &str) -> &str {
    split_project(message).map_or(message, |(text, _)| text)
}

pub fn project_of(message: &str) -> Option<String> {
    non_empty(file_name(split_project(message)?.1).rsplit_once('.')?.0)
}
