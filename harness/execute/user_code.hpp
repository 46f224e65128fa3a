// Input models and users' strategies run inside PEST, since a test must cost less to make than to run.
// Nothing can be trusted after one of them crashes, so PEST then names the file and ends with status 2.
#pragma once

#include "corpus/module.hpp"

namespace pest {

class UserCode {
  public:
    enum class Role { input_model, strategy };

    // Compiles and loads the file, for the life of the process.
    UserCode(const SourceFile& file, Role role);

    void* symbol(const char* name) const; // null if there is none
    const std::string& name() const { return *name_; }

    // While one lives, a crash, an exit or an endless loop on this thread is the file's.
    class Call {
      public:
        explicit Call(const UserCode& code);
        ~Call();
        Call(const Call&) = delete;
        Call& operator=(const Call&) = delete;

      private:
        Role role_;
    };

  private:
    const std::string* name_;
    Role role_;
    void* library_ = nullptr;
};

} // namespace pest
