-- `export` and `backup` read a file of format 1 as it is, so their queries use nothing from here.

-- Whether the host has paused the contest.
ALTER TABLE contests ADD COLUMN paused INTEGER NOT NULL DEFAULT 0;

-- A hash of the token key that each contest last ran with. The key cannot be worked out from it.
CREATE TABLE token_keys (contest_name TEXT PRIMARY KEY, fingerprint TEXT NOT NULL) STRICT;
