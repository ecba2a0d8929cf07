//! The text of a saved page or an HTML mail, in the lines that a browser would show.

use crate::input::Numbering;
use crate::support::pattern::pattern;
use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

/// Browsers stop nesting at about this depth too.
const MOST_OPEN_ELEMENTS: usize = 256;
/// More than a line's number or time takes.
const MOST_MARGIN_BYTES: usize = 40;

const BLOCKS: &[&str] = &[
    "address", "article", "aside", "blockquote", "body", "dd", "details", "div", "dl", "dt", "figure", "footer",
    "form", "h1", "h2", "h3", "h4", "h5", "h6", "header", "hr", "li", "main", "nav", "ol", "p", "pre", "section",
    "summary", "table", "tr", "ul",
];
const VOID: &[&str] = &["area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "wbr"];
const UNSEEN: &[&str] = &["script", "style", "title", "noscript", "iframe"];
const PREFORMATTED: &[&str] = &["pre", "textarea", "xmp", "listing", "plaintext"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// Its style sheets, which are not read, may make any element keep its line ends.
    Page,
    Mail,
}

pub fn is_page(start: &str) -> bool {
    start.trim_start().starts_with('<')
        && pattern!(
            r"(?is)^\s*(?:<\?xml[^>]*>\s*|<!--.*?-->\s*)*",
            r"<(?:!doctype html|!--beginarticle|(?:html|head|meta|body|pre|div)[\s>])"
        )
        .matches(start)
}

/// The text, and where its lines are in the input. `numbering` is that of the page's source.
pub fn page_text(page: &str, origin: Origin, numbering: Numbering) -> (Vec<u8>, Numbering) {
    let mut emitter = DefaultEmitter::<usize>::new_with_span();
    emitter.naively_switch_states(true);
    let tokens = Tokenizer::new_with_emitter(page, emitter).flatten();
    let mut tokens = tokens.filter(|token| !matches!(token, Token::Error(_))).peekable();
    let mut layout = Layout::default();
    let (mut offset, mut source_line) = (0, 0);
    let mut follows_break = false;
    while let Some(token) = tokens.next() {
        match &token {
            Token::StartTag(tag) => layout.open(tag),
            Token::EndTag(tag) => layout.close(&String::from_utf8_lossy(&tag.name)),
            Token::String(text) => {
                let start = text.span.start.clamp(offset, page.len());
                source_line += memchr::memchr_iter(b'\n', &page.as_bytes()[offset..start]).count();
                offset = start;
                let has_own_breaks = follows_break || tokens.peek().is_some_and(is_break);
                layout.add(
                    &String::from_utf8_lossy(&text.value),
                    source_line,
                    origin == Origin::Mail || has_own_breaks,
                );
            }
            // Pipermail's navigation quotes the subjects of other mails.
            Token::Comment(comment) if comment.value.as_slice() == b"beginarticle" => layout = Layout::default(),
            Token::Comment(comment) if comment.value.as_slice() == b"endarticle" => break,
            _ => {}
        }
        follows_break = is_break(&token);
    }
    layout.end_block();
    (layout.text.into_bytes(), numbering.of_lines(layout.source_lines))
}

fn is_break(token: &Token<usize>) -> bool {
    matches!(token, Token::StartTag(tag) if tag.name.as_slice() == b"br")
}

/// What an element hands down to those inside it.
#[derive(Clone, Copy, Default)]
struct Style {
    is_unseen: bool,
    is_preformatted: bool,
    is_paragraph: bool,
    /// A log viewer shows the line's number or time in it.
    is_margin: bool,
}

#[derive(Default)]
struct Layout {
    text: String,
    /// For each line of the text, the index of the source's line on which it starts.
    source_lines: Vec<usize>,
    /// The line that is being filled, and where it starts.
    line: String,
    line_source: usize,
    open: Vec<(String, Style)>,
    /// The link to a build, while its text is being read.
    link: Option<String>,
}

impl Layout {
    fn style(&self) -> Style {
        self.open.last().map(|(_, style)| *style).unwrap_or_default()
    }

    fn open(&mut self, tag: &StartTag<usize>) {
        let name = String::from_utf8_lossy(&tag.name).into_owned();
        let attribute = |name: &str| tag.attributes.get(name.as_bytes()).map(|it| String::from_utf8_lossy(&it.value));
        match name.as_str() {
            "br" => self.end_line(),
            "a" => self.link = attribute("href").filter(|url| is_of_build(url)).map(String::from),
            "td" | "th" if !self.line.is_empty() => self.line.push(' '),
            name if BLOCKS.contains(&name) => self.end_block(),
            _ => {}
        }
        let mut style = self.style();
        style.is_unseen |= UNSEEN.contains(&&*name);
        style.is_paragraph |= name == "p";
        style.is_preformatted |= PREFORMATTED.contains(&&*name)
            || attribute("style").is_some_and(|css| pattern!(r"white-space\s*:\s*(?:pre|break-spaces)").matches(&css));
        style.is_margin |=
            attribute("class").is_some_and(|class| pattern!(r"(?i)line[-_]?n(?:um|o\b)|timestamp").matches(&class));
        if !VOID.contains(&&*name) && !tag.self_closing && self.open.len() < MOST_OPEN_ELEMENTS {
            self.open.push((name, style));
        }
    }

    fn close(&mut self, name: &str) {
        if let Some(index) = self.open.iter().rposition(|(open, _)| open == name) {
            self.open.truncate(index);
        }
        if BLOCKS.contains(&name) {
            self.end_block();
        }
        if let Some(url) = self.link.take_if(|_| name == "a") {
            self.line += &format!(" ({url})");
        }
    }

    /// `is_wrapped` says that a line end in the source is only a space, unless an element keeps it.
    fn add(&mut self, text: &str, source_line: usize, is_wrapped: bool) {
        let style = self.style();
        if style.is_unseen || style.is_margin && text.len() <= MOST_MARGIN_BYTES {
            return;
        }
        self.link.take_if(|_| text.contains("://"));
        let is_layout = text.trim_ascii().is_empty();
        let keeps_lines = style.is_preformatted || !(is_wrapped || is_layout || style.is_paragraph);
        let mut pieces = text.split('\n').enumerate().peekable();
        while let Some((index, mut piece)) = pieces.next() {
            if keeps_lines && index > 0 {
                self.end_line();
            } else if index > 0 {
                piece = piece.trim_ascii_start();
                if !self.line.is_empty() && !self.line.ends_with(' ') {
                    self.line.push(' ');
                }
            }
            if !keeps_lines && pieces.peek().is_some() {
                piece = piece.trim_ascii_end();
            }
            if self.line.is_empty() {
                self.line_source = source_line + index;
            }
            self.line += piece;
        }
    }

    fn end_line(&mut self) {
        self.text += &std::mem::take(&mut self.line);
        self.text.push('\n');
        self.source_lines.push(self.line_source);
    }

    fn end_block(&mut self) {
        if !self.line.is_empty() {
            self.end_line();
        }
    }
}

fn is_of_build(url: &str) -> bool {
    url.starts_with("http") && url.contains("/builds/")
}
