#include "tools/results/ranking.h"

#include "conformance/results/row_key.h"
#include "generators/portable.h"
#include "tools/results/row_status.h"

bool is_same_test(const Row *row, const Row *other) {
    return same_text(row->function, other->function) &&
           same_text(or_empty(row->variant), or_empty(other->variant)) &&
           same_text(row->rounding, other->rounding);
}

double cautious_ulp(const Row *row) { return worst_in_spread(row).max_ulp; }

enum { CRITERIA = 4 };

static void score(const Row *row, double marks[CRITERIA]) {
    Measures worst = worst_in_spread(row);
    marks[0] = worst.violations > 0;
    marks[1] = (double)fault_count(row);
    marks[2] = -double_floor(-1000 * worst.max_ulp);
    marks[3] = (double)worst.misrounded;
}

static bool is_better(const Row *row, const Row *other) {
    double ours[CRITERIA];
    double theirs[CRITERIA];
    score(row, ours);
    score(other, theirs);
    for (int i = 0; i < CRITERIA; i++)
        if (ours[i] != theirs[i])
            return ours[i] < theirs[i];
    return false;
}

bool is_best(const Row *row, const Rows *rows) {
    bool has_rival = false;
    FOR_EACH (other, *rows) {
        if (is_same_row(row, other) || !is_same_test(row, other) || !was_measured(other))
            continue;
        if (is_better(other, row))
            return false;
        has_rival = true;
    }
    return has_rival && was_measured(row);
}
