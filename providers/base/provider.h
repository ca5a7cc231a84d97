// Who is tested. Each provider is one file, whose rows are declared below and listed in
// providers/registry.c.
#pragma once

#include "providers/platforms/base/platform.h"
#include "support/files.h"
#include "support/process.h"
#include "support/text_map.h"

// What the user said about one provider. Any text but the name may be NULL.
typedef struct {
    const char *name;     // of a ProviderKind
    const char *platform; // NULL: the best one present
    const char *label;    // what its rows are called
    const char *path;     // the user's own file, or where this version of the library is
    // For the user's own code:
    const char *symbol; // its name for a function; {} stands for ours
    const char *cflags;
    const char *vector; // the width of its vector entry points
    bool no_errno;      // it never sets errno
    bool keep_mode;     // call it in the floating-point mode that loading it sets
    bool native_bf16;   // it takes __bf16, rather than the bits in an integer
    bool f16_bits;      // it takes the bits of a binary16 in an integer, rather than _Float16
} ProviderOptions;

typedef enum {
    FIDELITY_NATIVE,
    FIDELITY_RETARGETED, // off its own hardware, by exactly specified operations alone
    FIDELITY_MODELLED,   // with a model in place of an instruction that the hardware approximates
} Fidelity;

// Where in their documented error the modelled instructions' results lie.
typedef enum { PUSH_NONE, PUSH_LOW, PUSH_HIGH, PUSH_COUNT } Push;

// What a C file's build for a GPU must have in common with its build for the CPU.
typedef enum { AGREE_IN_RESULTS, AGREE_IN_VERDICT, AGREE_IN_NOTHING } Agreement;

typedef struct {
    bool contracts; // a * b + c may be one fused operation
    bool has_cpu_kernel;
    Kernel cpu_kernel;
    Agreement agreement;
    char caveat[256]; // why the two may differ, or why the CPU has none; or empty
} GpuBuild;

typedef struct ProviderKind ProviderKind;
typedef struct EntryPoint EntryPoint; // see providers/native/binary.h

typedef struct {
    const ProviderKind *kind;
    PlatformId platform;
    ProviderOptions options;
    int device;
    char name[256];
    TextMap *facts;      // version, compiler, flags, ...: for the results' environment
    Push push;           // set in a passing copy, to ask for a modelled function's other kernels
    bool saturates;      // likewise, to ask for the saturating form of a conversion
    int known_functions; // function_count() when it was opened, which its tables cover
    void *state;
} Provider;

// open() needs no GPU. A CPU provider has bind(), any other compile() as a rule.
struct ProviderKind {
    const char *name, *summary;
    PlatformId platform;
    const void *data;      // for rows that share their code
    bool is_variant;       // another build of a library: `all` leaves it out
    bool is_own_code;      // its file is named by the option --NAME, and its rows by that file
    bool any_signature;    // or else it is asked only for functions that have one format
    const char *path_help; // what may follow NAME@; NULL if nothing may
    const char *framework; // the Python module that it is part of, or NULL
    size_t state_size;     // of Provider.state, which open() finds zeroed
    // Optional: false if, by the path, the user means a row of another platform.
    bool (*suits)(const char *path, PlatformId platform);
    bool (*open)(Provider *provider, Error *error); // optional
    void (*close)(Provider *provider);              // optional; also called after a failed open()
    // Fails with ERROR_ABSENT if the provider lacks the function. On a GPU, each rounding mode is a
    // function of its own. A provider that is not in `list` may leave it out, and then has all.
    bool (*has)(Provider *provider, const Function *function, Rounding rounding, Error *error);
    // Sets the address of a C function and whatever else differs from a plain one, or else makes
    // the kernel a batch kernel.
    bool (*bind)(Provider *provider, const Function *function, Kernel *kernel, Error *error);
    // Optional, for a library whose entry points are not C's own. It needs only the options and
    // the facts, so it also serves for a provider that is not open. `entry` starts zeroed.
    bool (*entry_point)(const Provider *provider, const Function *function, EntryPoint *entry,
                        Error *error);
    // One module with a kernel for each function. Only the vendors, OCML and OpenCL take more than
    // one. May be called from many threads at once.
    bool (*compile)(Provider *provider, const Function *const *functions, int count,
                    Rounding rounding, const char *target, Text *code, Error *error);
    // Optional, after compile(): renames the kernel to look for, or sets its source_checksum.
    void (*name_kernel)(Provider *provider, const Function *function, Kernel *kernel);
    // Optional, after compile(): NULL unless the kernel was made from a C file.
    const GpuBuild *(*gpu_build)(const Provider *provider, const Function *function);
    // Optional; without it, native. Asked of every function, even one that it lacks. Appends the
    // names of the modelled instructions that it reaches to `modelled`, unless that is NULL.
    Fidelity (*fidelity)(const Provider *provider, const Function *function, TextList *modelled);
};

// A provider's file defines one of these: its rows, the best platform first, and then {0}.
extern const ProviderKind LLVM_LIBM_KINDS[], HIP_MATH_KINDS[], HIP_MATH_RETARGETED_KINDS[],
    CUDA_MATH_KINDS[], SYSTEM_KINDS[], MUSL_KINDS[], SLEEF_KINDS[], LIBMVEC_KINDS[], OPENCL_KINDS[],
    LIBRARY_KINDS[], CPU_SOURCE_KINDS[], GPU_SOURCE_KINDS[], OPENCL_SOURCE_KINDS[], MODULE_KINDS[],
    RECORDED_KINDS[], X86_KINDS[], PYTHON_KINDS[];

// Sets all that identifies a provider, without opening it.
void provider_identify(Provider *provider, const ProviderKind *kind,
                       const ProviderOptions *options);
bool provider_open(Provider *provider, const ProviderKind *kind, const ProviderOptions *options,
                   int device, Error *error);
void provider_close(Provider *provider);

// `target` is ignored on a CPU.
bool provider_kernel(Provider *provider, const Function *function, Rounding rounding,
                     const char *target, Kernel *kernel, Error *error);

// `modelled` may be NULL.
Fidelity provider_fidelity(const Provider *provider, const Function *function, TextList *modelled);
const char *fidelity_name(Fidelity fidelity);

// The C type in which code on a CPU takes or gives a format of the function's signature.
const char *type_as_passed(const ProviderOptions *options, const Function *function,
                           FormatId format);

// A new text, with `to` for each `from`.
Text replaced(const char *text, const char *from, const char *to);

// options.symbol with each {} replaced, or else the function's usual name.
enum { SYMBOL_SIZE = 256 };
bool provider_symbol(const Provider *provider, const Function *function, char symbol[SYMBOL_SIZE],
                     Error *error);

// Sets a fact, unless the value is NULL.
void provider_note(Provider *provider, const char *key, const char *value);
void note_words(TextMap *facts, const char *key, const char *const *words);

// Sets the fact "outdated" to a sentence that says how to get a newer release, if the fact
// "version" is two or more major releases behind the newest that this program knows of.
void note_if_outdated(const char *provider, PlatformId platform, TextMap *facts);

bool provider_lacks(const Provider *provider, const Function *function, Rounding rounding,
                    Error *error);

// Loads the contents of a shared library, as load_under_test() loads its file.
void *load_compiled(const Text *code, const char *name, Error *error);

// Tells one build of a kernel from another, even where only a header has changed. It is of its
// module; or on a CPU, of the shared object that it lies in, without those that this loads.
u64 kernel_checksum(const Kernel *kernel);
