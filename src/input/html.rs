//! The text of a web page, such as one of pipermail or an HTML mail, with every line where it was.

use crate::text::starts_with_any;

pub(super) fn is_page(start: &str) -> bool {
    let first = crate::text::head(start.trim_start(), 20).to_ascii_lowercase();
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
            "/a" => text.extend(
                link.take()
                    .filter(|url| !content.contains("://") && url.contains("/builds/"))
                    .map(|url| format!(" ({url})")),
            ),
            "script" | "style" => {
                let end = rest.find("</").unwrap_or(rest.len());
                text.push_str(&line_ends_of(&rest[..end]));
                rest = &rest[end..];
            }
            _ => {}
        }
        text.push_str(&line_ends_of(tag));
    }
    text.extend((!rest.contains('<')).then(|| html_escape::decode_html_entities(rest)));
    text
}

fn line_ends_of(text: &str) -> String {
    text.matches('\n').collect()
}
