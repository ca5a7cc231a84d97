// One result of a batch, with all that the slow path or the host needs to judge it. The host
// defines PROVIDERS and CHECKS_PROPERTIES.
#pragma once

#include "device_code/check/property_faults.h"
#include "device_code/check/slow_path.h"
#include "device_code/gpu/kernel_batch.h"

INLINE const char *partner_results(const Batch &batch, u32 provider, int partner) {
    if (partner == PARTNER_BEFORE && batch.span.in_order)
        return results_of(batch, provider) - format_of(SIGNATURE.result).bits / 8;
    return partner_arrays(&batch, PROVIDERS, partner) + (1 + provider) * batch.pitch;
}

INLINE void load_partners(const Batch &batch, const PropertyRule *rule, u32 provider, u32 at,
                          u64 *partners) {
    UNROLLED
    for (int partner = 0; partner < PARTNER_COUNT; partner++)
        partners[partner] = needs_partner(rule, partner)
                                ? format_load(format_of(SIGNATURE.result),
                                              partner_results(batch, provider, partner), at)
                                : 0;
}

// The enclosure is computed again, which keeps all this out of the fast filter's loop and its
// registers.
INLINE UndecidedInput result_of(const Batch &batch, const Rule *rule, Input input, u32 at,
                                u32 provider) {
    const Setup setup = kernel_setup(batch.operation, rule);
    UndecidedInput result = {input, load_result(batch, provider, at), interval_at(setup, input),
                             batch.start + at, provider};
    if (!CHECKS_PROPERTIES || !batch.span.checks_properties)
        return result;
    load_partners(batch, &rule->properties, provider, at, result.partners);
    result.exceptions = property_faults(setup, input, result.got, result.partners);
    return result;
}
