//! Lines drawn through text, which is how a page strikes it out.

use hayro_font::kurbo::Rect;

use super::page::Span;

/// In font sizes above the baseline: where a strike runs, at half the height of a small letter, and an underline or a table's rule does not.
const HEIGHTS: std::ops::Range<f64> = 0.21..0.5;
/// The least share of a strike that lies over letters. It ends where they do, and a form's blank line does not.
const COVERED: f64 = 0.6;

/// Takes their text from the glyphs that are struck out, and says whether there were any.
pub fn blank(glyphs: &mut [Span], rules: &mut Vec<Rect>) -> bool {
    let mut order: Vec<_> = (0..glyphs.len()).collect();
    order.sort_by(|&a, &b| glyphs[a].baseline.total_cmp(&glyphs[b].baseline));
    let largest = glyphs.iter().map(|glyph| glyph.size).fold(0.0, f64::max);
    let mut is_struck = vec![false; glyphs.len()];
    rules.retain(|rule| {
        let height = rule.center().y;
        let from = order.partition_point(|&at| glyphs[at].baseline < height);
        let near = order[from..].iter().take_while(|&&at| glyphs[at].baseline < height + largest);
        let crossed = near.copied().filter(|&at| {
            let glyph = &glyphs[at];
            HEIGHTS.contains(&((glyph.baseline - height) / glyph.size))
                && (rule.x0..rule.x1).contains(&glyph.middle())
        });
        let crossed: Vec<_> = crossed.collect();
        let covered: f64 = crossed.iter().map(|&at| glyphs[at].right - glyphs[at].left).sum();
        let reaches = |end: f64| {
            crossed.iter().any(|&at| (glyphs[at].middle() - end).abs() < glyphs[at].size)
        };
        let is_strike = rule.width() > rule.height()
            && covered >= COVERED * rule.width()
            && reaches(rule.x0)
            && reaches(rule.x1);
        crossed.into_iter().filter(|_| is_strike).for_each(|at| is_struck[at] = true);
        !is_strike
    });
    glyphs
        .iter_mut()
        .zip(&is_struck)
        .filter(|(_, is)| **is)
        .for_each(|(glyph, _)| glyph.text.clear());
    is_struck.contains(&true)
}
