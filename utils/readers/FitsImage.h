#pragma once

#include "utils/readers/FitsTiledImage.h"
#include "utils/readers/FitsUnit.h"
#include "utils/SampleType.h"

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace clstat::io
{
/** The values of one header, plain or in compressed tiles, scaled as the header says. */
class FitsImage
{
public:
    /** As NumPy has it. Empty for a table, or for a header without values. */
    static std::vector<uint64_t> shape_of(const InputFile &file, const FitsUnit &unit);

    /** Checks the header against the file's size. The images of one file share their @p library. */
    FitsImage(InputFile file, FitsUnit unit, std::shared_ptr<Cfitsio> &library);

    const FitsUnit &unit() const
    {
        return _unit;
    }
    const std::vector<uint64_t> &shape() const
    {
        return _shape;
    }

    /** That of read(). */
    SampleType type() const;

    /** Of a compressed image, as it was before. */
    fits::Header header() const;

    /** What the user should know of flaws that leave the values readable. With a DATASUM this reads them all. */
    std::vector<std::string> flaws() const;

    /** So many values from the @p first on in C order, which must make a box. */
    void read(uint64_t first, size_t count, uint8_t *destination);

private:
    bool is_scaled() const;
    /** FITS stores the other sign's integers by moving them half their range. */
    bool changes_sign() const;

    void read_stored(uint64_t first, size_t count, uint8_t *destination);
    template <typename Real>
    void scale(const uint8_t *stored, size_t count, uint8_t *destination) const;

    InputFile _file;
    FitsUnit _unit;
    std::vector<uint64_t> _shape;
    SampleType _stored;
    double _scale;
    double _zero;
    std::optional<double> _blank;
    std::optional<FitsTiledImage> _tiles;
};
} // namespace clstat::io
