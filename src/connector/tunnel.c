/*
 * Each ssh has a keeper thread that starts it, reads what it says and reaps it. The kernel kills
 * the ssh when the thread that started it ends, which is why that cannot be just any worker.
 *
 * ssh itself says when the port is open, through LocalCommand. Probing the port instead would count
 * against max_connect_errors, and could find some other program listening there.
 */
#include "connector/tunnel.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define READY_WORD "rowboat-tunnel-ready"

enum { START_SECONDS = 30, CHECK_MS = 100, MOST_KEPT_BYTES = 2000 };

typedef enum { SSH_NONE, SSH_STARTING, SSH_READY, SSH_ENDED } SshState;

struct Tunnel {
    const Endpoint *endpoint;
    guint default_port;

    pthread_mutex_t lock; /* for all the rest */
    pthread_cond_t changed;
    guint interrupts;
    SshState state;
    pthread_t keeper; /* to be joined, unless the state is SSH_NONE */
    GPid ssh;         /* 0 unless it is there to be killed */
    guint port;
    int output;      /* both of ssh's streams, or -1 */
    GString *said;   /* the end of that */
    GError *failure; /* why the last ssh ended */
};

Tunnel *tunnel_new(const Endpoint *endpoint, guint default_port)
{
    Tunnel *tunnel = g_new(Tunnel, 1);
    *tunnel = (Tunnel){.endpoint = endpoint,
                       .default_port = default_port,
                       .output = -1,
                       .said = g_string_new(NULL)};
    pthread_mutex_init(&tunnel->lock, NULL);
    pthread_cond_init(&tunnel->changed, NULL);
    return tunnel;
}

/* With whatever it started to reach the bastion. */
static void kill_ssh(const Tunnel *tunnel)
{
    if (tunnel->ssh > 0)
        kill(-tunnel->ssh, SIGKILL);
}

void tunnel_free(Tunnel *tunnel)
{
    if (!tunnel)
        return;
    pthread_mutex_lock(&tunnel->lock);
    while (tunnel->state == SSH_STARTING && !tunnel->ssh)
        pthread_cond_wait(&tunnel->changed, &tunnel->lock);
    kill_ssh(tunnel);
    bool kept = tunnel->state != SSH_NONE;
    pthread_mutex_unlock(&tunnel->lock);
    if (kept)
        pthread_join(tunnel->keeper, NULL);
    pthread_cond_destroy(&tunnel->changed);
    pthread_mutex_destroy(&tunnel->lock);
    g_string_free(tunnel->said, TRUE);
    g_clear_error(&tunnel->failure);
    g_free(tunnel);
}

/* If another program takes the port before ssh does, ssh exits and is started again. */
static bool choose_port(guint *port, GError **error)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    bool found = fd >= 0 && bind(fd, (struct sockaddr *)&address, size) == 0 &&
                 getsockname(fd, (struct sockaddr *)&address, &size) == 0;
    if (!found)
        fail(error, ERROR_FAILED, "no local port is free: %s", g_strerror(errno));
    if (fd >= 0)
        close(fd);
    *port = ntohs(address.sin_port);
    return found;
}

static char *forwarding(const Tunnel *tunnel)
{
    const Endpoint *far = tunnel->endpoint;
    if (far->socket)
        return g_strdup_printf("127.0.0.1:%u:%s", tunnel->port, far->socket);
    return g_strdup_printf("127.0.0.1:%u:[%s]:%u", tunnel->port,
                           far->host ? far->host : "localhost",
                           far->port ? far->port : tunnel->default_port);
}

static GStrv command_line(const Tunnel *tunnel, const Url *bastion)
{
    static const char *const OPTIONS[] = {
        "BatchMode=yes",          "ExitOnForwardFailure=yes",
        "ConnectTimeout=10",      "ServerAliveInterval=15",
        "ServerAliveCountMax=4",  "ControlPath=none", /* a shared master would outlive the job */
        "PermitLocalCommand=yes", ("LocalCommand=echo " READY_WORD),
    };
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add(words, "ssh");
    g_strv_builder_add(words, "-N");
    for (gsize i = 0; i < G_N_ELEMENTS(OPTIONS); i++) {
        g_strv_builder_add(words, "-o");
        g_strv_builder_add(words, OPTIONS[i]);
    }
    g_autofree char *forward = forwarding(tunnel);
    g_autofree char *port = bastion->port ? g_strdup_printf("%u", bastion->port) : NULL;
    const char *const given[][2] = {
        {"-L", forward}, {"-l", bastion->user}, {"-p", port}, {"--", bastion->host}};
    for (gsize i = 0; i < G_N_ELEMENTS(given); i++) {
        if (given[i][1]) {
            g_strv_builder_add(words, given[i][0]);
            g_strv_builder_add(words, given[i][1]);
        }
    }
    return g_strv_builder_end(words);
}

/* In the child, before it becomes ssh. */
static void bind_to_parent(void *parent)
{
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != *(const pid_t *)parent)
        _exit(1);
}

static bool spawn(Tunnel *tunnel, GError **error)
{
    g_auto(Url) bastion = {0};
    int ends[2];
    if (!endpoint_bastion(tunnel->endpoint, &bastion, error) || !choose_port(&tunnel->port, error))
        return false;
    if (pipe2(ends, O_CLOEXEC) != 0)
        return fail(error, ERROR_FAILED, "%s", g_strerror(errno));
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    g_auto(GStrv) words = command_line(tunnel, &bastion);
    g_autoptr(GError) cause = NULL;
    pid_t parent = getpid();
    bool spawned =
        g_spawn_async_with_fds(NULL, words, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD,
                               bind_to_parent, &parent, &tunnel->ssh, -1, ends[1], ends[1], &cause);
    close(ends[1]);
    if (!spawned) {
        close(ends[0]);
        return fail(error, ERROR_REFUSED, "%s; install an OpenSSH client", cause->message);
    }
    tunnel->output = ends[0];
    return true;
}

/* Takes in what ssh has said. False once it can say no more. */
static bool listen_to_ssh(Tunnel *tunnel)
{
    char buffer[512];
    ssize_t count = 0;
    while ((count = read(tunnel->output, buffer, sizeof buffer)) > 0) {
        GString *said = g_string_append_len(tunnel->said, buffer, count);
        if (tunnel->state == SSH_STARTING && strstr(said->str, READY_WORD "\n")) {
            tunnel->state = SSH_READY;
            g_string_truncate(said, 0);
            pthread_cond_broadcast(&tunnel->changed);
        }
        if (said->len > MOST_KEPT_BYTES)
            g_string_erase(said, 0, (gssize)(said->len - MOST_KEPT_BYTES));
    }
    return count < 0;
}

/* The last line that ssh has said, or "". */
static char *last_words(const Tunnel *tunnel)
{
    g_autofree char *text = g_strchomp(g_strdup(tunnel->said->str));
    const char *newline = strrchr(text, '\n');
    return g_strdup(newline ? newline + 1 : text);
}

static void judge_end(Tunnel *tunnel)
{
    g_autofree char *words = last_words(tunnel);
    if (strstr(words, "Host key verification failed"))
        fail(&tunnel->failure, ERROR_REFUSED,
             "its host key is unknown or has changed; log in with ssh once by hand to check it");
    else if (strstr(words, "Permission denied"))
        fail(&tunnel->failure, ERROR_REFUSED,
             "%s rowboat cannot answer a prompt, so use ssh-agent or name a key in ~/.ssh/config",
             words);
    else
        fail(&tunnel->failure, ERROR_LOST, "%s",
             *words ? words : "no answer came, or ssh was ended");
}

/* It is left unreaped, so that its id stays its own. */
static bool has_exited(GPid child)
{
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

static void watch(Tunnel *tunnel)
{
    gint64 deadline = g_get_monotonic_time() + (gint64)START_SECONDS * G_USEC_PER_SEC;
    struct pollfd output = {.fd = tunnel->output, .events = POLLIN};
    /* A proxy command may hold the pipe open after ssh has gone. */
    while (listen_to_ssh(tunnel) && !has_exited(tunnel->ssh) &&
           (tunnel->state == SSH_READY || g_get_monotonic_time() < deadline)) {
        pthread_mutex_unlock(&tunnel->lock);
        poll(&output, 1, CHECK_MS);
        pthread_mutex_lock(&tunnel->lock);
    }
    kill_ssh(tunnel);
    while (waitpid(tunnel->ssh, NULL, 0) < 0 && errno == EINTR)
        continue;
    listen_to_ssh(tunnel);
    close(tunnel->output);
    tunnel->output = -1;
    tunnel->ssh = 0;
    judge_end(tunnel);
}

static void *keep(void *data)
{
    Tunnel *tunnel = data;
    pthread_mutex_lock(&tunnel->lock);
    g_clear_error(&tunnel->failure);
    g_string_truncate(tunnel->said, 0);
    if (spawn(tunnel, &tunnel->failure)) {
        pthread_cond_broadcast(&tunnel->changed);
        watch(tunnel);
    }
    tunnel->state = SSH_ENDED;
    pthread_cond_broadcast(&tunnel->changed);
    pthread_mutex_unlock(&tunnel->lock);
    return NULL;
}

static bool await_ready(Tunnel *tunnel, GError **error)
{
    if (tunnel->state == SSH_ENDED) {
        pthread_join(tunnel->keeper, NULL);
        tunnel->state = SSH_NONE;
    }
    if (tunnel->state == SSH_NONE) {
        int trouble = pthread_create(&tunnel->keeper, NULL, keep, tunnel);
        if (trouble)
            return fail(error, ERROR_FAILED, "%s", g_strerror(trouble));
        tunnel->state = SSH_STARTING;
    }
    guint interrupts = tunnel->interrupts;
    while (tunnel->state == SSH_STARTING && tunnel->interrupts == interrupts)
        pthread_cond_wait(&tunnel->changed, &tunnel->lock);
    if (tunnel->state == SSH_READY)
        return true;
    if (tunnel->state == SSH_STARTING)
        return fail(error, ERROR_LOST, "interrupted");
    g_propagate_error(error, g_error_copy(tunnel->failure));
    return false;
}

Endpoint *tunnel_open(Tunnel *tunnel, GError **error)
{
    pthread_mutex_lock(&tunnel->lock);
    bool ready = await_ready(tunnel, error);
    guint port = tunnel->port;
    pthread_mutex_unlock(&tunnel->lock);
    if (!ready) {
        fail_in(error, "cannot open the ssh tunnel to %s", tunnel->endpoint->ssh);
        return NULL;
    }
    Endpoint *via = endpoint_copy(tunnel->endpoint);
    g_clear_pointer(&via->ssh, g_free);
    g_clear_pointer(&via->socket, g_free);
    g_free(via->host);
    via->host = g_strdup("127.0.0.1");
    via->port = port;
    return via;
}

void tunnel_interrupt(Tunnel *tunnel)
{
    pthread_mutex_lock(&tunnel->lock);
    tunnel->interrupts++;
    pthread_cond_broadcast(&tunnel->changed);
    pthread_mutex_unlock(&tunnel->lock);
}

void tunnel_explain(Tunnel *tunnel, GError **error)
{
    pthread_mutex_lock(&tunnel->lock);
    if (tunnel->output >= 0)
        listen_to_ssh(tunnel);
    g_autofree char *words = last_words(tunnel);
    g_string_truncate(tunnel->said, 0);
    pthread_mutex_unlock(&tunnel->lock);
    fail_in(error, "through ssh %s%s%s%s", tunnel->endpoint->ssh, *words ? ", which says \"" : "",
            words, *words ? "\"" : "");
}
