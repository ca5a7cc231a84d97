#include "conformance/files/read_notes.h"

#include <inttypes.h>

static const char *plural(const Occurrences *occurrences) {
    return occurrences->count == 1 ? "" : "s";
}

void write_read_notes(const ReadNotes *notes, const char *path, const char *type, Text *text) {
    if (notes->skipped.count > 0)
        text_print(text, "note: skipped %" PRIu64 " line%s of %s; %s\n", notes->skipped.count,
                   plural(&notes->skipped), path, notes->skipped.first);
    if (*notes->interpretation != '\0')
        text_print(text, "note: %s: %s\n", path, notes->interpretation);
    if (notes->maybe_bits.count > 0)
        text_print(text,
                   "note: %s has %" PRIu64 " ambiguous value%s, read as numbers and not as bit "
                   "patterns; %s\n",
                   path, notes->maybe_bits.count, plural(&notes->maybe_bits),
                   notes->maybe_bits.first);
    if (notes->rounded.count > 0)
        text_print(text, "note: %" PRIu64 " value%s of %s had to be rounded to %s; %s\n",
                   notes->rounded.count, plural(&notes->rounded), path, type, notes->rounded.first);
}
