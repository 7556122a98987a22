#include "sim/studies/sweep/sweep.h"

#include <fmt/format.h>

#include <set>

#include "sim/studies/batch.h"

namespace cubesim {
namespace {

constexpr std::size_t kMostSweepRows = 250'000;  // They are all in memory at the end.
constexpr std::size_t kMostSweepPoints = 1'000'000'000;

}  // namespace

SweepPoints::SweepPoints(std::vector<ScenarioDocument> documents, std::vector<SweepAxis> axes, Shard shard)
    : documents_(std::move(documents)), axes_(std::move(axes)), shard_(shard) {
  for (const SweepAxis& axis : axes_) {
    points_per_document_ *= axis.values.size();
    if (points_per_document_ * documents_.size() > kMostSweepPoints) {
      throw InputError({"--vary"}, "", fmt::format("the sweep has over {} points", kMostSweepPoints),
                       "Give fewer values");
    }
  }
  if (rows() > kMostSweepRows) {
    throw InputError({"--vary"}, "", fmt::format("{} points are more than the {} of one run", rows(), kMostSweepRows),
                     "Give fewer values, or split the sweep with --shard");
  }
  for (std::size_t document = 0; document < documents_.size(); ++document) names_.push_back(readable_name(document));
}

std::size_t SweepPoints::rows() const {
  return (points_per_document_ * documents_.size() + shard_.count - shard_.number) / shard_.count;
}

SweepRow SweepPoints::blank_row(std::size_t row) const {
  const std::size_t point = row * shard_.count + shard_.number - 1;
  return {point, names_[point / points_per_document_], values_at(point)};
}

Scenario SweepPoints::scenario(std::size_t point) const {
  const std::vector<std::string> values = values_at(point);
  ScenarioDocument document = documents_[point / points_per_document_];
  for (std::size_t a = 0; a < axes_.size(); ++a) document = document.with(axes_[a].key, values[a], "--vary");
  return document.scenario();
}

std::vector<std::string> SweepPoints::values_at(std::size_t point) const {
  std::vector<std::string> values(axes_.size());
  for (std::size_t a = axes_.size(); a-- > 0;) {
    values[a] = axes_[a].values[point % axes_[a].values.size()];
    point /= axes_[a].values.size();
  }
  return values;
}

// Tries points from all over the whole sweep, so that every shard comes to the same verdict.
std::string SweepPoints::readable_name(std::size_t document) const {
  constexpr std::size_t kMostTries = 500;
  constexpr std::size_t kPrimeStride = 2'654'435'761;
  for (std::size_t left = std::min(points_per_document_, kMostTries); left-- > 0;) {
    try {
      return scenario(document * points_per_document_ + left * kPrimeStride % points_per_document_).name;
    } catch (const InputError&) {
      if (left == 0) throw;
    }
  }
  return "";
}

SweepOutcome run_sweep(const SweepPoints& points, SweepJournal* journal, const PoolOptions& options) {
  Sweep sweep{points.axes()};
  for (std::size_t row = 0; row < points.rows(); ++row) sweep.rows.push_back(points.blank_row(row));

  const Job job = [&](std::size_t row) {
    const Scenario scenario = points.scenario(sweep.rows[row].point);
    const std::string fingerprint = journal != nullptr ? point_fingerprint(scenario) : "";
    const std::string* earlier = journal != nullptr ? journal->find(fingerprint) : nullptr;
    return fingerprint + ' ' + (earlier != nullptr ? *earlier : simulate_encoded(scenario));
  };
  std::set<std::string> resumed;
  const JobFinished finished = [&](std::size_t row, JobOutcome outcome) {
    const std::string fingerprint = outcome.bytes.substr(0, outcome.bytes.find(' '));
    outcome.bytes.erase(0, fingerprint.size() + 1);
    sweep.rows[row].run = outline_of(outcome);
    if (journal == nullptr || !outcome.done()) return;
    if (journal->find(fingerprint) != nullptr) {
      resumed.insert(fingerprint);
    } else {
      journal->add(fingerprint, outcome.bytes);
    }
  };
  run_jobs(sweep.rows.size(), job, finished, options);
  return {std::move(sweep), resumed.size()};
}

}  // namespace cubesim
