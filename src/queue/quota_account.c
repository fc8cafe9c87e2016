/* quota_account.c - the arithmetic of borrowing and lending, for one flavor and resource.
 * Follows Kueue's pkg/cache/scheduler/resource_node.go. */
#include "queue/quota_books.h"

/* More than all quotas together. */
#define ENDLESS ((Sum)1 << 120)

static Sum passed_up(const Account *account, Usage usage)
{
    return MAX(0, account->usage[usage] - account->kept);
}

static Sum spare(const Account *account)
{
    return MAX(0, account->kept - account->usage[USAGE_CHARGED]);
}

void account_add(Account *account, Usage usage, Sum amount)
{
    for (; account && amount != 0; account = account->parent) {
        Sum before = passed_up(account, usage);
        account->usage[usage] += amount;
        amount = passed_up(account, usage) - before;
    }
}

Sum account_free(const Account *account)
{
    Sum below = 0, least = ENDLESS;
    for (; account->parent; account = account->parent) {
        below += spare(account);
        if (account->borrowing_limit == NO_QUOTA_LIMIT)
            continue;
        Sum lent = account->quota - account->kept;
        Sum cap = lent + account->borrowing_limit - passed_up(account, USAGE_CHARGED);
        least = MIN(least, below + cap);
    }
    least = MIN(least, below + account->quota - account->usage[USAGE_CHARGED]);
    return MAX(0, least);
}

Sum account_most(const Account *account)
{
    Sum below = 0, least = ENDLESS;
    for (; account->parent; account = account->parent) {
        if (account->borrowing_limit != NO_QUOTA_LIMIT)
            least = MIN(least, below + account->quota + account->borrowing_limit);
        below += account->kept;
    }
    return MIN(least, below + account->quota);
}

static bool account_holds(const Account *account, Sum amount)
{
    return account->usage[USAGE_CHARGED] + amount <= account->quota;
}

const Account *account_holding(const Account *account, Sum amount)
{
    for (; account && !account_holds(account, amount); account = account->parent)
        amount -= spare(account);
    return account;
}

int32_t account_borrow_level(const Account *account, Sum amount)
{
    const Account *holding = account_holding(account, amount);
    return holding ? holding->branch->height : account->branch->tree->root->height;
}

bool demands_fit(Demands demands)
{
    FOR_EACH (demand, demands)
        if (demand->amount > account_free(demand->account))
            return false;
    return true;
}

static bool holds_all_at(Demands demands, const Branch *branch)
{
    FOR_EACH (demand, demands) {
        const Account *account = demand->account;
        Sum amount = demand->amount;
        for (; account->branch != branch; account = account->parent)
            amount -= MIN(amount, spare(account));
        if (!account_holds(account, amount))
            return false;
    }
    return true;
}

const Branch *demands_holding(const Branch *queue, Demands demands)
{
    while (queue && !holds_all_at(demands, queue))
        queue = queue->parent;
    return queue;
}
