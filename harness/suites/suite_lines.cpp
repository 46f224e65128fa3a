#include "suites/suite_lines.hpp"

#include "base/text.hpp"

#include <cstring>
#include <fcntl.h>
#include <pest/tests.hpp>
#include <unicode/unistr.h>
#include <unistd.h>

namespace pest {
namespace {

constexpr std::size_t most_utf16_bytes = std::size_t{256} << 20U;

bool is_utf16(std::string_view bytes) {
    return bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
}

} // namespace

std::string decoded_text(std::string bytes) {
    if (!is_utf16(bytes))
        return std::move(bytes.erase(0, bytes.size() - without_bom(bytes).size()));
    std::string text;
    icu::UnicodeString(bytes.data(), static_cast<std::int32_t>(bytes.size()), "UTF-16").toUTF8String(text);
    return text;
}

std::string test_too_long() { return fmt::format("a test may hold at most {} MiB", max_test_bytes >> 20U); }

bool is_markdown_fence(std::string_view line) {
    line = trim(line);
    const std::string_view language = trim(line, "`");
    return line.starts_with("```") && language.find_first_of("`,;\t\"") == language.npos;
}

SuiteLines::SuiteLines(fs::path path, std::size_t longest_line)
    : path_(std::move(path)), file_(open(path_.c_str(), O_RDONLY | O_CLOEXEC)), longest_line_(longest_line) {
    if (file_.get() < 0)
        fail("{}: cannot read: {}", path_.string(), std::strerror(errno));
    read_more();
    while (is_utf16(buffer_) && !at_end_) {
        if (buffer_.size() > most_utf16_bytes)
            fail("{}: a file in UTF-16 may hold at most {} MiB; save it as UTF-8", path_.string(),
                 most_utf16_bytes >> 20U);
        read_more();
    }
    decode();
}

SuiteLines SuiteLines::of_bytes(fs::path name, std::string bytes) {
    SuiteLines lines;
    lines.path_ = std::move(name);
    lines.buffer_ = std::move(bytes);
    lines.at_end_ = true;
    lines.decode();
    return lines;
}

void SuiteLines::decode() {
    buffer_ = decoded_text(std::move(buffer_));
    if (buffer_.find('\n') == buffer_.npos && buffer_.find('\r') < buffer_.size() - 1)
        ending_ = '\r';
}

void SuiteLines::read_more() {
    constexpr std::size_t block = std::size_t{1} << 18U;
    const std::size_t done = mark_.value_or(start_);
    buffer_.erase(0, done);
    start_ -= done;
    if (mark_)
        mark_ = 0;
    std::size_t filled = buffer_.size();
    buffer_.resize(filled + block);
    while (!at_end_ && filled < buffer_.size()) {
        const ssize_t count = read(file_.get(), buffer_.data() + filled, buffer_.size() - filled);
        if (count < 0 && errno != EINTR)
            fail("{}: cannot read: {}", path_.string(), std::strerror(errno));
        at_end_ = count == 0;
        filled += std::max<ssize_t>(count, 0);
    }
    buffer_.resize(filled);
}

std::optional<std::string_view> SuiteLines::next() {
    std::size_t end = buffer_.find(ending_, start_);
    while (end == buffer_.npos && !at_end_) {
        const std::size_t searched = buffer_.size() - start_;
        if (searched > longest_line_)
            refuse(number_ + 1, test_too_long());
        read_more();
        end = buffer_.find(ending_, start_ + searched);
    }
    if (start_ >= buffer_.size())
        return std::nullopt;
    std::string_view line = std::string_view(buffer_).substr(start_, end - start_);
    start_ += line.size() + 1;
    ++number_;
    crlf_ = line.ends_with('\r');
    line.remove_suffix(crlf_ ? 1 : 0);
    return line;
}

SuiteLines SuiteLines::opening() const {
    SuiteLines copy;
    copy.path_ = path_;
    copy.buffer_ = at_end_ ? buffer_ : buffer_.substr(0, buffer_.rfind(ending_) + 1);
    copy.start_ = start_;
    copy.number_ = number_;
    copy.ending_ = ending_;
    copy.at_end_ = true;
    return copy;
}

void SuiteLines::refuse(std::size_t line, std::string_view cause) const {
    throw RowError(path_, line, cause);
}

} // namespace pest
