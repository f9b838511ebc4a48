#pragma once

#include "src/core/order/Ranks.h"
#include "src/core/pieces/OrderCounts.h"
#include "src/core/pieces/RankKeys.h"

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

namespace arm_compute
{
inline namespace clstat_v1
{
/** Selection by counting, for data in pieces. It fills in the records that the device's own selection would.
 *
 * Each rank has a bracket of keys that holds it. The first pass counts all values by their leading 16 bits. Each later
 * one cuts all open brackets at once, into parts whose number hardly depends on how many ranks there are.
 */
class RankSearch
{
public:
    /** The edges of the first pass. */
    static std::vector<int64_t> first_edges(DataType type);

    /** The most passes that may follow it. */
    static size_t most_later_passes(DataType type, const RankLayout &layout, size_t channels);

    /** Starts from counts as fine as the first pass's, which tell how many values each channel has in its window. A
     *  channel with an empty window is not searched.
     */
    RankSearch(const RankLayout &layout, const std::vector<OrderRange> &windows, DataType type,
               const ChannelCounts &known);

    /** Those of the next pass; none once all is found. */
    std::vector<int64_t> next_edges() const;

    /** Throws if the pieces hold other values than in the first pass, as far as the counts show that. */
    void advance(const ChannelCounts &known);

    /** As RankLayout reads it. */
    const std::vector<int64_t> &record(size_t channel) const;

private:
    struct Bracket
    {
        uint64_t rank;
        uint64_t lowest;
        uint64_t highest;
    };

    struct Channel
    {
        OrderRange window;
        std::shared_ptr<const OrderCounts> first_counts;
        std::vector<int64_t> record;
        /** The place in the record that the brackets are for. */
        size_t first_word{0};
        std::optional<RankKeys> keys{};
        /** None once the record is complete. */
        std::vector<Bracket> brackets{};
    };

    void open(Channel &channel, size_t first_word, const RankKeys &keys, const std::vector<double> &quantiles);
    /** Writes the keys to the record once all are found, and goes on from values to distances. */
    void narrow(Channel &channel, const OrderCounts &counts);

    DataType _type;
    bool _with_mad;
    std::vector<Channel> _channels;
};
} // namespace clstat_v1
} // namespace arm_compute
