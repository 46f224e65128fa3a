// The C library's input and output, with a check of the subject's bytes that each call reads or writes. Where
// only the call can tell how much it writes, the check comes after it, before the subject runs again.
#include "runtime/worker/shadow.hpp"

#include <algorithm>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <unistd.h>

// In C89, %as means a string that scanf allocates, so the library has both kinds.
extern "C" {
int old_vfscanf(std::FILE*, const char*, std::va_list) asm("vfscanf");
int old_vsscanf(const char*, const char*, std::va_list) asm("vsscanf");
char* old_gets(char*) asm("gets");
}

using namespace pest;
using namespace pest::worker;

namespace {

void check_string(const char* text, std::size_t most = SIZE_MAX) {
    check_access(text, std::min(strnlen(text, std::min<std::size_t>(most, PTRDIFF_MAX)) + 1, most));
}

std::size_t take_number(const char*& at, std::size_t if_none) {
    if (*at < '0' || *at > '9')
        return if_none;
    std::size_t number = 0;
    for (; *at >= '0' && *at <= '9'; ++at)
        number = number * 10 + (*at - '0');
    return number;
}

// The sizes that a conversion's length modifier gives an integer and a floating number.
struct Sizes {
    std::size_t integer = sizeof(int);
    std::size_t real = sizeof(float);
};

Sizes take_modifier(const char*& at) {
    Sizes sizes;
    for (;; ++at) {
        if (*at == 'h')
            sizes.integer /= 2;
        else if (*at == 'L' || *at == 'q' || (*at == 'l' && at[-1] == 'l'))
            sizes = {sizeof(long long), sizeof(long double)};
        else if (*at == 'l' || *at == 'j' || *at == 'z' || *at == 't')
            sizes = {sizeof(long), sizeof(double)};
        else
            return sizes;
    }
}

bool is_among(char letter, std::string_view letters) { return letters.find(letter) != letters.npos; }

// Checks the strings that a format prints. It stops at anything unusual, such as a numbered argument.
void check_printed(const char* format, std::va_list given) {
    check_string(format);
    std::va_list arguments;
    va_copy(arguments, given);
    for (const char* at = std::strchr(format, '%'); at != nullptr; at = std::strchr(at + 1, '%')) {
        for (++at; is_among(*at, "-+ #0'");)
            ++at;
        const auto take_count = [&] {
            return *at == '*' ? ++at, static_cast<std::size_t>(va_arg(arguments, int)) : take_number(at, 0);
        };
        take_count();
        const std::size_t precision = *at == '.' ? ++at, take_count() : SIZE_MAX;
        const Sizes sizes = take_modifier(at);
        if (*at == 's' && sizes.integer == sizeof(int)) {
            if (const char* const text = va_arg(arguments, const char*))
                check_string(text, precision);
        } else if (is_among(*at, "diouxXcsp")) {
            va_arg(arguments, long);
        } else if (is_among(*at, "fFeEgGaA")) {
            sizes.real == sizeof(long double) ? void(va_arg(arguments, long double))
                                              : void(va_arg(arguments, double));
        } else if (*at != '%') {
            break;
        }
    }
    va_end(arguments);
}

// Checks where the first `assigned` conversions of a format have written.
void check_scanned(const char* format, int assigned, std::va_list arguments) {
    for (const char* at = std::strchr(format, '%'); at != nullptr && assigned > 0;
         at = std::strchr(at + 1, '%')) {
        const bool skipped = *++at == '*';
        at += skipped ? 1 : 0;
        const std::size_t width = take_number(at, 1);
        const Sizes sizes = take_modifier(at);
        const char letter = *at;
        if (letter == '[')
            at = std::strchr(at + (at[1] == '^' ? 3 : 2), ']');
        if (at == nullptr || !is_among(letter, "diouxXnpfFeEgGcs[%"))
            return;
        if (skipped || letter == '%')
            continue;
        const auto* const target = va_arg(arguments, const char*);
        assigned -= letter == 'n' ? 0 : 1;
        if (letter == 's' || letter == '[')
            check_string(target);
        else if (letter == 'c' || letter == 'p')
            check_access(target, letter == 'c' ? width : sizeof(void*));
        else
            check_access(target, is_among(letter, "fFeEgG") ? sizes.real : sizes.integer);
    }
}

// A loop that waits for input which never comes would otherwise take seconds to use up its steps.
void note_read(bool failed) {
    constexpr std::uint32_t most_failed_in_a_row = 1U << 22U;
    process.cell.failed_reads = failed ? process.cell.failed_reads + 1 : 0;
    if (process.cell.failed_reads > most_failed_in_a_row)
        fail_cell(Reason::endless_reading);
}

template <class Source, class Scan>
int checked_scan(Scan scan, Source source, const char* format, std::va_list given) {
    std::va_list arguments;
    va_copy(arguments, given);
    if constexpr (std::is_same_v<Source, const char*>)
        check_string(source);
    const int assigned = scan(source, format, given);
    check_scanned(format, assigned, arguments);
    va_end(arguments);
    if constexpr (std::is_same_v<Source, std::FILE*>)
        note_read(assigned == EOF || (assigned == 0 && std::strstr(format, "%*") == nullptr));
    return assigned;
}

char* checked_line(char* line) {
    note_read(line == nullptr);
    if (line != nullptr)
        check_string(line);
    return line;
}

} // namespace

#define CHECKED(name) __pest_checked_##name
// The body of a function with `...` after `format`, which hands them on to `call` as `arguments`.
#define WITH_ARGUMENTS(call)                                                                                 \
    {                                                                                                        \
        std::va_list arguments;                                                                              \
        va_start(arguments, format);                                                                         \
        const int result = call;                                                                             \
        va_end(arguments);                                                                                   \
        return result;                                                                                       \
    }

#pragma GCC visibility push(default)
extern "C" {

int CHECKED(vfprintf)(std::FILE* file, const char* format, std::va_list arguments) {
    check_printed(format, arguments);
    return std::vfprintf(file, format, arguments);
}
int CHECKED(vprintf)(const char* format, std::va_list arguments) {
    return CHECKED(vfprintf)(stdout, format, arguments);
}

int CHECKED(vsnprintf)(char* to, std::size_t size, const char* format, std::va_list arguments) {
    check_printed(format, arguments);
    const int length = std::vsnprintf(to, size, format, arguments);
    check_access(to, std::min<std::size_t>(size, length + 1));
    return length;
}
int CHECKED(vsprintf)(char* to, const char* format, std::va_list arguments) {
    check_printed(format, arguments);
    const int length = std::vsprintf(to, format, arguments);
    check_access(to, length + 1);
    return length;
}

// clang-format off
int CHECKED(printf)(const char* format, ...) WITH_ARGUMENTS(CHECKED(vprintf)(format, arguments))
int CHECKED(fprintf)(std::FILE* file, const char* format, ...) WITH_ARGUMENTS(CHECKED(vfprintf)(file, format, arguments))
int CHECKED(sprintf)(char* to, const char* format, ...) WITH_ARGUMENTS(CHECKED(vsprintf)(to, format, arguments))
int CHECKED(snprintf)(char* to, std::size_t size, const char* format, ...)
    WITH_ARGUMENTS(CHECKED(vsnprintf)(to, size, format, arguments))

int CHECKED(scanf)(const char* format, ...) WITH_ARGUMENTS(checked_scan(old_vfscanf, stdin, format, arguments))
int CHECKED(fscanf)(std::FILE* file, const char* format, ...)
    WITH_ARGUMENTS(checked_scan(old_vfscanf, file, format, arguments))
int CHECKED(sscanf)(const char* text, const char* format, ...)
    WITH_ARGUMENTS(checked_scan(old_vsscanf, text, format, arguments))
int CHECKED(__isoc99_scanf)(const char* format, ...) WITH_ARGUMENTS(checked_scan(std::vfscanf, stdin, format, arguments))
int CHECKED(__isoc99_fscanf)(std::FILE* file, const char* format, ...)
    WITH_ARGUMENTS(checked_scan(std::vfscanf, file, format, arguments))
int CHECKED(__isoc99_sscanf)(const char* text, const char* format, ...)
    WITH_ARGUMENTS(checked_scan(std::vsscanf, text, format, arguments))
    // clang-format on

    int CHECKED(puts)(const char* text) {
    return check_string(text), std::puts(text);
}
int CHECKED(fputs)(const char* text, std::FILE* file) { return check_string(text), std::fputs(text, file); }
std::FILE* CHECKED(fopen)(const char* name, const char* mode) {
    if (name != nullptr)
        check_string(name);
    return std::fopen(name, mode);
}

std::size_t CHECKED(fwrite)(const void* items, std::size_t size, std::size_t count, std::FILE* file) {
    check_access(items, size * count);
    return std::fwrite(items, size, count, file);
}
ssize_t CHECKED(write)(int file, const void* bytes, std::size_t size) {
    check_access(bytes, size);
    return write(file, bytes, size);
}

std::size_t CHECKED(fread)(void* items, std::size_t size, std::size_t count, std::FILE* file) {
    const std::size_t taken = std::fread(items, size, count, file);
    check_access(items, size * taken);
    return taken;
}
ssize_t CHECKED(read)(int file, void* bytes, std::size_t size) {
    const ssize_t taken = read(file, bytes, size);
    check_access(bytes, std::max<ssize_t>(taken, 0));
    return taken;
}

char* CHECKED(fgets)(char* line, int size, std::FILE* file) {
    return checked_line(std::fgets(line, size, file));
}
char* CHECKED(gets)(char* line) { return checked_line(old_gets(line)); }

int CHECKED(fgetc)(std::FILE* file) {
    const int byte = std::getc(file);
    note_read(byte == EOF);
    return byte;
}
[[gnu::alias("__pest_checked_fgetc")]] int CHECKED(getc)(std::FILE*);
int CHECKED(getchar)() { return CHECKED(fgetc)(stdin); }

std::size_t CHECKED(strftime)(char* to, std::size_t size, const char* format, const std::tm* time) {
    const std::size_t length = std::strftime(to, size, format, time);
    check_access(to, length != 0 ? length + 1 : 0);
    return length;
}
}
#pragma GCC visibility pop
