/* The server's loop. It has one thread, so that it can fork, and it only ever waits here. */
#include "lsp/server.h"

#include "lsp/session.h"

#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

/* Files change without a word from the editor, as when a branch is checked out. */
enum { LOOK_AGAIN_MILLISECONDS = 2000 };

static int watch_signals(void)
{
    static const int watched[] = {SIGCHLD, SIGHUP, SIGINT, SIGTERM};
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < G_N_ELEMENTS(watched); i++)
        sigaddset(&set, watched[i]);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &set, NULL);
    return signalfd(-1, &set, SFD_CLOEXEC | SFD_NONBLOCK);
}

/* Each source's skeleton takes a descriptor. */
static void allow_many_files(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
}

static void hear_signals(Session *session, int signals)
{
    struct signalfd_siginfo received;
    while (read(signals, &received, sizeof received) > 0)
        session->must_exit |= received.ssi_signo != SIGCHLD;
    workspace_collect(&session->workspace);
}

/* Results are taken before edits are, so that each edit moves all that it affects. */
static void take_turn(Session *session, int signals)
{
    Transport *transport = &session->transport;
    enum { SIGNALS, INPUT, OUTPUT };
    struct pollfd ends[] = {
        [SIGNALS] = {signals, POLLIN, 0},
        [INPUT] = {transport->input, POLLIN, 0},
        [OUTPUT] = {transport->unsent->len > 0 ? transport->output : -1, POLLOUT, 0}};
    int ready = poll(ends, G_N_ELEMENTS(ends), LOOK_AGAIN_MILLISECONDS);
    if (ends[OUTPUT].revents) {
        transport_write(transport);
        if (ready == 1)
            return;
    }
    if (ends[SIGNALS].revents)
        hear_signals(session, signals);
    if (ends[INPUT].revents) {
        transport_read(transport);
        session_hear(session);
    }
    if (session->phase != PHASE_RUNNING || session->must_exit || transport->has_ended)
        return;
    workspace_advance(&session->workspace);
    publish_diagnostics(session);
    session_answer_waiting(session);
}

int server_run(const Host *host)
{
    int signals = watch_signals();
    allow_many_files();
    Session session;
    session_init(&session, host, STDIN_FILENO, STDOUT_FILENO);
    while (!session.must_exit && !session.transport.has_ended)
        take_turn(&session, signals);

    session_clear(&session);
    while (wait(NULL) > 0)
        continue;
    close(signals);
    return session.phase == PHASE_SHUT_DOWN ? EXIT_SUCCESS : EXIT_FAILURE;
}
