#include "tools/results/labels.h"

#include <math.h>

Label provider_label(const Row *row) {
    Label label;
    const char *platform = or_empty(row->platform);
    PRINT_TO(label.text, "%s%s%s", row->provider, *platform ? ":" : "", platform);
    for (char *at = label.text; *at != '\0'; at++)
        if ((unsigned char)*at < ' ' || *at == 127)
            *at = '?';
    return label;
}

Label wanted_label(const WantedProvider *wanted) {
    return provider_label(&(Row){.provider = wanted->provider, .platform = wanted->platform});
}

Label spread_text(const Row *row) {
    Label label = {""};
    if (row->spread == NULL)
        return label;
    double low = row->spread->low.measures.max_ulp;
    double high = row->spread->high.measures.max_ulp;
    PRINT_TO(label.text, " (%s to %s)", ulp_text(fmin(row->measures.max_ulp, fmin(low, high))).text,
             ulp_text(fmax(row->measures.max_ulp, fmax(low, high))).text);
    return label;
}

Label test_label(const Row *row) {
    const char *variant = or_empty(row->variant);
    const char *rounding = same_text(row->rounding, "nearest") ? "" : row->rounding;
    Label label;
    PRINT_TO(label.text, "%s%s%s%s%s", row->function, *variant != '\0' ? "/" : "", variant,
             *rounding != '\0' ? " " : "", rounding);
    return label;
}

Label share_text(Count wrong, Count all) {
    Label label = {"100%"};
    if (all == 0)
        return (Label){"-"};
    if (wrong > 0) {
        uint64_t millionths = (uint64_t)((all - wrong) * 1000000 / all);
        PRINT_TO(label.text, "%d.%04d%%", (int)(millionths / 10000), (int)(millionths % 10000));
    }
    return label;
}

Label correct_share_text(const Row *row) {
    const Measures *measures = typical_measures(row);
    Count others =
        measures->misrounded + measures->undecided.value + measures->undecided_roundings.value;
    return measures->inputs > 0 && others > measures->inputs ? (Label){""}
                                                             : share_text(others, measures->inputs);
}

Label count_text(Count count) {
    Label label;
    if (count >= UINT64_MAX)
        PRINT_TO(label.text, "2^64");
    else if (count >= 1 << 16 && (count & (count - 1)) == 0)
        PRINT_TO(label.text, "2^%d", __builtin_ctzll((uint64_t)count));
    else if (count >= 10000000)
        PRINT_TO(label.text, "%.2e", (double)count);
    else
        PRINT_TO(label.text, "%d", (int)count);
    return label;
}

Label steps_text(Count steps) {
    Label label;
    PRINT_TO(label.text, steps < 100000 ? "%.0f" : "%.0e", (double)steps);
    return label;
}

Label example_steps_text(const RowExample *example) {
    return example->steps.known ? steps_text(example->steps.value) : (Label){"-"};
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

Label gpu_build_text(const Row *row, bool with_counts) {
    const RowGpuBuild *build = row->gpu_build;
    Label label = {""};
    if (build == NULL)
        return label;
    Label sample = {"a sample"}, found = {"it was not compared with a build for the CPU"};
    if (with_counts && build->compared == 1)
        PRINT_TO(sample.text, "that input");
    else if (with_counts)
        PRINT_TO(sample.text, "%s%s%s sampled inputs",
                 build->differ > 0 ? grouped_text(build->differ).text : "",
                 build->differ > 0 ? " of " : "", grouped_text(build->compared).text);
    if (build->compared > 0)
        PRINT_TO(found.text, "its build for the CPU%s %s on %s",
                 build->contracts ? "" : ", with -ffp-contract=off,",
                 build->differ > 0 ? "DIFFERS" : "gives the same results", sample.text);
    PRINT_TO(label.text,
             build->caveat != NULL ? "%s contraction; %s (%s)%s" : "%s contraction; %s%s%s",
             build->contracts ? "with" : "without", found.text, or_empty(build->caveat),
             build->differ > 0 ? ". The figures are the GPU's alone" : "");
    return label;
}
