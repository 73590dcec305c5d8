/* boundary.h: the moments between two writes of the protocol, at which tests break the engine. */
#ifndef ROWBOAT_BOUNDARY_H
#define ROWBOAT_BOUNDARY_H

/*
 * With ROWBOAT_STOP_AT=NAME:N in the environment, the Nth passing of that boundary (of any, for *)
 * prints its name and stops the process with SIGSTOP.
 */
void boundary(const char *name);

#endif
