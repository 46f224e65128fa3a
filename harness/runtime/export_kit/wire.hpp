// How a result passes between the control program and a subject.
#pragma once

#include "runtime/judge/saved_result.hpp"

namespace control {

inline void put_result(const pest::judge::SavedResult& result, std::string& bytes) {
    const auto put = [&](const auto& value) {
        bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    };
    put(result.value);
    for (const std::string* part : {&result.text, &result.output, &result.effects}) {
        put(part->size());
        bytes += *part;
    }
}

inline pest::judge::SavedResult take_result(std::string_view& bytes) {
    const auto take = [&](auto& value) {
        bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(&value), sizeof value));
    };
    pest::judge::SavedResult result;
    take(result.value);
    for (std::string* part : {&result.text, &result.output, &result.effects}) {
        std::size_t size = 0;
        take(size);
        bytes.remove_prefix(part->assign(bytes.substr(0, size)).size());
    }
    return result;
}

} // namespace control
