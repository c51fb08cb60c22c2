-- Whether words to the session showed a risk of self-harm, even if they were refused.
ALTER TABLE sessions ADD COLUMN at_risk INTEGER NOT NULL DEFAULT 0;
UPDATE sessions SET at_risk = 1 WHERE id IN (SELECT session FROM inbox WHERE answers = 2);
DELETE FROM inbox WHERE answers = 2;
