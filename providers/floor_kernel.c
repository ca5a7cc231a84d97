#include "providers/floor_kernel.h"

#include "providers/opencl/opencl_kernel.h"
#include "providers/platforms/gpu/kernel_source.h"
#include "providers/platforms/gpu/rtc.h"

// The sum keeps the compiler from dropping the load of any argument.
static void write_body(Text *source, const Function *function) {
    static const char *const SUMS[MAX_ARITY] = {"x", "x + y", "x + y + z", "x + y + z + w"};
    const char *shape = function->operation->shape_name;
    write_kernel_body(source);
    text_print(source, "#undef CALL_%s\n#define CALL_%s(f, x, y, z, w, out) (out) = %s\n", shape,
               shape, SUMS[function->signature.arity - 1]);
}

bool make_floor_kernel(const Provider *provider, const Function *function, const char *target,
                       Kernel *kernel) {
    Function renamed = *function; // so that all functions of a signature share one compiled kernel
    PRINT_TO(renamed.name, "floor");
    function = &renamed;
    *kernel = (Kernel){.kind = KERNEL_MODULE};
    kernel_name(function, kernel->name);
    Error ignored;
    bool made = false;
    if (provider->platform == PLATFORM_OPENCL) {
        const OpenclDevice *device = opencl_device(provider->device, &ignored);
        opencl_start_code(&kernel->code, device, "");
        write_body(&kernel->code, function);
        opencl_write_kernel(&kernel->code, function, "none");
        made = opencl_program(device, &kernel->code, &ignored) != NULL;
    } else {
        Text source = {0};
        write_body(&source, function);
        // NVRTC has no _Float16.
        write_mixed_kernel(&source, function, "none",
                           function->format == FORMAT_F16 ? "unsigned short" : NULL,
                           function->signature.result == FORMAT_F16 ? "unsigned short" : NULL);
        made = rtc_compile(provider->platform, target, &source, (const char *const[]){NULL},
                           &kernel->code, &ignored);
        text_free(&source);
    }
    if (!made)
        text_free(&kernel->code);
    return made;
}
