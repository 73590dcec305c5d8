/* The transformer lua: what code sees, what it may do, and its limits. */
#include "config.h"

#include "t/unit/transform.h"
#include "transform/transformer.h"

#ifdef HAVE_LUA
static const Example VALUES[] = {
    {"lua: 'value:upper()'", "text", "ab", "AB"},
    {"lua: 'return value .. row.FIRST .. row[\"id\"]'", "text", "x", "xAnn7"},
    {"lua: 'value + 1 -- next'", "bigint", "9007199254740992", "9007199254740993"},
    {"lua: 'type(value)'", "bigint unsigned", "18446744073709551615", "string"},
    {"lua: 'math.type(value)'", "bigint", "-9223372036854775808", "integer"},
    {"lua: 'row.price'", "new", NULL, "12.50"},
    {"lua: 'type(value)'", "text", "12", "string"},
    {"lua: 'value == nil'", "text", NULL, "1"},
    {"lua: 'row.last'", "text", "a", NULL},
    {"lua: 'value / 2'", "int", "6", "3"},
    {"lua: '0.1 * 3'", "text", "", "0.3"},
    {"lua: '1 / 0'", "text", "", "!infinite"},
    {"lua: '{}'", "text", "", "!must be a string"},
    {"lua: 'value:sub(1, 1)'", "text", "你", "!not UTF-8"},
    {"lua: 'value:sub(1, 1)'", "blob", "\377a", "\377"},
    {"lua: 'm = value:match(\"x\") return m or \"none\"'", "text", "a", "none"},
    {"lua: 'vlaue'", "text", "a", "!'vlaue' is not defined"},
    {"lua: 'value = 1'", "text", "", "?returns nothing"},
    {"lua: '-- return'", "text", "", "?returns nothing"},
    {"lua: 'if value == \"a\" then return 1 end'", "text", "b", "!returned nothing"},
    {"lua: 'drop()'", "text", "a", "<drop>"},
    {"lua: 'reject(\"too old\")'", "text", "a", "!lua: too old"},
    {"lua: 'row.id = 1 return 1'", "text", "", "?cannot set row.id"},
    {"lua: 'local r = row r.id = 1 return 1'", "text", "", "!cannot set row"},
    {"lua: 'row.frist'", "text", "", "?did you mean first"},
    {"lua: 'math.random(5)'", "text", "", "!repeatable: false"},
    {"lua: {code: 'math.random(5, 5)', repeatable: false}", "text", "", "5"},
    {"trim\n- lua: |\n    local a = 1\n    return a +* 2\n", "text", "",
     "?line 4: lua: unexpected symbol"},
    {"trim\n- lua: return +", "text", "", "?line 2: lua:"},
    {"lua: |\n    local a\n    return a.b\n", "text", "",
     "!line 2 of the code: attempt to index a nil value"},
    {"lua: 'row.id = 1 return false'", NULL, NULL, "!returns no value"},
    {"lua: 'row[\"fir\" .. \"st\"] = 1'", NULL, NULL, "!add \"sets: [first]\""},
    {"lua: 'if row.id == 7 then drop() end'", NULL, NULL, "<drop>"},
};

static const Example LIMITS[] = {
    {"lua: 'while true do end return 1'", "text", "", "!10 million instructions"},
    {"lua: 'while true do pcall(function() while true do end end) end return 1'", "text", "",
     "!10 million instructions"},
    {"lua: 'local s = (\"x\"):rep(1e6) while true do local t = s .. \"y\" end return 1'", "text",
     "", "!10 million instructions"},
    {"lua: '(\"x\"):rep(1e9)'", "text", "", "!64 MB"},
    {"lua: 'pcall(string.rep, \"x\", 1e9) return 1'", "text", "", "!64 MB"},
    {"lua: 'local t = {} for i = 1, 1e6 do t[i] = (\"x\"):rep(1e4) end return 1'", "text", "",
     "!64 MB"},
    {"lua: '(\"\"):rep(1e18)'", "text", "", ""},
    {"lua: 'pcall(drop) return 1'", "text", "", "<drop>"},
    {"lua: 'pcall(reject, \"no\") return 1'", "text", "", "!no"},
    {"lua: 'select(2, pcall(error, \"caught\"))'", "text", "", "caught"},
    {"lua: 'local function f() return 1 + f() end return f()'", "text", "", "!lua: "},
    {"lua: 'string.dump'", "text", "", NULL},
    {"lua: 'io'", "text", "", "!not available"},
    {"lua: 'os'", "text", "", "!not available"},
    {"lua: 'package'", "text", "", "!not available"},
    {"lua: 'debug'", "text", "", "!not available"},
    {"lua: 'require'", "text", "", "!not available"},
    {"lua: 'load'", "text", "", "!not available"},
    {"lua: 'dofile'", "text", "", "!not available"},
    {"lua: 'coroutine'", "text", "", "!not available"},
    {"lua: 'setmetatable'", "text", "", "!not available"},
    {"lua: 'xpcall'", "text", "", "!not available"},
};

static void test_rows(void)
{
    g_autoptr(Rig) rig = rig_new("lua: |\n"
                                 "    -- row.photo = 1\n"
                                 "    local t = {row.id, x = 'row.price = 1', [[row.price]]}\n"
                                 "    row.last, row['first'] = row.first, nil\n"
                                 "    return row\n",
                                 NULL);
    for (guint field = 0; field < FIELD_COUNT; field++) {
        g_assert_cmpint(chain_sets(rig->chain, field), ==, field == FIRST || field == LAST);
        g_assert_cmpint(chain_reads(rig->chain, field), ==, field == FIRST || field == ID);
    }
    g_assert_false(chain_traits(rig->chain)->drops);
    g_assert_null(rig_run(rig, NULL));
    g_assert_null(rig->cells[FIRST]);
    g_assert_cmpstr(rig->cells[LAST], ==, "Ann");

    g_autoptr(Rig) roaming = rig_new("lua: {sets: first, code: 'for k, v in pairs(row) do if v == "
                                     "\"Ann\" then row[k] = k end end'}",
                                     NULL);
    g_assert_null(rig_run(roaming, NULL));
    g_assert_cmpstr(roaming->cells[FIRST], ==, "first");
}

static void test_rows_stand_alone(void)
{
    g_autoptr(Rig) rig =
        rig_new("lua: 'n = (n or 0) + 1 while value == \"spin\" do end return n'", "text");
    g_assert_cmpstr(rig_run(rig, "a"), ==, "1");
    g_assert_nonnull(strstr(rig_run(rig, "spin"), "instructions"));
    g_assert_cmpstr(rig_run(rig, "a"), ==, "1");
}

static void test_failures_hold_no_values(void)
{
    static const char *const ITEMS[] = {"lua: row[value]", "lua: _ENV[value]", "lua: value + 1",
                                        "lua: string.format('%' .. value, 1)",
                                        "lua: ('x'):rep(value)"};
    for (gsize i = 0; i < G_N_ELEMENTS(ITEMS); i++) {
        g_autoptr(Rig) rig = rig_new(ITEMS[i], "text");
        for (const char *const *value = (const char *const[]){"4711z", "'4711", "z'4711'", NULL};
             *value; value++) {
            g_assert_true(g_str_has_prefix(rig_run(rig, *value), "!"));
            g_assert_null(strstr(rig->result, "4711"));
        }
    }
}

static void test_own_example(void)
{
    g_autoptr(Rig) rig = rig_new(transformer_find("lua")->example, "text");
    g_assert_cmpstr(rig_run(rig, "ab"), ==, "ba");
    g_assert_null(rig_run(rig, NULL));
}
#else
static void test_missing(void)
{
    check_examples(&(Example){"lua: value", "text", "", "?built without Lua 5.4"}, 1);
}
#endif

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
#ifdef HAVE_LUA
    ADD_EXAMPLES("/lua/values", VALUES);
    ADD_EXAMPLES("/lua/limits", LIMITS);
    g_test_add_func("/lua/rows", test_rows);
    g_test_add_func("/lua/rows_stand_alone", test_rows_stand_alone);
    g_test_add_func("/lua/failures_hold_no_values", test_failures_hold_no_values);
    g_test_add_func("/lua/own_example", test_own_example);
#else
    g_test_add_func("/lua/missing", test_missing);
#endif
    return g_test_run();
}
