// The main of an oracle or a variant that is a function. Descriptor 3 holds the request and 4 takes the
// reply.
#include <pest/control.hpp>
#include <pest/entry.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <string>

#pragma weak __pest_call
#pragma weak __pest_verify

namespace {

std::string& returned_text() {
    static std::string text;
    return text;
}

template <class Value> Value take(const char*& next) {
    Value value;
    std::memcpy(&value, next, sizeof value);
    next += sizeof value;
    return value;
}

__pest_result call_verify(const char* next) {
    pest::Reply replies[3];
    for (pest::Reply& reply : replies) {
        reply.integer = take<std::int64_t>(next);
        reply.real = take<double>(next);
        for (std::string_view* text : {&reply.text, &reply.output}) {
            const auto size = take<std::size_t>(next);
            *text = {next, size};
            next += size + 1;
        }
    }
    return __pest_verify(reinterpret_cast<char*>(replies), sizeof replies);
}

} // namespace

extern "C" __pest_result __pest_return_text(const char* text, unsigned long size) {
    returned_text().assign(text, size);
    return __pest_make(0, __pest_text);
}

int main(int argc, char** argv) {
    std::FILE* from = fdopen(3, "rb");
    std::FILE* to = fdopen(4, "wb");
    if (argc != 2 || from == nullptr || to == nullptr) {
        std::fputs("This program is for the control program to start.\n", stderr);
        return 3;
    }
    std::string request;
    request.reserve(64); // on the heap, and so aligned for numbers
    for (int byte = 0; (byte = std::fgetc(from)) != EOF;)
        request += static_cast<char>(byte);
    const __pest_result result = std::strcmp(argv[1], "verify") == 0
                                     ? call_verify(request.data())
                                     : __pest_call(request.data(), request.size());
    std::cout.flush();
    std::fwrite(&result, sizeof result, 1, to);
    std::fwrite(returned_text().data(), 1, returned_text().size(), to);
    std::fflush(nullptr);
    std::_Exit(0); // exit handlers are no part of a function's answer
}
