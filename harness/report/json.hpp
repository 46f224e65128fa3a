// JSON for other tools to read.
#pragma once

#include <nlohmann/json.hpp>

namespace pest {

using OrderedJson = nlohmann::ordered_json;

// A byte that is not UTF-8 becomes U+FFFD.
inline std::string json_document(const OrderedJson& json) {
    return json.dump(2, ' ', false, OrderedJson::error_handler_t::replace) + '\n';
}

} // namespace pest
