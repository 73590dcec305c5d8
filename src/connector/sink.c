#include "connector/sink.h"

void reject_free(Reject *reject)
{
    if (!reject)
        return;
    g_free(reject->cause);
    g_free(reject->reason);
    g_free(reject);
}
