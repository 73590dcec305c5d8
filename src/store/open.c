/* open.c: the state file's format, and opening it. */
#include "base/error.h"
#include "store/db.h"
#include "store/record.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { APPLICATION_ID = 0x726f7762 }; /* "rowb" */

/*
 * MIGRATIONS[n] takes a file from version n to n + 1. One that a release had is never changed: add
 * another. Ids that a ledger may hold are AUTOINCREMENT, so that none is used twice.
 */
static const char *const MIGRATIONS[] = {
    "CREATE TABLE jobs ("
    " id INTEGER PRIMARY KEY AUTOINCREMENT, uid TEXT NOT NULL, name TEXT, profile_path TEXT,"
    " profile TEXT, source TEXT, target TEXT, limit_rows INTEGER, limit_percent REAL,"
    " state TEXT NOT NULL, at_limit INTEGER DEFAULT 0, error TEXT, phase TEXT, waiting TEXT,"
    " snapshot TEXT, ledger_live INTEGER DEFAULT 0, request TEXT, in_doubt TEXT,"
    " verifies INTEGER DEFAULT 0,"
    " created_at INTEGER, progress_at INTEGER, finished_at INTEGER, seconds REAL DEFAULT 0,"
    " rows_per_second REAL, bytes_per_second REAL);"

    "CREATE TABLE vars ("
    " job INTEGER REFERENCES jobs ON DELETE CASCADE, name TEXT, value TEXT,"
    " PRIMARY KEY (job, name));"

    "CREATE TABLE tables ("
    " id INTEGER PRIMARY KEY AUTOINCREMENT, job INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,"
    " source TEXT, target TEXT, fingerprint TEXT, owned INTEGER, estimated_rows INTEGER,"
    " estimated_bytes INTEGER, columns BLOB, layout BLOB, split BLOB, identity BLOB,"
    " phase TEXT, seconds REAL DEFAULT 0,"
    " in_flight INTEGER DEFAULT 0, read INTEGER DEFAULT 0, written INTEGER DEFAULT 0,"
    " rejected INTEGER DEFAULT 0, filtered INTEGER DEFAULT 0, ignored INTEGER DEFAULT 0,"
    " bytes INTEGER DEFAULT 0, verdict TEXT, verified_at INTEGER, source_rows INTEGER,"
    " target_rows INTEGER, missing INTEGER, extra INTEGER, changed INTEGER, repaired INTEGER,"
    " unchecked TEXT);"
    "CREATE INDEX tables_by_job ON tables (job, target);"

    "CREATE TABLE steps ("
    " id INTEGER PRIMARY KEY AUTOINCREMENT, job INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,"
    " kind TEXT, target TEXT, object TEXT, setup TEXT, sql TEXT, state TEXT,"
    " settled INTEGER DEFAULT 0);"
    "CREATE INDEX steps_by_job ON steps (job);"

    /* A chunk's counts are 0 until it lands. */
    "CREATE TABLE chunks ("
    " id INTEGER PRIMARY KEY AUTOINCREMENT,"
    " tbl INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE, kind TEXT, lower BLOB, upper BLOB,"
    " token INTEGER, state TEXT, read INTEGER DEFAULT 0, written INTEGER DEFAULT 0,"
    " rejected INTEGER DEFAULT 0, filtered INTEGER DEFAULT 0, ignored INTEGER DEFAULT 0,"
    " bytes INTEGER DEFAULT 0);"
    "CREATE INDEX chunks_by_table ON chunks (tbl);"
    "CREATE TRIGGER chunks_counted AFTER UPDATE OF read, written, rejected ON chunks BEGIN"
    " UPDATE tables SET read = read + new.read - old.read,"
    " written = written + new.written - old.written,"
    " rejected = rejected + new.rejected - old.rejected,"
    " filtered = filtered + new.filtered - old.filtered,"
    " ignored = ignored + new.ignored - old.ignored, bytes = bytes + new.bytes - old.bytes"
    " WHERE id = new.tbl; END;"

    /* retry is the chunk that has taken the row to try it again. */
    "CREATE TABLE rejects ("
    " id INTEGER PRIMARY KEY AUTOINCREMENT, tbl INTEGER NOT NULL,"
    " chunk INTEGER NOT NULL REFERENCES chunks ON DELETE CASCADE, retry INTEGER, col TEXT,"
    " cause TEXT, need INTEGER, reason TEXT, key TEXT, row BLOB, numbers BLOB);"
    "CREATE INDEX rejects_by_chunk ON rejects (chunk);"
    "CREATE INDEX rejects_by_table ON rejects (tbl, retry);"
    "CREATE VIEW open_rejects AS SELECT r.* FROM rejects r"
    " WHERE (SELECT state FROM chunks WHERE id = r.chunk) <> 'pending' AND NOT EXISTS"
    " (SELECT 1 FROM chunks WHERE id = r.retry AND state IN ('landed', 'settled'));"

    /* Counters outlive jobs. A span's numbers are those of a chunk or, with none, free again. */
    "CREATE TABLE counters ("
    " id INTEGER PRIMARY KEY, profile TEXT, sequence TEXT, input BLOB, next INTEGER,"
    " UNIQUE (profile, sequence, input));"
    "CREATE TABLE spans ("
    " counter INTEGER NOT NULL REFERENCES counters, first INTEGER, count INTEGER,"
    " chunk INTEGER REFERENCES chunks ON DELETE CASCADE);"
    "CREATE INDEX spans_by_chunk ON spans (chunk, counter, first);"

    /* Digests of the keys with which a table's rows have been masked. */
    "CREATE TABLE secrets ("
    " tbl INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE, variable TEXT, digest TEXT,"
    " PRIMARY KEY (tbl, variable));"

    "CREATE TABLE differences ("
    " tbl INTEGER NOT NULL REFERENCES tables ON DELETE CASCADE, kind TEXT, key TEXT, columns TEXT);"
    "CREATE INDEX differences_by_table ON differences (tbl);"

    /* A line that has a cause is a finding, and is there once. */
    "CREATE TABLE log ("
    " id INTEGER PRIMARY KEY AUTOINCREMENT, job INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,"
    " at INTEGER, severity TEXT, cause TEXT, subject TEXT NOT NULL, text TEXT);"
    "CREATE INDEX log_by_job ON log (job);"
    "CREATE UNIQUE INDEX findings ON log (job, subject, text) WHERE cause IS NOT NULL;",
};

char *store_default_path(void)
{
    const char *named = g_getenv("ROWBOAT_STATE"), *home = g_getenv("XDG_STATE_HOME");
    if (named && *named)
        return g_strdup(named);
    return home && *home
               ? g_build_filename(home, "rowboat", "state.db", NULL)
               : g_build_filename(g_get_home_dir(), ".local", "state", "rowboat", "state.db", NULL);
}

static bool read_version(Db *db, gint64 *version, GError **error)
{
    Query query = db_query(db,
                           "SELECT user_version, application_id, (SELECT count(*) FROM "
                           "sqlite_schema) FROM pragma_user_version, pragma_application_id",
                           "");
    bool found = db_next(&query);
    *version = found ? db_int(&query, 0) : 0;
    bool ours = found && *version >= 0 &&
                (db_int(&query, 1) == APPLICATION_ID || (*version == 0 && db_int(&query, 2) == 0));
    if (!db_finish(&query, error))
        return false;
    if (!ours)
        return fail(error, ERROR_REFUSED,
                    "%s is some other program's database; name another with --state", db->name);
    if (*version > (gint64)G_N_ELEMENTS(MIGRATIONS))
        return fail(error, ERROR_REFUSED,
                    "%s was written by a newer rowboat (format %d; this one reads up to %d); "
                    "upgrade rowboat, or name another with --state",
                    db->name, (int)*version, (int)G_N_ELEMENTS(MIGRATIONS));
    return true;
}

static bool migrate(Db *db, GError **error)
{
    const gint64 latest = G_N_ELEMENTS(MIGRATIONS);
    gint64 version;
    if (!read_version(db, &version, error))
        return false;
    if (version == latest)
        return true;
    if (!db_script(db, "PRAGMA journal_mode = WAL", error) || !db_begin(db, DURABLE, error))
        return false;
    bool ok = read_version(db, &version, error); /* another process may have been first */
    for (; ok && version < latest; version++)
        ok = db_script(db, MIGRATIONS[version], error);
    g_autofree char *stamp = g_strdup_printf("PRAGMA application_id = %d; PRAGMA user_version = %d",
                                             APPLICATION_ID, (int)latest);
    return db_end(db, ok && db_script(db, stamp, error), error);
}

/* SQLite gives its other files the mode of this one. Rejects hold unmasked rows. */
static bool make_file(const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    int fd =
        g_mkdir_with_parents(folder, 0700) ? -1 : open(path, O_CREAT | O_WRONLY | O_CLOEXEC, 0600);
    if (fd < 0)
        return fail(error, ERROR_REFUSED,
                    "the state file %s cannot be made: %s; name another with --state", path,
                    g_strerror(errno));
    close(fd);
    return true;
}

/* Processes that open the file by different names must still share its locks. */
static char *true_path(const char *path)
{
    char *resolved = realpath(path, NULL);
    char *copy = resolved ? g_strdup(resolved) : g_canonicalize_filename(path, NULL);
    free(resolved);
    return copy;
}

Store *store_open(const char *path, bool create, GError **error)
{
    /* Closing any descriptor of a file drops SQLite's locks on it, so one that exists is left be.
     */
    bool exists = g_file_test(path, G_FILE_TEST_EXISTS);
    if (!exists && create && !make_file(path, error))
        return NULL;
    g_autoptr(Store) store = g_new0(Store, 1);
    store->path = true_path(path);
    store->lock_path = g_strconcat(store->path, "-lock", NULL);
    g_autofree char *name = g_strconcat("the state file ", store->path, NULL);
    g_autoptr(GError) cause = NULL;
    if (db_open(&store->db, exists || create ? store->path : ":memory:", name, &cause) &&
        db_script(&store->db, "PRAGMA secure_delete = ON", &cause) && migrate(&store->db, &cause))
        return g_steal_pointer(&store);
    cause->code = ERROR_REFUSED;
    fail_take(error, &cause);
    return NULL;
}

void store_free(Store *store)
{
    if (!store)
        return;
    db_close(&store->db);
    g_free(store->path);
    g_free(store->lock_path);
    g_free(store);
}

const char *store_path(const Store *store)
{
    return store->path;
}

bool store_check(Store *store, GError **error)
{
    Query query = db_query(&store->db, "PRAGMA quick_check(1)", "");
    if (db_next(&query) && strcmp(db_peek(&query, 0), "ok") != 0)
        query.status = SQLITE_CORRUPT;
    return db_finish(&query, error);
}

bool store_begin(Store *store, GError **error)
{
    return db_begin(&store->db, DURABLE, error);
}

bool store_end(Store *store, bool ok, GError **error)
{
    return db_end(&store->db, ok, error);
}
