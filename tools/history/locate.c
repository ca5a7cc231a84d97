#include "tools/history/locate.h"

#include <math.h>

enum { BIAS = 1023, EXPONENTS = 2048 };

// A run of binades that counts anything has only one.
static void add_counts(CellRuns runs, LocatedCount count, double weight,
                       double changes[EXPONENTS]) {
    FOR_EACH (run, runs) {
        changes[run->first + BIAS] +=
            weight * (double)(count == LOCATE_MISROUNDED ? run->misrounded : run->violations);
    }
}

static Label binade_text(bool negative, int exponent) {
    Label label;
    const char *sign = negative ? "-" : "";
    if (exponent == -BIAS)
        PRINT_TO(label.text, "%s0, or below 2^-1022", sign);
    else if (exponent == BIAS + 1)
        PRINT_TO(label.text, "%sinf or NaN", sign);
    else
        PRINT_TO(label.text, "2^%d <= %sx < 2^%d", exponent, sign, exponent + 1);
    return label;
}

Label where_it_changed(const Row *old, const Row *new, LocatedCount count) {
    Label label = {""};
    if (old->binades == NULL || new->binades == NULL || old->tallies.count + new->tallies.count > 0)
        return label;
    double most = 0;
    int changed = 0;
    Label place = {""};
    for (int negative = 0; negative < 2; negative++) {
        double changes[EXPONENTS] = {0};
        add_counts(negative ? old->binades->negative : old->binades->positive, count, -1, changes);
        add_counts(negative ? new->binades->negative : new->binades->positive, count, 1, changes);
        for (int i = 0; i < EXPONENTS; i++) {
            changed += changes[i] != 0;
            if (fabs(changes[i]) > most) {
                most = fabs(changes[i]);
                place = binade_text(negative, i - BIAS);
            }
        }
    }
    if (changed == 1)
        PRINT_TO(label.text, ", at %s", place.text);
    else if (changed > 1)
        PRINT_TO(label.text, ", in %d binades and most at %s", changed, place.text);
    return label;
}
