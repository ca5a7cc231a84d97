#include "providers/platforms/loader/sharing.h"

#include "support/elf_file.h"
#include "support/files.h"

enum { SIZE_LIMIT = 256 << 20 };

static Sharing sharing_of_dependencies(ElfSection dynamic) {
    for (Elf64_Dyn entry; elf_take_dynamic(&dynamic, &entry);) {
        const char *name = bytes_string(dynamic.strings, entry.d_un.d_val);
        if (entry.d_tag == DT_RUNPATH || entry.d_tag == DT_RPATH ||
            (entry.d_tag == DT_NEEDED && !starts_with(name, "ld-linux") &&
             !list_has("libc.so.6 libm.so.6 libgcc_s.so.1 libdl.so.2 libpthread.so.0", name)))
            return MAY_SHARE_CODE;
    }
    return SHARES_NOTHING;
}

static Sharing sharing_of_symbols(ElfSection symbols) {
    Sharing found = SHARES_NOTHING;
    for (Elf64_Sym symbol; elf_take_symbol(&symbols, &symbol);) {
        if (symbol.st_shndx == SHN_UNDEF &&
            same_text(bytes_string(symbols.strings, symbol.st_name), "__gmp_set_memory_functions"))
            return SHARES_OUR_ALLOCATOR;
        found = ELF64_ST_BIND(symbol.st_info) == STB_GNU_UNIQUE ? MAY_SHARE_CODE : found;
    }
    return found;
}

Sharing sharing_of(const char *path) {
    Text text = {0};
    Error ignored;
    Bytes file = read_file(path, SIZE_LIMIT, &text, &ignored) ? bytes_of(&text) : (Bytes){NULL, 0};
    Sharing most = elf_damage(file) == NULL ? SHARES_NOTHING : MAY_SHARE_CODE;
    for (size_t i = 0; i < elf_header(file).e_shnum; i++) {
        ElfSection section = elf_section(file, i);
        Sharing found = SHARES_NOTHING;
        if (section.type == SHT_DYNSYM)
            found = sharing_of_symbols(section);
        else if (section.type == SHT_DYNAMIC)
            found = sharing_of_dependencies(section);
        if (found > most)
            most = found;
    }
    text_free(&text);
    return most;
}
