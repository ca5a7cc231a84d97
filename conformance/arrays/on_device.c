// Comparisons and test data in the caller's device memory.
#include "conformance/arrays/device_kernels.h"
#include "conformance/arrays/host_compare.h"
#include "conformance/arrays/recipe.h"

static bool enter(const ulpscope_device *device, GpuDevice *before, Error *error) {
    if (device == NULL)
        return fail(error, ERROR_USAGE, "the device is NULL");
    return device_did(device, caller_device_enter(&device->caller, before), "enter the device",
                      error);
}

// A fault in a kernel would spoil the caller's whole context.
static bool kernels_can_use(const ulpscope_device *device, const char *name,
                            const ulpscope_array *array, Error *error) {
    const GpuRuntime *runtime = device->caller.runtime;
    Extent extent;
    if (!view_is_sound(name, array, &extent, error))
        return false;
    int alignment = element_type(array->type).format.bits / 8;
    if ((uintptr_t)array->data % (unsigned)alignment != 0)
        return fail(error, ERROR_USAGE, "the data of %s is not aligned to %d bytes", name,
                    alignment);
    int status = runtime->locate(array->data);
    if (status != 0)
        return fail(error, ERROR_USAGE, "the data of %s is not in memory that %s knows of (%s)",
                    name, runtime->name, runtime->describe(status));
    if (runtime->locate(extent.lowest) != 0 || runtime->locate(extent.highest) != 0)
        return fail(error, ERROR_USAGE,
                    "%s reaches outside device memory: its shape is %s, and its strides %s", name,
                    tuple_text(array->dimensions, array->shape).text,
                    tuple_text(array->dimensions, array->strides).text);
    return true;
}

static u32 blocks_for(const Walk *walk) {
    return walk->tiles < ARRAY_BLOCKS ? (u32)walk->tiles : ARRAY_BLOCKS;
}

static bool scan_on_device(ulpscope_device *device, void *stream, const Walk *walk,
                           ArrayComparison *comparison, Error *error) {
    static const u64 NO_STOP = NO_INDEX;
    const GpuRuntime *runtime = device->caller.runtime;
    ArrayModuleKey key = {comparison->form.kind, comparison->expected, comparison->actual};
    void *kernels[2];
    ScratchLoan *loan =
        find_array_kernels(device, key, kernels, error) ? borrow_scratch(device, error) : NULL;
    if (loan == NULL)
        return false;
    CompareArguments arguments = {*walk, comparison->limits, loan->memory, blocks_for(walk)};
    int status = 0;
    if (comparison->limits.quick)
        status = runtime->upload(&loan->memory->stop, &NO_STOP, sizeof NO_STOP, stream);
    for (int i = 0; i < 2 && status == 0; i++)
        status = runtime->launch(kernels[i], i == 0 ? blocks_for(walk) : 1, ARRAY_THREADS, stream,
                                 &arguments, sizeof arguments);
    if (status == 0)
        status = runtime->download(&comparison->findings, &loan->memory->findings,
                                   sizeof(ArrayFindings), stream);
    int waited = runtime->wait(stream); // even after a failure, before the memory is lent again
    return_scratch(device, loan);
    comparison->added = comparison->elements;
    return device_did(device, status != 0 ? status : waited, "compare the arrays", error);
}

ulpscope_status ulpscope_compare_on(ulpscope_device *device, void *stream,
                                    const ulpscope_array *expected, const ulpscope_array *actual,
                                    const ulpscope_check *check, ulpscope_answer *answer) {
    CallerState callers = library_enter();
    ArrayComparison comparison;
    Walk walk;
    GpuDevice before;
    Error error;
    bool done = comparison_start_views(&comparison, check, expected, actual, &walk, &error) &&
                enter(device, &before, &error);
    if (done) {
        done = (check->kind == ULPSCOPE_WHOLE ||
                kernels_can_use(device, "expected", expected, &error)) &&
               kernels_can_use(device, "actual", actual, &error) &&
               scan_on_device(device, stream, &walk, &comparison, &error);
        caller_device_leave(&device->caller, &before);
    }
    ulpscope_status status =
        done ? comparison_finish(&comparison, answer) : answer_of_error(&error, answer);
    library_leave(&callers);
    return status;
}

static bool queue_fill(ulpscope_device *device, void *stream, ulpscope_type type,
                       FillArguments *arguments, Error *error) {
    void *kernels[2];
    if (!find_array_kernels(device, (ArrayModuleKey){FILL_KIND, type, type}, kernels, error))
        return false;
    arguments->blocks = blocks_for(&arguments->walk);
    int status = device->caller.runtime->launch(kernels[0], (u32)arguments->blocks, ARRAY_THREADS,
                                                stream, arguments, sizeof *arguments);
    return device_did(device, status, "fill the array", error);
}

ulpscope_status ulpscope_fill_on(ulpscope_device *device, void *stream, const ulpscope_array *array,
                                 const ulpscope_data *data, ulpscope_message *message) {
    CallerState callers = library_enter();
    FillArguments arguments;
    GpuDevice before;
    Error error;
    if (message != NULL)
        message->text[0] = '\0';
    bool done = plan_fill(array, data, &arguments.walk, &arguments.recipe, &error) &&
                enter(device, &before, &error);
    if (done) {
        done = kernels_can_use(device, "the array", array, &error) &&
               queue_fill(device, stream, array->type, &arguments, &error);
        caller_device_leave(&device->caller, &before);
    }
    library_leave(&callers);
    return done ? ULPSCOPE_PASS : status_of_error(&error, message);
}
