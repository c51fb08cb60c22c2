//! Words, and their stems.

use std::{collections::HashSet, sync::LazyLock};

use rust_stemmers::{Algorithm, Stemmer};
use unicode_segmentation::UnicodeSegmentation;

const COMMON: &str = "a about all also am an and any are as at be because been but by can could did do does for from had has \
    have he her here him his how i if in into is it its just may me might more must my no nor not of on one only or our \
    she should so some than that the their them then there these they this those to too up us was we were what when \
    where whether which while who why will with would you your yours yourself";
/// In bytes. Anything longer is a hash or encoded data, which has no stem.
const LONGEST_STEMMED: usize = 40;

/// Lower-case words. A Chinese character counts as one.
pub fn words(text: &str) -> Vec<String> {
    text.unicode_words().map(|word| word.to_lowercase().replace('’', "'")).collect()
}

/// The word that is added settles a text which is too short to tell, such as "Go.", as English.
pub fn is_english(text: &str) -> bool {
    whichlang::detect_language(&format!("{text} of")) == whichlang::Lang::Eng
}

/// None for English. Otherwise the language's English name, if it can be told. The detector that
/// knows more languages is the less sure on a few words, so both have to rule English out.
pub fn foreign_language(text: &str) -> Option<Option<&'static str>> {
    let found = whatlang::detect(text).filter(|_| !is_english(text))?;
    let name = found.is_reliable().then(|| found.lang().eng_name());
    (found.lang() != whatlang::Lang::Eng).then_some(name)
}

/// Whether any of the phrases, each lower-case words with one space between, stands in the text.
pub fn mentions(text: &str, phrases: &[&str]) -> bool {
    count_mentions(text, phrases) > 0
}

pub fn count_mentions(text: &str, phrases: &[&str]) -> usize {
    let text = format!(" {} ", words(text).join(" "));
    phrases.iter().filter(|phrase| text.contains(&format!(" {phrase} "))).count()
}

/// What the forms of a lower-case English word have in common.
pub fn stem(word: &str) -> String {
    match word.len() {
        ..=LONGEST_STEMMED => Stemmer::create(Algorithm::English).stem(word).into_owned(),
        _ => word.to_owned(),
    }
}

/// The stems of the words that carry meaning.
pub fn stems(text: &str) -> HashSet<String> {
    static SKIPPED: LazyLock<HashSet<&str>> = LazyLock::new(|| COMMON.split(' ').collect());
    let meaningful = words(text).into_iter().filter(|word| !SKIPPED.contains(word.as_str()));
    meaningful.map(|word| stem(&word)).collect()
}

/// The cosine of two sets of stems.
pub fn overlap(a: &HashSet<String>, b: &HashSet<String>) -> f32 {
    a.intersection(b).count() as f32 / ((a.len() * b.len()).max(1) as f32).sqrt()
}
