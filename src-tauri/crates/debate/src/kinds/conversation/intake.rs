//! What is asked and offered before an encounter is set up.

use std::sync::LazyLock;

use conclave_personas::Persona;
use conclave_text as text;
use regex::Regex;

/// The whole of a question that asks only what something is. `X` is a word, after any article.
const DEFINITIONS: [&str; 9] = [
    "what( is|'s| are) ((the )?(meaning|nature|essence|purpose) of )?(free )?X",
    "(is|are) (free )?X real|(does|do) (free )?X exist|how should (we|one) live",
    "qu[eé] es X",
    "was ist X",
    "qu'est ce (que |qu')X",
    "(che )?cos'è X",
    "o que é X",
    "что такое X",
    r"什 么 是( [\w--我]){1,3}|([\w--私僕] ){1,3}と は 何( で す)?( か)?",
];

static ABSTRACT: LazyLock<Regex> = LazyLock::new(|| {
    let word = r"((an?|the|el|la|le|der|die|das|il|o) )?(good )?[\p{L}']+";
    let forms = DEFINITIONS.join("|").replace('X', word);
    Regex::new(&format!("^({forms})$")).expect("the forms compile")
});

/// Whether an encounter can work on the question. In doubt it can.
pub fn is_anchored(question: &str, about: Option<&str>) -> bool {
    about.is_some_and(|about| !about.trim().is_empty())
        || !ABSTRACT.is_match(&text::words(question).join(" "))
}

/// Three personas who will differ: the one that fits the question best, then the best of those
/// opposed to the ones already chosen. `fit` has a score for each persona.
pub fn suggest(personas: &[Persona], fit: &[f32]) -> Vec<usize> {
    let mut chosen: Vec<usize> = Vec::new();
    for _ in 0..3 {
        let opposed =
            |index: usize| chosen.iter().any(|&other| personas[index].opposes(&personas[other]));
        let left = (0..personas.len()).rev().filter(|index| !chosen.contains(index));
        let best =
            left.max_by(|&a, &b| opposed(a).cmp(&opposed(b)).then(fit[a].total_cmp(&fit[b])));
        chosen.extend(best);
    }
    chosen
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_ordinary_question_is_accepted_in_any_language_however_it_is_typed() {
        for question in [
            "Should we have a second child?",
            "im 34 and thinking about quitting",
            "Got an offer in Berlin, dad is sick. Take it?",
            "¿Debería aceptar el trabajo en Madrid?",
            "该不该辞职回老家照顾父母？",
            "Kündigen oder bleiben?",
            "Czy rzucić pracę?",
            "What is my calling?",
            "什么是我的路？",
            "What is the best way to tell dad?",
            "What is love? She left on Tuesday.",
        ] {
            assert!(is_anchored(question, None), "{question}");
        }
    }

    #[test]
    fn a_plainly_abstract_question_needs_a_situation() {
        for question in [
            "What is being?",
            "what's the meaning of life",
            "What is a good life?",
            "How should we live?",
            "Is free will real?",
            "¿Qué es el ser?",
            "Qu’est-ce que la justice ?",
            "什么是正义？",
            "正義とは何か",
        ] {
            assert!(!is_anchored(question, Some(" ")), "{question}");
            assert!(is_anchored(question, Some("On a jury next week")));
        }
    }
}
