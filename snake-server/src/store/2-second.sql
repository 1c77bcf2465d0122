-- `export` and `backup` read a file of format 1 as it is, so their queries use nothing from here.

-- Whether the host has paused the contest.
ALTER TABLE contests ADD COLUMN paused INTEGER NOT NULL DEFAULT 0;

-- A hash of the token key that each contest last ran with. The key cannot be worked out from it.
CREATE TABLE token_keys (contest_name TEXT PRIMARY KEY, fingerprint TEXT NOT NULL) STRICT;

-- The contests of format 1. Their rosters are read as they were then, so that they keep their entrants.
CREATE TABLE plain_rosters (contest_name TEXT PRIMARY KEY) STRICT;
INSERT INTO plain_rosters SELECT name FROM contests;

-- What each snake's bot drew and printed in a game: its part of the `.drawings` file, as zlib.
-- `kind` is 'built-in', 'guest' or 'entrant'. `author` is a hash of a guest's resume secret, or the
-- key of an entrant's name, which counts only in its `division` of the `contest` of that name.
CREATE TABLE drawings (
    seq INTEGER NOT NULL,
    snake INTEGER NOT NULL,
    kind TEXT NOT NULL,
    author TEXT NOT NULL,
    contest TEXT,
    division TEXT NOT NULL,
    -- The name of the counter that has its size. Casual games and contests each have their own.
    counter TEXT NOT NULL,
    zlib BLOB NOT NULL,
    PRIMARY KEY (seq, snake)
) STRICT;
-- Their size, with 200 bytes for the rest of each row and its index entry.
INSERT INTO counters VALUES ('casual_drawings_bytes', 0), ('contest_drawings_bytes', 0);
CREATE INDEX drawings_by_counter ON drawings (counter, seq);
CREATE TRIGGER drawings_added AFTER INSERT ON drawings BEGIN
    UPDATE counters SET value = value + length(new.zlib) + 200 WHERE name = new.counter;
END;
CREATE TRIGGER drawings_deleted AFTER DELETE ON drawings BEGIN
    UPDATE counters SET value = value - length(old.zlib) - 200 WHERE name = old.counter;
END;
CREATE TRIGGER replay_deleted AFTER DELETE ON replays BEGIN
    DELETE FROM drawings WHERE seq = old.seq;
END;

-- Hand-ins belong to a course, which is the name in the host's file. Its ladder and fest share them.
CREATE TABLE submissions (
    id INTEGER PRIMARY KEY,
    course TEXT NOT NULL,
    entrant TEXT NOT NULL,
    file_name TEXT NOT NULL,
    hash TEXT NOT NULL,
    submitted_ms INTEGER NOT NULL,
    from_folder INTEGER NOT NULL,
    -- NULL until it has been judged.
    verdict TEXT,
    output TEXT NOT NULL DEFAULT '',
    report TEXT NOT NULL DEFAULT ''
) STRICT;
CREATE TABLE submission_files (hash TEXT PRIMARY KEY, content BLOB NOT NULL) STRICT;
CREATE TABLE extensions (
    course TEXT NOT NULL,
    entrant TEXT NOT NULL,
    until_ms INTEGER NOT NULL,
    PRIMARY KEY (course, entrant)
) STRICT;

-- Each entrant's latest faults, with the last lines that its bot printed. `entrant` is the key of
-- its name, `snake` is its id in the game, and `log` is a JSON list of lines.
CREATE TABLE faults (
    seq INTEGER NOT NULL,
    snake INTEGER NOT NULL,
    contest INTEGER NOT NULL,
    division TEXT NOT NULL,
    entrant TEXT NOT NULL,
    reason TEXT NOT NULL,
    log TEXT NOT NULL,
    PRIMARY KEY (seq, snake)
) STRICT;
CREATE INDEX faults_by_entrant ON faults (contest, division, entrant, seq);

-- What each entrant has in the editor. `entrant` is the key of its name. A course's ladder and fest
-- share their drafts, so `contest_name` is the name in the host's file.
CREATE TABLE drafts (
    contest_name TEXT NOT NULL,
    division TEXT NOT NULL,
    entrant TEXT NOT NULL,
    language TEXT NOT NULL,
    code TEXT NOT NULL,
    revision INTEGER NOT NULL,
    saved_ms INTEGER NOT NULL,
    PRIMARY KEY (contest_name, division, entrant, language)
) STRICT;
