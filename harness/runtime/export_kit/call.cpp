// The main of an oracle or a variant that is a function. Descriptor 3 holds the request and 4 takes the
// reply.
#include "runtime/judge/rules.hpp"
#include "wire.hpp"

#include <cstdio>
#include <cstdlib>
#include <iostream>

#pragma weak __pest_call
#pragma weak __pest_verify

extern "C" [[gnu::weak]] void __lsan_do_leak_check();

namespace {

pest::judge::SavedResult answer;
std::string request;
const void* volatile returned_text = nullptr; // so that it is no leak

__pest_result call_verify() {
    std::string_view rest = request;
    const pest::judge::SavedResult results[] = {control::take_result(rest), control::take_result(rest),
                                                control::take_result(rest)};
    pest::Reply replies[3];
    std::transform(results, results + 3, replies,
                   [](const auto& result) { return pest::judge::reply_of(result.view()); });
    return __pest_verify(reinterpret_cast<char*>(replies), sizeof replies);
}

// The argument is a block of its own, so that AddressSanitizer sees a read past its end.
__pest_result call_function() {
    const bool sized = pest::judge::is_sized(pest_rules()->signature);
    auto* const argument = static_cast<char*>(std::calloc(request.size() + (sized ? 0 : 1), 1));
    request.copy(argument, request.size());
    const __pest_result result = __pest_call(argument, request.size());
    std::free(argument);
    if (pest_rules()->leaks_kill && __lsan_do_leak_check != nullptr)
        __lsan_do_leak_check();
    return result;
}

} // namespace

extern "C" __pest_result __pest_return_text(const char* text, unsigned long size) {
    returned_text = text;
    answer.text.assign(text, size);
    return __pest_make(size, __pest_text);
}

extern "C" void __pest_note(const char* name, __pest_result value, const char* text) {
    answer.note(pest::judge::effect_of(name, value, text));
}

extern "C" void __pest_note_test(const char* name, const char* bytes, unsigned long size) {
    if (std::string_view(bytes, size) != request)
        __pest_note(name, __pest_make(size, __pest_text), bytes);
}

int main(int argc, char** argv) {
    std::FILE* from = fdopen(3, "rb");
    std::FILE* to = fdopen(4, "wb");
    if (argc != 2 || from == nullptr || to == nullptr) {
        std::fputs("This program is for the control program to start.\n", stderr);
        return 3;
    }
    for (int byte = 0; (byte = std::fgetc(from)) != EOF;)
        request += static_cast<char>(byte);
    answer.value = std::strcmp(argv[1], "verify") == 0 ? call_verify() : call_function();
    std::cout.flush();
    std::string reply;
    control::put_result(answer, reply);
    std::fwrite(reply.data(), 1, reply.size(), to);
    std::fflush(nullptr);
    std::_Exit(0); // exit handlers are no part of a function's answer
}
