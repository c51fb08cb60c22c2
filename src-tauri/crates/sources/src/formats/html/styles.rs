//! The CSS that hides, strikes, raises or parts text.

use simplecss::{AttributeOperator, DeclarationTokenizer, Element, PseudoClass, Selector};

use super::open::Open;
use crate::formats::look::{Level, Look};
use crate::formats::numbering::format_of;
use crate::formats::symbols::Font;

/// Every rule is tried on every element, so their number and their reach are bounded.
const MOST_RULES: usize = 4_000;
const LONGEST_SELECTOR: usize = 3;
const MOST_ANCESTORS: usize = 16;
/// In bytes. The library counts lines from the start at each fault.
const LONGEST_BLOCK: usize = 4_000;

/// What a rule's block or a `style` attribute says.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Style {
    pub look: Look,
    pub display: Option<Display>,
    /// The format of a list's numbers.
    pub numbers: Option<&'static str>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Display {
    Inline,
    /// Set apart from the text around it.
    Apart,
    /// And so is each element in it.
    Boxes,
}

impl Style {
    pub fn new(block: &str) -> Self {
        let Self { mut look, mut display, mut numbers } = Self::default();
        // One at a time, since the library stops at the first that it does not understand.
        let parts = block.split(';').filter(|part| part.len() < LONGEST_BLOCK);
        for found in parts.filter_map(|part| DeclarationTokenizer::from(part).next()) {
            let value = found.value.to_lowercase();
            match &*found.name.to_lowercase() {
                "display" => {
                    look.is_hidden = Some(value == "none");
                    display = Some(match value.trim_start_matches("inline-") {
                        "flex" | "grid" => Display::Boxes,
                        "inline" | "contents" | "none" => Display::Inline,
                        _ => Display::Apart,
                    });
                }
                "visibility" if value == "hidden" => look.is_hidden = Some(true),
                "text-decoration" | "text-decoration-line" => {
                    look.is_struck = Some(value.contains("line-through"));
                }
                "vertical-align" if value.starts_with("su") => {
                    look.level = Some(Level::named(&value))
                }
                "font-family" => look.font = Some(Font::named(&value)),
                "list-style" | "list-style-type" => {
                    numbers = value.split(' ').next().map(format_of)
                }
                _ => {}
            }
        }
        Self { look, display, numbers }
    }

    pub fn over(self, base: Self) -> Self {
        let look = self.look.over(base.look);
        Self {
            look,
            display: self.display.or(base.display),
            numbers: self.numbers.or(base.numbers),
        }
    }
}

/// Each rule that bears on the text, from the weakest to the strongest.
pub struct Styles<'a>(Vec<(Selector<'a>, Style)>);

impl<'a> Styles<'a> {
    pub fn new(css: &'a str) -> Self {
        let (mut rules, mut depth) = (Vec::new(), 0_usize);
        for piece in css.split('}') {
            depth += piece.matches('{').count();
            let is_conditional = depth > 1;
            depth = depth.saturating_sub(1);
            let Some((before, block)) = piece.rsplit_once('{') else { continue };
            let mut style = Style::new(block);
            style.look.font.take_if(|font| *font == Font::Letters);
            // Text that shows at some width of the screen counts as shown.
            if style == Style::default() || is_conditional && style.look.omission().is_some() {
                continue;
            }
            let names = before.rsplit(['{', ';']).next().and_then(|rest| rest.rsplit("*/").next());
            let names = names.unwrap_or_default().split(',').map(str::trim);
            let short = names.filter(|name| {
                let parts = name.split([' ', '>']).filter(|part| !part.is_empty());
                name.len() < LONGEST_BLOCK && parts.count() <= LONGEST_SELECTOR
            });
            let room = MOST_RULES - rules.len();
            rules.extend(short.filter_map(Selector::parse).take(room).map(|one| (one, style)));
        }
        rules.sort_by_key(|(selector, _)| selector.specificity());
        Self(rules)
    }

    /// Of the last of these elements, which stands inside the others.
    pub fn of(&self, open: &[Open]) -> Style {
        let path = Path(&open[open.len().saturating_sub(MOST_ANCESTORS)..]);
        let rules = self.0.iter().filter(|(selector, _)| selector.matches(&path));
        rules.fold(Style::default(), |style, (_, rule)| rule.over(style))
    }
}

/// An element after its ancestors.
struct Path<'a>(&'a [Open]);

impl Element for Path<'_> {
    fn parent_element(&self) -> Option<Self> {
        self.0.split_last().filter(|(_, rest)| !rest.is_empty()).map(|(_, rest)| Self(rest))
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        None
    }

    fn has_local_name(&self, name: &str) -> bool {
        self.0.last().is_some_and(|element| element.name.eq_ignore_ascii_case(name))
    }

    fn attribute_matches(&self, name: &str, operator: AttributeOperator) -> bool {
        self.0
            .last()
            .and_then(|element| element.find(name))
            .is_some_and(|value| operator.matches(value))
    }

    fn pseudo_class_matches(&self, _: PseudoClass) -> bool {
        false
    }
}
