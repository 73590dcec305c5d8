/* An option file is read or refused, and never overrides what the endpoint has. */
#include "profile/options.h"

#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (memchr(data, '!', size))
        return 0; /* an include would read whatever file the fuzzer names */
    int fd = memfd_create("options", 0);
    g_assert_true(fchmod(fd, 0600) == 0 && write(fd, data, size) == (ssize_t)size);
    g_autoptr(Endpoint) endpoint = endpoint_new("source", "mysql://me@localhost", NULL);
    endpoint->option_file = g_strdup_printf("/proc/self/fd/%d", fd);
    g_autoptr(GError) error = NULL;
    g_assert_true(options_apply(endpoint, &error) == (error == NULL));
    g_assert_cmpstr(endpoint->user, ==, "me");
    close(fd);
    return 0;
}
