#include "compile/elf_section.hpp"

#include <elf.h>
#include <string>

namespace pest {
namespace {

template <class Record> Record elf_record(std::string_view file, std::size_t offset) {
    Record record{};
    file.substr(offset).copy(reinterpret_cast<char*>(&record), sizeof record);
    return record;
}

} // namespace

std::string_view elf_section(std::string_view file, std::string_view name) {
    const auto header = elf_record<Elf64_Ehdr>(file, 0);
    const auto section = [&](std::size_t number) {
        return elf_record<Elf64_Shdr>(file, header.e_shoff + number * header.e_shentsize);
    };
    const std::string_view names = file.substr(section(header.e_shstrndx).sh_offset);
    for (std::size_t number = 0; number < header.e_shnum; ++number)
        if (names.substr(section(number).sh_name, name.size() + 1) == std::string(name) + '\0')
            return file.substr(section(number).sh_offset, section(number).sh_size);
    return {};
}

} // namespace pest
