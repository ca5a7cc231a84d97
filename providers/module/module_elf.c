// The kernels of a cubin or an AMD code object. A driver is given no size with a module, so every
// table and section is checked to lie within the file.
#include "providers/module/module_file.h"
#include "support/elf_file.h"

// In a cubin, a section .nv.info.KERNEL holds attributes: a form, a kind, and two bytes that are
// the value or its size. NVIDIA publishes no layout; the tests hold this against NVRTC's output.
enum {
    FORM_SIZED = 4,
    MAX_THREADS = 5,
    REQUIRED_THREADS = 0x10,
    PARAMETER = 0x17,
    WIDE_PARAMETER = 0x45
};
enum { CUDA_ENTRY = 0x10, NOTE_AMDGPU_METADATA = 32 };

static ModuleKernel read_attributes(Bytes rest) {
    ModuleKernel kernel = {0};
    while (rest.size >= 4) {
        u64 kind = rest.start[1];
        Bytes value =
            bytes_part(rest, 4, rest.start[0] == FORM_SIZED ? bytes_number(rest, 2, 2) : 0);
        rest = bytes_from(rest, 4 + value.size);
        u64 threads =
            bytes_number(value, 0, 4) * bytes_number(value, 4, 4) * bytes_number(value, 8, 4);
        if (kind == MAX_THREADS)
            kernel.most_threads = threads;
        if (kind == REQUIRED_THREADS)
            kernel.required_threads = threads;
        if (kind != PARAMETER && kind != WIDE_PARAMETER)
            continue;
        u64 ordinal = bytes_number(value, 4, 2);
        if (ordinal < PARAMETERS_KEPT)
            kernel.parameters[ordinal].size =
                kind == PARAMETER ? bytes_number(value, 8, 4) >> 18 : bytes_number(value, 8, 2);
        kernel.parameter_count++;
    }
    return kernel;
}

static Bytes attributes_of(Bytes file, const char *kernel) {
    static const char PREFIX[] = ".nv.info.";
    for (size_t i = 0; i < elf_header(file).e_shnum; i++) {
        ElfSection section = elf_section(file, i);
        if (section.type == SHT_LOPROC && starts_with(section.name, PREFIX) &&
            same_text(section.name + strlen(PREFIX), kernel))
            return section.contents;
    }
    return (Bytes){NULL, 0};
}

static void read_cubin_symbols(Bytes file, ElfSection symbols, ModuleFile *module) {
    for (Elf64_Sym symbol; elf_take_symbol(&symbols, &symbol);) {
        const char *name = bytes_string(symbols.strings, symbol.st_name);
        if (ELF64_ST_TYPE(symbol.st_info) == STT_FUNC && (symbol.st_other & CUDA_ENTRY) != 0)
            module_add_kernel(module, read_attributes(attributes_of(file, name)), name,
                              strlen(name));
    }
}

static bool read_amd_notes(ElfSection notes, ModuleFile *module, Error *error) {
    for (ElfNote note; elf_take_note(&notes, &note);)
        if (note.type == NOTE_AMDGPU_METADATA && same_text(note.owner, "AMDGPU") &&
            !read_amd_metadata(note.contents, module, error))
            return false;
    return true;
}

bool read_gpu_elf(Bytes contents, ModuleFile *module, Error *error) {
    Elf64_Ehdr header = elf_header(contents);
    if (contents.size >= sizeof header && header.e_machine != EM_CUDA &&
        header.e_machine != EM_AMDGPU)
        return fail(error, ERROR_USAGE, "is not for a GPU. --library takes a library for the CPU");
    const char *damage = elf_damage(contents);
    if (damage != NULL)
        return fail_as_damaged(error, damage);
    if (header.e_type == ET_REL)
        return fail(error, ERROR_USAGE, "is a relocatable object: link it first");
    for (size_t i = 0; i < header.e_shnum; i++) {
        ElfSection section = elf_section(contents, i);
        if (header.e_machine == EM_CUDA && section.type == SHT_SYMTAB)
            read_cubin_symbols(contents, section, module);
        if (header.e_machine == EM_AMDGPU && section.type == SHT_NOTE &&
            !read_amd_notes(section, module, error))
            return false;
    }
    return true;
}
