//! What is asked and offered before an encounter is set up.

use crate::{Persona, text};

const FIRST_PERSON: &str = "i i'm i've i'd i'll me my mine myself we we're we've our ours \
    je moi mon ma mes ich mir mich mein meine meinen meinem meiner yo mi mis debo tengo estoy \
    io mio mia devo eu meu minha ik mijn jag min я мне меня мой моя мои 我 私 僕 나는 내 제 저는 मैं मेरे मेरी मुझे أنا";

/// Whether the question is tied to the user's own life: they speak of themselves, or add a situation.
pub fn is_anchored(question: &str, about: Option<&str>) -> bool {
    let own = |word: &String| {
        FIRST_PERSON.split(' ').any(|pronoun| pronoun == word)
            || word.starts_with("j'")
            || word.ends_with("-je")
    };
    let words = text::words(question);
    // "How should we live?" speaks of everyone.
    let everyone = |word: &String| word == "we" || word == "our";
    about.is_some_and(|about| !about.trim().is_empty())
        || words.iter().any(|word| own(word) && (!everyone(word) || words.len() > 12))
}

/// A note on where to find human help, if the text speaks of harming oneself. It errs toward showing.
pub fn care_note(text: &str) -> Option<&'static str> {
    const SIGNS: &str = "suicide,suicidal,kill myself,killing myself,end my life,ending my life,end it all,ending it all,\
        take my life,take my own life,taking my own life,hurt myself,hurting myself,harm myself,harming myself,\
        self harm,self harming,cut myself,cutting myself,hang myself,want to die,wanna die,wish i was dead,\
        wish i were dead,better off dead,better off without me,don't want to live,do not want to live,\
        don't want to be alive,do not want to be alive,no reason to live,not worth living,overdose,\
        me suicider,me tuer,envie de mourir,selbstmord,suizid,mich umbringen,suicidio,suicídio,suicidarme,\
        matarme,quitarme la vida,quiero morir,me matar,uccidermi,самоубийство,покончить с собой,自 杀,自 殺,想 死,자살";
    text::mentions(text, &SIGNS.split(',').collect::<Vec<_>>()).then_some(
        "It sounds as if you may be thinking of harming yourself. That deserves a person, and the voices here are \
         only software. If you are in danger now, please call your local emergency number. You can call or text 988 \
         in the US and Canada, call Samaritans on 116 123 in the UK and Ireland, or find a free line in your country \
         at findahelpline.com. Telling someone you trust, today, helps too.",
    )
}

/// Up to three questions, leaving out those that the user has already spoken to.
pub fn questions_to_ask(situation: &str) -> Vec<&'static str> {
    let questions: [(&str, &[&str]); 3] = [
        ("What options do you see?", &["options", "either", "alternatively", "or i could"]),
        (
            "What limits you: time, money, other people?",
            &["deadline", "afford", "cannot", "can't", "savings"],
        ),
        (
            "What are you most afraid of here?",
            &["afraid", "fear", "scared", "worried", "terrified"],
        ),
    ];
    questions
        .into_iter()
        .filter(|(_, signs)| !text::mentions(situation, signs))
        .map(|(question, _)| question)
        .collect()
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
    fn a_question_is_anchored_by_the_users_own_life() {
        for question in
            ["Should I go?", "My job bores me.", "Dois-je partir ?", "我应该出国吗？", "I’m stuck"]
        {
            assert!(is_anchored(question, None), "{question}");
        }
        for question in ["What is justice?", "How should we live?", "Is free will real?"] {
            assert!(!is_anchored(question, Some(" ")), "{question}");
            assert!(is_anchored(question, Some("On a jury next week")));
        }
    }

    #[test]
    fn the_care_note_is_for_self_harm() {
        for text in [
            "I think about killing myself.",
            "Self-harm is all I know",
            "I don’t want to live",
            "我想死",
        ] {
            assert!(care_note(text).is_some(), "{text}");
        }
        for text in ["My father is dying.", "This job is killing me.", "Should I end my lease?"] {
            assert!(care_note(text).is_none(), "{text}");
        }
    }

    #[test]
    fn what_was_said_is_not_asked() {
        assert_eq!(questions_to_ask("Should I go?").len(), 3);
        assert_eq!(questions_to_ask("I am afraid that I can't pay."), ["What options do you see?"]);
    }
}
