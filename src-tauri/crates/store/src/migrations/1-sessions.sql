CREATE TABLE sessions (
    -- In the order of their making.
    number     INTEGER PRIMARY KEY,
    id         TEXT NOT NULL UNIQUE,
    created_at TEXT NOT NULL,
    kind       TEXT NOT NULL,
    title      TEXT NOT NULL,
    state      TEXT NOT NULL,
    -- Why it closed or paused, or what it waits for.
    detail     TEXT,
    -- A text that it waits to have corrected.
    draft      TEXT,
    -- JSON: what can change between runs without changing the log.
    settings   TEXT NOT NULL
) STRICT;
CREATE INDEX sessions_by_kind ON sessions (kind);
CREATE INDEX sessions_by_state ON sessions (state);

-- The log. Entry 0 is the setup.
CREATE TABLE entries (
    session TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    seq     INTEGER NOT NULL,
    key     TEXT NOT NULL,
    body    TEXT NOT NULL,
    -- For a turn, a JSON array of segment ids.
    prompt  TEXT,
    -- In UTC. No protocol sees it.
    at      TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ')),
    PRIMARY KEY (session, seq),
    UNIQUE (session, key)
) STRICT;

-- The pieces of a session's prompts, each kept once.
CREATE TABLE segments (
    id      INTEGER PRIMARY KEY,
    session TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    -- The session whose words these are: another one, for a remembered note.
    source  TEXT NOT NULL,
    text    TEXT NOT NULL
) STRICT;
CREATE INDEX segments_by_session ON segments (session, length(text));
CREATE INDEX segments_by_source ON segments (source);

CREATE TABLE notes (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    session TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    persona TEXT NOT NULL,
    text    TEXT NOT NULL
) STRICT;
CREATE INDEX notes_by_persona ON notes (persona);
CREATE INDEX notes_by_session ON notes (session);

-- What the user has said to a session that its protocol has not yet taken.
CREATE TABLE inbox (
    id      INTEGER PRIMARY KEY,
    session TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    -- Whether it answers a question, or else came unasked.
    answers INTEGER NOT NULL,
    word    TEXT NOT NULL
) STRICT;

-- What can be searched: each turn and remark that people read, and under the key '' the title and
-- the question. Its text is the row of `words` with the same id.
CREATE TABLE passages (
    id      INTEGER PRIMARY KEY,
    session TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    key     TEXT NOT NULL,
    speaker TEXT NOT NULL
) STRICT;
CREATE INDEX passages_by_session ON passages (session);
CREATE VIRTUAL TABLE words USING fts5 (text, tokenize = 'porter unicode61 remove_diacritics 2');
INSERT INTO words (words, rank) VALUES ('secure-delete', 1);
CREATE TRIGGER forget_words AFTER DELETE ON passages BEGIN
    DELETE FROM words WHERE rowid = old.id;
END;
