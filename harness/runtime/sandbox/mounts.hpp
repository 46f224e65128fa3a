// The file system that a build or a test sees.
#pragma once

#include <string>
#include <utility>
#include <vector>

namespace pest::sandbox {

struct Layout {
    bool building = false;
    std::string workspace;
    std::vector<std::string> layers;
    std::vector<std::string> writable;
    std::vector<std::pair<std::string, std::string>> covers; // a file, and the one that stands in for it
};

// Ends the sandbox, with errno's cause, unless `done`.
void require(bool done, const std::string& step);

class Mounts {
  public:
    explicit Mounts(const Layout& layout); // in a new mount namespace

    bool changed() const; // anything was written since they were made
    void renew();

  private:
    struct Source {
        std::string path;
        int descriptor; // which still reaches it when it is covered
    };

    void make_devices();
    void mount_views();
    void mount_layer(std::size_t layer);
    bool overlay(const std::string& lower, const std::string& target);
    void bind(int source, const std::string& target);
    std::string scratch_folder();
    unsigned long long free_room() const;

    Layout layout_;
    std::vector<Source> shared_; // /tmp and the like
    std::vector<Source> layers_;
    std::vector<Source> uppers_;
    std::vector<Source> kept_; // bound again over the views
    std::vector<std::string> mounted_;
    unsigned scratch_folders_ = 0;
    unsigned long long room_ = 0;
};

} // namespace pest::sandbox
