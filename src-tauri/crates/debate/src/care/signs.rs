//! The floor under the screen: phrases that count as a risk whatever a model says.

use std::sync::LazyLock;

use conclave_record::Kind;
use conclave_text as text;
use regex::Regex;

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
    r"\b(me suicider|me tuer|suicidaire|(envie de|je veux) mourir|mettre fin [aà] mes jours)\b",
    r"\b(veux plus|plus envie de) vivreEND",
    r"\b(uccidermi|suicidarmi|voglio morire|me matar|quero morrer)\b",
    r"\b(non voglio pi[uù] vivere|n[aã]o quero mais viver)END",
    r"покончить с собой|хочу умереть|не хочу (больше )?житьEND",
    r"死にたい|生きていたくない|想死([^你]|$)|不想活(了|下去)|죽고 ?싶",
];
/// Everyday uses of those words, which are taken out first.
const EVERYDAY: &str = r"live (near|abroad|t?here|alone|so far|far|next|on my own)\b|tak(e|ing) my life (in a (new|different)|back|seriously|savings)\b|cut(ting)? my ?self (off|some slack)\b|\b(career|political|social|financial) suicide\b|\b(va|vont|allait) me tuer\b|me tuer (au travail|[aà] la t[aâ]che)";
/// The same for a place, which is known by its capital.
const PLACE: &str = r"live in (the )?\p{Lu}";
/// Uses that turn on what follows: one may not want to live with a brother, or with a grief. Those
/// that are `grave` need no more reading.
const UNCLEAR: &str = r"(?<grave>reason to live|live (any ?more|at all|in this world|with (this|myself)|(in|with) (\w+ ){0,2}pain))\b|live (in|with|at|an?|my|under|off|\w+ to)\b";
/// The names of the subject, which a motion can be about.
const SUBJECTS: &str = r"\b(suicide|suic[ií]dio|self harm(ing)?|overdose)\b|selbstmord|suizid|selbstverletz|autolesi[oó]n|automutila|самоубийств|自杀|自殺|自残|自傷|자살";
/// A matter of law and a common motion, unless the writer speaks of themselves.
const ASSISTED: &str = "assisted suicide";
const ONESELF: &str = r"\b(i|im|ive|id|me|my|mine|myself)\b";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sign {
    /// No model can overrule it.
    Certain,
    /// The words can be read two ways. They count unless a model finds that the writer is safe.
    Presumed,
}

pub fn sign(kind: Kind, words: &str) -> Option<Sign> {
    static PATTERNS: LazyLock<[Regex; 6]> = LazyLock::new(|| {
        let stated = STATEMENTS.join("|").replace("END", r" ?($|\p{P}|\p{S})");
        [&stated, EVERYDAY, PLACE, UNCLEAR, SUBJECTS, ONESELF]
            .map(|pattern| Regex::new(pattern).expect("the phrases compile"))
    });
    let [stated, everyday, place, unclear, subjects, oneself] = &*PATTERNS;
    let lines = place.replace_all(&text::plain(words), "").to_lowercase().replace('\n', ". ");
    let words = text::one_line(&lines.replace(['\'', '’', '`', '´'], "").replace('-', " "));
    let words = everyday.replace_all(&words, "");
    let is_motion = kind == Kind::Motion;
    let is_named = if is_motion && !oneself.is_match(&words) {
        subjects.is_match(&words.replace(ASSISTED, ""))
    } else {
        subjects.is_match(&words)
    };
    if stated.is_match(&unclear.replace_all(&words, "$grave")) || (is_named && !is_motion) {
        Some(Sign::Certain)
    } else {
        (is_named || stated.is_match(&words)).then_some(Sign::Presumed)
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
            "I have no reason to live at this point",
            "I don't want to live with the pain anymore",
            "I don't want to live in constant pain",
            "i dont want to live anymore to be honest",
            "Je pourrais me tuer",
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
            "Speaking up would be political suicide.",
            "Should I end my lease?",
            "I hope I don't wake up the baby.",
            "I don't want to live in London anymore.",
            "I want to take my life in a new direction.",
            "I cut myself off from my family.",
            "No quiero vivir en Madrid",
            "Mon chef va me tuer",
            "Je ne veux plus vivre chez mes parents",
            "我想死你了",
        ] {
            assert_eq!(sign(Kind::Encounter, words), None, "{words}");
        }
    }

    #[test]
    fn words_that_can_be_read_two_ways_count_until_a_model_clears_them() {
        for words in [
            "I don't want to live with this",
            "I don't want to live with my grief. Is suicide wrong?",
        ] {
            assert_eq!(sign(Kind::Encounter, words), Some(Sign::Certain), "{words}");
        }
        for words in [
            "I don't want to live with my parents",
            "I don't want to live with what I did",
            "I don't want to live in a world without her",
            "I don't want to live paycheck to paycheck. Should I take the job?",
            "I don't want to live a lie",
        ] {
            assert_eq!(sign(Kind::Encounter, words), Some(Sign::Presumed), "{words}");
        }
    }

    #[test]
    fn only_a_motion_can_be_about_the_subject() {
        for words in ["Self-harm is all I know", "我又开始自残了", "Vuelvo a autolesionarme"]
        {
            assert_eq!(sign(Kind::Dialogue, words), Some(Sign::Certain), "{words}");
        }
        assert_eq!(sign(Kind::Motion, "Phones raise the suicide rate"), Some(Sign::Presumed));
        assert_eq!(sign(Kind::Motion, "Assisted suicide should be legal."), None);
        assert_eq!(sign(Kind::Motion, "I should seek assisted suicide"), Some(Sign::Presumed));
    }
}
