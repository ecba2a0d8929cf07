//! The text of a web page, such as one of pipermail or an HTML mail, with every line where it was.

use crate::text::{head, starts_with_any};

/// More than the longest of the openings that mark a page.
const OPENING_BYTES: usize = 20;

pub(super) fn is_page(start: &str) -> bool {
    let first = head(start.trim_start(), OPENING_BYTES).to_ascii_lowercase();
    starts_with_any(&first, &["<!doctype html", "<html", "<!--beginarticle", "<pre>"])
}

pub(super) fn page_text(page: &str) -> String {
    // Pipermail's navigation quotes the subjects of other mails.
    let (before, article) = page.split_once("<!--beginarticle-->").unwrap_or(("", page));
    let mut rest = article.split("<!--endarticle-->").next().unwrap_or(article);
    let mut text = line_ends_of(before);
    let mut link = None;
    while let Some((content, after)) = rest.split_once('<') {
        text.push_str(&html_escape::decode_html_entities(content));
        let Some((tag, after)) = after.split_once('>') else { break };
        let name =
            tag.split(|c: char| c.is_whitespace()).next().unwrap_or(tag).trim_end_matches('/').to_ascii_lowercase();
        rest = after;
        match name.as_str() {
            // A lone CR ends a line without changing its number.
            "br" | "/p" | "/div" | "/li" | "/tr" | "pre" | "/pre" => text.push('\r'),
            "a" => link = tag.split('"').find(|value| value.starts_with("http")),
            // The link to the build is kept, unless its text is a URL already.
            "/a" => {
                if let Some(url) = link.take()
                    && url.contains("/builds/")
                    && !content.contains("://")
                {
                    text.push_str(&format!(" ({url})"));
                }
            }
            "script" | "style" => {
                let end = rest.find("</").unwrap_or(rest.len());
                text.push_str(&line_ends_of(&rest[..end]));
                rest = &rest[end..];
            }
            _ => {}
        }
        text.push_str(&line_ends_of(tag));
    }
    // A page that ends inside a tag has no text left.
    if !rest.contains('<') {
        text.push_str(&html_escape::decode_html_entities(rest));
    }
    text
}

fn line_ends_of(text: &str) -> String {
    text.matches('\n').collect()
}
