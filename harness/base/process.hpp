// Child processes. Each leads a process group that ends when PEST does, however PEST ends.
#pragma once

#include "base/files.hpp"

#include <functional>
#include <optional>
#include <vector>

namespace pest {

struct Launch {
    std::vector<std::string> words;       // the program, looked up on PATH, and its arguments
    std::vector<std::string> environment; // NAME=VALUE, on top of PEST's own unless `clean_environment`
    bool clean_environment = false;
    fs::path folder;              // empty for the current one
    std::vector<int> descriptors; // what becomes the child's 0, 1, 2, ...; -1 or absent is /dev/null
    // Runs in the child just before exec, sharing PEST's memory: system calls only. Returns errno or 0.
    std::function<int()> before_exec;
};

// A running child; its group is killed and reaped at the end of its scope. It may outlive its thread.
class Child {
  public:
    explicit Child(const Launch& launch); // throws an Error if the program cannot be started
    ~Child();
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;

    int id() const { return id_; }
    // The exit status, or 128 + the signal; empty if it still runs after `seconds` (negative: no limit).
    std::optional<int> wait(double seconds = -1);
    double cpu_seconds() const; // so far, or in all once it has ended

  private:
    int id_ = -1;
    std::optional<int> status_;
    double cpu_seconds_ = 0;
};

// A nameless file to give a child, and what it holds afterwards.
Descriptor memory_file(std::string_view bytes = {});
std::string contents_of(const Descriptor& file);

struct Finished {
    int status = 0; // as Child::wait gives it
    std::string output;
    std::string errors;
};

// Runs a program to its end, with `input` as its standard input.
Finished run_program(Launch launch, std::string_view input = {});

std::optional<fs::path> find_program(std::string_view name);

} // namespace pest
