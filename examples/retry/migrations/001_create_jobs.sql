CREATE TABLE jobs (
    name  TEXT PRIMARY KEY,
    state TEXT NOT NULL
);
