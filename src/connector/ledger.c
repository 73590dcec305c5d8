#include "connector/ledger.h"

void claim_free(Claim *claim)
{
    if (!claim)
        return;
    g_free(claim->table);
    g_free(claim->owner);
    g_free(claim->ledger);
    g_free(claim);
}
