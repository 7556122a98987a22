// Matches each message that an AIV posts to its receipt on the AIC.
#include <fmt/format.h>

#include "sim/checks/links.h"
#include "sim/checks/wording.h"

namespace cubesim::checks {
namespace {

struct MessageRing {
  std::vector<StepId> posts, receipts;
};

void link_ring(const Steps& steps, const MessageRing& ring, Links& links) {
  std::unordered_map<RegionId, std::size_t> last_in_slot;
  for (std::size_t n = 0; n < ring.posts.size(); ++n) {
    const StepId post = ring.posts[n];
    const StepId claim = post - 1;
    if (n > 0) links.edges.emplace_back(ring.posts[n - 1], claim);
    if (n < ring.receipts.size()) links.edges.emplace_back(post, ring.receipts[n]);

    const auto [occupant, is_free] = last_in_slot.try_emplace(steps.accesses_of(post).front().region, n);
    if (is_free) continue;
    if (occupant->second >= ring.receipts.size()) {
      links.starved.push_back({claim, "the slot still holds a message that the AIC never receives"});
      return;
    }
    links.edges.emplace_back(ring.receipts[occupant->second], claim);
    occupant->second = n;
  }
  if (ring.receipts.size() > ring.posts.size()) {
    const StepId starved = ring.receipts[ring.posts.size()];
    links.starved.push_back(
        {starved, fmt::format("message {} of lane {} is never posted", ring.posts.size() + 1, steps[starved].id)});
  } else if (ring.posts.size() > ring.receipts.size()) {
    const Step& post = steps[ring.posts[ring.receipts.size()]];
    links.warnings.add("unread", post.line,
                       fmt::format("{}a message of {} is never received.", heading(steps, post.line),
                                   core_text(steps.core(post.core))));
  }
}

}  // namespace

void link_messages(const Steps& steps, Links& links) {
  std::map<std::pair<int, int>, MessageRing> rings;  // By group and lane.
  for (StepId id = 0; id < steps.all.size(); ++id) {
    const Step& step = steps[id];
    if (step.role == Role::kPost) rings[{steps.core(step.core).group, steps.core(step.core).lane}].posts.push_back(id);
    if (step.role == Role::kReceive) rings[{steps.core(step.core).group, step.id}].receipts.push_back(id);
  }
  for (const auto& [lane, ring] : rings) link_ring(steps, ring, links);
}

}  // namespace cubesim::checks
