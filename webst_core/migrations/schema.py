"""The statements that take the workspace's database from one format to the next."""

STEPS = (
    """
    CREATE TABLE projects (id TEXT PRIMARY KEY, state TEXT NOT NULL, updated REAL NOT NULL);
    CREATE TABLE jobs (
        id, project, kind, status, then_train, inputs, pool, error, pid, pid_started, started,
        finished
    )
    """,
    """
    ALTER TABLE projects ADD COLUMN owner TEXT NOT NULL DEFAULT '';
    CREATE TABLE members (
        project TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
        user TEXT NOT NULL,
        role TEXT NOT NULL,
        PRIMARY KEY (project, user)
    );
    CREATE TABLE people (
        id TEXT PRIMARY KEY,
        removed INTEGER NOT NULL DEFAULT 0,
        signed_out REAL NOT NULL DEFAULT 0
    );
    CREATE TABLE deleting (project TEXT PRIMARY KEY);
    ALTER TABLE jobs RENAME TO old_jobs;
    CREATE TABLE jobs (
        id TEXT NOT NULL,
        project TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
        kind TEXT NOT NULL,
        status TEXT NOT NULL,
        then_train INTEGER NOT NULL,
        inputs TEXT NOT NULL,
        pool TEXT,
        error TEXT,
        pid INTEGER NOT NULL,
        pid_started REAL NOT NULL,
        started REAL NOT NULL,
        finished REAL,
        user TEXT NOT NULL,
        began REAL,
        PRIMARY KEY (project, id)
    );
    INSERT INTO jobs SELECT *, '', started FROM old_jobs ORDER BY rowid;
    DROP TABLE old_jobs;
    CREATE UNIQUE INDEX one_active_job ON jobs (project) WHERE status IN ('queued', 'running')
    """,
    """
    CREATE TABLE approvals (
        project TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
        source TEXT NOT NULL,
        query TEXT NOT NULL,
        PRIMARY KEY (project, source, query)
    );
    ALTER TABLE jobs ADD COLUMN collections TEXT NOT NULL DEFAULT '';
    ALTER TABLE people ADD COLUMN readmitted INTEGER NOT NULL DEFAULT 0
    """,
    "",  # format 4 changed only the projects' states and files
    "",  # format 5 only added fields that have defaults
    """
    ALTER TABLE jobs ADD COLUMN chosen REAL;
    CREATE TABLE last_members (
        project TEXT NOT NULL, user TEXT NOT NULL, role TEXT NOT NULL, PRIMARY KEY (project, user)
    );
    CREATE TABLE chat_tokens (
        user TEXT NOT NULL, day TEXT NOT NULL, tokens INTEGER NOT NULL, PRIMARY KEY (user, day)
    )
    """,
)
