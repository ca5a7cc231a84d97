#include "support/elf_file.h"

// Copies out an entry of a table, since a file need not align it.
static bool read_entry(Bytes table, size_t index, void *entry, size_t size) {
    Bytes part = bytes_part(table, index * size, size);
    memset(entry, 0, size);
    if (part.start != NULL)
        memcpy(entry, part.start, size);
    return part.start != NULL;
}

unsigned elf_machine(Bytes file) {
    if (!bytes_start_with(file, ELFMAG))
        return EM_NONE;
    uint16_t machine = (uint16_t)bytes_number(file, offsetof(Elf64_Ehdr, e_machine), 2);
    return bytes_number(file, EI_DATA, 1) == ELFDATA2MSB ? __builtin_bswap16(machine) : machine;
}

Elf64_Ehdr elf_header(Bytes file) {
    Elf64_Ehdr header;
    read_entry(file, 0, &header, sizeof header);
    return header;
}

static Bytes segment_table(Bytes file) {
    Elf64_Ehdr header = elf_header(file);
    return bytes_part(file, header.e_phoff, header.e_phnum * sizeof(Elf64_Phdr));
}

static Bytes section_table(Bytes file) {
    Elf64_Ehdr header = elf_header(file);
    return bytes_part(file, header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr));
}

Elf64_Phdr elf_segment(Bytes file, size_t index) {
    Elf64_Phdr segment;
    read_entry(segment_table(file), index, &segment, sizeof segment);
    return segment;
}

static Bytes read_section(Bytes file, size_t index, Elf64_Shdr *header) {
    read_entry(section_table(file), index, header, sizeof *header);
    return bytes_part(file, header->sh_offset, header->sh_size);
}

ElfSection elf_section(Bytes file, size_t index) {
    Elf64_Shdr header, other;
    Bytes contents = read_section(file, index, &header);
    Bytes names = read_section(file, elf_header(file).e_shstrndx, &other);
    return (ElfSection){bytes_string(names, header.sh_name),
                        header.sh_type,
                        contents,
                        read_section(file, header.sh_link, &other),
                        header.sh_flags,
                        header.sh_addr,
                        header.sh_size};
}

const char *elf_damage(Bytes file) {
    if (section_table(file).size == 0 || segment_table(file).start == NULL)
        return "its tables lie past its end";
    for (size_t i = 0; i < elf_header(file).e_shnum; i++) {
        ElfSection section = elf_section(file, i);
        // Later types are the vendors' own, and some of those take no room in the file.
        if (section.type != SHT_NOBITS && section.type <= SHT_LOPROC &&
            section.contents.start == NULL)
            return "a section lies past its end";
    }
    for (size_t i = 0; i < elf_header(file).e_phnum; i++) {
        Elf64_Phdr segment = elf_segment(file, i);
        if (bytes_part(file, segment.p_offset, segment.p_filesz).start == NULL)
            return "a segment lies past its end";
    }
    return NULL;
}

static bool take_entry(Bytes *table, void *entry, size_t size) {
    bool found = read_entry(*table, 0, entry, size);
    *table = bytes_from(*table, size);
    return found;
}

bool elf_take_symbol(ElfSection *section, Elf64_Sym *symbol) {
    return take_entry(&section->contents, symbol, sizeof *symbol);
}

bool elf_take_dynamic(ElfSection *section, Elf64_Dyn *entry) {
    return take_entry(&section->contents, entry, sizeof *entry);
}

// After the header come the owner's name and the contents, each padded to a multiple of 4 bytes.
bool elf_take_note(ElfSection *section, ElfNote *note) {
    Elf64_Nhdr header;
    bool found = take_entry(&section->contents, &header, sizeof header);
    Bytes rest = bytes_from(section->contents, (header.n_namesz + 3ULL) / 4 * 4);
    *note = (ElfNote){bytes_string(section->contents, 0), header.n_type,
                      bytes_part(rest, 0, header.n_descsz)};
    section->contents = bytes_from(rest, (header.n_descsz + 3ULL) / 4 * 4);
    return found;
}
