/* tables.c: a job's tables and their verdicts, read and written. */
#include "base/list.h"
#include "store/columns.h"
#include "store/counts.h"
#include "store/lock.h"
#include "store/record.h"

const char *const TABLE_PHASE_NAMES[] = {"waiting", "copying", "indexing", "done", NULL};
const char *const VERDICT_NAMES[] = {"not verified", "equal", "different", "unchecked", NULL};
const char *const DIFFERENCE_NAMES[] = {"missing", "extra", "changed", NULL};

static void table_status_free(TableStatus *table)
{
    g_free(table->from);
    g_free(table->to);
    g_free(table->verification.unchecked);
    g_free(table);
}

GPtrArray *store_tables(Store *store, gint64 job, GError **error)
{
    GPtrArray *tables = list_new(table_status_free);
    bool alive = store_is_locked(store, job);
    Query q = db_query(&store->db,
                       "SELECT id, source, target, phase, read, written, rejected, filtered,"
                       " ignored, bytes, in_flight, " EXPECTED_ROWS ", seconds, verdict,"
                       " verified_at, source_rows, target_rows, missing, extra, changed, repaired,"
                       " unchecked FROM tables t WHERE job = ? ORDER BY id",
                       "i", job);
    while (db_next(&q)) {
        TableStatus *table = g_new(TableStatus, 1);
        *table = (TableStatus){
            .id = db_int(&q, 0),
            .from = db_text(&q, 1),
            .to = db_text(&q, 2),
            .phase = db_choice(&q, 3, TABLE_PHASE_NAMES),
            .rows = db_counts(&q, 4),
            .in_flight = alive ? db_int(&q, 10) : 0,
            .expected = db_int(&q, 11),
            .seconds = db_double(&q, 12),
            .verification = {db_choice(&q, 13, VERDICT_NAMES), db_int(&q, 14), db_int(&q, 15),
                             db_int(&q, 16), db_int(&q, 17), db_int(&q, 18), db_int(&q, 19),
                             db_int(&q, 20), db_text(&q, 21)},
        };
        table->fraction = fraction_done(table->rows.read + table->in_flight, table->expected,
                                        table->phase >= TABLE_INDEXING);
        g_ptr_array_add(tables, table);
    }
    return db_finish_list(&q, tables, error);
}

static void table_record_free(TableRecord *record)
{
    g_free(record->from);
    g_free(record->to);
    g_free(record->fingerprint);
    g_clear_pointer(&record->columns, g_ptr_array_unref);
    g_clear_pointer(&record->layout, g_ptr_array_unref);
    g_clear_pointer(&record->split, g_ptr_array_unref);
    g_clear_pointer(&record->key, g_ptr_array_unref);
    g_free(record);
}

GPtrArray *store_table_records(Store *store, gint64 job, GError **error)
{
    GPtrArray *records = list_new(table_record_free);
    Query q = db_query(
        &store->db,
        "SELECT id, source, target, fingerprint, owned, estimated_rows,"
        " estimated_bytes, phase, EXISTS (SELECT 1 FROM chunks WHERE tbl = t.id),"
        " rejected, layout, split, identity, written, EXISTS (SELECT 1 FROM chunks WHERE tbl = t.id"
        " AND state = 'landed' AND kind <> 'retry'), columns FROM tables t WHERE job = ? ORDER BY "
        "id",
        "i", job);
    while (db_next(&q)) {
        TableRecord *record = g_new(TableRecord, 1);
        *record = (TableRecord){
            .id = db_int(&q, 0),
            .from = db_text(&q, 1),
            .to = db_text(&q, 2),
            .fingerprint = db_text(&q, 3),
            .owned = db_int(&q, 4),
            .estimated_rows = db_int(&q, 5),
            .estimated_bytes = db_int(&q, 6),
            .phase = db_choice(&q, 7, TABLE_PHASE_NAMES),
            .started = db_int(&q, 8),
            .rejected = db_int(&q, 9),
            .layout = columns_unpack_take(db_bytes(&q, 10)),
            .split = columns_unpack_take(db_bytes(&q, 11)),
            .key = columns_unpack_take(db_bytes(&q, 12)),
            .written = db_int(&q, 13),
            .unsettled = db_int(&q, 14),
            .columns = columns_unpack_take(db_bytes(&q, 15)),
        };
        g_ptr_array_add(records, record);
        if (!record->from || !record->to ||
            (record->started &&
             !(record->columns && record->layout && record->split && record->key)))
            q.status = SQLITE_CORRUPT;
    }
    return db_finish_list(&q, records, error);
}

bool store_add_table(Store *store, gint64 job, const PlannedTable *table, GError **error)
{
    g_autofree char *fingerprint = table_fingerprint(table->source);
    return db_run(&store->db, error,
                  "INSERT INTO tables (job, source, target, fingerprint, owned, estimated_rows,"
                  " estimated_bytes, phase) VALUES (?, ?, ?, ?, ?, ?, ?, 'waiting')",
                  "itttnii", job, table->source->name, table->spec->to, fingerprint, table->owned,
                  table->source->rows, table->source->bytes);
}

bool store_delete_table(Store *store, gint64 table, GError **error)
{
    return db_run(&store->db, error, "DELETE FROM tables WHERE id = ?", "i", table);
}

bool store_disown_table(Store *store, gint64 table, GError **error)
{
    return db_run(&store->db, error, "UPDATE tables SET owned = 0 WHERE id = ?", "i", table);
}

static GBytes *pack_list(const GPtrArray *columns)
{
    return columns_pack((const Column *const *)columns->pdata, columns->len);
}

bool store_set_layout(Store *store, gint64 table, const Reading *reading, const GPtrArray *key,
                      GError **error)
{
    g_autoptr(GBytes) columns = pack_list(reading->table->columns), identity = pack_list(key);
    g_autoptr(GBytes) layout = columns_pack(reading->columns, reading->count);
    g_autoptr(GBytes) split = columns_pack(reading->split, reading->split_count);
    return db_run(&store->db, error,
                  "UPDATE tables SET columns = ?, layout = ?, split = ?, identity = ? WHERE id = ?",
                  "bbbbi", columns, layout, split, identity, table);
}

bool store_pin_secret(Store *store, gint64 table, const char *variable, const char *digest,
                      bool *same, GError **error)
{
    gint64 agrees = 0;
    bool ok = db_number(&store->db, &agrees, error,
                        "INSERT INTO secrets VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE"
                        " SET digest = iif(EXISTS"
                        " (SELECT 1 FROM chunks WHERE tbl = ?1), digest, ?3) RETURNING digest = ?3",
                        "itt", table, variable, digest);
    *same = agrees;
    return ok;
}

bool store_set_phase(Store *store, gint64 table, TablePhase phase, GError **error)
{
    return db_run(&store->db, error, "UPDATE tables SET phase = ? WHERE id = ?", "ti",
                  TABLE_PHASE_NAMES[phase], table);
}

bool store_set_table_progress(Store *store, gint64 table, gint64 in_flight, double seconds,
                              GError **error)
{
    return db_run(&store->db, error,
                  "UPDATE tables SET in_flight = ?, seconds = seconds + ? WHERE id = ?", "idi",
                  in_flight, seconds, table);
}

void difference_free(Difference *difference)
{
    g_free(difference->key);
    g_free(difference->columns);
    g_free(difference);
}

GPtrArray *store_differences(Store *store, gint64 table, GError **error)
{
    GPtrArray *differences = list_new(difference_free);
    Query query = db_query(
        &store->db, "SELECT kind, key, columns FROM differences WHERE tbl = ? ORDER BY rowid", "i",
        table);
    while (db_next(&query)) {
        Difference *difference = g_new(Difference, 1);
        *difference = (Difference){db_choice(&query, 0, DIFFERENCE_NAMES), db_text(&query, 1),
                                   db_text(&query, 2)};
        g_ptr_array_add(differences, difference);
    }
    return db_finish_list(&query, differences, error);
}

bool store_set_verification(Store *store, gint64 table, const Verification *verification,
                            const GPtrArray *differences, GError **error)
{
    Db *db = &store->db;
    const Verification *v = verification;
    if (!db_begin(db, LAZY, error))
        return false;
    bool ok = db_run(db, error,
                     "UPDATE tables SET verdict = ?, verified_at = ?, source_rows = ?,"
                     " target_rows = ?, missing = ?, extra = ?, changed = ?, repaired = ?,"
                     " unchecked = ? WHERE id = ?",
                     "tiiiiiiiti", VERDICT_NAMES[v->verdict], v->at, v->source_rows, v->target_rows,
                     v->missing, v->extra, v->changed, v->repaired, v->unchecked, table) &&
              db_run(db, error, "DELETE FROM differences WHERE tbl = ?", "i", table);
    FOR_EACH (const Difference, difference, differences)
        ok = ok && db_run(db, error, "INSERT INTO differences VALUES (?, ?, ?, ?)", "ittt", table,
                          DIFFERENCE_NAMES[difference->kind], difference->key, difference->columns);
    return db_end(db, ok, error);
}
