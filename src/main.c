/* main.c: joins the commands to the console. */
#include "base/stray.h"
#include "cli/cli.h"
#include "ui/console.h"

#include <locale.h>

static bool open_console(const char *state, const char *profile, GHashTable *vars, bool demo,
                         GError **error)
{
    ConsoleOptions options = {
        .state_path = state, .profile_path = profile, .vars = vars, .demo = demo};
    return console_run(&options, error);
}

int main(int argc, char **argv)
{
    /* The character set alone: numbers in SQL, profiles and JSON must not follow the locale. */
    (void)setlocale(LC_CTYPE, "");
    stray_exit(cli_main(argc, argv, open_console));
}
