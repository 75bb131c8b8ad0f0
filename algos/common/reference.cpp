#include "algos/common/reference.hpp"

#include <stdexcept>

namespace lodeminer {

StageOutput sph_output(const Chain& chain, const Header& header) {
    StageOutput output{};
    ByteView message = header.bytes();
    for (const Step& step : chain) {
        for (const Stage& stage : step.route_for(load_le<u32>(output))) {
            output = stage.on_cpu(stage.takes_any_input ? message : output);
            message = ByteView{output}.first(stage.output_bytes);
        }
    }
    return output;
}

Digest sph_digest(const Chain& chain, const Header& header) {
    const StageOutput output = sph_output(chain, header);
    return Digest::from_bytes(ByteView{output}.first(32));
}

void require_plain(const Header& header) {
    if (header.extended()) throw std::invalid_argument("this algorithm's header has 80 bytes, not 144");
}

}  // namespace lodeminer
