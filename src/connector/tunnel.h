/*
 * tunnel.h: the system's ssh, forwarding a port on this machine to a server.
 *
 * A Tunnel may be shared by threads. Its ssh never prompts, gets no signal from the terminal, and
 * ends with this process, however that ends.
 */
#ifndef ROWBOAT_TUNNEL_H
#define ROWBOAT_TUNNEL_H

#include "profile/endpoint.h"

typedef struct Tunnel Tunnel;

/* Borrows the endpoint, which has `ssh`. Nothing is started yet. */
Tunnel *tunnel_new(const Endpoint *endpoint, guint default_port);
void tunnel_free(Tunnel *tunnel);

/*
 * The endpoint as it is reached through the tunnel, for which ssh is started unless it is running.
 * A login that ssh was denied is ERROR_REFUSED, and a bastion that may yet answer ERROR_LOST.
 */
Endpoint *tunnel_open(Tunnel *tunnel, GError **error);

/* Ends the waits in tunnel_open, with ERROR_LOST. */
void tunnel_interrupt(Tunnel *tunnel);

/* Adds to a failure to connect through the tunnel whatever ssh has said of it. */
void tunnel_explain(Tunnel *tunnel, GError **error);

#endif
