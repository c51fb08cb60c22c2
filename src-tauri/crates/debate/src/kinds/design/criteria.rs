//! Reads the conditions out of a config's `criteria`.

use conclave_text as text;

const MOST_CLAUSES: usize = 12;

/// Each condition that the criteria set.
pub fn clauses(criteria: &str) -> Vec<String> {
    let mut clauses: Vec<String> = Vec::new();
    for sentence in criteria.lines().flat_map(text::sentences) {
        let lead = sentence
            .to_ascii_lowercase()
            .find("converged when")
            .map(|at| at + "converged when".len());
        let sentence = sentence[lead.unwrap_or(0)..].trim();
        let conditional = text::mentions(sentence, &["if", "unless"]);
        let parts = sentence
            .split(';')
            .flat_map(|part| part.splitn(if conditional { 1 } else { usize::MAX }, ", "));
        let mut first = true;
        for part in parts.map(str::trim).filter(|_| !sentence.ends_with(':')) {
            let part = text::bullet(part).unwrap_or(part);
            let part = part.trim_start_matches("and ").trim_matches(['.', ':', ' ']);
            let full = clauses.len() == MOST_CLAUSES;
            match clauses.last_mut() {
                _ if part.is_empty() => continue,
                // A word or two after a comma go on with a list, and are no clause.
                Some(last) if full || (!first && text::words(part).len() < 3) => {
                    last.extend([", ", part])
                }
                _ => clauses.push(part.to_owned()),
            }
            first = false;
        }
    }
    clauses
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_clause_of_the_criteria_is_a_question() {
        assert_eq!(clauses(super::super::CRITERIA).len(), 3);
        assert_eq!(
            clauses("We are done when:\n- If a node fails, no job is lost\n- All agree"),
            ["If a node fails, no job is lost", "All agree"]
        );
        assert_eq!(
            clauses(
                "They have converged when all agree, it is fast, cheap, and safe, and nobody objects to it. Tests exist."
            ),
            ["all agree", "it is fast, cheap, safe", "nobody objects to it", "Tests exist"]
        );
    }
}
