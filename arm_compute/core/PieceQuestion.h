#pragma once

#include <cstdint>
#include <memory>
#include <vector>

namespace arm_compute
{
inline namespace clstat_v1
{
/** What a PieceSearch needs to know of every piece of its data, in one pass. CLPieceMeasure answers it.
 *
 * Its bytes, and an answer's, go between processes that have the same release of the library. They are not for storing.
 */
class PieceQuestion
{
public:
    std::vector<uint8_t> to_bytes() const;
    /** Throws if the bytes are damaged, or of another version. */
    static PieceQuestion from_bytes(const std::vector<uint8_t> &bytes);

    struct Impl;
    explicit PieceQuestion(Impl content);
    const Impl &content() const;

private:
    std::shared_ptr<const Impl> _impl;
};

/** What some pieces have said to a PieceQuestion. */
class PieceAnswer
{
public:
    /** That of no piece, which merges with any. */
    PieceAnswer();

    /** Neither order nor grouping changes the outcome. Throws unless both answer one question, for as many channels. */
    PieceAnswer &operator+=(const PieceAnswer &other);

    std::vector<uint8_t> to_bytes() const;
    /** Throws if the bytes are damaged, or of another version. */
    static PieceAnswer from_bytes(const std::vector<uint8_t> &bytes);

    struct Impl;
    explicit PieceAnswer(Impl content);
    const Impl &content() const;

private:
    std::shared_ptr<const Impl> _impl;
};
} // namespace clstat_v1
} // namespace arm_compute
