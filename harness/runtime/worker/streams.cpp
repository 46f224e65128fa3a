#include "runtime/worker/streams.hpp"

#include "runtime/worker/filter.hpp"

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstring>
#include <ctime>
#include <fcntl.h>
#include <linux/futex.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/sysinfo.h>
#include <unistd.h>

namespace pest::worker {

bool streams_used = false;

namespace {

struct OpenFile {
    enum class Kind { closed, input, output, discard };
    Kind kind = Kind::closed;
    std::string_view bytes;
    std::size_t position = 0;
};
using Kind = OpenFile::Kind;

OpenFile open_files[16];
std::size_t open_files_end = 0;
const char* test_files = nullptr;
std::uint32_t test_file_count = 0;

[[noreturn]] void defer() { end_cell(__pest_deferred); }

OpenFile& file_at(long number) {
    const auto index = static_cast<unsigned>(number);
    if (index >= open_files_end || open_files[index].kind == Kind::closed)
        defer();
    streams_used = true;
    return open_files[index];
}

OpenFile& input_at(long number) {
    OpenFile& file = file_at(number);
    if (file.kind != Kind::input)
        defer();
    return file;
}

// The kernel answers a bad buffer with an error, where a copy would crash.
void require_buffer(long address, long size) {
    if (size < 0 || (size > 0 && static_cast<unsigned long>(address) < 16 * page_bytes))
        defer();
}

long write_bytes(long number, long buffer, long size) {
    const Kind kind = file_at(number).kind;
    require_buffer(buffer, size);
    if (kind == Kind::input)
        defer();
    if (kind == Kind::output) {
        Capture& capture = *process.capture;
        if (capture.output_size + size > process.settings.output_bytes)
            end_cell(__pest_limited);
        std::memcpy(capture.output + capture.output_size, reinterpret_cast<const char*>(buffer), size);
        capture.output_size += size;
    }
    return size;
}

long read_bytes(long number, long buffer, long size) {
    OpenFile& file = input_at(number);
    require_buffer(buffer, size);
    if (file.position >= file.bytes.size())
        return 0;
    size = std::min<long>(size, file.bytes.size() - file.position);
    std::memcpy(reinterpret_cast<char*>(buffer), file.bytes.data() + file.position, size);
    file.position += size;
    return size;
}

long seek(long number, long offset, long origin) {
    OpenFile& file = input_at(number);
    const int from = static_cast<int>(origin);
    offset += from == SEEK_SET ? 0 : from == SEEK_CUR ? file.position : file.bytes.size();
    if (from < SEEK_SET || from > SEEK_END || offset < 0 || offset > INT32_MAX)
        defer();
    file.position = offset;
    return offset;
}

long open_for_reading(long path, long flags, long) {
    require_buffer(path, 1);
    if ((static_cast<int>(flags) & ~(O_CLOEXEC | O_NOCTTY)) != O_RDONLY)
        defer();
    const std::string_view name = reinterpret_cast<const char*>(path);
    const char* at = test_files;
    for (std::uint32_t index = 0; index < test_file_count; ++index) {
        const std::string_view known = take_sized(at);
        const std::string_view bytes = take_sized(at);
        if (known != name)
            continue;
        const std::size_t number =
            std::find_if(open_files, open_files + open_files_end,
                         [](const OpenFile& file) { return file.kind == Kind::closed; }) -
            open_files;
        if (number == std::size(open_files))
            defer();
        open_files[number] = {Kind::input, bytes};
        open_files_end = std::max(open_files_end, number + 1);
        return static_cast<long>(number);
    }
    // Only in an empty folder is it plain that there is no such file.
    std::string_view rest = name;
    for (std::size_t up = 0; up < scratch_depth && rest.starts_with("../"); ++up)
        rest.remove_prefix(3);
    if (test_file_count != 0 || rest.empty() || rest.starts_with('/') || rest.starts_with('.') ||
        rest.size() > NAME_MAX)
        defer();
    return -ENOENT;
}

long close_file(long number, long, long) {
    file_at(number).kind = Kind::closed;
    return 0;
}

long describe_file(long number, long buffer, long) {
    const OpenFile& file = file_at(number);
    require_buffer(buffer, 1);
    if (file.kind == Kind::discard)
        defer();
    auto& status = *reinterpret_cast<struct stat*>(buffer);
    status = {};
    status.st_mode = S_IFREG | 0600;
    status.st_size =
        static_cast<off_t>(file.kind == Kind::input ? file.bytes.size() : process.capture->output_size);
    status.st_blksize = page_bytes;
    return 0;
}

long answer_to(long number, long first, long second, long third) {
    switch (number) {
    case SYS_write:
        return write_bytes(first, second, third);
    case SYS_read:
        return read_bytes(first, second, third);
    case SYS_lseek:
        return seek(first, second, third);
    case SYS_close:
        return close_file(first, 0, 0);
    case SYS_exit_group:
        end_cell(__pest_exited, first & 0xff);
    case SYS_ioctl: // isatty
        file_at(first);
        return second == TCGETS ? -ENOTTY : (defer(), 0);
    case SYS_futex: // pthread_once wakes threads that there cannot be
        return (second & FUTEX_CMD_MASK) == FUTEX_WAKE ? 0 : (defer(), 0);
    // With no signal handler, timer or thread, nothing can end a wait early, so the clock need not sit it
    // out.
    case SYS_clock_nanosleep:
        require_buffer(third, 1);
        if (first > CLOCK_MONOTONIC || static_cast<int>(second) != 0 ||
            static_cast<double>(reinterpret_cast<const timespec*>(third)->tv_sec) <=
                process.settings.seconds + 1)
            defer();
        [[fallthrough]];
    case SYS_pause:
        end_cell(__pest_hung, by_clock);
    case SYS_sysinfo: { // qsort asks how much memory there is
        struct sysinfo machine{};
        kernel(SYS_sysinfo, &machine);
        *reinterpret_cast<struct sysinfo*>(first) = machine;
        return 0;
    }
    default:
        defer();
    }
}

template <long (*call)(long, long, long)> void divert_to(std::initializer_list<const char*> names) {
    long (*const with_errno)(long, long, long) = [](long first, long second, long third) {
        const long result = call(first, second, third);
        return result >= 0 ? result : (errno = static_cast<int>(-result), -1);
    };
    for (const char* name : names)
        divert(name, reinterpret_cast<void*>(with_errno));
}

} // namespace

void emulate_system_calls() {
    divert_to<write_bytes>({"write", "__write_nocancel"});
    divert_to<read_bytes>({"read", "__read_nocancel"});
    divert_to<open_for_reading>({"open", "__open_nocancel"});
    divert_to<close_file>({"close", "__close_nocancel"});
    divert_to<seek>({"lseek"});
    divert_to<describe_file>({"fstat"});
    divert("abort", reinterpret_cast<void*>(+[] { end_cell(__pest_crashed, SIGABRT); }));
    divert_exit();
    trap_system_calls();
}

void answer_system_call(const TrappedCall& call) {
    call.answer(answer_to(call.number(), call.first(), call.second(), call.third()));
}

void open_streams(const char* program_input) {
    std::string_view input;
    if (program_input != nullptr) {
        std::uint32_t arguments = take_count(program_input);
        test_file_count = take_count(program_input);
        while (arguments-- > 0)
            take_sized(program_input);
        input = take_sized(program_input);
        test_files = program_input;
    }
    open_files[0] = {Kind::input, input};
    open_files[1].kind = Kind::output;
    open_files[2].kind = Kind::discard;
    open_files_end = 3;
    streams_used = program_input != nullptr;
}

} // namespace pest::worker
