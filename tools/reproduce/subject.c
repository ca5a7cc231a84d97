#include "tools/reproduce/subject.h"

#include <ctype.h>
#include <string.h>

#include "conformance/request/provider_choice.h"
#include "providers/registry.h"
#include "support/process.h"
#include "tools/reproduce/failures.h"
#include "tools/results/labels.h"
#include "tools/results/replay.h"

#define INPUTS_ALONE "--as core-math prints the failing inputs alone, one to a line"

// Why there is no program for a kind of provider, and what to do; or NULL.
static const char *obstacle(const char *kind, const char *platform, const char *file) {
    bool on_gpu = !same_text(platform, "cpu");
    if (same_text(kind, "outputs") || same_text(platform, ""))
        return "its results were computed elsewhere, so there is no code to call. " INPUTS_ALONE;
    if (same_text(platform, "opencl"))
        return "only C, CUDA and HIP are written, and it ran in OpenCL. " INPUTS_ALONE;
    if (same_text(kind, "x86"))
        return "it is an instruction, and no function to call. " INPUTS_ALONE;
    const ProviderKind *named = first_kind_of(&(ProviderOptions){.name = kind});
    if (named != NULL && named->framework != NULL)
        return "only C, CUDA and HIP are written, and it is called from Python. " INPUTS_ALONE
               "; for one argument in binary32 or binary64, --as numpy adds the correct results";
    if (same_text(kind, "module"))
        return "a compiled kernel has no function to call. Test its source with --source; "
               "or " INPUTS_ALONE;
    if (same_text(kind, "llvm-libm") && on_gpu)
        return "LLVM libc's code for a GPU cannot be linked by nvcc or hipcc. --as llvm-libc "
               "prints tests for its own suite, which runs on GPUs too";
    if (same_text(kind, "source") && on_gpu && ends_with(file, ".c"))
        return "it is C, which ulpscope had to adapt for the GPU. Run it with --platform cpu, and "
               "a --range around a failure, to get a C program; or " INPUTS_ALONE;
    if (same_text(kind, "source") && on_gpu &&
        !ends_with(file, same_text(platform, "cuda") ? ".cu" : ".hip"))
        return "nvcc takes a .cu file and hipcc a .hip file, and ulpscope had to adapt this one. "
               "Test a copy in the platform's own language";
    if (same_text(kind, "source") && strpbrk(file, "\"\n\r") != NULL)
        return "#include cannot name a path with a quote or a line end. Rename the file";
    return NULL;
}

bool find_subject(const Environment *environment, const Row *row, Subject *subject, Error *error) {
    const NamedFacts *facts = provider_of_row(environment, row);
    const char *name = named_text(facts, "kind"), *platform = or_empty(row->platform);
    *subject =
        (Subject){.facts = facts,
                  .options = {.name = name,
                              .symbol = provider_option(facts, "--symbol"),
                              .vector = provider_option(facts, "--vector"),
                              .keep_mode = provider_option(facts, "--keep-mode") != NULL,
                              .f16_bits = provider_option(facts, "--f16-bits") != NULL,
                              .native_bf16 = provider_option(facts, "--native-bf16") != NULL},
                  .file = named_text(facts, "file"),
                  .retargeted = same_text(name, "hip-math") && !same_text(platform, "amdgpu")};
    PlatformId id = subject->retargeted || same_text(platform, "amdgpu") ? PLATFORM_AMDGPU
                    : same_text(platform, "cuda")                        ? PLATFORM_CUDA
                                                                         : PLATFORM_CPU;
    subject->language = id == PLATFORM_CPU    ? LANGUAGE_C
                        : id == PLATFORM_CUDA ? LANGUAGE_CUDA
                                              : LANGUAGE_HIP;
    subject->kind = provider_kind_named(name, id);
    const char *why = obstacle(name, platform, subject->file);
    if (why == NULL && subject->kind == NULL)
        why = "the results do not say what code that is. " INPUTS_ALONE;
    if (why != NULL)
        return fail(error, ERROR_UNAVAILABLE, "no program can be written for %s: %s",
                    provider_label(row).text, why);
    // An installed library is linked by its name, so that the program also builds where its path
    // differs.
    bool installed = !subject->kind->is_own_code &&
                     strchr(or_empty(provider_option(facts, "--provider")), '@') == NULL;
    bool shared = !same_text(name, "llvm-libm") && !ends_with(subject->file, ".a") &&
                  !(is_file(subject->file) && is_archive(subject->file));
    subject->linkage = same_text(name, "source") ? LINKAGE_INCLUDED
                       : id != PLATFORM_CPU      ? LINKAGE_VENDOR
                       : shared && !installed    ? LINKAGE_LOADED
                                                 : LINKAGE_LINKED;
    return true;
}

bool subject_entry_point(const Subject *subject, const Function *function, EntryPoint *entry,
                         Error *error) {
    TextMap facts = {0};
    text_map_set(&facts, "vector", named_text(subject->facts, "vector"));
    Provider provider = {.kind = subject->kind, .options = subject->options, .facts = &facts};
    *entry = (EntryPoint){0};
    bool found = subject->kind->entry_point != NULL
                     ? subject->kind->entry_point(&provider, function, entry, error)
                     : provider_symbol(&provider, function, entry->symbol, error);
    if (same_text(subject->kind->name, "llvm-libm"))
        llvm_symbol(function, entry->symbol);
    entry->alike = entry->alike != NULL ? entry->alike : function;
    text_map_free(&facts);
    return found;
}

const char *program_file(const Subject *subject) {
    static const char *const NAMES[] = {"reproduce.c", "reproduce.cu", "reproduce.hip"};
    return NAMES[subject->language];
}

static void add_word(Text *line, const char *word) {
    text_print(line, " ");
    write_shell_word(line, word);
}

// Appends the words of `flags`, quoted for a shell, except one that only NVRTC knows.
static void add_flags(Text *line, const char *flags) {
    Command command = {0};
    Text words = {0};
    Error ignored;
    command_add_line(&command, flags, &words, &ignored);
    for (unsigned i = 0; i < command.count; i++)
        if (!same_text(command.words[i], "-default-device"))
            add_word(line, command.words[i]);
    text_free(&words);
}

// What the run's variables and folder were, if they mattered. Gives $CC, or NULL.
static const char *write_env(Text *line, const Subject *subject) {
    const char *compiler = NULL, *folder = named_text(subject->facts, "folder");
    Text words = {0};
    if (*folder != '\0' && subject->linkage == LINKAGE_INCLUDED &&
        provider_option(subject->facts, "--cflags") != NULL) {
        add_word(&words, "-C");
        add_word(&words, folder);
    }
    Texts variables = named_words(subject->facts, "variables");
    FOR_EACH (variable, variables)
        if (starts_with(*variable, "CC="))
            compiler = *variable + strlen("CC=");
        else if (isupper((u8) * *variable) && strchr(*variable, '=') != NULL &&
                 !starts_with(*variable, "ULPSCOPE_"))
            add_word(&words, *variable);
    if (words.size > 0)
        text_print(line, "env%s ", words.bytes);
    text_free(&words);
    return compiler;
}

// A whole C library would also replace printf and the start of the program, so only the objects
// that the symbols need are taken out of it.
static void write_extraction(Text *line, const Subject *subject, Texts symbols) {
    text_print(line, "cc -r -nostdlib -o tested.o");
    FOR_EACH (symbol, symbols)
        text_print(line, " -u %s", *symbol);
    if (ends_with(subject->file, ".a"))
        add_word(line, subject->file);
    else // it was compiled from a checkout
        text_print(line, " \"${ARCHIVE:?set it to the libllvmlibc.a that the checkout builds}\"");
    text_print(line, " && ");
}

static void add_libraries(Text *line, const Subject *subject, bool extracted) {
    const char *name = subject->kind->name;
    if (subject->linkage == LINKAGE_LOADED)
        add_word(line, "-ldl");
    else if (extracted)
        add_word(line, "tested.o");
    else if (starts_with(name, "libmvec"))
        add_word(line, "-lmvec");
    else if (subject->linkage == LINKAGE_LINKED && !same_text(name, "system"))
        add_word(line, *subject->file == '/' ? subject->file : PRINTED("./%s", subject->file));
    add_word(line, "-lm");
}

void write_build_command(Text *line, const Subject *subject, Texts symbols, int vector_bytes) {
    static const char *const COMPILERS[] = {"cc", "nvcc -arch=native", "hipcc"};
    bool in_c = subject->language == LANGUAGE_C, included = subject->linkage == LINKAGE_INCLUDED;
    bool extracted = list_has("musl llvm-libm", subject->kind->name);
    if (extracted)
        write_extraction(line, subject, symbols);
    Text env = {0};
    const char *compiler = write_env(&env, subject);
    const char *here = starts_with(text_string(&env), "env -C") ? "\"$PWD\"/" : "";
    text_print(line, "%s", text_string(&env));
    if (in_c && compiler != NULL) {
        Text words = {0};
        add_flags(&words, compiler);
        text_print(line, "%s", text_string(&words) + (words.size > 0));
        text_free(&words);
    } else {
        text_print(line, "%s", COMPILERS[subject->language]);
    }
    text_print(line, " %s%s -o %sreproduce", here, program_file(subject), here);
    if (included || (!in_c && !subject->retargeted))
        add_flags(line, named_text(subject->facts, "flags"));
    else
        text_print(line, in_c ? " -O2 -fno-builtin" : " -O3");
    FOR_EACH (symbol, symbols) // a source's own expf is not the compiler's
        if (in_c && included && function_named(*symbol) != NULL)
            text_print(line, " -fno-builtin-%s", *symbol);
    if (in_c && included && provider_option(subject->facts, "--cflags") != NULL)
        add_word(line, "-Wno-error");
    if (vector_bytes > 16)
        add_word(line, vector_bytes == 32 ? "-mavx" : "-mavx512f");
    if (in_c)
        add_libraries(line, subject, extracted);
    text_print(line, " && %s%sreproduce", text_string(&env), *here != '\0' ? here : "./");
    text_free(&env);
}

void write_reproduce_command(Text *command, const char *program, const char *path,
                             const Environment *environment, const Row *row) {
    Subject subject;
    Error ignored;
    write_shell_word(command, program);
    text_print(command, " reproduce ");
    write_shell_word(command, path);
    text_print(command, " ");
    write_shell_word(command, row->function);
    if (environment->providers.count > 1) {
        text_print(command, " --provider ");
        write_shell_word(command, provider_label(row).text);
    }
    if (!find_subject(environment, row, &subject, &ignored))
        text_print(command, " --as %s",
                   same_text(named_text(subject.facts, "kind"), "llvm-libm") ? "llvm-libc"
                                                                             : "core-math");
}
