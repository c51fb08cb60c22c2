-- The day on which to ask the user what they chose, as YYYY-MM-DD.
ALTER TABLE sessions ADD COLUMN revisit_on TEXT;
CREATE INDEX sessions_by_revisit ON sessions (revisit_on) WHERE revisit_on IS NOT NULL;
