//! The page to send: the question, the result and the models, and nothing of the debate.

use conclave_record::SessionView;

use crate::{
    about,
    blocks::footnoted_items,
    document::{Block, Part, paragraph},
    html, markdown,
    result::result,
    single::{citations, opening, question},
};

/// None until the result is whole. The user's situation and answers are left out, as private.
fn page(session: &SessionView) -> Option<Vec<Block>> {
    let citations = citations(session);
    let mut result = result(session, &footnoted_items(session, &citations), true);
    result.retain(|block| !matches!(block, Block::Part(Part::Basis, _)));
    let written = Block::Part(Part::Colophon, vec![paragraph(about::written_with(session))]);
    (about::is_over(session) && !result.is_empty()).then(|| {
        let (asked, _in_full) = question(&session.summary, Vec::new());
        [vec![opening(session, None)], asked, vec![Block::Part(Part::Result, result), written]]
            .concat()
    })
}

pub fn brief_markdown(session: &SessionView) -> Option<String> {
    page(session).map(|page| markdown::document(&page))
}

pub fn brief_html(session: &SessionView) -> Option<String> {
    page(session)
        .map(|page| html::document(&session.summary.title, &session.summary.lang, &page, false))
}
