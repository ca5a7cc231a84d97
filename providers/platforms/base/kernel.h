// A kernel is one provider's version of one function. Its kind says how a platform calls it.
#pragma once

#include <stdatomic.h>

#include "generators/extended.h"
#include "providers/platforms/loader/float_mode.h"
#include "support/error.h"
#include "support/text.h"

typedef enum {
    KERNEL_FUNCTION, // a C function, which the CPU calls for each input
    KERNEL_MODULE,   // code for a device, which the platform loads and launches
    KERNEL_BATCH,    // "here are arrays, fill this one"
} KernelKind;

// With these a queued kernel need not copy its arrays. On a GPU each queues its work on the call's
// stream, and gives the runtime's status.
typedef struct {
    // Makes `count` of the call's inputs from `first` on, with argument i at arrays + i pitch. It
    // may write on to the end of the platform's block.
    int (*generate)(void *context, u32 first, u32 count, char *arrays, size_t pitch);
    // Screens the batch with all of the call's results at that address, so that the call's own
    // need not be set. It may read on to the end of a block. NULL if that cannot be done yet.
    int (*screen)(void *context, const void *results);
    void *context;
    size_t pitch; // of the call's own arguments, which may be yet to be made
} DirectAccess;

// Sets results[i] from arguments[0][i], arguments[1][i], ... for each i below `count`. The arrays
// are packed in the signature's formats, and lie in the platform's memory.
typedef struct {
    const Signature *signature;
    const void *arguments[MAX_ARITY]; // NULL past the arity
    void *results;                    // they come filled with poison
    u32 *exceptions; // beside the results, or NULL. Only a stored kernel sets them itself.
    u32 count;
    u64 index, stride; // input i is number index + i stride of the run
    u32 partner_fault; // if not 0, the arguments are those inputs' partners for this class of fault
    void *stream;      // on a device, where to queue the work
    const DirectAccess *direct; // or NULL
} BatchCall;

typedef struct ulpscope_calls CallQueue; // see providers/platforms/call_queue.h

typedef struct {
    // May be called from many threads at once. A failure ends the run.
    bool (*fill)(void *context, const BatchCall *call, Error *error);
    void *context;
    // How many inputs it wants at a time. It never gets more, and gets fewer where a thread has no
    // more at hand, or where flags are checked. 0 leaves it to the platform.
    u32 size;
    // It runs no code under test, but looks results up by index, always into the host's memory. So
    // it needs no arguments, and has no answer for an input that is not one of the run's.
    bool stored;
    CallQueue *queue; // of a queued_kernel(), with its number there; or NULL
    int code;
} BatchKernel;

// Applies a function to packed arrays. One of fewer arguments is given `x` again for the rest.
typedef void ArrayCall(void *address, const void *x, const void *y, const void *z, const void *w,
                       void *out, unsigned long long count);

// What a vector entry point needs of the checker, since one input can have several results there.
typedef struct {
    // The worst of `count` different results.
    u64 (*worst)(void *context, const Input *input, const u64 *results, int count);
    // Whether the input with this input_hash() is one of the function's edges.
    bool (*is_edge)(const void *context, u64 hash);
    void *context;
} LaneJudge;

// Stored checksums depend on it, so a fourth argument of 0 must change nothing.
static inline u64 input_hash(const Input *input) {
    return splitmix64(splitmix64(splitmix64(input->bits[0]) ^ input->bits[1]) ^ input->bits[2] ^
                      input->bits[3] * GOLDEN_GAMMA);
}

typedef char KernelName[256];

typedef struct {
    KernelKind kind;
    struct {                   // KERNEL_FUNCTION
        void *address;         // of the function, or of what array_call needs to call it
        ArrayCall *array_call; // if set, this is called with `address`, in place of the usual loop
        const void *target;    // the function, if `address` only describes it
        LaneJudge *lane_judge; // of a vector entry point, for the checker to fill in
        // A vector entry point's lanes, and its loops for a TimedCall: [1] is the chained one.
        int lanes;
        ArrayCall *timed_calls[2];
        bool native_bf16;  // bfloat16 travels in floating-point registers, as __bf16
        bool f16_bits;     // binary16 travels in integer registers
        Rounding rounding; // for bind(): what is asked for
    };
    struct {                  // KERNEL_MODULE
        Text code;            // owned
        u64 source_checksum;  // if not 0, it stands for that code, which is never the same twice
        KernelName name;      // which of its kernels is meant
        bool thread_for_each; // it may have no loop, so each input needs a thread of its own
        bool narrow_count;    // its last parameter has 32 bits
        bool takes_steps;     // it can make a sweep's inputs; see kernel_body.h
        void *module, *entry; // once it is loaded
    };
    BatchKernel batch; // KERNEL_BATCH

    // Of any kind:
    const FloatMode *mode; // to call it in on a CPU, if not the default
    bool never_sets_errno;
    bool always_writes;       // our own loop stores what it returns, so a right result is no poison
    bool skips_poison;        // it stores what a function returns, so it writes each result
    bool keeps_subnormals;    // see KEEPS_SUBNORMALS
    atomic_bool changes_mode; // it was seen to leave the floating-point mode changed
} Kernel;

static inline size_t packed_size(FormatId format, u64 count) {
    return (size_t)count * format_size(format_of(format));
}

INLINE BatchCall batch_part(const BatchCall *call, u32 first, u32 count) {
    BatchCall part = *call;
    for (int i = 0; i < MAX_ARITY && call->arguments[i] != NULL; i++)
        part.arguments[i] =
            (const char *)call->arguments[i] + packed_size(call->signature->arguments[i], first);
    part.results = (char *)call->results + packed_size(call->signature->result, first);
    part.exceptions = call->exceptions != NULL ? call->exceptions + first : NULL;
    part.index += first * call->stride;
    part.count = count;
    return part;
}

// Has the kernel fill the results, in parts of the size that it wants.
bool batch_fill(const BatchKernel *kernel, const BatchCall *call, Error *error);

// `results` are packed, one for each index of the run, and must outlast the kernel.
Kernel stored_kernel(const void *results);

static inline bool kernel_is_stored(const Kernel *kernel) {
    return kernel->kind == KERNEL_BATCH && kernel->batch.stored;
}
