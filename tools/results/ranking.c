#include "tools/results/ranking.h"

#include "generators/portable.h"
#include "support/json.h"

bool is_same_test(const json_t *row, const json_t *other) {
    static const char *const KEYS[] = {"function", "variant", "rounding"};
    for (size_t i = 0; i < COUNT_OF(KEYS); i++)
        if (!same_text(json_text(row, KEYS[i]), json_text(other, KEYS[i])))
            return false;
    return true;
}

bool was_measured(const json_t *row) { return json_object_get(row, "max_ulp") != NULL; }

static double most_in_spread(const json_t *row, const char *key) {
    double most = json_number_value(json_object_get(row, key));
    const char *side = NULL;
    const json_t *end = NULL;
    json_object_foreach(json_object_get(row, "spread"), side, end) {
        double value = json_number_value(json_object_get(end, key));
        most = value > most ? value : most;
    }
    return most;
}

double cautious_ulp(const json_t *row) { return most_in_spread(row, "max_ulp"); }

enum { CRITERIA = 4 };

static void score(const json_t *row, double marks[CRITERIA]) {
    const char *name = NULL;
    const json_t *count = NULL;
    marks[0] = most_in_spread(row, "violations") > 0;
    marks[1] = 0;
    json_object_foreach(json_object_get(row, "faults"), name, count) {
        marks[1] += json_number_value(count);
    }
    marks[2] = -double_floor(-1000 * cautious_ulp(row));
    marks[3] = most_in_spread(row, "misrounded");
}

static bool is_better(const json_t *row, const json_t *other) {
    double ours[CRITERIA];
    double theirs[CRITERIA];
    score(row, ours);
    score(other, theirs);
    for (int i = 0; i < CRITERIA; i++)
        if (ours[i] != theirs[i])
            return ours[i] < theirs[i];
    return false;
}

bool is_best(const json_t *row, const json_t *rows) {
    bool has_rival = false;
    for (size_t i = 0; i < json_array_size(rows) && was_measured(row); i++) {
        const json_t *other = json_array_get(rows, i);
        if (other == row || !is_same_test(row, other) || !was_measured(other))
            continue;
        if (is_better(other, row))
            return false;
        has_rival = true;
    }
    return has_rival;
}
