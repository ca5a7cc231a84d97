// Reads 64-bit ELF files in this machine's byte order: shared libraries, cubins and AMD code
// objects. Nothing here reads past the end of `file`. What would lie there comes back as zeros.
#pragma once

#include <elf.h>

#include "support/bytes.h"

// EM_NONE if it is not ELF. This alone also reads files of 32 bits, and of the other byte order.
enum { ELF_MACHINE_END = offsetof(Elf64_Ehdr, e_machine) + 2 }; // it needs so many bytes
unsigned elf_machine(Bytes file);

// NULL, or what is missing of the file: "a section lies past its end".
const char *elf_damage(Bytes file);

Elf64_Ehdr elf_header(Bytes file);
Elf64_Phdr elf_segment(Bytes file, size_t index);

typedef struct {
    const char *name;
    uint32_t type;
    Bytes contents;
    Bytes strings; // the section that it links to, which has the names of a table's entries
    uint64_t flags, address, size; // in memory
} ElfSection;

ElfSection elf_section(Bytes file, size_t index);

typedef struct {
    const char *owner;
    uint32_t type;
    Bytes contents;
} ElfNote;

// Each takes the first entry off a section's contents, and is false if there is none.
bool elf_take_symbol(ElfSection *section, Elf64_Sym *symbol);
bool elf_take_dynamic(ElfSection *section, Elf64_Dyn *entry);
bool elf_take_note(ElfSection *section, ElfNote *note);
