#include "suites/xml.hpp"

#include "base/error.hpp"

#include <algorithm>
#include <expat.h>
#include <memory>

namespace pest {
namespace {

constexpr std::size_t deepest_element = 100;
constexpr std::size_t most_elements = 2'000'000;

struct TreeBuilder {
    std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser{XML_ParserCreate(nullptr),
                                                                        XML_ParserFree};
    std::vector<XmlNode> open{XmlNode()}; // the document, then each element that has not ended
    std::size_t elements = 0;

    void start(std::string_view name, const char** attributes) {
        XmlNode& node = open.emplace_back();
        node.name = name.substr(name.find(':') + 1);
        node.line = XML_GetCurrentLineNumber(parser.get());
        for (; *attributes != nullptr; attributes += 2)
            node.attributes.emplace_back(attributes[0], attributes[1]);
        if (open.size() > deepest_element || ++elements > most_elements)
            XML_StopParser(parser.get(), XML_FALSE);
    }

    void end() {
        open[open.size() - 2].children.push_back(std::move(open.back()));
        open.pop_back();
    }

    void add_text(std::string_view text) {
        std::vector<XmlNode>& children = open.back().children;
        if (children.empty() || !children.back().name.empty())
            children.emplace_back();
        children.back().text += text;
    }
};

} // namespace

std::string_view XmlNode::attribute(std::string_view attribute_name) const {
    for (const auto& [key, value] : attributes)
        if (key == attribute_name)
            return value;
    return {};
}

std::string XmlNode::own_text() const {
    std::string whole;
    for (const XmlNode& child : children)
        whole += child.text;
    return whole;
}

std::vector<const XmlNode*> XmlNode::all(std::string_view child_name) const {
    std::vector<const XmlNode*> found;
    for (const XmlNode& child : children)
        if (child.name == child_name)
            found.push_back(&child);
    return found;
}

const XmlNode& XmlNode::first(std::string_view child_name) const {
    static const XmlNode none;
    const auto found = std::ranges::find(children, child_name, &XmlNode::name);
    return found == children.end() ? none : *found;
}

XmlNode parse_xml(std::string_view xml, const std::string& place) {
    TreeBuilder builder;
    XML_Parser parser = builder.parser.get();
    XML_SetUserData(parser, &builder);
    XML_SetElementHandler(
        parser,
        [](void* data, const char* name, const char** attributes) {
            static_cast<TreeBuilder*>(data)->start(name, attributes);
        },
        [](void* data, const char*) { static_cast<TreeBuilder*>(data)->end(); });
    XML_SetCharacterDataHandler(parser, [](void* data, const char* text, int length) {
        static_cast<TreeBuilder*>(data)->add_text({text, static_cast<std::size_t>(length)});
    });
    if (XML_Parse(parser, xml.data(), static_cast<int>(xml.size()), 1) == XML_STATUS_OK)
        return std::move(builder.open[0].children[0]);
    if (XML_GetErrorCode(parser) == XML_ERROR_ABORTED)
        fail("{}: is too large: XML may have at most {} elements, nested {} deep", place, most_elements,
             deepest_element);
    fail("{}:{}: not valid XML: {}", place, XML_GetCurrentLineNumber(parser),
         XML_ErrorString(XML_GetErrorCode(parser)));
}

} // namespace pest
