// A .c file on the CPU. It is preprocessed, given a table of its functions, and loaded as a shared
// library. The table comes after preprocessing, so it sees static functions and none of the macros.
#include <dlfcn.h>
#include <string.h>

#include "providers/platforms/loader/loader.h"
#include "providers/source/source.h"
#include "support/new_file.h"

// An implicit declaration would pass floats as doubles, and read an int back.
#define DEFAULT_FLAGS "-O2", "-fPIC", "-Werror=implicit-function-declaration"

// Each step leaves some of the user's flags unused, of which clang warns.
#define LENIENCE "-Wno-error"

// As write_table() declares it.
typedef struct {
    void *address;
    int fits; // 0, FITS or FITS_AS_BITS
} Entry;
enum { FITS = 1, FITS_AS_BITS }; // the second: a conversion that has binary16 in an integer

typedef struct {
    SourceFile file;
    Command compiler;
    Text compiler_words;
    const Entry *table; // for each of all_functions()
    FloatMode mode;
} CpuSource;

static Prototype prototype_for(const ProviderOptions *options, const Function *function,
                               const char *integer) {
    Prototype wanted =
        prototype_of(function, type_as_passed(options, function, function->format), integer);
    if (!has_one_format(function))
        wanted.result = type_as_passed(options, function, function->signature.result);
    return wanted;
}

// A constant that says whether the symbol has one of the function's types. int64_t is a long.
static void write_fit(const ProviderOptions *options, const Function *function, const char *symbol,
                      Text *code) {
    text_print(code, "(0");
    for (const char *const *integer = integer_types(function); *integer != NULL; integer++) {
        Prototype wanted = prototype_for(options, function, *integer);
        const char *test = PRINTED(" || __builtin_types_compatible_p(__typeof__(%s), %s(%s))",
                                   symbol, wanted.result, wanted.parameters);
        Text shorter = replaced(test, "long long", "long");
        text_print(code, "%s%s", test, text_string(&shorter));
        text_free(&shorter);
    }
    text_print(code, ")");
}

// The extern declaration makes the compiler emit a function that is only `inline`. A function of
// the library's name must not be taken for the built-in, in the file's other functions either.
static void write_table(const Provider *provider, Text *code, Text *builtins) {
    const CpuSource *source = provider->state;
    Text rows = {0};
    text_print(code, "\n# 1 \"<ulpscope>\" 3\n#pragma pack()\n");
    for (int i = 0; i < function_count(); i++) {
        const Function *function = &all_functions()[i];
        char symbol[SYMBOL_SIZE];
        Error ignored;
        if (list_has(text_string(&source->file.definitions), function->symbol))
            text_print(builtins, "-fno-builtin-%s\n", function->symbol);
        if (!source_file_defines(&source->file, provider, function, symbol, &ignored))
            continue;
        text_print(code, "extern __typeof__(%s) %s;\n", symbol, symbol);
        text_print(&rows, "[%d] = {(void *)%s, ", i, symbol);
        write_fit(&provider->options, function, symbol, &rows);
        if (is_conversion(function)) {
            ProviderOptions as_bits = provider->options;
            as_bits.f16_bits = true;
            text_print(&rows, " ? %d : %d * ", FITS, FITS_AS_BITS);
            write_fit(&as_bits, function, symbol, &rows);
        }
        text_print(&rows, "},\n");
    }
    text_print(code,
               "__attribute__((visibility(\"default\"))) const struct { void *address; int fits; } "
               "ulpscope_table[] = {\n%s[%d] = {0, 0}};\n",
               text_string(&rows), function_count());
    text_free(&rows);
}

bool is_other_input(const Command *flags, unsigned at) {
    const char *word = flags->words[at];
    return *word != '-' && !(at > 0 && list_has("-include -imacros -D", flags->words[at - 1])) &&
           (ends_with(word, ".c") || ends_with(word, ".S") || ends_with(word, ".s") ||
            ends_with(word, ".o") || ends_with(word, ".a") || ends_with(word, ".so"));
}

Command command_for_file(const Command *compiler, const Command *flags, const char *path) {
    Command command = *compiler;
    COMMAND_ADD(&command, DEFAULT_FLAGS, path);
    for (unsigned i = 0; i < flags->count; i++)
        if (!is_other_input(flags, i))
            COMMAND_ADD(&command, flags->words[i]);
    COMMAND_ADD(&command, LENIENCE);
    return command;
}

// -Bsymbolic keeps its calls of its own functions its own.
static bool link_library(const CpuSource *source, const Text *code, const Text *builtins,
                         const char *library, Error *error) {
    const char *input = PRINTED("%s/whole.i", source->file.scratch);
    const char *options = PRINTED("@%s/options", source->file.scratch);
    Command command = source->compiler;
    COMMAND_ADD(&command, DEFAULT_FLAGS, "-shared", "-Wl,-Bsymbolic", "-Wl,-z,defs", input);
    command_add_all(&command, source->file.flags.words);
    COMMAND_ADD(&command, LENIENCE, options, "-lm", "-o", library);
    if (code->failed || builtins->failed)
        return fail_for_memory(error);
    if (!write_file(input, code->bytes, code->size, error) ||
        !write_file(options + 1, builtins->bytes, builtins->size, error))
        return false;
    if (command_run(&command, NULL, error))
        return true;
    // If the file itself is at fault, the message about it has its macros and true columns.
    Command check = command_for_file(&source->compiler, &source->file.flags, source->file.path);
    COMMAND_ADD(&check, "-fsyntax-only");
    command_run(&check, NULL, error);
    return false;
}

static bool build(Provider *provider, const char *library, Error *error) {
    CpuSource *source = provider->state;
    const char *preprocessed = PRINTED("%s/file.i", source->file.scratch);
    Command command = command_for_file(&source->compiler, &source->file.flags, source->file.path);
    COMMAND_ADD(&command, "-E", "-o", preprocessed);
    Text code = {0};
    Text builtins = {0};
    bool built =
        command_run(&command, NULL, error) && read_file(preprocessed, SOURCE_LIMIT, &code, error);
    if (built) {
        source_note_checksum(provider, &source->file, text_string(&code));
        scan_definitions(code.bytes, &source->file.definitions);
        write_table(provider, &code, &builtins);
        built = link_library(source, &code, &builtins, library, error);
    }
    if (!built && error->kind == ERROR_FAILED)
        error->kind = ERROR_USAGE;
    text_free(&code);
    text_free(&builtins);
    return built;
}

static void note_compiler(Provider *provider, const CpuSource *source) {
    char version[VERSION_SIZE];
    Error ignored;
    if (program_version(&source->compiler, version, &ignored) && *version != '\0')
        provider_note(provider, "compiler", version);
    Command flags = {0};
    COMMAND_ADD(&flags, DEFAULT_FLAGS);
    command_add_all(&flags, source->file.flags.words);
    note_words(provider->facts, "flags", flags.words);
}

bool cpu_source_build(Provider *provider, Error *error) {
    CpuSource *source = provider->state;
    if (!source_file_open(&source->file, provider, error) ||
        !host_compiler(&source->compiler, &source->compiler_words, error) ||
        !build(provider, PRINTED("%s/source.so", source->file.scratch), error))
        return false;
    note_compiler(provider, source);
    return true;
}

bool cpu_source_load(Provider *provider, Error *error) {
    CpuSource *source = provider->state;
    void *library =
        load_under_test(PRINTED("%s/source.so", source->file.scratch), &source->mode, error);
    remove_scratch(source->file.scratch); // now, since the code under test may crash
    source->file.scratch[0] = '\0';
    if (library == NULL)
        return false;
    if (!float_mode_is(&source->mode))
        provider_note(provider, "note",
                      provider->options.keep_mode
                          ? "it is called in the floating-point mode that it sets when loaded"
                          : "it changes the floating-point mode when loaded. That was undone, so "
                            "programs built so may get other results: --keep-mode tests those");
    source->table = own_symbol(library, "ulpscope_table");
    return source->table != NULL ||
           fail(error, ERROR_USAGE, "with these --cflags, the functions of %s are hidden",
                source->file.path);
}

static bool open_source(Provider *provider, Error *error) {
    return cpu_source_build(provider, error) && cpu_source_load(provider, error);
}

static void close_source(Provider *provider) {
    CpuSource *source = provider->state;
    source_file_close(&source->file);
    text_free(&source->compiler_words);
}

static bool in_one_library(const void *a, const void *b) {
    Dl_info of_a;
    Dl_info of_b;
    return dladdr(a, &of_a) != 0 && dladdr(b, &of_b) != 0 && of_a.dli_fbase == of_b.dli_fbase;
}

static bool has(Provider *provider, const Function *function, Rounding rounding, Error *error) {
    (void)rounding;
    const CpuSource *source = provider->state;
    const Entry *entry = &source->table[function->index];
    char symbol[SYMBOL_SIZE];
    if (!source_file_defines(&source->file, provider, function, symbol, error))
        return false;
    if (!in_one_library(entry->address, entry))
        return fail(error, ERROR_ABSENT, "%s leaves the definition of %s to another library",
                    source->file.path, symbol);
    return entry->fits ||
           fail_as_misfit(source->file.path, function, symbol,
                          type_as_passed(&provider->options, function, function->format),
                          prototype_for(&provider->options, function, "int").result, error);
}

static bool bind(Provider *provider, const Function *function, Kernel *kernel, Error *error) {
    (void)error;
    const CpuSource *source = provider->state;
    kernel->address = source->table[function->index].address;
    kernel->f16_bits |= source->table[function->index].fits == FITS_AS_BITS;
    kernel->mode = provider->options.keep_mode ? &source->mode : NULL;
    return true;
}

const ProviderKind CPU_SOURCE_KINDS[] = {
    {.name = "source",
     .summary = "the .c file that --source names",
     .platform = PLATFORM_CPU,
     .is_own_code = true,
     .any_signature = true,
     .state_size = sizeof(CpuSource),
     .suits = source_suits,
     .open = open_source,
     .close = close_source,
     .has = has,
     .bind = bind},
    {0},
};
