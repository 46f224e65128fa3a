// The C library's functions on memory and strings, with a check of exactly the bytes that each must touch.
// One that only reads is checked afterwards, when its result tells how far it went.
#include "runtime/worker/shadow.hpp"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <cwchar>
#include <strings.h>

using namespace pest::worker;

namespace {

std::size_t checked_length(const char* text) {
    const std::size_t length = std::strlen(text);
    check_access(text, length + 1);
    return length;
}

std::size_t checked_length(const char* text, std::size_t most) {
    const std::size_t length = strnlen(text, most);
    check_access(text, std::min(length + 1, most));
    return length;
}

void* checked_move(void* to, const void* from, std::size_t size) {
    check_access(from, size);
    check_access(to, size);
    return std::memmove(to, from, size);
}

// A comparison reads up to the first difference.
template <class Fold> int checked_compare(const char* left, const char* right, std::size_t most, Fold fold) {
    std::size_t at = 0;
    int difference = 0;
    for (bool more = true; more && at < most; ++at) {
        difference = fold(static_cast<unsigned char>(left[at])) - fold(static_cast<unsigned char>(right[at]));
        more = difference == 0 && left[at] != '\0';
    }
    check_access(left, at);
    check_access(right, at);
    return difference;
}

constexpr auto exactly = [](int byte) { return byte; };
constexpr auto in_any_case = [](int byte) { return std::tolower(byte); };

// A search reads up to what it finds, or else all.
char* checked_find(const char* text, const char* found, std::size_t found_size = 1) {
    found != nullptr ? check_access(text, found - text + found_size) : void(checked_length(text));
    return const_cast<char*>(found);
}

// A conversion reads one byte more than it takes.
template <class Convert> auto checked_number(const char* text, char** end, Convert convert) {
    char* stop = const_cast<char*>(text);
    const auto number = convert(&stop);
    check_access(text, stop - text + 1);
    if (end != nullptr) {
        check_access(static_cast<void*>(end), sizeof *end);
        *end = stop;
    }
    return number;
}

char* checked_token(char* token) {
    if (token != nullptr)
        checked_length(token);
    return token;
}

} // namespace

#define CHECKED(name) __pest_checked_##name
#define CHECKED_INTEGER(name)                                                                                \
    decltype(name("", nullptr, 0)) CHECKED(name)(const char* text, char** end, int base) {                   \
        return checked_number(text, end, [&](char** stop) { return name(text, stop, base); });               \
    }
#define CHECKED_REAL(name)                                                                                   \
    decltype(name("", nullptr)) CHECKED(name)(const char* text, char** end) {                                \
        return checked_number(text, end, [&](char** stop) { return name(text, stop); });                     \
    }

#pragma GCC visibility push(default)
extern "C" {

void* CHECKED(memcpy)(void* to, const void* from, std::size_t size) { return checked_move(to, from, size); }
void* CHECKED(memmove)(void* to, const void* from, std::size_t size) { return checked_move(to, from, size); }
void* CHECKED(mempcpy)(void* to, const void* from, std::size_t size) {
    return static_cast<char*>(checked_move(to, from, size)) + size;
}
void* CHECKED(memset)(void* to, int byte, std::size_t size) {
    check_access(to, size);
    return std::memset(to, byte, size);
}
void CHECKED(bzero)(void* to, std::size_t size) { CHECKED(memset)(to, 0, size); }

// AddressSanitizer's pass has its own names for the copies that the compiler makes.
[[gnu::alias("__pest_checked_memcpy")]] void* __asan_memcpy(void*, const void*, std::size_t);
[[gnu::alias("__pest_checked_memcpy")]] void* __asan_memmove(void*, const void*, std::size_t);
[[gnu::alias("__pest_checked_memset")]] void* __asan_memset(void*, int, std::size_t);

int CHECKED(memcmp)(const void* left, const void* right, std::size_t size) {
    check_access(left, size);
    check_access(right, size);
    return std::memcmp(left, right, size);
}
[[gnu::alias("__pest_checked_memcmp")]] int CHECKED(bcmp)(const void*, const void*, std::size_t);

const void* CHECKED(memchr)(const char* bytes, int byte, std::size_t size) {
    const auto* const found = static_cast<const char*>(std::memchr(bytes, byte, size));
    check_access(bytes, found != nullptr ? found - bytes + 1 : size);
    return found;
}
const void* CHECKED(memrchr)(const void* bytes, int byte, std::size_t size) {
    check_access(bytes, size);
    return memrchr(bytes, byte, size);
}
void* CHECKED(memmem)(const void* bytes, std::size_t size, const void* part, std::size_t part_size) {
    check_access(bytes, size);
    check_access(part, part_size);
    return memmem(bytes, size, part, part_size);
}

std::size_t CHECKED(strlen)(const char* text) { return checked_length(text); }
std::size_t CHECKED(strnlen)(const char* text, std::size_t most) { return checked_length(text, most); }

char* CHECKED(stpcpy)(char* to, const char* from) {
    const std::size_t length = std::strlen(from);
    return static_cast<char*>(checked_move(to, from, length + 1)) + length;
}
char* CHECKED(strcpy)(char* to, const char* from) { return CHECKED(stpcpy)(to, from), to; }
char* CHECKED(strcat)(char* to, const char* from) {
    return CHECKED(stpcpy)(to + checked_length(to), from), to;
}
char* CHECKED(strncpy)(char* to, const char* from, std::size_t size) {
    checked_length(from, size);
    check_access(to, size);
    return std::strncpy(to, from, size);
}
char* CHECKED(strncat)(char* to, const char* from, std::size_t most) {
    check_access(to + checked_length(to), checked_length(from, most) + 1);
    return std::strncat(to, from, most);
}

int CHECKED(strcmp)(const char* left, const char* right) {
    return checked_compare(left, right, SIZE_MAX, exactly);
}
int CHECKED(strncmp)(const char* left, const char* right, std::size_t most) {
    return checked_compare(left, right, most, exactly);
}
int CHECKED(strcasecmp)(const char* left, const char* right) {
    return checked_compare(left, right, SIZE_MAX, in_any_case);
}
int CHECKED(strncasecmp)(const char* left, const char* right, std::size_t most) {
    return checked_compare(left, right, most, in_any_case);
}
int CHECKED(strcoll)(const char* left, const char* right) {
    CHECKED(strcmp)(left, right);
    return std::strcoll(left, right);
}

char* CHECKED(strchr)(const char* text, int byte) { return checked_find(text, std::strchr(text, byte)); }
const char* CHECKED(strrchr)(const char* text, int byte) {
    return checked_length(text), std::strrchr(text, byte);
}
char* CHECKED(strstr)(const char* text, const char* part) {
    return checked_find(text, std::strstr(text, part), checked_length(part));
}
char* CHECKED(strpbrk)(const char* text, const char* set) {
    return checked_length(set), checked_find(text, std::strpbrk(text, set));
}
std::size_t CHECKED(strspn)(const char* text, const char* set) {
    return checked_length(set), checked_find(text, text + std::strspn(text, set)) - text;
}
std::size_t CHECKED(strcspn)(const char* text, const char* set) {
    return checked_length(set), checked_find(text, text + std::strcspn(text, set)) - text;
}

char* CHECKED(strdup)(const char* text) { return checked_length(text), strdup(text); }
char* CHECKED(strndup)(const char* text, std::size_t most) {
    return strndup(text, checked_length(text, most));
}
char* CHECKED(strtok)(char* text, const char* set) { return checked_token(std::strtok(text, set)); }
char* CHECKED(strtok_r)(char* text, const char* set, char** rest) {
    return checked_token(strtok_r(text, set, rest));
}
char* CHECKED(strsep)(char** rest, const char* set) { return checked_token(strsep(rest, set)); }

CHECKED_INTEGER(strtol)
CHECKED_INTEGER(strtoul)
CHECKED_INTEGER(strtoll)
CHECKED_INTEGER(strtoull)
CHECKED_REAL(strtod)
CHECKED_REAL(strtof)
CHECKED_REAL(strtold)

int CHECKED(atoi)(const char* text) { return static_cast<int>(CHECKED(strtol)(text, nullptr, 10)); }
long CHECKED(atol)(const char* text) { return CHECKED(strtol)(text, nullptr, 10); }
long long CHECKED(atoll)(const char* text) { return CHECKED(strtoll)(text, nullptr, 10); }
double CHECKED(atof)(const char* text) { return CHECKED(strtod)(text, nullptr); }

void CHECKED(qsort)(void* items, std::size_t count, std::size_t size,
                    int (*compare)(const void*, const void*)) {
    check_access(items, count * size);
    std::qsort(items, count, size, compare);
}

std::size_t CHECKED(wcslen)(const wchar_t* text) {
    const std::size_t length = std::wcslen(text);
    check_access(text, (length + 1) * sizeof *text);
    return length;
}
void* CHECKED(wmemmove)(wchar_t* to, const wchar_t* from, std::size_t count) {
    return checked_move(to, from, count * sizeof *to);
}
[[gnu::alias("__pest_checked_wmemmove")]] void* CHECKED(wmemcpy)(wchar_t*, const wchar_t*, std::size_t);
void* CHECKED(wmemset)(wchar_t* to, wchar_t letter, std::size_t count) {
    check_access(to, count * sizeof *to);
    return std::wmemset(to, letter, count);
}
void* CHECKED(wcscpy)(wchar_t* to, const wchar_t* from) {
    return CHECKED(wmemmove)(to, from, std::wcslen(from) + 1);
}
void* CHECKED(wcscat)(wchar_t* to, const wchar_t* from) {
    return CHECKED(wcscpy)(to + CHECKED(wcslen)(to), from), to;
}
int CHECKED(wcscmp)(const wchar_t* left, const wchar_t* right) {
    CHECKED(wcslen)(left);
    CHECKED(wcslen)(right);
    return std::wcscmp(left, right);
}
}
#pragma GCC visibility pop
