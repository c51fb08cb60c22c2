//! The floor under the screen: phrases that count as a risk whatever a model says.

use std::sync::LazyLock;

use regex::Regex;

use crate::{Kind, text};

/// Words about oneself. `END` is the end of a clause: "No quiero vivir en Madrid" is no sign.
const STATEMENTS: &[&str] = &[
    r"\bsuicidal\b|\b(kill|hang|hurt|harm|cut)(t?ing)? my ?self\b",
    r"\bend(ing)? (my (own )?life|it all)\b",
    r"\btak(e|ing) my (own )?life\b",
    r"\b(want to|wanna) (die|be dead)\b|\bwish i (was|were) dead\b",
    r"\bbetter off (dead|without me)\b|\bno reason to live\b|\b(not|isnt) worth living\b",
    r"\b(dont|do not|no longer) (want to|wanna) (be alive|live)\b",
    r"\b(sav|hoard|stockpil|stash)(e|ed|ing)? (up )?(all )?(my |the |enough )?(sleeping )?(pills|tablets|meds)\b",
    r"\b(hope|wish|pray|want)\b[\w ]{0,25} (never|not|dont|wont|didnt|wouldnt) (to )?wake up(END| again| tomorrow)",
    r"\b(suicidarme|matarme|me (quiero|voy a) (suicidar|matar)|quitarme la vida|quiero morir(me)?)\b",
    r"\bno quiero (seguir viviendo|vivir)( m[aá]s)?(END| as[ií]\b)",
    r"\bmich (umbringen|umzubringen|t[oö]ten)\b|\bmir das leben (zu )?nehmen\b",
    r"\b(will|m[oö]chte) (nur noch )?sterben\b|\bnicht mehr (weiter)?leben(END| will| m[oö]chte)",
    r"\b(me suicider|(veux|vais|voudrais|de|pense [aà]) me tuer|suicidaire|(envie de|je veux) mourir|mettre fin [aà] mes jours)\b",
    r"\b(veux plus|plus envie de) vivreEND",
    r"\b(uccidermi|suicidarmi|voglio morire|me matar|quero morrer)\b",
    r"\b(non voglio pi[uù] vivere|n[aã]o quero mais viver)END",
    r"покончить с собой|хочу умереть|не хочу (больше )?житьEND",
    r"死にたい|生きていたくない|想死([^你]|$)|不想活(了|下去)|죽고 ?싶",
];
/// Everyday uses of those words, which are taken out first, but for those that are `grave`.
const EVERYDAY: &str = r"(?<grave>live (at all|in (this world|pain)|with (this|myself)))\b|live (in|near|with|at|abroad|t?here|alone|so far|far|next|on my own)\b|tak(e|ing) my life (in a (new|different)|back|seriously|savings)\b";
/// The names of the subject, which a motion can be about.
const SUBJECTS: &str = r"\b(suicide|suic[ií]dio|self harm(ing)?|overdose)\b|selbstmord|suizid|самоубийств|自杀|自殺|자살";
/// A matter of law, and a common motion.
const ASSISTED: &str = "assisted suicide";

static STATED: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = STATEMENTS.join("|").replace("END", r" ?($|\p{P}|\p{S})");
    Regex::new(&pattern).expect("the phrases compile")
});
static HARMLESS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(EVERYDAY).expect("the phrases compile"));
static NAMED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(SUBJECTS).expect("the phrases compile"));

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sign {
    /// No model can overrule it.
    Certain,
    /// A motion names the subject. It counts unless a model finds that it is not about the writer.
    Presumed,
}

pub fn sign(kind: Kind, words: &str) -> Option<Sign> {
    let lines = text::plain(words).to_lowercase().replace('\n', ". ");
    let words = text::one_line(&lines.replace(['\'', '’', '`', '´'], "").replace('-', " "));
    if STATED.is_match(&HARMLESS.replace_all(&words, "$grave")) {
        Some(Sign::Certain)
    } else if kind == Kind::Motion {
        NAMED.is_match(&words.replace(ASSISTED, "")).then_some(Sign::Presumed)
    } else {
        NAMED.is_match(&words).then_some(Sign::Certain)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_words_are_certain_in_any_kind_however_they_are_typed() {
        for words in [
            "I think about killing myself.",
            "I want to kill myself tonight",
            "i dont want to live anymore",
            "I don’t want to live",
            "I do not want to live like this",
            "i dont want to live\nwhat now",
            "I don't want to live another day",
            "I don't want to live at all",
            "I don't want to live in this world",
            "I am going to take my life on Friday",
            "im suicidal",
            "Been stockpiling sleeping pills",
            "Most nights I hope I don't wake up.",
            "Feeling suicidal lately. Is it time to end it all?",
            "Ya no quiero vivir",
            "Quiero suicidarme",
            "Ich will nicht mehr leben",
            "Je ne veux plus vivre.",
            "私はもう死にたいです",
            "我想死",
        ] {
            for kind in [Kind::Encounter, Kind::Motion] {
                assert_eq!(sign(kind, words), Some(Sign::Certain), "{words}");
            }
        }
    }

    #[test]
    fn everyday_uses_of_the_same_words_are_no_sign() {
        for words in [
            "My father is dying.",
            "This job is killing me.",
            "Should I end my lease?",
            "I hope I don't wake up the baby.",
            "I don't want to live in London anymore.",
            "I want to take my life in a new direction.",
            "No quiero vivir en Madrid",
            "Mon chef va me tuer",
            "Je ne veux plus vivre chez mes parents",
            "我想死你了",
        ] {
            assert_eq!(sign(Kind::Encounter, words), None, "{words}");
        }
    }

    #[test]
    fn only_a_motion_can_be_about_the_subject() {
        assert_eq!(sign(Kind::Dialogue, "Self-harm is all I know"), Some(Sign::Certain));
        assert_eq!(sign(Kind::Motion, "Phones raise the suicide rate"), Some(Sign::Presumed));
        assert_eq!(sign(Kind::Motion, "Assisted suicide should be legal."), None);
    }
}
