#include "base/error.h"
#include "profile/endpoint.h"
#include "t/unit/home.h"

#include <string.h>
#include <sys/stat.h>

/* In the test's own home. */
static char *write_file(const char *name, const char *text)
{
    char *path = g_build_filename(g_get_home_dir(), name, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    g_assert_cmpint(g_mkdir_with_parents(folder, 0700), ==, 0);
    g_assert_true(
        g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL));
    return path;
}

static Endpoint *endpoint_with(const char *url, const char *options, const char *group)
{
    Endpoint *endpoint = endpoint_new("source", url, NULL);
    endpoint->option_file = write_file("my.cnf", options);
    endpoint->option_group = g_strdup(group);
    return endpoint;
}

static Endpoint *resolve(const char *url, const char *options, const char *group)
{
    Endpoint *endpoint = endpoint_with(url, options, group);
    g_autoptr(GError) error = NULL;
    endpoint_resolve(endpoint, &error);
    g_assert_no_error(error);
    return endpoint;
}

static void assert_refused(Endpoint *endpoint, const char *part)
{
    g_autoptr(GError) error = NULL;
    g_assert_false(endpoint_resolve(endpoint, &error));
    g_assert_error(error, ROWBOAT_ERROR, ERROR_REFUSED);
    if (!strstr(error->message, part) || strstr(error->message, "secret"))
        g_error("wanted \"%s\", got \"%s\"", part, error->message);
}

static void test_values(void)
{
    static const char *const CASES[][2] = {
        {"[client]\npassword=a b # note", "a b"},
        {"\xef\xbb\xbf[ Client ]\r\n\r\n  PASSWORD = \"a#b \" \r\n", "a#b "},
        {"[client]\rloose-password='it\\'s'\r", "it's"},
        {"[client]\npassword=a\\\\b\\sc\\d=e", "a\\b c\\d=e"},
        {"[client]\npassword=\n", ""},
        {"[client]\npassword=a\npassword\n", NULL},
        {"[client]\n;password=a\n#password=b\n[mysqld]\npassword=c\n", NULL},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Endpoint) endpoint = resolve("mysql://db", CASES[i][0], NULL);
        g_assert_cmpstr(endpoint->password, ==, CASES[i][1]);
    }
}

static void test_precedence(void)
{
    const char *options = "[far]\nuser=far\npassword=f\n[rowboat]\nuser=own\npassword=o\nport=2\n"
                          "[client]\nuser=all\nport=1\nhost=h\n";
    static const char *const CASES[][4] = {
        {"mysql:///d", NULL, "mysql://own@h:2/d", "o"},
        {"mysql:///d", "FAR", "mysql://far@h:2/d", "f"},
        {"mysql://me:m@i:3/d", "far", "mysql://me@i:3/d", "m"},
        {"mysql://me@i/d", "far", "mysql://me@i:2/d", "f"},
        {"mysql://me@i/d", NULL, "mysql://me@i:2/d", NULL},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Endpoint) endpoint = resolve(CASES[i][0], options, CASES[i][1]);
        g_autofree char *url = endpoint_url(endpoint);
        g_assert_cmpstr(url, ==, CASES[i][2]);
        g_assert_cmpstr(endpoint->password, ==, CASES[i][3]);
    }
}

static void test_socket_is_for_localhost(void)
{
    static const char *const CASES[][3] = {
        {"mysql://localhost", "[client]\nsocket=/s\nport=1\n", "/s"},
        {"mysql://localhost:2", "[client]\nsocket=/s\n", NULL},
        {"mysql://127.0.0.1", "[client]\nsocket=/s\n", NULL},
        {"mysql://localhost", "[client]\nsocket=/s\nprotocol=TCP\n", NULL},
        {"mysql://localhost", "[client]\nsocket=/s\n[rowboat]\nport=1\n", NULL},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Endpoint) endpoint = resolve(CASES[i][0], CASES[i][1], NULL);
        g_assert_cmpstr(endpoint->socket, ==, CASES[i][2]);
        g_assert_true(endpoint->socket || !endpoint_is_local(endpoint));
    }
}

static void test_tls_modes(void)
{
    static const struct {
        const char *options;
        TlsMode mode;
    } CASES[] = {
        {"[client]\n", TLS_UNSET},
        {"[client]\nssl-mode=REQUIRED", TLS_REQUIRED},
        {"[client]\nssl", TLS_REQUIRED},
        {"[client]\nskip-ssl", TLS_DISABLED},
        {"[client]\nssl-ca=/dev/null", TLS_VERIFY_CA},
        {"[client]\nssl_ca=/dev/null\nssl-verify-server-cert", TLS_VERIFY_IDENTITY},
        {"[client]\nssl-mode=disabled\n[rowboat]\nssl=on", TLS_REQUIRED},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Endpoint) endpoint = resolve("mysql://db", CASES[i].options, NULL);
        g_assert_cmpint(endpoint->ssl_mode, ==, CASES[i].mode);
    }
}

static void test_includes(void)
{
    g_free(write_file("more/b.cnf", "[client]\nuser=b\n"));
    g_free(write_file("more/a.cnf", "[client]\nuser=a\nport=1\n[mysqld]\n"));
    g_free(write_file("more/c.cnf.bak", "[client]\nuser=c\n"));
    g_free(write_file("last", "[rowboat]\nhost=h\n"));
    g_autoptr(Endpoint) endpoint =
        resolve("mysql://", "[client]\n!includedir more\npassword=p\n!include ~/last\n", NULL);
    g_autofree char *url = endpoint_url(endpoint);
    g_assert_cmpstr(url, ==, "mysql://b@h:1");
    g_assert_cmpstr(endpoint->password, ==, "p");
}

static void test_refusals(void)
{
    static const char *const CASES[][3] = {
        {"password=secret\n", NULL, "my.cnf: line 1: this option is in no group"},
        {"\n[client\n", NULL, "line 2: the group's name has no closing ]"},
        {"[client]\nport=secret\n", NULL, "line 2: port must be"},
        {"[client]\nssl-mode=VERIFY\n", NULL, "line 2: ssl_mode must be"},
        {"[client]\nssl-mode=VERIFY_CA\n", NULL, "needs ssl_ca"},
        {"[client]\nssl=perhaps\n", NULL, "on or off"},
        {"[client]\nssl-ca=/absent\n", NULL, "cannot read /absent"},
        {"!include absent\n", NULL, "No such file"},
        {"!include my.cnf\n", NULL, "include itself"},
        {"!includes\n", NULL, "!include FILE"},
        {"[client]\n", "far", "no [far]"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autoptr(Endpoint) endpoint = endpoint_with("mysql://db", CASES[i][0], CASES[i][1]);
        assert_refused(endpoint, CASES[i][2]);
    }
    g_autoptr(Endpoint) endpoint = endpoint_with("mysql://db", "[client]\n", NULL);
    g_assert_cmpint(chmod(endpoint->option_file, 0666), ==, 0);
    assert_refused(endpoint, "chmod o-w");
}

static void test_password_file(void)
{
    static const char *const FILES[] = {" a#b ", " a#b \n", "\xef\xbb\xbf a#b \r\n\r\n",
                                        "\n a#b \nnotes\n"};
    for (gsize i = 0; i < G_N_ELEMENTS(FILES); i++) {
        g_autoptr(Endpoint) endpoint = endpoint_with("mysql://db", "[client]\npassword=x", NULL);
        endpoint->password_file = write_file("password", FILES[i]);
        g_assert_true(endpoint_resolve(endpoint, NULL));
        g_assert_cmpstr(endpoint->password, ==, " a#b ");
    }
}

static void test_password_command(void)
{
    g_autoptr(Endpoint) endpoint = endpoint_with("mysql://db", "", NULL);
    static const char *const REFUSED[][2] = {
        {"echo secret | cat", "no shell"},
        {"echo 'secret", "close its quotes"},
        {"sh -c 'echo secret; echo secret >&2; exit 3'", "status 3"},
        {"yes secret", "far more than a password"},
        {"true", "no password"},
        {"/absent", "No such file"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(REFUSED); i++) {
        endpoint->password_command = g_strdup(REFUSED[i][0]);
        assert_refused(endpoint, REFUSED[i][1]);
        g_free(endpoint->password_command);
    }
    endpoint->password_command = g_strdup("echo '$HOME  `id`' *");
    g_assert_true(endpoint_resolve(endpoint, NULL));
    g_assert_cmpstr(endpoint->password, ==, "$HOME  `id` *");
}

int main(int argc, char **argv)
{
    g_unsetenv("MYSQL_PWD");
    home_init();
    g_test_init(&argc, &argv, NULL);
    home_add_test("/options/values", test_values);
    home_add_test("/options/precedence", test_precedence);
    home_add_test("/options/socket-is-for-localhost", test_socket_is_for_localhost);
    home_add_test("/options/tls-modes", test_tls_modes);
    home_add_test("/options/includes", test_includes);
    home_add_test("/options/refusals", test_refusals);
    home_add_test("/options/password-file", test_password_file);
    home_add_test("/options/password-command", test_password_command);
    return g_test_run();
}
