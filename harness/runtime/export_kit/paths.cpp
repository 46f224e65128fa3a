// Compiled once for each variant.
#include "control.hpp"

const char* const control::oracle_program = ORACLE_PROGRAM;
const char* const control::bug_program = BUG_PROGRAM;
const char* const control::verify_program = VERIFY_PROGRAM;
const char* const control::data_folder = DATA_FOLDER;
