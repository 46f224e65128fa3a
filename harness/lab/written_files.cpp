#include "lab/written_files.hpp"

#include "base/error.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"

#include <map>

namespace pest {

void replace_written_files(const fs::path& folder, const fs::path& record,
                           const std::vector<NamedFile>& files, std::string_view way_out) {
    struct Hashes {
        std::string recorded;
        std::string found; // empty if there is no such file
        std::string wanted;
    };
    const auto hash_of = [](std::string_view bytes) { return Hash().add(bytes).hex(); };
    const std::string lines = fs::exists(record) ? read_file(record) : "";
    std::map<fs::path, Hashes> hashes;
    for (const std::string_view line : split_lines(lines))
        hashes[line.substr(line.find(' ') + 1)].recorded = line.substr(0, line.find(' '));
    for (const NamedFile& file : files)
        hashes[file.name].wanted = hash_of(file.bytes);
    for (auto& [name, hash] : hashes) {
        hash.found = fs::exists(folder / name) ? hash_of(read_file(folder / name)) : "";
        if (!hash.found.empty() && hash.found != hash.recorded && hash.found != hash.wanted)
            fail("{}: is not as PEST wrote it, so it is kept; {}", (folder / name).string(), way_out);
    }

    // Nothing is removed before all is written, so a run that is cut short loses nothing and can be repeated.
    std::string new_lines;
    for (const NamedFile& file : files) {
        const Hashes& hash = hashes[file.name];
        if (hash.found != hash.wanted)
            write_file(folder / file.name, file.bytes);
        new_lines += hash.wanted + ' ' + file.name.string() + '\n';
    }
    std::error_code still_in_use;
    for (const auto& [name, hash] : hashes)
        if (hash.wanted.empty() && fs::remove(folder / name) && name.has_parent_path())
            fs::remove(folder / name.parent_path(), still_in_use);
    write_file(record, new_lines);
}

} // namespace pest
