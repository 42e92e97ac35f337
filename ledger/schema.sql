CREATE TABLE meta (
	secret     BLOB NOT NULL,
	generation INTEGER NOT NULL,
	readers    TEXT NOT NULL DEFAULT '',
	unfinished INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE sources (
	id          INTEGER PRIMARY KEY AUTOINCREMENT,
	origin      TEXT NOT NULL,
	own         INTEGER NOT NULL,
	side        INTEGER NOT NULL,
	agent       TEXT NOT NULL,
	revision    INTEGER NOT NULL,
	version     TEXT NOT NULL,
	session     TEXT NOT NULL,
	workspace   TEXT NOT NULL,
	first       INTEGER NOT NULL,
	last        INTEGER NOT NULL,
	size        INTEGER NOT NULL,
	lines       INTEGER NOT NULL,
	entries     INTEGER NOT NULL,
	problems    INTEGER NOT NULL,
	digest      TEXT NOT NULL,
	fingerprint TEXT NOT NULL,
	resume      BLOB,
	checksum    INTEGER NOT NULL
);
CREATE INDEX sources_by_origin ON sources (origin);
CREATE INDEX sources_by_fingerprint ON sources (fingerprint);

CREATE TABLE blobs (
	id     INTEGER PRIMARY KEY AUTOINCREMENT,
	size   INTEGER NOT NULL,
	digest BLOB NOT NULL,
	frame  BLOB NOT NULL
);

CREATE TABLE blob_tails (
	id    INTEGER PRIMARY KEY,
	blob  INTEGER NOT NULL,
	bytes BLOB NOT NULL
);
CREATE INDEX blob_tails_by_blob ON blob_tails (blob);
CREATE TRIGGER blob_deleted AFTER DELETE ON blobs BEGIN
	DELETE FROM blob_tails WHERE blob = old.id;
END;

CREATE TABLE packs (
	source  INTEGER NOT NULL,
	start   INTEGER NOT NULL,
	size    INTEGER NOT NULL,
	lines   INTEGER NOT NULL,
	content INTEGER NOT NULL,
	entries INTEGER NOT NULL,
	PRIMARY KEY (source, start)
) WITHOUT ROWID;

CREATE TABLE strands (
	id        INTEGER PRIMARY KEY,
	source    INTEGER NOT NULL,
	session   TEXT NOT NULL,
	workspace TEXT NOT NULL,
	first     INTEGER NOT NULL,
	last      INTEGER NOT NULL,
	UNIQUE (source, session, workspace)
);
CREATE INDEX strands_by_session ON strands (session);

CREATE TABLE paths (
	path    TEXT NOT NULL,
	strand  INTEGER NOT NULL,
	changed INTEGER NOT NULL,
	PRIMARY KEY (path, strand)
) WITHOUT ROWID;
CREATE INDEX paths_by_strand ON paths (strand);

CREATE TABLE problems (
	source INTEGER NOT NULL,
	pack   INTEGER NOT NULL,
	line   INTEGER NOT NULL,
	kind   TEXT NOT NULL,
	detail TEXT NOT NULL,
	count  INTEGER NOT NULL
);
CREATE INDEX problems_by_pack ON problems (source, pack);

CREATE TABLE side_names (
	name   TEXT NOT NULL,
	source INTEGER NOT NULL,
	PRIMARY KEY (name, source)
) WITHOUT ROWID;
CREATE INDEX side_names_by_source ON side_names (source);

CREATE TABLE seen (
	origin TEXT PRIMARY KEY,
	stamp  TEXT NOT NULL,
	agent  TEXT NOT NULL,
	size   INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE objects (
	id    TEXT PRIMARY KEY,
	kind  TEXT NOT NULL,
	blob  INTEGER NOT NULL,
	start INTEGER NOT NULL,
	size  INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE bases (
	root TEXT PRIMARY KEY,
	blob INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE cache (
	key        TEXT PRIMARY KEY,
	generation INTEGER NOT NULL,
	blob       INTEGER NOT NULL
) WITHOUT ROWID;

INSERT INTO meta (secret, generation) VALUES (x'', 0);
