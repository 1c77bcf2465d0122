-- 'sequence' orders games and decisions together. 'game_id' is the first id not yet reserved.
CREATE TABLE counters (name TEXT PRIMARY KEY, value INTEGER NOT NULL) STRICT, WITHOUT ROWID;
INSERT INTO counters VALUES ('sequence', 0), ('game_id', 1), ('casual_bytes', 0);

CREATE TABLE contests (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,
    settings TEXT NOT NULL,
    seed TEXT NOT NULL,
    -- Its games up to this place in the sequence have had their replays dropped.
    pruned INTEGER NOT NULL DEFAULT 0
) STRICT;

-- A casual game has a pit; a contest's game has a contest and a slot.
CREATE TABLE games (
    seq INTEGER PRIMARY KEY,
    id INTEGER NOT NULL UNIQUE,
    contest INTEGER REFERENCES contests,
    slot TEXT,
    pit TEXT,
    stored_ms INTEGER NOT NULL,
    outcome TEXT NOT NULL,
    thinking TEXT NOT NULL,
    detail TEXT NOT NULL
) STRICT;
CREATE INDEX games_in_order ON games (contest, seq);
CREATE UNIQUE INDEX games_by_slot ON games (contest, slot) WHERE slot IS NOT NULL;

CREATE TABLE replays (seq INTEGER PRIMARY KEY, bytes BLOB NOT NULL) STRICT;

CREATE TABLE losses (
    contest INTEGER NOT NULL,
    player INTEGER NOT NULL,
    seq INTEGER NOT NULL,
    PRIMARY KEY (contest, player, seq)
) STRICT, WITHOUT ROWID;

CREATE TABLE decisions (
    seq INTEGER PRIMARY KEY,
    contest INTEGER NOT NULL REFERENCES contests,
    stored_ms INTEGER NOT NULL,
    body TEXT NOT NULL
) STRICT;
CREATE INDEX decisions_in_order ON decisions (contest, seq);

CREATE TABLE voids (game INTEGER PRIMARY KEY, decision INTEGER NOT NULL) STRICT;

-- Derived from games and decisions, so any row here may be deleted.
CREATE TABLE checkpoints (
    contest INTEGER NOT NULL REFERENCES contests,
    name TEXT NOT NULL,
    state TEXT NOT NULL,
    PRIMARY KEY (contest, name)
) STRICT;
