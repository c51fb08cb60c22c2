//! A persona file as the fields of a form. Writing changes only what was changed in the form.

use conclave_text::{self as text, markdown};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use crate::{
    Profile,
    import::{is_blank, section},
    persona::{CARD, HOLDS, PersonaError, YEAR_ADVICE, split, title_of},
};

/// A list can hold blank entries, which are not written.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct PersonaForm {
    pub name: String,
    pub short_name: String,
    /// A year as it is typed, or nothing.
    pub born: String,
    pub died: String,
    pub dates: String,
    pub line: String,
    pub themes: Vec<String>,
    pub opposes: Vec<String>,
    pub works: Vec<String>,
    /// In the file's order, and always with "Card" and "Holds".
    pub parts: Vec<PersonaPart>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct PersonaPart {
    pub title: String,
    /// Under "Holds", one idea to a line, without bullets.
    pub text: String,
}

impl PersonaForm {
    /// It also reads a file that has no name or text yet.
    pub fn read(source: &str) -> Result<Self, PersonaError> {
        let source = text::plain(source);
        let (_, profile, body) = split(&source)?;
        let mut parts: Vec<_> = parts(body).into_iter().map(|(part, _)| part).collect();
        for title in [CARD, HOLDS] {
            if parts.iter().all(|part| part.title != title) {
                parts.push(PersonaPart { title: title.into(), text: String::new() });
            }
        }
        let Profile { name, short_name, born, died, dates, line, themes, opposes, works, .. } =
            profile;
        let [born, died] = [born, died].map(|year| year.iter().join(""));
        Ok(Self { name, short_name, born, died, dates, line, themes, opposes, works, parts })
    }

    /// The file `source`, with this form's changes.
    pub fn write(&self, source: &str) -> Result<String, PersonaError> {
        let source = text::plain(source);
        let (front, profile, body) = split(&source)?;
        let before = json!(profile);
        let mut changed = self.fields()?;
        changed.retain(|key, value| before[key] != *value);
        let mut wanted = before.clone();
        changed.iter().for_each(|(key, value)| wanted[key] = value.clone());
        let front = changed.iter().fold(front.to_owned(), |front, (key, it)| set(&front, key, it));
        let holds_them = split(&format!("{front}---\n")).is_ok_and(|read| json!(read.1) == wanted);
        // Its fields may share a line, between braces.
        let front = if holds_them { front } else { format!("---\n{}", yaml(&wanted)) };

        let known = parts(body);
        let written = self.parts.iter().filter(|part| !part.text.trim().is_empty()).enumerate();
        let written = written.map(|(at, part)| {
            let same =
                known.iter().find(|(old, raw)| old == part && (at == 0 || raw.starts_with('#')));
            same.map_or_else(|| part.markdown(), |(_, raw)| format!("\n{raw}\n"))
        });
        Ok(format!("{front}---\n{}", written.collect::<String>()))
    }

    fn fields(&self) -> Result<serde_json::Map<String, Value>, PersonaError> {
        let Value::Object(mut fields) = json!(self) else { unreachable!("it is a struct") };
        fields.shift_remove("parts");
        for list in fields.values_mut().filter_map(Value::as_array_mut) {
            let items = list.iter().filter_map(Value::as_str).map(str::trim);
            *list = items.filter(|item| !item.is_empty()).map(Value::from).collect();
        }
        for (key, year) in [("born", self.born.trim()), ("died", self.died.trim())] {
            let year = (!year.is_empty()).then(|| year.parse::<i32>()).transpose();
            fields[key] = json!(year.map_err(|_| PersonaError(YEAR_ADVICE.into()))?);
        }
        Ok(fields)
    }
}

impl PersonaPart {
    fn markdown(&self) -> String {
        let title = Some(text::one_line(&self.title)).filter(|title| !title.is_empty());
        let idea = |(line, is_idea): (&str, bool)| match is_idea {
            true => format!("- {}", unbulleted(line).unwrap_or(line)),
            false => line.to_owned(),
        };
        let ideas = || lines(&self.text).filter(|line| !line.0.is_empty()).map(idea).join("\n");
        let text = if self.title == HOLDS { ideas() } else { self.text.clone() };
        section(title.as_deref().unwrap_or("Notes"), &text)
    }
}

/// Each section that has text, and how it is written.
fn parts(body: &str) -> Vec<(PersonaPart, &str)> {
    let outline = markdown::outline(body, 2..=2);
    let ends = outline.iter().skip(1).map(|next| next.start).chain([body.len()]);
    let part = |(part, end): (&markdown::Part, usize)| {
        let title = title_of(part);
        let own = [CARD, HOLDS].into_iter().find(|own| own.eq_ignore_ascii_case(&title));
        let text = if own == Some(HOLDS) { ideas(part.text) } else { part.text.trim().to_owned() };
        (PersonaPart { title: own.map_or(title, Into::into), text }, body[part.start..end].trim())
    };
    outline.iter().zip(ends).map(part).filter(|(part, _)| !part.text.is_empty()).collect()
}

/// Each line, and whether it can hold an idea. One of a comment or a heading cannot.
fn lines(list: &str) -> impl Iterator<Item = (&str, bool)> {
    list.lines().map(str::trim).scan(false, |in_comment, line| {
        let is_comment = *in_comment || line.starts_with("<!--");
        *in_comment = is_comment && !line.contains("-->");
        Some((line, !is_comment && !line.starts_with("###")))
    })
}

fn unbulleted(line: &str) -> Option<&str> {
    text::bullet(line).or_else(|| line.strip_prefix(['-', '•']))
}

/// One to a line. A line without a bullet goes on with the idea before it.
fn ideas(list: &str) -> String {
    let (mut ideas, mut is_open) = (Vec::<String>::new(), false);
    for (line, is_idea) in lines(list) {
        match (unbulleted(line).filter(|_| is_idea), ideas.last_mut()) {
            _ if line.is_empty() => {}
            (None, Some(last)) if is_open && is_idea => last.extend([" ", line]),
            (item, _) => ideas.push(item.unwrap_or(line).to_owned()),
        }
        is_open = is_idea && !line.is_empty();
    }
    ideas.join("\n")
}

fn yaml(fields: &Value) -> String {
    let fields = fields.as_object().into_iter().flatten().filter(|(_, value)| !is_blank(value));
    let line = |(key, value): (&String, &Value)| {
        serde_saphyr::to_string(&json!({ key: value })).expect("YAML can hold any JSON")
    };
    fields.map(line).collect()
}

/// The front matter with one field's lines replaced.
fn set(front: &str, key: &str, value: &Value) -> String {
    let lines: Vec<_> = front.split_inclusive('\n').collect();
    let is_own = |line: &&str| line.strip_prefix(key).is_some_and(|rest| rest.starts_with(':'));
    let start = lines.iter().position(is_own).unwrap_or(lines.len());
    let goes_on = |line: &&&str| line.starts_with([' ', '\t', '-', '\n', ']']);
    let end =
        (start + 1 + lines.iter().skip(start + 1).take_while(goes_on).count()).min(lines.len());
    lines[..start].concat() + &yaml(&json!({ key: value })) + &lines[end..].concat()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::Persona;

    const FILE: &str = "---\n# Mine.\nname: Ada\nthemes:\n  - work\n  - love\nopeners:\n  open: [\"Look,\"] # short\n---\n\n\
        She counts.\n\n## card\n\nYou are *Ada*.\n\n## Holds\n\n* Count\n  twice.\n<!--\n- more?\n-->\n-Then act.\n";

    #[test]
    fn only_what_was_changed_is_written_anew() {
        let mut form = PersonaForm::read(FILE).unwrap();
        assert_eq!(form.write(FILE).unwrap(), FILE);
        let texts: Vec<_> = form.parts.iter().map(|part| (&*part.title, &*part.text)).collect();
        let holds = "Count twice.\n<!--\n- more?\n-->\nThen act.";
        assert_eq!(texts, [("About", "She counts."), ("Card", "You are *Ada*."), ("Holds", holds)]);
        (form.themes, form.born) = (vec![" money ".into(), String::new()], "-40".into());
        form.parts[2].text += "\n\n- Rest.";
        let written = form.write(FILE).unwrap();
        for kept in
            ["# Mine.\nname: Ada\n", "[\"Look,\"] # short", "## card\n", "<!--\n- more?\n-->"]
        {
            assert!(written.contains(kept), "{written}");
        }
        let persona = Persona::parse("", &written).unwrap();
        assert_eq!(persona.holds(), ["Count twice.", "Then act.", "Rest."]);
        assert_eq!(
            (persona.profile.born, persona.profile.themes),
            (Some(-40), vec!["money".into()])
        );
    }

    #[test]
    fn fields_between_braces_are_changed_too() {
        let file = "---\n{name: Ada, line: Counts.}\n---\nShe counts.";
        let form = PersonaForm { name: "Bea".into(), ..PersonaForm::read(file).unwrap() };
        assert_eq!(PersonaForm::read(&form.write(file).unwrap()).unwrap(), form);
    }

    proptest! {
        #![proptest_config(conclave_testing::seeded(300))]
        #[test]
        fn no_text_in_a_field_becomes_structure(
            typed in "(a|no|1| |\n|---|## |```|<!--|: |#|\"|'|\\[){0,8}",
        ) {
            let mut form = PersonaForm::read(FILE).unwrap();
            (form.line, form.works) = (typed.clone(), vec![format!("W{typed}.")]);
            form.parts[1].text = format!("You {typed}");
            let persona = Persona::parse("", &form.write(FILE).unwrap()).unwrap();
            prop_assert_eq!((&persona.profile.line, &persona.profile.works), (&form.line, &form.works));
            prop_assert_eq!((persona.sections.len(), persona.holds().len()), (2, 2));
        }
    }
}
