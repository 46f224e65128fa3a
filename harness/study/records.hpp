// Results on their way to trials.csv and faults.csv: lines that each carry a checksum, so that a file cut off
// anywhere loses only its last line, and the lines of another study are never believed.
#pragma once

#include "study/study.hpp"

#include <mutex>

namespace pest {

// Names one fault in one trial, or its profile.
struct RecordKey {
    static constexpr std::size_t profile = 0; // in place of a trial's number

    std::size_t module = 0;
    std::size_t strategy = 0;
    std::size_t trial = profile;
    std::size_t fault = 0;

    auto operator<=>(const RecordKey&) const = default;
};

// The rest of the line: an Outcome or a FaultProfile.
using Records = std::map<RecordKey, std::string>;

std::string encode_record(const Outcome& outcome);
std::string encode_record(const FaultProfile& profile);

// Share `index` of `count`, from 1. Trials and profiles are dealt to the shards in turn.
struct Shard {
    static constexpr std::size_t max_count = 100'000;

    std::size_t index = 1;
    std::size_t count = 1;

    auto operator<=>(const Shard&) const = default;
};

std::vector<RecordKey> keys_of(const Manifest& manifest, Shard shard); // in order

// `records` has every key of the study.
Study assemble_study(const Manifest& manifest, const Records& records);

std::string format_records(const Records& records, const std::string& study_id);
Records parse_records(std::string_view text, const std::string& study_id); // of its intact lines

// A file that records are added to as they come, from any thread.
class Journal {
  public:
    Journal(fs::path file, std::string study_id);
    void append(const Records& records);

  private:
    fs::path path_;
    std::string study_id_;
    Descriptor file_;
    std::mutex mutex_;
};

} // namespace pest
