#include "providers/llvm/llvm_built.h"

#include <stdlib.h>
#include <string.h>

#include "providers/base/operators.h"
#include "providers/base/prototype.h"
#include "providers/llvm/llvm_place.h"
#include "providers/platforms/gpu/kernel_source.h"
#include "providers/toolchain/clang.h"

enum { BITCODE_LIMIT = 1 << 30 };

// The library is linked into a file of our own, which a rebuild during the run cannot change.
struct LlvmBuilt {
    Clang clang;
    Path scratch, file;
    Text bitcode;
    Text symbols; // each between newlines
};

// Without -fno-builtin, a call of sqrtf would become an instruction and never reach the library.
static const char *const FLAGS[] = {
    "-std=c++17",          "-O3", "-nogpulib", "-nostdlibinc", "-fno-builtin",
    "-fvisibility=hidden", "-w",  NULL};

static const char *from_number(const Clang *clang) {
    const char *number = strstr(clang->version, "version ");
    return number != NULL ? number : "";
}

// No clang reads the bitcode of a later one. A library in PREFIX/lib/TRIPLE was as a rule built by
// PREFIX/bin/clang, so that is taken unless the user names one, or the machine has a later one.
static bool open_clang(Clang *clang, const char *library, Error *error) {
    bool found = clang_open(clang, error);
    Clang own = {0};
    PRINT_TO(own.program, "%.*s../../bin/clang", (int)(base_name(library) - library), library);
    if (setting("ULPSCOPE_CLANG") != NULL || !is_file(own.program))
        return found;
    Command command = {0};
    Text output = {0};
    Error ignored;
    COMMAND_ADD(&command, own.program, "--version");
    if (command_run(&command, &output, &ignored) && output.size > 0) {
        PRINT_TO(own.version, "%.*s", (int)strcspn(output.bytes, "\n"), output.bytes);
        if (!found || strverscmp(from_number(&own), from_number(clang)) >= 0)
            *clang = own;
        found = true;
    }
    text_free(&output);
    return found;
}

static bool link_members(LlvmBuilt *built, const char *file, Error *error) {
    Path linker;
    Path lister;
    if (!clang_tool(&built->clang, "llvm-link", linker, error) ||
        !clang_tool(&built->clang, "llvm-nm", lister, error))
        return false;
    PRINT_TO(built->file, "%s/libm.bc", built->scratch);
    Command link = {0};
    Command list = {0};
    COMMAND_ADD(&link, linker, file, "-o", built->file);
    COMMAND_ADD(&list, lister, "--defined-only", "--extern-only", "--format=just-symbols",
                built->file);
    text_print(&built->symbols, "\n");
    return (command_run(&link, NULL, error) && command_run(&list, &built->symbols, error) &&
            read_file(built->file, BITCODE_LIMIT, &built->bitcode, error)) ||
           fail(error, ERROR_USAGE,
                "cannot read %s. If a later LLVM built it, name its clang in ULPSCOPE_CLANG. %s",
                file, error->message);
}

LlvmBuilt *llvm_built_open(const char *file, TextMap *facts, Error *error) {
    LlvmBuilt *built = calloc(1, sizeof *built);
    if (built == NULL) {
        error_set(error, ERROR_FAILED, "out of memory");
        return NULL;
    }
    if (!open_clang(&built->clang, file, error) || !make_scratch(built->scratch, error) ||
        !link_members(built, file, error) ||
        !llvm_note_version(facts, text_string(&built->symbols), file, error)) {
        llvm_built_close(built);
        return NULL;
    }
    Text flags = {0};
    print_words(FLAGS, &flags);
    text_map_set(facts, "compiler", built->clang.version);
    text_map_set(facts, "flags", text_string(&flags));
    text_free(&flags);
    return built;
}

void llvm_built_close(LlvmBuilt *built) {
    if (built == NULL)
        return;
    if (built->scratch[0] != '\0')
        remove_scratch(built->scratch);
    text_free(&built->bitcode);
    text_free(&built->symbols);
    free(built);
}

bool llvm_built_has(const LlvmBuilt *built, const Function *function) {
    char symbol[32];
    char line[40];
    llvm_symbol(function, symbol);
    PRINT_TO(line, "\n%s\n", symbol);
    return operator_expression(function) == NULL && // its div divides integers
           strstr(text_string(&built->symbols), line) != NULL;
}

bool llvm_built_compile(const LlvmBuilt *built, const Function *function, const char *target,
                        Text *code, Error *error) {
    static const char *const TYPES[FORMAT_COUNT] = {[FORMAT_F16] = "_Float16",
                                                    [FORMAT_BF16] = "BFloat16",
                                                    [FORMAT_F32] = "float",
                                                    [FORMAT_F64] = "double"};
    const char *type = TYPES[function->format];
    if (type == NULL)
        return fail(error, ERROR_ABSENT, "llvm-libm has no %s", function->symbol);
    char symbol[32];
    llvm_symbol(function, symbol);
    Prototype prototype = prototype_of(
        function, type,
        list_has("compoundn pown rootn", function->operation->stem) ? "long long" : "int");
    Text text = {0};
    text_print(&text, "struct BFloat16 { unsigned short bits; };\nextern \"C\" %s %s(%s);\n",
               prototype.result, symbol, prototype.parameters);
    write_kernel_body(&text);
    write_provider_kernel(&text, function, symbol, type);
    ClangJob job = {
        .target = target, .source = &text, .library = &built->bitcode, .library_file = built->file};
    command_add_all(&job.flags, FLAGS);
    bool compiled = clang_compile(&built->clang, &job, code, error);
    text_free(&text);
    return compiled;
}
