#include "providers/platforms/loader/sharing.h"

#include <elf.h>
#include <string.h>

#include "support/files.h"

enum { SIZE_LIMIT = 256 << 20 };

static bool read_at(const Text *file, size_t offset, void *to, size_t size) {
    if (offset > file->size || size > file->size - offset)
        return false;
    memcpy(to, file->bytes + offset, size);
    return true;
}

static bool read_section(const Text *file, const Elf64_Ehdr *header, size_t index,
                         Elf64_Shdr *section) {
    return read_at(file, header->e_shoff + index * sizeof *section, section, sizeof *section);
}

static bool needs_more(const Text *file, const Elf64_Shdr *dynamic, const Elf64_Shdr *names) {
    Elf64_Dyn entry;
    for (size_t at = 0;
         at < dynamic->sh_size && read_at(file, dynamic->sh_offset + at, &entry, sizeof entry);
         at += sizeof entry) {
        size_t offset = names->sh_offset + entry.d_un.d_val;
        const char *name = offset < file->size ? file->bytes + offset : "?";
        if (entry.d_tag == DT_RUNPATH || entry.d_tag == DT_RPATH ||
            (entry.d_tag == DT_NEEDED && !starts_with(name, "ld-linux") &&
             !list_has("libc.so.6 libm.so.6 libgcc_s.so.1 libdl.so.2 libpthread.so.0", name)))
            return true;
    }
    return false;
}

static Sharing sharing_of_symbols(const Text *file, const Elf64_Shdr *symbols,
                                  const Elf64_Shdr *names) {
    Sharing found = SHARES_NOTHING;
    Elf64_Sym symbol;
    for (size_t at = 0;
         at < symbols->sh_size && read_at(file, symbols->sh_offset + at, &symbol, sizeof symbol);
         at += sizeof symbol) {
        size_t name = names->sh_offset + symbol.st_name;
        if (symbol.st_shndx == SHN_UNDEF && name < file->size &&
            same_text(file->bytes + name, "__gmp_set_memory_functions"))
            return SHARES_OUR_ALLOCATOR;
        found = ELF64_ST_BIND(symbol.st_info) == STB_GNU_UNIQUE ? MAY_SHARE_CODE : found;
    }
    return found;
}

static Sharing sharing_of_section(const Text *file, const Elf64_Ehdr *header, size_t index) {
    Elf64_Shdr section;
    Elf64_Shdr names;
    if (!read_section(file, header, index, &section))
        return MAY_SHARE_CODE;
    if (section.sh_type != SHT_DYNSYM && section.sh_type != SHT_DYNAMIC)
        return SHARES_NOTHING;
    if (!read_section(file, header, section.sh_link, &names))
        return MAY_SHARE_CODE;
    return section.sh_type == SHT_DYNSYM        ? sharing_of_symbols(file, &section, &names)
           : needs_more(file, &section, &names) ? MAY_SHARE_CODE
                                                : SHARES_NOTHING;
}

Sharing sharing_of(const char *path) {
    Text file = {0};
    Error ignored;
    Elf64_Ehdr header;
    bool readable = read_file(path, SIZE_LIMIT, &file, &ignored) &&
                    read_at(&file, 0, &header, sizeof header) && header.e_shnum > 0;
    Sharing most = readable ? SHARES_NOTHING : MAY_SHARE_CODE;
    for (size_t i = 0; readable && i < header.e_shnum; i++) {
        Sharing found = sharing_of_section(&file, &header, i);
        most = found > most ? found : most;
    }
    text_free(&file);
    return most;
}
