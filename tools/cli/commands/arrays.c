// arrays: the library's array checks, on two files.
#include <stdio.h>
#include <string.h>

#include "conformance/arrays/array_source.h"
#include "conformance/arrays/array_tiles.h"
#include "conformance/arrays/host_compare.h"
#include "support/json.h"
#include "tools/cli/commands.h"
#include "tools/cli/spool.h"

enum { EXPECTED, ACTUAL };

static bool check_as_named(const ArraySource *source, const ArrayForm *named, Error *error) {
    return named->dimensions < 0 ||
           (source->form.dimensions == named->dimensions &&
            memcmp(source->form.shape, named->shape, sizeof named->shape) == 0) ||
           fail(error, ERROR_USAGE,
                "%s, with %llu elements, does not have the shape that --shape gives", source->path,
                (unsigned long long)form_count(&source->form));
}

// Two types are one for each file. One is for whichever needs it.
static bool check_types_taken(const ArrayOptions *options, const ulpscope_type types[2],
                              const ArraySource sources[2], Error *error) {
    int taken = (sources[EXPECTED].form.type == types[EXPECTED]) +
                (sources[ACTUAL].form.type == types[ACTUAL]);
    return options->type == NULL || taken > (strchr(options->type, ',') != NULL) ||
           fail(error, ERROR_USAGE, "--type %s does not fit the files: they are %s and %s",
                options->type, element_type_name(sources[EXPECTED].form.type),
                element_type_name(sources[ACTUAL].form.type));
}

// Integers are compared as numbers, though beside floats of their size they may be those floats'
// bits.
static void note_if_bits(ArraySource *source, const ArraySource *other) {
    ulpscope_type type = source->form.type, beside = other->form.type;
    if (source->kind == SOURCE_NPY && type >= ULPSCOPE_I8 && beside != 0 && beside < ULPSCOPE_C64 &&
        element_type_size(type) == element_type_size(beside))
        PRINT_TO(source->notes.interpretation,
                 "%s is ambiguous beside %s, and was read as numbers, not bit patterns",
                 element_type_name(type), element_type_name(beside));
}

// What one file cannot say, it takes from the options, or else from the other: a .npy file first.
static bool complete_sources(const ArrayOptions *options, const ulpscope_check *check,
                             ArraySource sources[2], Error *error) {
    ArrayForm named;
    if (!parse_array_shape(options, &named, error))
        return false;
    int first = sources[ACTUAL].kind < sources[EXPECTED].kind || sources[ACTUAL].kind == SOURCE_NPY
                    ? ACTUAL
                    : EXPECTED;
    bool same_type =
        options->bitwise ||
        (first == EXPECTED && (check->kind == ULPSCOPE_STEPS || check->kind == ULPSCOPE_NEAR));
    for (int turn = 0; turn < 2; turn++) {
        ArraySource *source = &sources[first ^ turn];
        ArrayForm like = turn == 0 || named.dimensions >= 0 ? named : sources[first].form;
        like.type = turn == 1 && sources[first].kind != SOURCE_TEXT ? sources[first].form.type : 0;
        note_if_bits(source, &sources[first ^ turn ^ 1]);
        if (!array_source_complete(source, &like, same_type, error) ||
            !check_as_named(source, &named, error))
            return false;
        Text notes = {0};
        write_read_notes(&source->notes, source->path, element_type_name(source->form.type),
                         &notes);
        fputs(text_string(&notes), stderr);
        text_free(&notes);
    }
    array_source_reshape(&sources[first], &sources[first ^ 1].form);
    return true;
}

static bool open_sources(Options *options, const ulpscope_check *check, Spool *spool,
                         ArraySource sources[2], Error *error) {
    ulpscope_type types[2];
    bool whole = check->kind == ULPSCOPE_WHOLE;
    if (options->word_count != 2 - whole)
        return fail(error, ERROR_USAGE,
                    whole ? "--check whole takes one file"
                          : "arrays takes two files: EXPECTED ACTUAL");
    if (!parse_array_types(&options->arrays, types, error))
        return false;
    for (int side = EXPECTED; side <= ACTUAL; side++) {
        const char **path = &options->words[whole ? 0 : side];
        static char standard_input[] = "/dev/stdin";
        if (same_text(*path, "-"))
            *path = standard_input;
        if (!spool_if_pipe(spool,
                           *path == standard_input ? (char *[]){standard_input} : options->argv,
                           path, error) ||
            !array_source_open(&sources[side], *path, options->arrays.raw, types[side], error))
            return false;
    }
    return complete_sources(&options->arrays, check, sources, error) &&
           check_types_taken(&options->arrays, types, sources, error);
}

static json_t *integers_json(const int64_t *values, int count) {
    json_t *list = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(list, json_integer(values[i]));
    return list;
}

static json_t *finite_or_null(double value) {
    return double_abs(value) < INFINITE ? json_real(value) : json_null();
}

static json_t *element_json(const ArraySource sources[2], const ulpscope_element *element) {
    return json_pack("{s:o, s:s, s:s, s:o}", "coordinates",
                     integers_json(element->coordinates, sources[ACTUAL].form.dimensions),
                     "expected",
                     element_text(sources[EXPECTED].form.type, element->expected_bits).text,
                     "actual", element_text(sources[ACTUAL].form.type, element->actual_bits).text,
                     "error", finite_or_null(element->error));
}

static json_t *answer_json(const ArraySource sources[2], const ulpscope_check *check,
                           const ulpscope_answer *answer) {
    static const char *const VERDICTS[] = {"pass", "fail", "error", "error"};
    bool compared = answer->status <= ULPSCOPE_FAIL;
    json_t *json = json_pack("{s:s, s:i, s:s, s:o, s:o}", "format", "ulpscope-arrays", "version", 1,
                             "verdict", VERDICTS[answer->status], "mismatches",
                             compared ? json_count(answer->mismatches) : json_null(), "message",
                             json_any_text(answer->message.text));
    if (!compared)
        return json;
    const ArrayForm *form = &sources[ACTUAL].form;
    json_object_update_new(
        json,
        json_pack("{s:s, s:o, s:o, s:s, s:s, s:o, s:o}", "check", check_kind_name(check->kind),
                  "elements", json_count(answer->elements), "shape",
                  integers_json(form->shape, form->dimensions), "expected_type",
                  element_type_name(sources[EXPECTED].form.type), "actual_type",
                  element_type_name(form->type), "first",
                  answer->mismatches > 0 ? element_json(sources, &answer->first) : json_null(),
                  "worst", element_json(sources, &answer->worst)));
    if (check->kind == ULPSCOPE_NEAR)
        json_object_update_new(json, json_pack("{s:o, s:o, s:o}", "warnings",
                                               json_count(answer->warnings), "multiple",
                                               finite_or_null(answer->multiple), "least_tolerance",
                                               finite_or_null(answer->least_tolerance)));
    return json;
}

Status command_arrays(Options *options) {
    ArraySource sources[2] = {0};
    Spool spool = {0};
    ulpscope_check check;
    ulpscope_answer answer;
    Error error;
    if (parse_array_check(&options->arrays, &check, &error) &&
        open_sources(options, &check, &spool, sources, &error))
        compare_sources(&sources[EXPECTED], &sources[ACTUAL], &check, &answer);
    else
        answer_of_error(&error, &answer);
    if (answer.status > ULPSCOPE_FAIL)
        fprintf(stderr, "ulpscope: %s\n", answer.message.text);
    else if (prints_text(options) && answer.status == ULPSCOPE_FAIL)
        printf("fail: %s\n", answer.message.text);
    else if (prints_text(options))
        printf("pass: %s, %llu elements%s%s\n", check_kind_name(check.kind),
               (unsigned long long)answer.elements, answer.message.text[0] != '\0' ? "; " : "",
               answer.message.text);
    Status status =
        finish_with_json(options, answer_json(sources, &check, &answer), (Status)answer.status);
    array_source_close(&sources[EXPECTED]);
    array_source_close(&sources[ACTUAL]);
    spool_free(&spool);
    return status;
}
