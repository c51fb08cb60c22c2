//! Which letters a font's codes stand for.

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use hayro_cmap::{BfString, CMap, CMapName, CidFamily, load_embedded};
use hayro_font::hayro_syntax::object::{Array, Dict, Name, String as PdfString};
use hayro_font::{
    CMapResolverFn, Font, FontCache, FontGlyph, FontQuery, FontResolverFn, StandardFont,
};
use unicode_normalization::UnicodeNormalization;

use crate::formats::symbols;

#[derive(Clone)]
pub struct Face<'a> {
    pub font: Font<'a>,
    pub is_bold: bool,
    pub is_monospaced: bool,
    symbols: symbols::Font,
    /// LibreOffice draws any symbol font with its own, and records the letter that was typed.
    is_stand_in: bool,
    /// For an East Asian font that names only its collection: from codes to the collection's
    /// numbers, and from those to letters.
    collection: Option<(Rc<CMap>, Rc<CMap>)>,
}

#[derive(Default)]
pub struct Faces<'a> {
    fonts: FontCache<'a>,
    /// The library's own tables, by name.
    tables: HashMap<Vec<u8>, Option<Rc<CMap>>>,
}

impl<'a> Faces<'a> {
    pub fn get(&mut self, about: Option<Dict<'a>>) -> Option<Face<'a>> {
        // A font that is not embedded takes its widths from the standard one most like it.
        let substitute: FontResolverFn = Arc::new(|query| match query {
            FontQuery::Standard(font) => Some(font.get_font_data()),
            FontQuery::Fallback(wanted) => Some(wanted.pick_standard_font().get_font_data()),
        });
        let tables: CMapResolverFn = Arc::new(load_embedded);
        let font = match &about {
            Some(about) => self.fonts.font(about, &substitute, &tables),
            None => self.fonts.standard_font(StandardFont::Helvetica, &substitute),
        }?;
        let name = about.as_ref().and_then(|about| about.get::<Name>(b"BaseFont"));
        let name = name.map(|name| name.as_str().to_lowercase()).unwrap_or_default();
        let is_any = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
        Some(Face {
            font,
            is_bold: is_any(&["bold", "cmbx", "sfbx", "-medi", "black"]),
            is_monospaced: is_any(&["courier", "mono", "cmtt", "sftt", "consolas", "nimbusmon"]),
            is_stand_in: is_any(&["opensymbol"]),
            symbols: symbols::Font::named(&name),
            collection: about.and_then(|about| self.collection(&about)),
        })
    }

    fn collection(&mut self, about: &Dict) -> Option<(Rc<CMap>, Rc<CMap>)> {
        let descendant = about.get::<Array>(b"DescendantFonts")?.iter::<Dict>().next()?;
        let system = descendant.get::<Dict>(b"CIDSystemInfo")?;
        let (registry, ordering) =
            (system.get::<PdfString>(b"Registry")?, system.get::<PdfString>(b"Ordering")?);
        let letters = CidFamily::from_registry_ordering(registry.as_bytes(), ordering.as_bytes())
            .ucs2_cmap()?;
        let encoding = about.get::<Name>(b"Encoding")?;
        Some((self.table(CMapName::from_bytes(&encoding))?, self.table(letters)?))
    }

    fn table(&mut self, name: CMapName) -> Option<Rc<CMap>> {
        let load = || CMap::parse(load_embedded(name)?, load_embedded).map(Rc::new);
        self.tables.entry(name.to_bytes().to_vec()).or_insert_with(load).clone()
    }
}

impl Face<'_> {
    /// With ligatures spelt out, or `None` where the font does not say. The code has `length` bytes.
    pub fn letters(&self, code: u32, length: usize) -> Option<String> {
        let glyph = self.font.glyph(self.font.map_code(code), code);
        let said = match &glyph {
            FontGlyph::Outline(glyph) => glyph.as_unicode(),
            FontGlyph::Type3(glyph) => glyph.as_unicode(),
        };
        let said = said.or_else(|| {
            let (numbers, letters) = self.collection.as_ref()?;
            letters.lookup_bf_string(
                numbers.lookup_cid_code(code, length as u8).filter(|&number| number > 0)?,
            )
        });
        let letters = match said {
            Some(BfString::Char(letter)) => self.spell(letter),
            Some(BfString::String(letters)) => {
                letters.chars().map(|letter| self.spell(letter)).collect()
            }
            None if length == 1 && self.symbols != symbols::Font::Letters => {
                self.symbols.draws(code as u8 as char).map(String::from)
            }
            None => None,
        };
        let is_blank = || matches!(&glyph, FontGlyph::Outline(glyph) if glyph.glyph_id().to_u32() > 0 && glyph.outline().is_empty());
        letters.or_else(|| is_blank().then(|| " ".into()))
    }

    fn spell(&self, letter: char) -> Option<String> {
        // Most files give the Symbol font's true letters, of which none is Latin.
        let is_true =
            self.symbols == symbols::Font::Symbol && ('\u{80}'..='\u{ff}').contains(&letter);
        match if is_true { letter } else { self.symbols.draws(letter)? } {
            // Ligatures, the joined forms of Arabic letters, and radicals that look like Chinese characters.
            joined @ ('\u{fb00}'..='\u{fdff}'
            | '\u{fe70}'..='\u{fefc}'
            | '\u{2f00}'..='\u{2fd5}') => Some(joined.nfkc().collect()),
            space if space.is_whitespace() || space == '\u{200b}' => Some(" ".into()),
            latin if latin.is_ascii_alphabetic() && self.is_stand_in => None,
            '\u{e000}'..='\u{f8ff}' | '\u{fffd}' => None,
            letter => (!letter.is_control()).then(|| letter.into()),
        }
    }
}
