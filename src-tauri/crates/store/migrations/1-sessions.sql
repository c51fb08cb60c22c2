CREATE TABLE sessions (
    id         TEXT PRIMARY KEY,
    created_at TEXT NOT NULL,
    state      TEXT NOT NULL,
    -- Why it closed or paused, or what it waits for.
    detail     TEXT,
    -- JSON: what can change between runs without changing the log.
    settings   TEXT NOT NULL
) STRICT;

-- The log. Entry 0 is the setup.
CREATE TABLE entries (
    session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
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
    session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    -- The session whose words these are: another one, for a remembered note.
    source  TEXT NOT NULL,
    text    TEXT NOT NULL
) STRICT;
CREATE INDEX segments_by_session ON segments (session, length(text));
CREATE INDEX segments_by_source ON segments (source);

CREATE TABLE notes (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    persona TEXT NOT NULL,
    text    TEXT NOT NULL
) STRICT;
CREATE INDEX notes_by_persona ON notes (persona);
CREATE INDEX notes_by_session ON notes (session);
