#include "report/markdown.hpp"

#include "base/text.hpp"

#include <md4c-html.h>
#include <stdexcept>

namespace pest {
namespace {

std::string_view attribute_in(std::string_view tag, std::string_view opening) {
    tag.remove_prefix(tag.find(opening) + opening.size());
    return tag.substr(0, tag.find('"'));
}

std::string_view harmless_tag(std::string_view tag) {
    if (tag.starts_with("<img "))
        return attribute_in(tag, " alt=\"");
    if (!tag.starts_with("<a "))
        return tag;
    const std::string address = lower_case(attribute_in(tag, " href=\""));
    const bool kept =
        address.starts_with("http://") || address.starts_with("https://") || address.starts_with("mailto:");
    return kept ? tag : "<a>";
}

} // namespace

std::string markdown_html(std::string_view markdown) {
    const std::string text = printable(without_bom(markdown), "\n\r\t");
    std::string html;
    const auto append = [](const MD_CHAR* part, MD_SIZE size, void* to) {
        static_cast<std::string*>(to)->append(part, size);
    };
    if (md_html(text.data(), text.size(), append, &html,
                MD_FLAG_NOHTML | MD_FLAG_TABLES | MD_FLAG_STRIKETHROUGH, 0) != 0)
        throw std::runtime_error("md4c failed");

    // md4c has escaped every < and > of the text, so those that are left are its own tags.
    std::string safe;
    std::size_t done = 0;
    for (std::size_t open = html.find('<'); open != html.npos; open = html.find('<', done)) {
        safe.append(html, done, open - done);
        done = html.find('>', open) + 1;
        safe += harmless_tag(std::string_view(html).substr(open, done - open));
    }
    return safe.append(html, done);
}

} // namespace pest
