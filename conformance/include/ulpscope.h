// ulpscope's C library: array checks, test data and conformance runs. See docs/library.md.
//
// Any thread may call any function at any time, but a ulpscope_run is for one thread at a time.
// Nothing prints or exits, and the caller's floating-point mode is neither used nor changed.
#ifndef ULPSCOPE_H
#define ULPSCOPE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// The same as the program's exit statuses, so anything but a pass is not zero.
typedef enum {
    ULPSCOPE_PASS = 0,
    ULPSCOPE_FAIL = 1,
    ULPSCOPE_WRONG_CALL = 2,
    ULPSCOPE_NOT_RUN = 3
} ulpscope_status;

// Says why a status is not a pass. A pointer to one may be NULL.
typedef struct {
    char text[1024];
} ulpscope_message;

const char *ulpscope_version(void);

// ---- GPUs

typedef enum { ULPSCOPE_CUDA = 1, ULPSCOPE_HIP = 2 } ulpscope_runtime;

// The CUDA context or HIP device that is current in the thread that opens it. It holds kernels, and
// must be closed before that context is destroyed.
typedef struct ulpscope_device ulpscope_device;

ulpscope_status ulpscope_device_open(ulpscope_runtime runtime, ulpscope_device **device,
                                     ulpscope_message *message);
// The device with this number, from 0. For CUDA that is its primary context, which the runtime API
// and the array frameworks use.
ulpscope_status ulpscope_device_open_numbered(ulpscope_runtime runtime, int number,
                                              ulpscope_device **device, ulpscope_message *message);
void ulpscope_device_close(ulpscope_device *device);

// Waits for the work on all of its streams.
ulpscope_status ulpscope_device_wait(ulpscope_device *device, ulpscope_message *message);

// ---- Arrays. docs/arrays.md defines the checks and the test data.

typedef enum {
    ULPSCOPE_NO_TYPE,
    ULPSCOPE_F16,
    ULPSCOPE_BF16,
    ULPSCOPE_F32,
    ULPSCOPE_F64,
    ULPSCOPE_E4M3,
    ULPSCOPE_E5M2,
    ULPSCOPE_E4M3FNUZ,
    ULPSCOPE_E5M2FNUZ,
    ULPSCOPE_C64,
    ULPSCOPE_C128, // pairs of F32, and of F64
    ULPSCOPE_I8,
    ULPSCOPE_I16,
    ULPSCOPE_I32,
    ULPSCOPE_I64,
    ULPSCOPE_U8,
    ULPSCOPE_U16,
    ULPSCOPE_U32,
    ULPSCOPE_U64
} ulpscope_type;

enum { ULPSCOPE_MAX_DIMENSIONS = 8 };

// `data` is the element whose coordinates are all 0. Strides count elements, and may be negative.
typedef struct {
    const void *data;
    ulpscope_type type;
    int dimensions;
    int64_t shape[ULPSCOPE_MAX_DIMENSIONS], strides[ULPSCOPE_MAX_DIMENSIONS];
} ulpscope_array;

// Tells gcc that the data is not read, since it may be yet to be filled.
#if defined(__GNUC__) && __GNUC__ >= 11 && !defined(__CUDACC__)
#define ULPSCOPE_UNREAD __attribute__((access(none, 1)))
#else
#define ULPSCOPE_UNREAD
#endif

// Packed in C order.
ULPSCOPE_UNREAD ulpscope_array ulpscope_packed(const void *data, ulpscope_type type, int dimensions,
                                               const int64_t *shape);
ULPSCOPE_UNREAD ulpscope_array ulpscope_vector(const void *data, ulpscope_type type, int64_t count);

typedef enum {
    ULPSCOPE_EXACT = 1,
    ULPSCOPE_ALLCLOSE,
    ULPSCOPE_RELATIVE,
    ULPSCOPE_NEAR,
    ULPSCOPE_STEPS,
    ULPSCOPE_WHOLE // of `actual` alone
} ulpscope_check_kind;

enum {
    ULPSCOPE_BITWISE = 1,   // for exact
    ULPSCOPE_EQUAL_NAN = 2, // a NaN matches a NaN, and an infinity the same infinity
    ULPSCOPE_EQUAL_INF = 4, // only the latter
    ULPSCOPE_QUICK = 8      // stop at the first mismatch
};

typedef struct {
    ulpscope_check_kind kind;
    unsigned flags;
    double rtol, atol; // for allclose
    double tol;        // for relative and near
    uint64_t steps;
} ulpscope_check;

// One element of each array.
typedef struct {
    int64_t coordinates[ULPSCOPE_MAX_DIMENSIONS];
    double expected[2], actual[2];             // real and imaginary parts
    uint64_t expected_bits[2], actual_bits[2]; // their encodings, exact for integers too
    double error;                              // in the check's own measure
} ulpscope_element;

typedef struct {
    ulpscope_status status;
    uint64_t elements, mismatches;
    uint64_t warnings;             // for near
    ulpscope_element first, worst; // `first` only after a mismatch
    double multiple;               // for near: the largest multiple of what is allowed
    double least_tolerance;        // for near: infinite if none would do; a NaN after a quick stop
    ulpscope_message message;      // a line for a person; after a pass, the warning or nothing
} ulpscope_answer;

// An empty array, or shapes that differ, are a wrong call. The types may differ. `answer` may be
// NULL, and so may `expected` for ULPSCOPE_WHOLE.
ulpscope_status ulpscope_compare(const ulpscope_array *expected, const ulpscope_array *actual,
                                 const ulpscope_check *check, ulpscope_answer *answer);

// In device memory. It runs after what is queued on `stream`, and waits for that stream alone.
ulpscope_status ulpscope_compare_on(ulpscope_device *device, void *stream,
                                    const ulpscope_array *expected, const ulpscope_array *actual,
                                    const ulpscope_check *check, ulpscope_answer *answer);

// ---- Test data

typedef enum {
    ULPSCOPE_CONSTANT = 1, // low
    ULPSCOPE_UNIFORM,      // in [low, high)
    ULPSCOPE_UNIT,         // in [0, 1)
    ULPSCOPE_POSITIVE,
    ULPSCOPE_WEIGHTS,
    ULPSCOPE_SUMMABLE // so that a sum of `products` products cannot overflow
} ulpscope_data_kind;

typedef struct {
    ulpscope_data_kind kind;
    uint64_t seed;
    double low, high;
    uint64_t products;
    ulpscope_type accumulator; // if none, the array's own type
} ulpscope_data;

// An element's value depends only on `data`, the type, and its index in C order.
ulpscope_status ulpscope_fill(const ulpscope_array *array, const ulpscope_data *data,
                              ulpscope_message *message);

// It is queued on `stream`, and does not wait.
ulpscope_status ulpscope_fill_on(ulpscope_device *device, void *stream, const ulpscope_array *array,
                                 const ulpscope_data *data, ulpscope_message *message);

// ---- Conformance

// A test of one function, as `ulpscope run` makes it, in this process.
typedef struct ulpscope_run ulpscope_run;

// `options` are those of `ulpscope run` for inputs and rules, as "--quick --max-ulp 1", or NULL.
// After any answer but a pass, *run is NULL. After a pass, the message and every summary have the
// notes that the program would print, such as on lines of --inputs that were skipped.
ulpscope_status ulpscope_run_new(const char *function, const char *options, ulpscope_run **run,
                                 ulpscope_message *message);
// Likewise, as `ulpscope search` and `ulpscope eval` make it. The arguments are as typed there.
ulpscope_status ulpscope_search_new(const char *function, const char *options, ulpscope_run **run,
                                    ulpscope_message *message);
ulpscope_status ulpscope_eval_new(const char *function, const char *const *arguments,
                                  int argument_count, const char *options, ulpscope_run **run,
                                  ulpscope_message *message);
void ulpscope_run_free(ulpscope_run *run);

// Whether those functions know an option of this name, such as "--quick".
int ulpscope_is_option(const char *name);

enum { ULPSCOPE_MAX_ARGUMENTS = 8 };

// Formats are named as by `ulpscope list formats`. The texts last as long as the process.
typedef struct {
    const char *function; // as "sincosf.cos"
    int result_number;    // from 0, among the results of its C namesake: here 1
    int is_complex;       // its arguments are pairs: a real part, and then an imaginary one
    int argument_count;
    const char *arguments[ULPSCOPE_MAX_ARGUMENTS], *result;
} ulpscope_signature;

// A run has a function for each result that it tests, numbered from 0. Returns 0 past the last.
int ulpscope_run_signature(const ulpscope_run *run, int number, ulpscope_signature *signature);

// Cast to it from the function's own type, such as float (*)(float).
typedef void (*ulpscope_function)(void);

ulpscope_status ulpscope_run_function(ulpscope_run *run, ulpscope_function function);

// Queues work on `stream` that sets results[i] from arguments[0][i], arguments[1][i], ... for each
// i below `count`, all in device memory. Returns 0, or else stops the run. Calls do not overlap.
typedef int (*ulpscope_callback)(void *context, const void *const *arguments, void *results,
                                 uint64_t count, void *stream);

// With no device, the arrays are in host memory, and the callback fills them before it returns.
ulpscope_status ulpscope_run_callback(ulpscope_run *run, ulpscope_device *device,
                                      ulpscope_callback callback, void *context);

// ---- Operators on arrays, which you call in your own thread while other threads judge:
//
//     ulpscope_run_start(run, device, providers, count, &calls, &message);
//     while (ulpscope_calls_next(calls, 0.1, &batch))
//         if (batch.count > 0)
//             ulpscope_calls_answer(calls, my_operator(batch.arguments[0], batch.count));
//     status = ulpscope_calls_finish(calls);
//
// A ulpscope_calls is for one thread at a time. Its run is not to be used until it is finished.
typedef struct ulpscope_calls ulpscope_calls;

typedef struct {
    const char *name;         // of its rows
    const char *const *facts; // for the results: a name, its value, ..., NULL. Or NULL.
} ulpscope_provider;

typedef struct {
    double progress; // the share of the run that is done
    uint64_t count;  // of each array's elements; 0 if no batch came in time, and the rest is unset
    int provider;    // whose operator is to be called
    ulpscope_signature signature;
    void *arguments[ULPSCOPE_MAX_ARGUMENTS]; // complete, and yours to change until you answer
} ulpscope_batch;

// With no device, the arrays are in host memory. After any answer but a pass, *calls is NULL.
ulpscope_status ulpscope_run_start(ulpscope_run *run, ulpscope_device *device,
                                   const ulpscope_provider *providers, int provider_count,
                                   ulpscope_calls **calls, ulpscope_message *message);

// Waits at most so long for a batch, or gives the unanswered one again. Returns 0 at the run's end.
int ulpscope_calls_next(ulpscope_calls *calls, double seconds, ulpscope_batch *batch);

// An argument of that batch as DLPack's DLManagedTensor, which keeps it until its deleter is
// called. A format that DLPack 0.8 lacks is unsigned integers. NULL if there is no such argument.
void *ulpscope_calls_share(ulpscope_calls *calls, int argument);

// Reads the batch's `count` results. On a device it first waits for the work on all streams. NULL
// ends the run, with ULPSCOPE_NOT_RUN.
void ulpscope_calls_answer(ulpscope_calls *calls, const void *results);

// Likewise, but another thread reads them, while you go on. The results must stay
// as they are until the next call of either of these two, or of ulpscope_calls_finish(), has
// returned.
void ulpscope_calls_lend(ulpscope_calls *calls, const void *results);
void ulpscope_calls_reclaim(ulpscope_calls *calls);

// Frees `calls`, and gives the run's status. Before the run's end, this cancels it.
ulpscope_status ulpscope_calls_finish(ulpscope_calls *calls);

// ---- Results

// Of the last call that ran it, and valid until the next. The summary names any failing input.
const char *ulpscope_run_summary(const ulpscope_run *run);
const char *ulpscope_run_json(const ulpscope_run *run);

// Over all of its rows. If it did not run, max_ulp is a NaN and the counts are 0.
double ulpscope_run_max_ulp(const ulpscope_run *run);
uint64_t ulpscope_run_inputs(const ulpscope_run *run);
uint64_t ulpscope_run_misrounded(const ulpscope_run *run);
uint64_t ulpscope_run_violations(const ulpscope_run *run);

// The largest share of its bound that a finite result took, whatever the bound's unit: above 1, it
// broke it. A NaN if there is none, as for a function without a bound.
double ulpscope_run_share_of_bound(const ulpscope_run *run);

// Judges one result, as `ulpscope eval --got` does. Each value must be one of its format. `ulp` may
// be NULL.
ulpscope_status ulpscope_judge(const char *function, const char *options, const double *arguments,
                               int argument_count, double got, double *ulp,
                               ulpscope_message *message);

// The same in any format, long double and binary128 too. Each pointer is to one value in the
// function's own type, such as a long double for expl.
ulpscope_status ulpscope_judge_values(const char *function, const char *options,
                                      const void *const *arguments, int argument_count,
                                      const void *got, double *ulp, ulpscope_message *message);

#ifdef __cplusplus
}
#endif
#endif
