/* What can be measured of a candidate for water, and the verdict that follows from it. */
#pragma once

#include "render/base/scope.h"

/* Each is a share from 0 to 1 unless it says otherwise. */
enum feature {
    /* Its names. */
    FEATURE_NAMED,     /* one says water and nothing else */
    FEATURE_MENTIONED, /* one says water among other things */
    FEATURE_NAMED_DRY, /* one says ice, sky, a roof or the like */
    FEATURE_PAINTED,   /* it is a terrain or an IntGrid value */
    FEATURE_ROUGH,     /* it is a tileset or an outline, and the map has a sharper mark */
    FEATURE_UNMARKED,  /* the map marks its water or names its cells, and leaves this out */

    /* Its colour. */
    FEATURE_OFF_BLUE,   /* degrees of hue from azure */
    FEATURE_SATURATION, /* its distance from grey, over its brightness */
    FEATURE_BRIGHTNESS, /* 0 to 255 */
    FEATURE_WHITENESS,  /* its weakest channel, 0 to 255 */
    FEATURE_EARTH,
    FEATURE_GRASS_OR_LAVA,
    FEATURE_PLAIN, /* it has a tile that is all shades of one colour */

    /* Its art. */
    FEATURE_ANIMATED,
    FEATURE_TEXTURE,  /* of its neighbouring samples, those that differ */
    FEATURE_CONTRAST, /* their mean difference in brightness, 0 to 255 */
    FEATURE_BACKDROP, /* it is the background, or an image layer */

    /* Its edge. */
    FEATURE_BANKS,       /* runs within a tile */
    FEATURE_RAISED,      /* lies on top of what is beside it */
    FEATURE_OPEN_SHORE,  /* has grass or sand beyond it */
    FEATURE_EARTH_SHORE, /* has those, soil or wood beyond it */
    FEATURE_BLUER,       /* than what is beyond it, -510 to 510 */
    FEATURE_BLURRED,     /* meets its own shades, in an image, where no tiles would bound it */
    FEATURE_CROSSED,     /* touches something called a bridge, a boat or a lily */

    /* Its shape and place. */
    FEATURE_SIZE,      /* of its largest patch, in tiles; more if there are very many */
    FEATURE_THICKNESS, /* its area over its edge, in tiles */
    FEATURE_FILL,      /* how much of their bounds its patches fill */
    FEATURE_BOXY,      /* the same, if they lie clear of the map's edge */
    FEATURE_CORNERS,   /* to such a patch */
    FEATURE_MAP_SHARE,
    FEATURE_TOP,       /* of the map's top edge */
    FEATURE_TOP_HEAVY, /* that, less its share of the bottom edge */
    FEATURE_BAND,      /* it is a strip from one side of the map to the other */
    FEATURE_AROUND,    /* its texture, if it has most of the map's edge */
    FEATURE_CHANNEL,   /* its thickness, if it runs into marked water of the very same colour */
    FEATURE_SURFACE,   /* in a side view, of its width, what is level under open air */
    FEATURE_POOL,      /* the same, as far as walls hold it */

    /* Only in a plain image, which has no names, banks or animation to go by. */
    FEATURE_BEACH,   /* of a sea's shore, the sand; less if that is only below it, as a sky's is */
    FEATURE_OUTFLOW, /* the image's share of grass and sand, if it runs off the sides or bottom */
    FEATURE_LAKE,    /* that share, as far as it is large, winding and has such ground all round */
    FEATURE_COUNT
};

/* NAN where a feature cannot be measured. */
struct features {
    double of[FEATURE_COUNT];
};

enum verdict {
    VERDICT_DRY,
    VERDICT_DOUBTFUL,
    VERDICT_WATER
};

struct features features_unknown(void);

double evidence_score(const struct features *features);
enum verdict evidence_verdict(double score);
/* A sentence made from the rows that counted most, for and against. */
const char *evidence_reason(struct scope *scope, const struct features *features);
