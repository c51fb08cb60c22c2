//! The CSS that hides, strikes or raises text.

use simplecss::{AttributeOperator, DeclarationTokenizer, Element, PseudoClass, Selector};

use super::open::Open;
use crate::formats::look::Look;
use crate::formats::symbols::Font;

/// Every rule is tried on every element, so their number and their reach are bounded.
const MOST_RULES: usize = 2_000;
const LONGEST_SELECTOR: usize = 3;
const MOST_ANCESTORS: usize = 16;
/// In bytes. The library counts lines from the start at each fault.
const LONGEST_BLOCK: usize = 4_000;

#[derive(Default)]
pub struct Styles<'a> {
    /// Those that change a look, and those that could only undo that, each with its place among all.
    changing: Vec<(usize, Selector<'a>, Look)>,
    undoing: Vec<(usize, Selector<'a>, Look)>,
}

impl<'a> Styles<'a> {
    pub fn new(css: &'a str) -> Self {
        let (mut styles, mut depth) = (Self::default(), 0_usize);
        for (order, piece) in css.split('}').enumerate() {
            depth += piece.matches('{').count();
            let is_conditional = depth > 1;
            depth = depth.saturating_sub(1);
            let Some((before, block)) = piece.rsplit_once('{') else { continue };
            let look = declared(block);
            let changes = is_changed(look);
            // Text that shows at some width of the screen counts as shown.
            if look == Look::default() || changes && is_conditional {
                continue;
            }
            let list = if changes { &mut styles.changing } else { &mut styles.undoing };
            let names = before.rsplit(['{', ';']).next().and_then(|rest| rest.rsplit("*/").next());
            let names = names.unwrap_or_default().split(',').map(str::trim);
            let short = names.filter(|name| {
                name.len() < LONGEST_BLOCK
                    && name.split([' ', '>']).filter(|part| !part.is_empty()).count()
                        <= LONGEST_SELECTOR
            });
            let room = MOST_RULES.saturating_sub(list.len());
            list.extend(short.filter_map(Selector::parse).take(room).map(|one| (order, one, look)));
        }
        styles
    }

    /// Of the last of these elements, which stands inside the others.
    pub fn look(&self, open: &[Open]) -> Look {
        let path = Path(&open[open.len().saturating_sub(MOST_ANCESTORS)..]);
        let mut rules: Vec<_> = self.changing.iter().filter(|rule| rule.1.matches(&path)).collect();
        if !rules.is_empty() {
            rules.extend(self.undoing.iter().filter(|rule| rule.1.matches(&path)));
        }
        rules.sort_by_key(|(order, selector, _)| (selector.specificity(), *order));
        rules.iter().fold(Look::default(), |look, rule| rule.2.over(look))
    }
}

fn is_changed(look: Look) -> bool {
    [look.is_hidden, look.is_struck, look.is_raised].contains(&Some(true))
        || look.font.is_some_and(|font| font != Font::Letters)
}

/// What a rule's block or a `style` attribute says.
pub fn declared(block: &str) -> Look {
    let mut look = Look::default();
    // One at a time, since the library stops at the first that it does not understand.
    let parts = block.split(';').filter(|part| part.len() < LONGEST_BLOCK);
    for found in parts.filter_map(|part| DeclarationTokenizer::from(part).next()) {
        let value = found.value.to_lowercase();
        match &*found.name.to_lowercase() {
            "display" => look.is_hidden = Some(value == "none"),
            "visibility" if value == "hidden" => look.is_hidden = Some(true),
            "text-decoration" | "text-decoration-line" => {
                look.is_struck = Some(value.contains("line-through"));
            }
            "vertical-align" if value == "super" => look.is_raised = Some(true),
            "font-family" => look.font = Some(Font::named(&value)),
            _ => {}
        }
    }
    look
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
