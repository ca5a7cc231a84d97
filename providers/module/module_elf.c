// The kernels of a cubin or an AMD code object. A driver is given no size with a module, so every
// table and section is checked to lie within the file.
#include <elf.h>

#include "providers/module/module_file.h"

#define FIELD(bytes, Struct, name) \
    bytes_number(bytes, offsetof(Struct, name), sizeof(((Struct *)NULL)->name))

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

typedef struct {
    Bytes file, sections;
    size_t count;
} Elf;

static Bytes section_header(const Elf *elf, u64 index) {
    return bytes_part(elf->sections, index * sizeof(Elf64_Shdr), sizeof(Elf64_Shdr));
}

static Bytes section(const Elf *elf, u64 index) {
    Bytes header = section_header(elf, index);
    return bytes_part(elf->file, FIELD(header, Elf64_Shdr, sh_offset),
                      FIELD(header, Elf64_Shdr, sh_size));
}

static u64 section_type(const Elf *elf, u64 index) {
    return FIELD(section_header(elf, index), Elf64_Shdr, sh_type);
}

static bool open_elf(Bytes file, Elf *elf, Error *error) {
    *elf = (Elf){file, .count = FIELD(file, Elf64_Ehdr, e_shnum)};
    elf->sections =
        bytes_part(file, FIELD(file, Elf64_Ehdr, e_shoff), elf->count * sizeof(Elf64_Shdr));
    Bytes segments = bytes_part(file, FIELD(file, Elf64_Ehdr, e_phoff),
                                FIELD(file, Elf64_Ehdr, e_phnum) * sizeof(Elf64_Phdr));
    if (file.size < sizeof(Elf64_Ehdr) || elf->sections.size == 0 || segments.start == NULL)
        return fail_as_damaged(error, "its tables lie past its end");
    // Later types are the vendors' own, and some of those take no room in the file.
    for (size_t i = 0; i < elf->count; i++)
        if (section_type(elf, i) != SHT_NOBITS && section_type(elf, i) <= SHT_LOPROC &&
            section(elf, i).start == NULL)
            return fail_as_damaged(error, "a section lies past its end");
    for (; segments.size > 0; segments = bytes_from(segments, sizeof(Elf64_Phdr)))
        if (bytes_part(file, FIELD(segments, Elf64_Phdr, p_offset),
                       FIELD(segments, Elf64_Phdr, p_filesz))
                .start == NULL)
            return fail_as_damaged(error, "a segment lies past its end");
    return true;
}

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

static Bytes attributes_of(const Elf *elf, const char *kernel) {
    static const char PREFIX[] = ".nv.info.";
    Bytes names = section(elf, FIELD(elf->file, Elf64_Ehdr, e_shstrndx));
    for (size_t i = 0; i < elf->count; i++) {
        if (section_type(elf, i) != SHT_LOPROC)
            continue;
        const char *name = bytes_string(names, FIELD(section_header(elf, i), Elf64_Shdr, sh_name));
        if (starts_with(name, PREFIX) && same_text(name + strlen(PREFIX), kernel))
            return section(elf, i);
    }
    return (Bytes){NULL, 0};
}

static void read_cubin_symbols(const Elf *elf, size_t table, ModuleFile *module) {
    Bytes names = section(elf, FIELD(section_header(elf, table), Elf64_Shdr, sh_link));
    for (Bytes at = section(elf, table); at.size > 0; at = bytes_from(at, sizeof(Elf64_Sym))) {
        const char *name = bytes_string(names, FIELD(at, Elf64_Sym, st_name));
        if (ELF64_ST_TYPE(FIELD(at, Elf64_Sym, st_info)) == STT_FUNC &&
            (FIELD(at, Elf64_Sym, st_other) & CUDA_ENTRY) != 0)
            module_add_kernel(module, read_attributes(attributes_of(elf, name)), name,
                              strlen(name));
    }
}

static bool read_amd_notes(Bytes at, ModuleFile *module, Error *error) {
    while (at.size > 0) {
        u64 start = sizeof(Elf64_Nhdr) + (FIELD(at, Elf64_Nhdr, n_namesz) + 3) / 4 * 4;
        u64 size = FIELD(at, Elf64_Nhdr, n_descsz);
        if (FIELD(at, Elf64_Nhdr, n_type) == NOTE_AMDGPU_METADATA &&
            same_text(bytes_string(at, sizeof(Elf64_Nhdr)), "AMDGPU") &&
            !read_amd_metadata(bytes_part(at, start, size), module, error))
            return false;
        at = bytes_from(at, start + (size + 3) / 4 * 4);
    }
    return true;
}

bool read_gpu_elf(Bytes contents, ModuleFile *module, Error *error) {
    Elf elf;
    u64 machine = FIELD(contents, Elf64_Ehdr, e_machine);
    if (contents.size >= sizeof(Elf64_Ehdr) && machine != EM_CUDA && machine != EM_AMDGPU)
        return fail(error, ERROR_USAGE, "is not for a GPU. --library takes a library for the CPU");
    if (!open_elf(contents, &elf, error))
        return false;
    if (FIELD(contents, Elf64_Ehdr, e_type) == ET_REL)
        return fail(error, ERROR_USAGE, "is a relocatable object: link it first");
    for (size_t i = 0; i < elf.count; i++) {
        if (machine == EM_CUDA && section_type(&elf, i) == SHT_SYMTAB)
            read_cubin_symbols(&elf, i, module);
        if (machine == EM_AMDGPU && section_type(&elf, i) == SHT_NOTE &&
            !read_amd_notes(section(&elf, i), module, error))
            return false;
    }
    return true;
}
