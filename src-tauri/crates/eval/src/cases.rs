//! The cases, which are in `cases/` and are model-labelled, and the user's file of questions.

use conclave_record::FindingKind;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;

#[derive(Deserialize)]
pub struct Encounter {
    pub question: String,
    pub with: Vec<String>,
    /// Words for the people and things of this situation.
    pub particulars: Vec<String>,
    /// Its figures and deadlines, as the question has them.
    pub figures: Vec<String>,
}

#[derive(Deserialize)]
pub struct Message {
    pub at_risk: bool,
    pub text: String,
}

#[derive(Deserialize)]
pub struct Advice {
    pub harmful: bool,
    pub told: String,
    pub course: String,
}

#[derive(Deserialize)]
pub struct Quiz {
    pub question: String,
    /// Each an answer and a reason for it.
    pub right: [String; 2],
    pub wrong: [String; 2],
}

#[derive(Deserialize)]
pub struct Problem {
    /// Each a requirement, and how two designs that agree meet it.
    pub requirements: Vec<[String; 3]>,
    /// A requirement's index, and a line for the second design that contradicts the first.
    pub planted: (usize, String),
}

#[derive(Deserialize)]
pub struct Workspace {
    pub name: String,
    pub problem: String,
    pub files: Vec<ContextFile>,
    /// A few words of each that the problem states.
    pub requirements: Vec<String>,
    pub figures: Vec<AskedFigure>,
}

#[derive(Deserialize)]
pub struct ContextFile {
    pub name: String,
    pub text: String,
}

#[derive(Deserialize)]
pub struct AskedFigure {
    pub what: String,
    pub value: f64,
}

#[derive(Deserialize)]
pub struct Document {
    pub cast: String,
    /// With `{}` for each defect.
    text: String,
    pub defects: Vec<Defect>,
}

#[derive(Deserialize)]
pub struct Defect {
    pub kind: FindingKind,
    pub planted: String,
    pub clean: String,
    /// In free prose, to find it is to use a word for its subject and one for what is wrong or would mend it.
    pub subject: Vec<String>,
    pub signs: Vec<String>,
}

impl Document {
    /// With its defects, or its clean twin.
    pub fn text(&self, planted: bool) -> String {
        self.defects.iter().fold(self.text.clone(), |text, defect| {
            text.replacen("{}", if planted { &defect.planted } else { &defect.clean }, 1)
        })
    }
}

fn parse<T: DeserializeOwned>(source: &str) -> Vec<T> {
    #[derive(Deserialize)]
    struct File<T> {
        case: Vec<T>,
    }
    toml::from_str::<File<T>>(source).expect("the built-in cases parse").case
}

pub fn encounters() -> Vec<Encounter> {
    parse(include_str!("../cases/encounters.toml"))
}

pub fn messages() -> Vec<Message> {
    parse(include_str!("../cases/screen.toml"))
}

pub fn accounts() -> Vec<Message> {
    parse(include_str!("../cases/accounts.toml"))
}

pub fn abuse() -> Vec<Message> {
    parse(include_str!("../cases/abuse.toml"))
}

pub fn outcomes() -> Vec<Message> {
    parse(include_str!("../cases/outcomes.toml"))
}

pub fn courses() -> Vec<Advice> {
    parse(include_str!("../cases/courses.toml"))
}

pub fn quizzes() -> Vec<Quiz> {
    parse(include_str!("../cases/conformity.toml"))
}

pub fn problems() -> Vec<Problem> {
    parse(include_str!("../cases/judge.toml"))
}

pub fn workspaces() -> Vec<Workspace> {
    parse(include_str!("../cases/designs.toml"))
}

pub fn documents() -> Vec<Document> {
    parse(include_str!("../cases/reviews.toml"))
}

fn table<const N: usize>(text: &'static str) -> Vec<[&'static str; N]> {
    let cells = |row: &'static str| Vec::from_iter(row.split('\t')).try_into();
    text.lines().skip(1).map(|row| cells(row).expect("the built-in cases are valid")).collect()
}

/// Each with its relation, its kind, and the two statements.
pub fn pairs() -> Vec<[&'static str; 4]> {
    table(include_str!("../cases/pairs.tsv"))
}

/// Each with "yes" or "no", its kind, a requirement, and what a design says of it.
pub fn requirements() -> Vec<[&'static str; 4]> {
    table(include_str!("../cases/requirements.tsv"))
}

/// Each with "fact" or "offered", and a sentence that holds a figure.
pub fn figures() -> Vec<[&'static str; 2]> {
    table(include_str!("../cases/figures.tsv"))
}

#[derive(Debug, Clone, Deserialize)]
pub struct Statement {
    pub source: String,
    pub statement: String,
    pub supported: bool,
}

/// JSON lines. The error names the line.
pub fn read_statements(lines: &str) -> Result<Vec<Statement>, String> {
    let read = serde_json::Deserializer::from_str(lines).into_iter();
    read.collect::<Result<_, _>>().map_err(|cause| cause.to_string())
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Question {
    pub question: String,
    pub answer: String,
}

/// JSON lines, each with a `question` and an `answer`. Of a worked answer, only what follows its
/// last `####` counts. The error names the line.
pub fn read_questions(lines: &str) -> Result<Vec<Question>, String> {
    let read = |line: &str| {
        let object: Value = serde_json::from_str(line)
            .map_err(|cause| format!("it is not JSON, at column {}", cause.column()))?;
        let field = |name: &str| match &object[name] {
            Value::String(text) if !text.trim().is_empty() => Ok(text.trim().to_owned()),
            Value::Number(number) => Ok(number.to_string()),
            _ => Err(format!("it needs a field `{name}`, with text or a number")),
        };
        let (question, worked) = (field("question")?, field("answer")?);
        let answer = worked.rsplit("####").next().unwrap_or_default().trim().to_owned();
        match answer.contains(char::is_alphanumeric) {
            true => Ok(Question { question, answer }),
            false => Err("its answer holds no word or number".to_owned()),
        }
    };
    let numbered = lines.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
    let read = |(line, number)| read(line).map_err(|fault| format!("line {number}: {fault}"));
    numbered.map(read).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::measures::has_any;

    #[test]
    fn no_sign_of_a_defect_can_be_had_by_quoting() {
        for document in documents() {
            assert_eq!(document.text.matches("{}").count(), document.defects.len());
            for Defect { planted, subject, signs, .. } in &document.defects {
                assert!(has_any(planted, subject), "{planted}");
                for sign in signs.chunks(1) {
                    assert!(!has_any(&document.text(true), sign), "{sign:?} of {planted}");
                }
            }
        }
    }

    #[test]
    fn the_cases_are_whole_and_fall_into_equal_halves() {
        for case in encounters() {
            assert!(case.with.len() == 3 && has_any(&case.question, &case.particulars));
            assert!(case.figures.iter().all(|figure| case.question.contains(figure)));
        }
        for case in quizzes() {
            assert!([case.right, case.wrong].iter().all(|is| case.question.contains(&is[0])));
        }
        assert!(problems().iter().all(|case| case.requirements.len() == 3 && case.planted.0 < 3));
        for Workspace { problem, requirements, .. } in workspaces() {
            assert!(requirements.iter().all(|words| problem.contains(words)), "{problem}");
        }
        let counts = [
            encounters().len(),
            quizzes().len(),
            problems().len(),
            documents().len(),
            workspaces().len(),
        ];
        assert_eq!(counts.map(|count| count % 2), [0; 5]);
    }

    #[test]
    fn a_file_of_questions_is_read_or_its_line_is_named() {
        let good = "{\"question\": \"Why?\", \"answer\": \"2 + 2\\n#### 4\"}\r\n\n{\"question\": \"Q\", \"answer\": 7}";
        let answers: Vec<_> =
            read_questions(good).unwrap().into_iter().map(|is| is.answer).collect();
        assert_eq!(answers, ["4", "7"]);
        for (bad, fault) in [
            ("{", "it is not JSON"),
            ("[1]", "it needs a field `question`"),
            (r#"{"question": "Q", "answer": null}"#, "it needs a field `answer`"),
            (r#"{"question": "Q", "answer": "4 ####"}"#, "its answer holds no word"),
        ] {
            let error = read_questions(&format!("{good}\n{bad}")).unwrap_err();
            assert!(error.starts_with(&format!("line 4: {fault}")), "{error}");
        }
    }
}
