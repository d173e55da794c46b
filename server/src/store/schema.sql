CREATE TABLE links (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    delete_hash BLOB NOT NULL,
    created INTEGER NOT NULL,
    author TEXT,
    title TEXT NOT NULL,
    description TEXT NOT NULL,
    -- Last, so that reading the other columns does not read it.
    document BLOB NOT NULL
) STRICT;

CREATE TABLE secrets (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;

CREATE TABLE tokens (spent INTEGER NOT NULL, cap INTEGER) STRICT;
INSERT INTO tokens VALUES (0, NULL);
