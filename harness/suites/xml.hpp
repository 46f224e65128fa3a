// An XML document as a tree.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pest {

// An element, or the text between two tags.
struct XmlNode {
    std::string name; // without its prefix; empty for text
    std::string text;
    std::size_t line = 0;
    std::vector<std::pair<std::string, std::string>> attributes; // with their prefixes
    std::vector<XmlNode> children;

    std::string_view attribute(std::string_view attribute_name) const; // empty if absent
    std::string own_text() const;

    // Of the children. `first` gives an empty node if there is none.
    std::vector<const XmlNode*> all(std::string_view child_name) const;
    const XmlNode& first(std::string_view child_name) const;
};

// The root. No DTD is fetched. `place` names the document in an Error.
XmlNode parse_xml(std::string_view xml, const std::string& place);

} // namespace pest
