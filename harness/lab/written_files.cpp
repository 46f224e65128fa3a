#include "lab/written_files.hpp"

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"

#include <map>

namespace pest {

void replace_written_files(const fs::path& folder, const fs::path& record,
                           const std::vector<NamedFile>& files, std::string_view way_out) {
    const auto hash_of = [](std::string_view bytes) { return Hash().add(bytes).hex(); };
    const std::string lines = fs::exists(record) ? read_file(record) : "";
    std::map<fs::path, std::string_view> written;
    for (const std::string_view line : split_lines(lines))
        written[line.substr(line.find(' ') + 1)] = line.substr(0, line.find(' '));
    for (const NamedFile& file : files)
        written.try_emplace(file.name);
    for (const auto& [name, hash] : written)
        if (fs::exists(folder / name) && hash_of(read_file(folder / name)) != hash)
            fail("{}: is not as PEST wrote it, so it is kept; {}", (folder / name).string(), way_out);

    std::error_code still_in_use;
    for (const auto& [name, hash] : written) {
        fs::remove(folder / name);
        if (name.has_parent_path())
            fs::remove(folder / name.parent_path(), still_in_use);
    }
    std::string new_lines;
    for (const NamedFile& file : files)
        new_lines += hash_of(file.bytes) + ' ' + file.name.string() + '\n';
    write_file(record, new_lines);
    for (const NamedFile& file : files)
        write_file(folder / file.name, file.bytes);
}

} // namespace pest
