/*
 * All the weights and thresholds of finding water. A map that is judged wrongly calls for a new
 * feature or a moved weight here, not for a special case elsewhere.
 */
#include "render/find/evidence.h"

#include "render/base/geometry.h"
#include "render/base/text.h"

/* The sums from which a candidate is water, and from which it is worth a mention. */
#define WATER_SCORE 6.0
#define DOUBTFUL_SCORE 3.0

/* A row counts for nothing at `from`, for its whole weight at `to`, and evenly in between. */
static const struct row {
    enum feature feature;
    double from, to, weight;
    const char *phrase;
} rows[] = {
    // clang-format off
    {FEATURE_NAMED,         0,    1,     7.6, "is called water"},
    {FEATURE_MENTIONED,     0,    1,     2.5, "has a name that mentions water"},
    {FEATURE_PAINTED,       0,    1,     4.5, "is painted as a terrain or an IntGrid value"},
    {FEATURE_NAMED_DRY,     0,    1,    -8,   "is called something dry"},
    {FEATURE_ROUGH,         0,    1,    -10,  "is marked less exactly than other water"},
    {FEATURE_UNMARKED,      0,    1,    -1.5, "is left out by the map's own marks"},

    {FEATURE_OFF_BLUE,      70,   35,    3,   "is blue"},
    {FEATURE_OFF_BLUE,      45,   80,   -1,   "is not blue"},
    {FEATURE_SATURATION,    0.45, 0.2,  -2.5, "is greyish"},
    {FEATURE_BRIGHTNESS,    75,   45,   -3,   "is dark"},
    {FEATURE_WHITENESS,     150,  180,  -5,   "is as pale as ice"},
    {FEATURE_EARTH,         0,    1,    -2.3, "has the colour of land"},
    {FEATURE_GRASS_OR_LAVA, 0,    1,    -4,   "has the colour of grass or lava"},
    {FEATURE_PLAIN,         0,    1,     2,   "fills whole tiles"},
    {FEATURE_PLAIN,         1,    0,    -2.6, "fills no whole tile"},

    {FEATURE_ANIMATED,      0.1,  0.5,   3,   "is animated"},
    {FEATURE_TEXTURE,       0.02, 0.1,   1,   "is rippled"},
    {FEATURE_TEXTURE,       0.02, 0,    -1,   "is one flat colour"},
    {FEATURE_CONTRAST,      12,   24,   -2,   "is boldly patterned"},
    {FEATURE_BACKDROP,      0,    1,    -0.5, "is a backdrop"},

    {FEATURE_BANKS,         0.15, 0.45,  2,   "has banks"},
    {FEATURE_BANKS,         0.6,  0.9,   1,   "is ringed by bank tiles"},
    {FEATURE_RAISED,        0.25, 0.6,  -2.5, "is laid on top of the ground"},
    {FEATURE_OPEN_SHORE,    0.1,  0.5,   1.5, "lies in grass or sand"},
    {FEATURE_OPEN_SHORE,    0.75, 0.93,  1.5, "has open ground all round"},
    {FEATURE_EARTH_SHORE,   0.3,  0.8,   1,   "is bordered by land"},
    {FEATURE_EARTH_SHORE,   0.3,  0.05, -1.5, "has no grass, sand or soil around it"},
    {FEATURE_BLUER,         0,    40,    1,   "is bluer than its surroundings"},
    {FEATURE_BLUER,         10,   -20,  -3,   "is no bluer than its surroundings"},
    {FEATURE_BLURRED,       0.65, 0.9,  -3.5, "has no clear shore"},
    {FEATURE_CROSSED,       0,    1,     1.5, "has a bridge, a boat or lilies"},

    {FEATURE_SIZE,          12,   3,    -3,   "is small"},
    {FEATURE_FILL,          0.6,  0.35,  0.5, "has a winding shape"},
    {FEATURE_THICKNESS,     0.25, 0.12, -2,   "is thin"},
    {FEATURE_BOXY,          0.7,  0.95, -2,   "is a box"},
    {FEATURE_CORNERS,       13,   9,    -3.5, "has straight sides"},
    {FEATURE_MAP_SHARE,     0.7,  0.95, -1,   "covers most of the map"},
    {FEATURE_TOP,           0.3,  0.7,  -1.4, "is open along the top"},
    {FEATURE_TOP_HEAVY,     0.2,  0.7,  -2,   "lies above the land, like a sky"},
    {FEATURE_BAND,          0,    1,    -3.1, "is a band across the map, like scenery"},
    {FEATURE_AROUND,        0.02, 0.1,   1.4, "ripples all round the land"},
    {FEATURE_CHANNEL,       0.5,  0.3,   16,  "is a channel from marked water"},
    {FEATURE_POOL,          0.35, 0.65,  4,   "lies between walls"},
    {FEATURE_POOL,          0.35, 0.1,  -1.5, "is not held by walls"},
    {FEATURE_SURFACE,       0.4,  0.7,   1.5, "has a level surface"},
    {FEATURE_SURFACE,       0.4,  0.15, -2,   "has no level surface under open air"},

    {FEATURE_BEACH,         0.1,  0.35,  2.5, "has a beach"},
    {FEATURE_OUTFLOW,       0.35, 0.5,   1.8, "runs off the edge of open country"},
    {FEATURE_LAKE,          0.25, 0.45,  1,   "winds through open country"},
    // clang-format on
};

enum {
    MOST_FOR = 3,
    MOST_AGAINST = 2
};

struct features features_unknown(void) {
    struct features features;
    for (int i = 0; i < FEATURE_COUNT; i++)
        features.of[i] = NAN;
    return features;
}

static double points_of(const struct row *row, const struct features *features) {
    double value = features->of[row->feature];
    return isnan(value) ? 0
                        : row->weight * clamp((value - row->from) / (row->to - row->from), 0, 1);
}

double evidence_score(const struct features *features) {
    double score = 0;
    for (size_t i = 0; i < COUNT(rows); i++)
        score += points_of(&rows[i], features);
    return score;
}

enum verdict evidence_verdict(double score) {
    if (score >= WATER_SCORE)
        return VERDICT_WATER;
    return score >= DOUBTFUL_SCORE ? VERDICT_DOUBTFUL : VERDICT_DRY;
}

/* Lists the weightiest rows of one sign, of those that hold at least by half. */
static void add_phrases(struct text *text, const char *opening, const struct features *features,
                        int sign, int most) {
    double points[COUNT(rows)];
    int count = 0;
    for (size_t i = 0; i < COUNT(rows); i++) {
        points[i] = sign * points_of(&rows[i], features);
        points[i] = points[i] * 2 >= fabs(rows[i].weight) ? points[i] : 0;
        count += points[i] > 0 && count < most;
    }
    for (int said = 0; said < count; said++) {
        size_t best = 0;
        for (size_t i = 0; i < COUNT(rows); i++)
            best = points[i] > points[best] ? i : best;
        points[best] = 0;
        const char *joint = said == count - 1 ? " and " : ", ";
        text_add(text, "%s%s", said ? joint : opening, rows[best].phrase);
    }
}

const char *evidence_reason(struct scope *scope, const struct features *features) {
    struct text text = {.scope = scope};
    add_phrases(&text, "It ", features, 1, MOST_FOR);
    add_phrases(&text, *text_string(&text) ? ", but it " : "It ", features, -1, MOST_AGAINST);
    text_add(&text, ".");
    return text_string(&text);
}
