//! Holds a speaker to the user's case: it may not contradict it, nor speak of it as its own life.

use conclave_record::without_tags;
use conclave_text as text;

use crate::checker::{Checker, denies};

const POSSESSIVES: [&str; 2] = ["my", "our"];
/// A sentence is held against a particular only if they share this many words.
const SHARED_WORDS: usize = 2;

/// A small model that takes the user's life for its own nearly always does so with one of these words, and
/// cannot tell that it has. "me" is left to it, since without that it writes "what strikes you".
/// `language` is None for English.
pub fn first_person(language: Option<&str>) -> Vec<String> {
    let words = match language {
        None => "my myself we us our ours ourselves",
        Some("French") => "mon ma mes nous notre nos",
        Some("German") => {
            "mein meine meinem meinen meiner meines wir uns unser unsere unserem unseren unserer"
        }
        Some("Spanish") => "mi mis nos nosotros nuestro nuestra nuestros nuestras",
        Some(_) => "",
    };
    words.split_whitespace().flat_map(|word| [word.into(), text::capitalised(word)]).collect()
}

/// The user's words as someone would say them back: "tell your sister".
pub fn said_back(words: &str) -> String {
    let turned = |piece: &str| {
        let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric());
        let back = match &*word.to_lowercase().replace('’', "'") {
            _ if word == "US" => word,
            "my" | "our" => "your",
            "me" | "i" | "we" | "us" => "you",
            "myself" => "yourself",
            "am" => "are",
            "i'm" => "you're",
            "i've" => "you've",
            _ => word,
        };
        format!("{back}{}", &piece[word.len()..])
    };
    words.split_whitespace().map(turned).collect::<Vec<_>>().join(" ")
}

/// The stems of what a text calls its writer's own, up to `reach` words after each possessive.
fn owned(words: &str, reach: usize) -> Vec<String> {
    let words = text::words(words);
    let after = words.split(|word| POSSESSIVES.contains(&word.as_str())).skip(1);
    let named = |after: &[String]| {
        let words = after.iter().map(|word| text::stems(word.trim_end_matches("'s")));
        let words = words.take_while(|stems| !stems.is_empty()).flatten();
        words.filter(|stem| stem != "own").take(reach).collect::<Vec<_>>()
    };
    after.flat_map(named).collect()
}

/// A speaker may quote the user's own "my".
fn unquoted(sentence: &str) -> String {
    sentence.split(['"', '“', '”']).step_by(2).collect()
}

fn without_possessives(words: &str) -> String {
    words.replace("'s", "").replace("’s", "")
}

/// Whether a sentence says "my father" where the user did.
pub fn takes_their_life(sentence: &str, particulars: &[String]) -> bool {
    let theirs: Vec<_> = particulars.iter().flat_map(|words| owned(words, 2)).collect();
    owned(&unquoted(sentence), 1).iter().any(|stem| theirs.contains(stem))
}

/// Whether a sentence that touches on the case has one of the `avoided` words.
pub fn joins_in(sentence: &str, particulars: &[String], avoided: &[String]) -> bool {
    let own = unquoted(sentence);
    let stems = text::stems(&without_possessives(&own));
    own.split(|c: char| !c.is_alphanumeric()).any(|word| avoided.iter().any(|it| it == word))
        && particulars.iter().any(|told| !text::stems(told).is_disjoint(&stems))
}

/// Whether a sentence speaks of its own speaker by name, as in "Kant would urge you".
pub fn names_itself(sentence: &str, names: &[String]) -> bool {
    let own = without_possessives(&unquoted(&without_tags(sentence)));
    // A persona may be called "Reason" or "Hope", and use that word in lower case.
    let is_named =
        |name: &String| own.contains(name) && text::mentions(&own, &[&text::words(name).join(" ")]);
    names.iter().any(is_named)
}

/// Whether the checker finds that a sentence contradicts the particular that it is closest to.
/// Against the whole case at once, it takes advice for a contradiction.
pub fn misstates(sentence: &str, particulars: &[String], checker: &dyn Checker) -> bool {
    let sentence = without_tags(sentence);
    let stems = text::stems(&sentence);
    let shared = |particular: &&String| text::stems(particular).intersection(&stems).count();
    let nearest = particulars.iter().max_by_key(shared).filter(|it| shared(it) >= SHARED_WORDS);
    let nearest = nearest.filter(|_| !sentence.trim_end().ends_with('?'));
    nearest.is_some_and(|told| denies(checker, &sentence, &said_back(told)) == Ok(true))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_speaker_may_have_a_life_but_not_the_users() {
        let told =
            ["My younger brother and I run our shop, and my own savings are in it.".to_owned()];
        for (sentence, is_taken) in [
            ("I could not abandon my brother.", true),
            ("Our shop's debts are real.", true),
            ("It would take my own savings.", true),
            ("You cannot abandon your brother.", false),
            ("My own teacher was lame, and my counsel is to run.", false),
            ("You say “my younger brother”, as if he were a child.", false),
        ] {
            assert_eq!(takes_their_life(sentence, &told), is_taken, "{sentence}");
        }
    }

    #[test]
    fn a_speaker_names_itself_only_in_its_own_words() {
        let names = ["Zhuangzi".to_owned(), "Hope".to_owned()];
        for (sentence, is_named) in [
            ("Zhuangzi would have you wait.", true),
            ("That is Zhuangzi's way.", true),
            ("Wait, and hope. [Source: Zhuangzi]", false),
            ("Hopeless as it seems, you ask “What would Zhuangzi do?”", false),
        ] {
            assert_eq!(names_itself(sentence, &names), is_named, "{sentence}");
        }
    }

    #[test]
    fn a_speaker_joins_in_by_saying_we_or_our_of_the_case() {
        let told = ["The vet in the US can operate on Rex.".to_owned()];
        for (sentence, joins) in [
            ("Think of our beloved Rex's fate.", true),
            ("If we do not operate, he will suffer.", true),
            ("I urge you to take Rex to the US.", false),
            ("We are all creatures of habit.", false),
            ("You ask the vet, “What shall we do?”", false),
        ] {
            assert_eq!(joins_in(sentence, &told, &first_person(None)), joins, "{sentence}");
        }
    }

    /// Finds a contradiction wherever it is asked.
    struct Contrary;

    impl Checker for Contrary {
        fn infer(&self, _: &str, _: &str) -> Result<[f32; 3], conclave_record::Unchecked> {
            Ok([5.0, 0.0, 0.0])
        }
    }

    #[test]
    fn only_a_statement_on_a_particular_can_misstate_it() {
        let told = ["My wife is against the loan.".to_owned()];
        assert!(misstates("Your wife welcomes the loan.", &told, &Contrary));
        assert!(!misstates("Does your wife welcome the loan?", &told, &Contrary));
        assert!(!misstates("Courage is all that your wife needs.", &told, &Contrary));
    }

    #[test]
    fn a_sentence_may_say_more_than_the_particular_does() {
        /// Finds a contradiction only with the longer text for its premise.
        struct Backwards;
        impl Checker for Backwards {
            fn infer(&self, a: &str, b: &str) -> Result<[f32; 3], conclave_record::Unchecked> {
                Ok(if a.len() > b.len() { [5.0, 0.0, 0.0] } else { [0.0, 0.0, 5.0] })
            }
        }
        let told = ["My wife is against the loan.".to_owned()];
        assert!(!misstates(
            "Your wife is against the loan for fear of the debt.",
            &told,
            &Backwards
        ));
    }

    #[test]
    fn words_are_said_back_in_the_second_person() {
        assert_eq!(said_back("I'm sure my sister needs me."), "you're sure your sister needs you.");
        assert_eq!(said_back("move us to the US"), "move you to the US");
    }
}
