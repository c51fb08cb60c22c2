//! Format 2 stores as data what format 1 had only in words: a place's section and what it refers to.
//! A seat has its name apart from its persona, and what only one kind needs has one field.

use rusqlite::{Transaction, params};
use rusqlite_migration::HookResult;
use serde_json::{Value, json};

/// The end of a heading, and its section. The first that fits counts.
const SECTIONS: [(&str, &str); 20] = [
    ("Moderator's notes", "moderators_notes"),
    (": proposals", "proposals"),
    (": critiques", "critiques"),
    (": refinements", "refinements"),
    (": verdict", "verdict"),
    ("What matters now", "care"),
    ("Afterwards", "afterwards"),
    ("Cross-examination", "cross_examination"),
    ("Closings", "closings"),
    ("Summary", "summary"),
    ("Insights for the User", "insights"),
    ("Result", "result"),
    ("Setup", "setup"),
    ("Clarifications", "clarifications"),
    ("Synthesis", "synthesis"),
    ("The panel", "panel"),
    ("Research", "research"),
    ("Verdicts", "verdicts"),
    ("Discussion", "discussion"),
    ("Report", "report"),
];

pub fn rewrite_entries(sql: &Transaction) -> HookResult {
    let mut read = sql.prepare("SELECT rowid, seq, body FROM entries ORDER BY rowid")?;
    let mut write = sql.prepare("UPDATE entries SET body = ? WHERE rowid = ?")?;
    let mut rows = read.query([])?;
    while let Some(row) = rows.next()? {
        // An entry that is damaged stays as it is, so that the other sessions still open.
        let Ok(mut body @ Value::Object(_)) = serde_json::from_str(&row.get::<_, String>(2)?)
        else {
            continue;
        };
        if row.get::<_, i64>(1)? == 0 {
            rewrite_setup(&mut body);
        } else if body["place"].is_object() {
            body["place"]["section_type"] = section(text(&body["place"]["section"])).into();
            body["place"]["refers_to"] = reference(&body).into();
        } else {
            continue;
        }
        write.execute(params![body.to_string(), row.get::<_, i64>(0)?])?;
    }
    Ok(())
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn take(object: &mut Value, key: &str) -> Value {
    object.as_object_mut().and_then(|fields| fields.remove(key)).unwrap_or_default()
}

fn rewrite_setup(setup: &mut Value) {
    let own = ["design", "panel"].map(|key| take(setup, key));
    setup["own"] = own.into_iter().find(Value::is_object).into();
    for seat in setup["seats"].as_array_mut().into_iter().flatten().filter(|seat| seat.is_object())
    {
        seat["name"] = seat["persona"]["profile"]["short_name"].clone();
        seat["shelf"] =
            (take(seat, "has_shelf") == true).then(|| seat["persona"]["id"].clone()).into();
        seat["capable"] = take(seat, "whole_persona");
        seat["unguided"] = (seat["unguided"] == true).into();
    }
}

fn section(heading: &str) -> &'static str {
    match SECTIONS.iter().find(|(end, _)| heading.ends_with(end)) {
        Some((_, section)) => section,
        None if heading.starts_with("Round ") => "round",
        None if heading.starts_with("Reviews") => "reviews",
        None => "beginning",
    }
}

fn reference(body: &Value) -> Option<Value> {
    let label = text(&body["place"]["label"]);
    match (text(&body["place"]["phase"]), label) {
        ("synthesis", "Outcome") => Some(json!({ "type": "last_verdict" })),
        ("synthesis", "The design") => Some(json!({ "type": "last_designs" })),
        ("discussion", _) => {
            let number: u32 = label.rsplit_once(" on F")?.1.parse().ok()?;
            Some(json!({ "type": "finding", "number": number }))
        }
        ("coverage", _) if body["type"] == "remark" => {
            let claim = |line: &str| {
                let (number, how) = line.strip_prefix('R')?.split_once(": ")?;
                Some(json!({ "requirement": number.parse::<u32>().ok()?, "how": how }))
            };
            let claims: Vec<_> = text(&body["text"]).lines().filter_map(claim).collect();
            Some(json!({ "type": "requirements", "claims": claims }))
        }
        _ => None,
    }
}
