#include "tools/results/labels.h"

#include <string.h>

#include "support/json.h"

Label provider_label(const json_t *row) {
    Label label;
    const char *platform = json_text(row, "platform");
    PRINT_TO(label.text, "%s%s%s", json_text(row, "provider"), *platform ? ":" : "", platform);
    for (char *at = label.text; *at != '\0'; at++)
        if ((unsigned char)*at < ' ' || *at == 127)
            *at = '?';
    return label;
}

Label spread_text(const json_t *row) {
    const json_t *least = json_object_get(row, "max_ulp");
    const json_t *most = least;
    const char *side = NULL;
    const json_t *end = NULL;
    Label label = {""};
    json_object_foreach(json_object_get(row, "spread"), side, end) {
        const json_t *ulp = json_object_get(end, "max_ulp");
        least = json_number_value(ulp) < json_number_value(least) ? ulp : least;
        most = json_number_value(ulp) > json_number_value(most) ? ulp : most;
        PRINT_TO(label.text, " (%s to %s)", ulp_text(least).text, ulp_text(most).text);
    }
    return label;
}

Label test_label(const json_t *row) {
    const char *variant = json_text(row, "variant");
    const char *rounding =
        same_text(json_text(row, "rounding"), "nearest") ? "" : json_text(row, "rounding");
    Label label;
    PRINT_TO(label.text, "%s%s%s%s%s", json_text(row, "function"), *variant != '\0' ? "/" : "",
             variant, *rounding != '\0' ? " " : "", rounding);
    return label;
}

Label share_text(u64 wrong, u64 all) {
    Label label = {"100%"};
    if (all == 0)
        return (Label){"-"};
    if (wrong > 0) {
        u64 millionths = (u64)((unsigned __int128)(all - wrong) * 1000000 / all);
        PRINT_TO(label.text, "%d.%04d%%", (int)(millionths / 10000), (int)(millionths % 10000));
    }
    return label;
}

Label count_text(u64 count) {
    Label label;
    if (count == UINT64_MAX) // where counts saturate
        PRINT_TO(label.text, "2^64");
    else if (count >= 1 << 16 && (count & (count - 1)) == 0)
        PRINT_TO(label.text, "2^%d", __builtin_ctzll(count));
    else if (count >= 10000000)
        PRINT_TO(label.text, "%.2e", (double)count);
    else
        PRINT_TO(label.text, "%d", (int)count);
    return label;
}

Label steps_text(const json_t *row, const char *key) {
    Label label = {"-"};
    u64 steps = json_count_at(row, key);
    if (!json_is_null(json_object_get(row, key)))
        PRINT_TO(label.text, steps < 100000 ? "%.0f" : "%.0e", (double)steps);
    return label;
}

Label duration_text(double seconds) {
    static const struct {
        double below, unit;
        const char *name;
    } UNITS[] = {{1, 1e-3, "ms"},     {120, 1, "s"},          {7200, 60, "min"},
                 {172800, 3600, "h"}, {6.3e7, 86400, "days"}, {1e300, 31557600, "years"}};
    size_t i = 0;
    while (i + 1 < COUNT_OF(UNITS) && seconds >= UNITS[i].below)
        i++;
    Label out;
    double amount = seconds / UNITS[i].unit;
    PRINT_TO(out.text, "%.*f %s", amount < 9.95, amount, UNITS[i].name);
    return out;
}
