#include "store/counters.h"

#include "base/error.h"
#include "base/list.h"
#include "store/db.h"

/* Bytes of no length are bound as NULL, which equals nothing. */
#define INPUT "coalesce(?3, x'')"

static guint still_wanted(const Demand *demand)
{
    return demand->count - demand->numbers->len;
}

static bool hand_out(Db *db, gint64 counter, gint64 chunk, gint64 first, gint64 count,
                     Demand *demand, GError **error)
{
    for (gint64 number = first; number < first + count; number++)
        g_array_append_val(demand->numbers, number);
    return !chunk || db_run(db, error, "INSERT INTO spans VALUES (?, ?, ?, ?)", "iiii", counter,
                            first, count, chunk);
}

static bool reuse(Db *db, gint64 counter, gint64 chunk, Demand *demand, GError **error)
{
    while (still_wanted(demand) > 0) {
        Query query = db_query(db,
                               "SELECT rowid, first, count FROM spans WHERE chunk IS NULL"
                               " AND counter = ? AND first >= ? ORDER BY first LIMIT 1",
                               "ii", counter, demand->start);
        bool found = db_next(&query);
        gint64 span = found ? db_int(&query, 0) : 0, first = found ? db_int(&query, 1) : 0;
        gint64 free = found ? db_int(&query, 2) : 0, count = MIN(free, still_wanted(demand));
        if (!db_finish(&query, error))
            return false;
        if (!found)
            break;
        if (!db_run(db, error,
                    count < free
                        ? "UPDATE spans SET first = first + ?2, count = count - ?2 WHERE rowid = ?1"
                        : "DELETE FROM spans WHERE rowid = ?1 AND count = ?2",
                    "ii", span, count) ||
            !hand_out(db, counter, chunk, first, count, demand, error))
            return false;
    }
    return true;
}

static bool meet(Db *db, const char *profile, gint64 chunk, Demand *demand, GError **error)
{
    gint64 counter = 0, next = 0;
    if (!db_number(db, &counter, error,
                   "INSERT INTO counters (profile, sequence, input, next) VALUES (?1, ?2, " INPUT
                   ", ?4) ON CONFLICT DO UPDATE SET next = max(next, ?4) RETURNING id",
                   "ttbi", profile, demand->name, demand->input, demand->start) ||
        !reuse(db, counter, chunk, demand, error))
        return false;
    gint64 count = still_wanted(demand);
    if (count > 0 && !db_number(db, &next, error,
                                "UPDATE counters SET next = next + ?2 WHERE id = ?1 AND next <= ?3"
                                " RETURNING next",
                                "iii", counter, count, G_MAXINT64 - count))
        return false;
    if (count > 0 && !next)
        return fail(error, ERROR_FAILED,
                    "sequence %s has overflowed; give it another `name` and a lower `start`",
                    demand->name);
    return count == 0 || hand_out(db, counter, chunk, next - count, count, demand, error);
}

bool store_issue(Store *store, const char *profile, gint64 chunk, GPtrArray *demands,
                 GError **error)
{
    Db *db = &store->db;
    if (!db_begin(db, DURABLE, error))
        return false;
    bool ok = true;
    FOR_EACH (Demand, demand, demands)
        ok = ok && meet(db, profile, chunk, demand, error);
    return db_end(db, ok, error);
}

bool store_next_number(Store *store, const char *profile, const Demand *demand, gint64 *next,
                       GError **error)
{
    return db_number(
        &store->db, next, error,
        "SELECT next FROM counters WHERE profile = ?1 AND sequence = ?2 AND input = " INPUT, "ttb",
        profile, demand->name, demand->input);
}
