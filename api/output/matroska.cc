extern "C" {
#include "api/output/matroska.h"
}

#include <cmath>
#include <ebml/EbmlHead.h>
#include <ebml/EbmlSubHead.h>
#include <matroska/KaxCluster.h>
#include <matroska/KaxCues.h>
#include <matroska/KaxCuesData.h>
#include <matroska/KaxSegment.h>
#include <matroska/KaxSemantic.h>

using namespace libmatroska;

namespace {

const uint64 TICK = 1000000;          /* nanoseconds */
const uint64 LONGEST_CLUSTER = 30000; /* ticks: a block's time in it has 16 bits */
const uint64 BT_709 = 1, BT_601 = 6, SRGB = 13, LIMITED_RANGE = 1;

struct Sink : IOCallback {
    void (*take)(void *, const void *, size_t);
    void *context;
    uint64 position = 0;

    size_t write(const void *data, size_t size) override {
        take(context, data, size);
        position += size;
        return size;
    }
    uint64 getFilePointer() override {
        return position;
    }
    /* Sizes are known before anything is written, so nothing is read or written again. */
    uint32 read(void *, size_t) override {
        return 0;
    }
    void setFilePointer(int64, seek_mode) override {
    }
    void close() override {
    }
};

template <typename Child, typename Value> void set(EbmlMaster &parent, Value value) {
    GetChild<Child>(parent).SetValue(value);
}

uint64 size_of(EbmlElement &element) {
    element.UpdateSize(true);
    return element.ElementSize(true);
}

void describe(KaxInfo &info, const video_track &track) {
    set<KaxTimecodeScale>(info, TICK);
    GetChild<KaxDuration>(info).SetPrecision(EbmlFloat::FLOAT_64);
    set<KaxDuration>(info, double(track.count) * 1000 / track.fps);
    set<KaxMuxingApp>(info, L"libmatroska");
    set<KaxWritingApp>(info, L"tarn");
}

/* A new element has all that Matroska requires, and WebM does not know some of that. */
void empty(EbmlMaster &element) {
    for (EbmlElement *child : element)
        delete child;
    element.RemoveAll();
}

template <typename Child> Child &add_empty(EbmlMaster &parent) {
    Child &child = AddNewChild<Child>(parent);
    empty(child);
    return child;
}

void describe(KaxTrackEntry &entry, const video_track &track) {
    entry.SetGlobalTimecodeScale(TICK);
    set<KaxTrackNumber>(entry, 1);
    set<KaxTrackUID>(entry, 1);
    set<KaxTrackType>(entry, track_video);
    set<KaxTrackFlagLacing>(entry, 0);
    set<KaxCodecID>(entry, "V_VP9");
    set<KaxTrackDefaultDuration>(entry, std::llround(1e9 / track.fps));
    auto &video = add_empty<KaxTrackVideo>(entry);
    set<KaxVideoPixelWidth>(video, track.width);
    set<KaxVideoPixelHeight>(video, track.height);
    auto &color = add_empty<KaxVideoColour>(video);
    set<KaxVideoColourMatrix>(color, BT_601);
    set<KaxVideoColourRange>(color, LIMITED_RANGE);
    set<KaxVideoColourTransferCharacter>(color, SRGB);
    set<KaxVideoColourPrimaries>(color, BT_709);
}

/* Each key frame starts a cluster, and has a cue that says where. */
void add_frames(KaxSegment &segment, const KaxTrackEntry &entry, const video_track &track) {
    auto &cues = add_empty<KaxCues>(segment);
    std::vector<std::pair<KaxCluster *, KaxCueClusterPosition *>> clusters;
    uint64 start = 0;
    for (size_t i = 0; i < track.count; i++) {
        const video_packet &packet = track.packets[i];
        uint64 time = std::llround(double(i) * 1000 / track.fps);
        if (clusters.empty() || packet.is_key || time - start > LONGEST_CLUSTER) {
            clusters.emplace_back(&add_empty<KaxCluster>(segment), nullptr);
            clusters.back().first->InitTimecode(start = time, TICK);
            set<KaxClusterTimecode>(*clusters.back().first, time);
        }
        if (packet.is_key) {
            auto &cue = add_empty<KaxCuePoint>(cues);
            set<KaxCueTime>(cue, time);
            auto &place = add_empty<KaxCueTrackPositions>(cue);
            set<KaxCueTrack>(place, 1);
            clusters.back().second = &GetChild<KaxCueClusterPosition>(place);
            clusters.back().second->SetValue(0).SetDefaultSize(8); /* room for any */
        }
        auto &block = AddNewChild<KaxSimpleBlock>(*clusters.back().first);
        block.SetParent(*clusters.back().first);
        block.SetKeyframe(packet.is_key);
        block.AddFrame(entry, time * TICK,
                       *new DataBuffer(const_cast<binary *>(packet.data), uint32(packet.size)),
                       LACING_NONE);
    }
    uint64 position =
        size_of(GetChild<KaxInfo>(segment)) + size_of(GetChild<KaxTracks>(segment)) + size_of(cues);
    for (auto [cluster, cued] : clusters) {
        if (cued)
            cued->SetValue(position);
        position += size_of(*cluster);
    }
}

} // namespace

void matroska_write(const video_track *track, void (*write)(void *, const void *, size_t),
                    void *context) {
    EbmlHead head;
    set<EDocType>(head, "webm");
    set<EDocTypeVersion>(head, 4);
    set<EDocTypeReadVersion>(head, 2);

    KaxSegment segment;
    empty(segment);
    describe(add_empty<KaxInfo>(segment), *track);
    auto &entry = add_empty<KaxTrackEntry>(add_empty<KaxTracks>(segment));
    describe(entry, *track);
    add_frames(segment, entry, *track);
    segment.SetSizeInfinite(false);

    Sink sink;
    sink.take = write;
    sink.context = context;
    head.Render(sink, true);
    segment.Render(sink, true, false, true);
}
