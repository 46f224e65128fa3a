// Runs a project's tests, one at a time, where they can harm nothing. Each finds the files as the build left
// them.
#pragma once

#include "project/test_list.hpp"
#include "runtime/project_probe/area.hpp"
#include "runtime/sandbox/protocol.hpp"

namespace pest {

class TestSandbox {
  public:
    explicit TestSandbox(const Workspace& workspace);
    ~TestSandbox();

    // `request.variables` is filled in.
    sandbox::Reply run(const TestCommand& command, sandbox::Request request);
    void clear_files();         // after a run that kept them
    std::string output() const; // of the last run, with its errors
    project_area::Area& area() { return *area_; }

  private:
    sandbox::Reply receive();

    Descriptor output_ = memory_file();
    Descriptor socket_;
    std::optional<Child> child_;
    project_area::Area* area_ = nullptr;
};

} // namespace pest
