/*
 * stray.h: threads that cannot be interrupted inside a library, and so may outlast main.
 *
 * exit() would have OpenSSL free what such a thread is still using.
 */
#ifndef ROWBOAT_STRAY_H
#define ROWBOAT_STRAY_H

/* Before such a thread starts, and once it has been joined or has failed to start. */
void stray_begin(void);
void stray_end(void);

/* Ends the process, without the libraries' exit handlers if any such thread may be running. */
_Noreturn void stray_exit(int code);

#endif
