#include "base/toml.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>
#include <toml++/toml.h>

namespace pest {
namespace {

Toml plain_toml(const toml::node& node, std::string_view key, const std::string& file) {
    Toml value{Toml::Kind::other, std::string(key), fmt::format("{}:{}", file, node.source().begin.line)};
    if (const toml::table* table = node.as_table()) {
        std::vector<const toml::key*> keys;
        for (const auto& entry : *table)
            keys.push_back(&entry.first);
        std::sort(keys.begin(), keys.end(), [](const auto* left, const auto* right) {
            return left->source().begin < right->source().begin;
        });
        value.kind = Toml::Kind::table;
        for (const toml::key* name : keys)
            value.items.push_back(plain_toml(*table->get(*name), *name, file));
    } else if (const toml::array* array = node.as_array()) {
        value.kind = Toml::Kind::array;
        for (const toml::node& item : *array)
            value.items.push_back(plain_toml(item, key, file));
    } else if (const auto* text = node.as_string()) {
        value.kind = Toml::Kind::text;
        value.scalar = text->get();
    } else if (const auto* integer = node.as_integer()) {
        value.kind = Toml::Kind::integer;
        value.scalar = std::to_string(integer->get());
    } else if (const auto* real = node.as_floating_point()) {
        value.kind = Toml::Kind::real;
        value.scalar = fmt::format("{}", real->get());
    } else if (const auto* flag = node.as_boolean()) {
        value.kind = Toml::Kind::boolean;
        value.scalar = flag->get() ? "true" : "false";
    } else if (const auto* moment = node.as_date_time()) {
        value.scalar = (std::ostringstream() << moment->get()).str();
    }
    return value;
}

void require_toml(const Toml& value, bool good, std::string_view expected) {
    if (!good)
        fail("{}: {} must be {}", value.place, value.key, expected);
}

} // namespace

const std::vector<Toml>& Toml::table() const {
    require_toml(*this, kind == Kind::table, "a table of keys and values");
    return items;
}

const std::vector<Toml>& Toml::array() const {
    require_toml(*this, kind == Kind::array,
                 kind == Kind::table ? fmt::format("a list; write [[{}]]", key) : "a list in [ ]");
    return items;
}

const std::string& Toml::text() const {
    require_toml(*this, kind == Kind::text, "text in quotes");
    return scalar;
}

std::vector<std::string> Toml::texts() const {
    std::vector<std::string> texts;
    for (const Toml& item : array())
        texts.push_back(item.text());
    return texts;
}

std::int64_t Toml::integer(std::int64_t least, std::int64_t most) const {
    const auto number = kind == Kind::text ? std::nullopt : parse_number<std::int64_t>(scalar);
    require_toml(*this, number && *number >= least && *number <= most,
                 most == INT64_MAX ? fmt::format("a whole number of at least {}", least)
                                   : fmt::format("a whole number from {} to {}", least, most));
    return *number;
}

double Toml::real() const {
    const auto number = kind == Kind::text ? std::nullopt : parse_number<double>(scalar);
    require_toml(*this, number && std::isfinite(*number) && *number >= 0, "a number of at least 0");
    return *number;
}

bool Toml::boolean() const {
    require_toml(*this, kind == Kind::boolean, "true or false");
    return scalar == "true";
}

void Toml::allow_only(const std::vector<std::string>& keys) const {
    for (const Toml& item : table())
        if (std::find(keys.begin(), keys.end(), item.key) == keys.end())
            fail("{}: unknown key \"{}\"{}{}", item.place, item.key, key.empty() ? "" : " in " + key,
                 did_you_mean(item.key, keys));
}

const Toml* Toml::find(std::string_view name) const {
    for (const Toml& item : table())
        if (item.key == name)
            return &item;
    return nullptr;
}

const Toml& Toml::at(std::string_view name) const {
    const Toml* item = find(name);
    if (item == nullptr)
        fail("{}: {} needs the key \"{}\"", place, key.empty() ? "the file" : key, name);
    return *item;
}

Toml read_toml(const fs::path& file) {
    const std::string text = read_file(file);
    try {
        return plain_toml(toml::parse(text), "", file);
    } catch (const toml::parse_error& error) {
        if (!is_utf8(text))
            fail("{}: the file is not UTF-8; save it as UTF-8", file.string());
        fail("{}:{}: not valid TOML: {}", file.string(), error.source().begin.line, error.description());
    }
}

// JSON's escapes are a subset of TOML's.
std::string toml_string(std::string_view utf8) { return json_string(utf8); }

std::string toml_strings(std::vector<std::string> texts) {
    std::transform(texts.begin(), texts.end(), texts.begin(), toml_string);
    return '[' + join(texts, ", ") + ']';
}

} // namespace pest
