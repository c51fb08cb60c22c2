//! Coming back to a decision: its date, what the user chose, and the thinkers' reflection on that.

use conclave_debate::care;
use conclave_models::Watch;
use conclave_record::{
    Body, Course, Detail, Entry, Failure, Kind, MODERATOR, ORDER_STEP, Outcome, Phase, Place,
    Result, Revisit, Section, Session, SessionSummary, Status, USER, last_round, order_after,
    without_tags,
};
use conclave_text as text;
use jiff::civil::Date;

use super::{Sessions, care_note, check_runnable, folder, words::checked};

fn today() -> Date {
    jiff::ZonedDateTime::now().date()
}

pub(super) fn revisit_of(session: &Session) -> Option<Revisit> {
    let on = session.revisit_on.clone()?;
    Some(Revisit { is_due: on <= today().to_string(), on })
}

impl Sessions<'_> {
    /// The log of a session that ended in a decision to come back to.
    fn decided(&self, session: &Session) -> Result<Vec<Entry>> {
        let entries = self.data.store(|store| store.log(&session.id, 0))?;
        let mut places = entries.iter().filter_map(|entry| Some(entry.body.shown()?.0));
        let has_result =
            places.any(|place| session.header.kind.about().result.contains(&place.section));
        Err(Failure::bad_input(match session.header.kind {
            Kind::Motion | Kind::Debate | Kind::Review => {
                "you can come back to an encounter or a dialogue, and this session is neither"
            }
            _ if !session.has_closed || session.status == Status::Failed => {
                "you can come back to a session once it is complete"
            }
            _ if !has_result
                || care::before_alarm(&entries).is_some()
                || care::has_note(&entries) =>
            {
                "this session has no result to come back to"
            }
            _ => return check_runnable(session).map(|()| entries),
        }))
    }

    /// Sets the day, as YYYY-MM-DD, from which Conclave asks for the outcome. None takes it away.
    pub fn revisit_on(&self, id: &str, day: Option<&str>) -> Result<SessionSummary> {
        let session = self.find(id)?;
        let coming = |day: &str| match day.trim().parse::<Date>() {
            Ok(day) if day >= today() => self.decided(&session).map(|_| day.to_string()),
            Ok(day) => Err(Failure::bad_input(format!("{day} is past. Give today or a later day"))),
            Err(_) => Err(Failure::bad_input(format!(
                "{day:?} is no date. Give the year, the month and the day, such as {}",
                today()
            ))),
        };
        let day = day.map(coming).transpose()?;
        self.data.store(|store| store.set_revisit(&session.id, day.as_deref()))?;
        self.summary_of(&session.id)
    }

    /// The sessions that have a day, the earliest first.
    pub fn revisits(&self) -> Result<Vec<SessionSummary>> {
        Ok(self.data.stored(|store| store.revisits())?.iter().map(|it| self.summary(it)).collect())
    }

    /// The options in a session's result, which an outcome can name by number from 1.
    pub fn options(&self, id: &str) -> Result<Vec<String>> {
        let entries = self.decided(&self.find(id)?)?;
        Ok(Course::last_in(&entries).iter().map(|course| without_tags(&course.text)).collect())
    }

    /// Keeps an outcome with its session, whose day then lapses. That needs no model. `chose` is an
    /// option's number, or the user's own words. Returns the note on where to find help if the words
    /// call for it. That is kept too, and ends the debate's result as in any session.
    pub fn keep_outcome(
        &self,
        id: &str,
        chose: &str,
        went: &str,
        watch: Watch,
    ) -> Result<Option<&'static str>> {
        let (session, words) = (self.find(id)?, format!("{chose}\n{went}"));
        let care = care_note(session.header.kind, &words);
        self.minding(&session, &words, || {
            let outcome = outcome(&self.options(&session.id)?, chose, went)?;
            self.append_outcome(&session.id, outcome, care, watch).map(|()| care)
        })
    }

    fn append_outcome(
        &self,
        id: &str,
        outcome: Outcome,
        care: Option<&str>,
        watch: Watch,
    ) -> Result<()> {
        let _not_running = self.data.home.lock_session(id)?;
        let mut session = self.find(id)?;
        if session.status != Status::Complete {
            return Err(Failure::bad_input(
                "a seat has yet to answer you. Resume the session first",
            ));
        }
        let mut entries = self.decided(&session)?;
        let view = self.transcript(&session, &entries)?;
        folder::claim(&mut session.settings, &view);
        for entry in entries_after(&entries, outcome, care) {
            self.data.store(|store| store.append(&session, &entry, &[]))?;
            entries.push(entry);
        }
        let view = self.transcript(&session, &entries)?;
        let notices = folder::update(&mut session.settings, &view);
        // The outcome is kept by now, so a folder that cannot be written in refuses nothing.
        let notices = notices.unwrap_or_else(|failure| vec![failure.message]);
        notices.into_iter().for_each(|text| watch.notify(text));
        self.save_settings(id, &session.settings)
    }

    /// Has every seat reflect on the last outcome, when the session is run again.
    pub fn reflect(&self, id: &str) -> Result<()> {
        let session = self.find(id)?;
        if Outcome::last_in(&self.decided(&session)?).is_none() {
            return Err(Failure::bad_input("say first what you chose, and how it went"));
        }
        self.reopen(&session.id, None)
    }
}

fn outcome(options: &[String], chose: &str, went: &str) -> Result<Outcome> {
    for (words, what) in [(chose, "what you chose"), (went, "how it went")] {
        if words.trim().is_empty() {
            return Err(Failure::bad_input(format!("say {what}")));
        }
    }
    let (chose, went) = (text::one_line(&checked(chose)?), checked(went)?);
    let Ok(number) = chose.trim_end_matches('.').parse::<u32>() else {
        return Ok(Outcome { option: None, chose, went });
    };
    match number.checked_sub(1).and_then(|index| options.get(index as usize)) {
        Some(option) => Ok(Outcome { option: Some(number), chose: option.clone(), went }),
        None => Err(Failure::bad_input(format!(
            "there is no option {number}, since the result has {}. Say in words what you chose",
            text::counted(options.len(), "option")
        ))),
    }
}

fn entries_after(entries: &[Entry], outcome: Outcome, care: Option<&str>) -> Vec<Entry> {
    let own = Place {
        order: order_after(entries),
        seat: USER.into(),
        speaker: "You".into(),
        round: last_round(entries).unwrap_or(0),
        phase: Phase::Revisit,
        heading: Section::Afterwards.heading(0),
        section: Section::Afterwards,
        label: Some(format!("coming back on {}", today().strftime("%-d %B %Y"))),
        ..Place::default()
    };
    let moderators = Place {
        order: own.order + ORDER_STEP,
        seat: MODERATOR.into(),
        speaker: "Moderator".into(),
        phase: Phase::Care,
        label: Some(care::LABEL.into()),
        ..own.clone()
    };
    let remark = |place: Place, text: String, detail| Entry {
        key: place.key(),
        body: Body::Remark { place: place.into(), text, detail },
    };
    let detail = Detail::Outcome(outcome);
    let note = care.map(|note| remark(moderators, note.into(), None));
    [remark(own, detail.text(), Some(detail.into()))].into_iter().chain(note).collect()
}
