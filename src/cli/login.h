/* login.h: logging in to a profile's servers, with the operator at hand for passwords. */
#ifndef ROWBOAT_LOGIN_H
#define ROWBOAT_LOGIN_H

#include "cli/command.h"

/* Asks for a password that is wanted and missing, if standard input is a terminal. */
bool login_endpoint(Endpoint *endpoint, GError **error);
bool login_profile(Profile *profile, GError **error);

/* Gives a job's endpoints the passwords that a fresh reading has for the same URLs. */
void login_lend_passwords(const Profile *fresh, Profile *held);

/*
 * Takes hold of the call's job. --var can give it a password again; a new value for another of its
 * variables is refused, unless --reload is given too, which this acts on.
 */
Job *login_open_job(const Call *call, GError **error);

#endif
