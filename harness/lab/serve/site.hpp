// Which address gives what, and to whom. Every address starts with its link's token.
#pragma once

#include "lab/serve/allowance.hpp"
#include "lab/serve/course.hpp"
#include "lab/serve/http.hpp"

namespace pest {

class Site {
  public:
    struct Options {
        std::string url; // with no slash at its end
        fs::path links_file;
        std::string assignment; // the column of a Canvas roster
    };

    Site(Course& course, Options options); // writes the links file

    std::string link(std::string_view person) const;

    HttpReply reply(const HttpRequest& request);

  private:
    using Path = std::span<const std::string_view>; // what is left of the address

    HttpReply reply_to_student(Student& student, Path path, const HttpRequest& request);
    HttpReply reply_to_instructor(Path path, const HttpRequest& request);
    HttpReply attempt_reply(const Student& student, Path path, Shows shows);
    std::string write_links();

    Course& course_;
    Options options_;
    std::string page_;
    std::string assignment_;
    std::string handout_zip_;
    Allowances allowances_;
    std::mutex writing_links_;
};

} // namespace pest
