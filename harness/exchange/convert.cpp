#include "exchange/convert.hpp"

#include "base/new_folder.hpp"
#include "base/text.hpp"
#include "compile/subject.hpp"
#include "suites/suite.hpp"
#include "suites/test_comp.hpp"

namespace pest {

Tests read_suite_for(const Module& module, const fs::path& suite) {
    const std::vector<Parameter> fields =
        module.whole_program() ? std::vector<Parameter>() : field_parameters(signature_of(module));
    Tests tests;
    SuiteReader(suite, module.whole_program(), fields).read(tests, SIZE_MAX, SIZE_MAX);
    return tests;
}

void SuiteDestination::check() const {
    if (fs::is_regular_file(path) || (fs::is_directory(path) && !fs::is_empty(path)))
        fail("{}: exists already; name a new file or folder", path.string());
    if (!test_comp && !is_test_comp_suite(path))
        suite_form(path);
    else if (whole_program)
        fail("{}: a Test-Comp suite holds a function's numbers, not a whole program's tests; write a .jsonl "
             "file",
             path.string());
    else if (module == nullptr)
        fail("{}: a Test-Comp suite names the program that it is for; give --module", path.string());
}

bool SuiteDestination::keeps_expected_answers() const {
    return !test_comp && !is_test_comp_suite(path) && suite_form(path) != SuiteForm::text &&
           suite_form(path) != SuiteForm::folder;
}

void SuiteDestination::write(const Tests& tests) const {
    check();
    const bool zipped = is_test_comp_suite(path);
    if (!test_comp && !zipped)
        return write_suite(path, tests, whole_program);
    std::vector<NamedFile> files = test_comp_files(tests, module->oracle.files[0], module->oracle.function);
    if (zipped) {
        for (NamedFile& file : files)
            file.name = "test-suite" / file.name;
        return write_file(path, zip_of(files));
    }
    NewFolder folder(path);
    for (const NamedFile& file : files)
        write_file(folder.path() / file.name, file.bytes);
    folder.keep();
}

} // namespace pest
