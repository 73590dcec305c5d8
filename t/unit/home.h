/*
 * home.h: a new, empty home directory for each test.
 *
 * G_TEST_OPTION_ISOLATE_DIRS does the same, but never frees the names, which LeakSanitizer reports.
 */
#ifndef ROWBOAT_TEST_HOME_H
#define ROWBOAT_TEST_HOME_H

#include <ftw.h>
#include <glib.h>
#include <stdio.h>
#include <stdlib.h>

static inline int home_remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                                    G_GNUC_UNUSED int kind, G_GNUC_UNUSED struct FTW *place)
{
    return remove(path);
}

static inline void home_remove(void)
{
    g_assert_cmpint(nftw(g_get_home_dir(), home_remove_entry, 8, FTW_DEPTH | FTW_PHYS), ==, 0);
}

/* Before g_test_init, as GLib reads HOME only once. It lasts until the program exits. */
static inline void home_init(void)
{
    g_autofree char *home = g_dir_make_tmp("rowboat-t-XXXXXX", NULL);
    g_assert_nonnull(home);
    g_setenv("HOME", home, TRUE);
    g_assert_cmpstr(g_get_home_dir(), ==, home);
    g_assert_cmpint(atexit(home_remove), ==, 0);
}

static inline void home_run(const void *test)
{
    home_remove();
    g_assert_cmpint(mkdir(g_get_home_dir(), 0700), ==, 0);
    ((GTestFunc)test)();
}

/* As g_test_add_func. */
static inline void home_add_test(const char *name, GTestFunc test)
{
    g_test_add_data_func(name, (const void *)test, home_run);
}

#endif
