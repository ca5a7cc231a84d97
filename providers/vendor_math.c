#include "providers/vendor_math.h"

#include "providers/platforms/kernel_source.h"
#include "providers/platforms/rtc.h"

bool vendor_open(Provider *provider, const Vendor *vendor, Error *error) {
    const RtcInfo *compiler = rtc_open(provider->platform, error);
    if (compiler == NULL)
        return false;
    provider->state = (void *)vendor;
    Text flags = {0};
    for (const char *const *flag = vendor->flags; *flag != NULL; flag++)
        text_print(&flags, "%s%s", flags.size > 0 ? " " : "", *flag);
    provider_note(provider, "version", compiler->version);
    provider_note(provider, "compiler", compiler->name);
    provider_note(provider, "flags", text_string(&flags));
    provider_note(provider, "file", compiler->file);
    text_free(&flags);
    return true;
}

bool vendor_has(Provider *provider, const Function *function, Error *error) {
    const Vendor *vendor = provider->state;
    VendorCall call;
    return vendor->describe_call(function, &call) || provider_lacks(provider, function, error);
}

bool vendor_compile(Provider *provider, const Function *const *functions, int count,
                    const char *target, Text *code, Error *error) {
    const Vendor *vendor = provider->state;
    Text source = {0};
    write_kernel_body(&source);
    for (int i = 0; i < count; i++) {
        VendorCall call;
        if (vendor->describe_call(functions[i], &call))
            write_provider_kernel(&source, functions[i], call.callee, call.type);
    }
    bool compiled = rtc_compile(provider->platform, target, &source, vendor->flags, code, error);
    text_free(&source);
    return compiled;
}

bool describe_plain_call(const Function *function, VendorCall *call) {
    call->type = function->format == FORMAT_F32 ? "float" : "double";
    PRINT_TO(call->callee, "%s", function->symbol);
    return function->format == FORMAT_F32 || function->format == FORMAT_F64;
}
