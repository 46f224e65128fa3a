#include "suites/archive.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "corpus/module_files.hpp"

#include <algorithm>
#include <archive.h>
#include <archive_entry.h>
#include <clocale>
#include <memory>

namespace pest {
namespace {

// libarchive gives a name in the thread's locale, and none at all if the locale cannot spell it.
class Utf8Names {
  public:
    Utf8Names() : locale_(newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr)), before_(uselocale(locale_)) {}
    ~Utf8Names() {
        uselocale(before_);
        if (locale_ != nullptr)
            freelocale(locale_);
    }
    Utf8Names(const Utf8Names&) = delete;
    Utf8Names& operator=(const Utf8Names&) = delete;

  private:
    locale_t locale_;
    locale_t before_;
};

// Without anything that would lead out of the archive.
fs::path contained_name(const char* name) {
    fs::path inside;
    for (const fs::path& part : fs::path(name).lexically_normal().relative_path())
        if (part != "..")
            inside /= part;
    return inside;
}

struct OpenEntry {
    archive* reader;
    bool regular;
    std::size_t stated_size; // may be false
};

void read_entry(const OpenEntry& entry, std::size_t most_bytes, NamedFile& file) {
    if (entry.stated_size > most_bytes) {
        file.problem = "is too large";
        return;
    }
    char block[1U << 16U];
    while (const la_ssize_t count = archive_read_data(entry.reader, block, sizeof block)) {
        if (count < 0 || file.bytes.size() + count > most_bytes) {
            file.problem = count < 0 ? "is damaged or encrypted" : "is too large";
            file.bytes = std::string();
            return;
        }
        file.bytes.append(block, count);
    }
}

// `use` may read the entry's data.
void for_each_entry(const std::string& label, std::string_view packed,
                    const std::function<void(const OpenEntry&, NamedFile)>& use) {
    const Utf8Names names;
    const std::unique_ptr<archive, decltype(&archive_read_free)> reader(archive_read_new(),
                                                                        archive_read_free);
    const auto checked = [&](la_ssize_t result) {
        if (result < 0 && result != ARCHIVE_WARN) {
            const char* cause = archive_error_string(reader.get());
            fail("{}: cannot read the archive: {}", label, cause != nullptr ? cause : "it is damaged");
        }
        return result;
    };
    archive_read_support_filter_gzip(reader.get());
    archive_read_support_format_tar(reader.get());
    archive_read_support_format_zip_seekable(reader.get());
    checked(archive_read_open_memory(reader.get(), packed.data(), packed.size()));
    for (archive_entry* entry = nullptr;
         checked(archive_read_next_header(reader.get(), &entry)) != ARCHIVE_EOF;) {
        if (archive_entry_pathname(entry) == nullptr)
            fail("{}: a name in the archive is not UTF-8; unpack it and name the folder", label);
        NamedFile file{contained_name(archive_entry_pathname(entry))};
        if (archive_entry_filetype(entry) != AE_IFDIR && !file.name.empty() &&
            std::none_of(file.name.begin(), file.name.end(), is_stray_file))
            use({reader.get(), archive_entry_filetype(entry) == AE_IFREG,
                 static_cast<std::size_t>(archive_entry_size(entry))},
                std::move(file));
    }
}

} // namespace

std::vector<NamedFile> archive_entries(const std::string& label, std::string_view packed,
                                       std::size_t most_bytes,
                                       const std::function<bool(const fs::path&)>& wanted) {
    std::vector<NamedFile> files;
    for_each_entry(label, packed, [&](const OpenEntry& entry, NamedFile file) {
        if (!entry.regular)
            file.problem = "is a link or a device, not a file";
        else if (wanted(file.name))
            read_entry(entry, most_bytes, file);
        files.push_back(std::move(file));
    });
    return files;
}

std::vector<NamedFile> read_archive(const fs::path& archive) {
    std::size_t room = std::size_t{1} << 30U;
    std::vector<NamedFile> files;
    for_each_entry(archive, read_file(archive), [&](const OpenEntry& entry, NamedFile file) {
        if (!entry.regular)
            return;
        read_entry(entry, room, file);
        if (!file.problem.empty())
            fail("{}: {} {}; an archive may hold at most 1 GiB of plain files", archive.string(),
                 file.name.string(), file.problem);
        room -= file.bytes.size();
        files.push_back(std::move(file));
    });
    std::sort(files.begin(), files.end(), [](const NamedFile& left, const NamedFile& right) {
        return natural_less(left.name.native(), right.name.native());
    });
    return files;
}

std::string zip_of(const std::vector<NamedFile>& files) {
    std::string zip;
    const std::unique_ptr<archive, decltype(&archive_write_free)> writer(archive_write_new(),
                                                                         archive_write_free);
    const auto append = [](archive*, void* text, const void* bytes, std::size_t count) -> la_ssize_t {
        static_cast<std::string*>(text)->append(static_cast<const char*>(bytes), count);
        return count;
    };
    const auto check = [](la_ssize_t result) {
        if (result < 0)
            throw std::runtime_error("libarchive cannot write a zip file");
    };
    check(archive_write_set_format_zip(writer.get()));
    // An autograder holds tens of megabytes of libraries, which the default level packs little better.
    check(archive_write_set_format_option(writer.get(), "zip", "compression-level", "1"));
    check(archive_write_set_bytes_in_last_block(writer.get(), 1));
    check(archive_write_open(writer.get(), &zip, nullptr, append, nullptr));
    for (const NamedFile& file : files) {
        const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(archive_entry_new(),
                                                                                  archive_entry_free);
        archive_entry_set_pathname(entry.get(), file.name.c_str());
        archive_entry_set_mode(entry.get(), AE_IFREG | (file.executable ? 0755U : 0644U));
        archive_entry_set_size(entry.get(), file.bytes.size());
        check(archive_write_header(writer.get(), entry.get()));
        check(archive_write_data(writer.get(), file.bytes.data(), file.bytes.size()));
    }
    check(archive_write_close(writer.get()));
    return zip;
}

} // namespace pest
