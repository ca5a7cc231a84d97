// The search against random sampling, with as many evaluations as the search made in its time.
#include <stdio.h>

#include "tools/benchmark/benchmark.h"

void benchmark_search(void) {
    static const char *const FUNCTIONS[] = {"cbrt", "log10", "exp10", "j0"};
    for (size_t i = 0; i < COUNT_OF(FUNCTIONS); i++) {
        Timing search =
            time_command(WORDS("search", FUNCTIONS[i], "--time", "20s", "--json", "-"), true);
        const Measures *found = &search.results.rows.items->measures;
        CountText count = count_digits(found->inputs);
        Timing random = time_run(WORDS(FUNCTIONS[i]), WORDS("--random", count.text));
        printf("%-6s %11s evaluations: %.5g ulp at %s; random inputs %.5g\n", FUNCTIONS[i],
               count.text, found->max_ulp, found->worst->args.items[0],
               random.results.rows.items->measures.max_ulp);
        results_free(&search.results);
        results_free(&random.results);
    }
}
