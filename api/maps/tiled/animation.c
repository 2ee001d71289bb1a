/* The two ways in which a tile lists its frames. */
#include "api/maps/tiled/reader.h"

#include <stdlib.h>

static int number_of(const struct node *property) {
    return (int)clamp((double)strtol(property_value(property), NULL, 10), 0, LONGEST_LENGTH);
}

/* The Mana World's convention, with delays in hundredths of a second. */
static struct tile_frames from_properties(struct scope *scope, const struct node *tile) {
    struct index *properties = index_create(scope);
    node_each (property, node_child(tile, "properties"), "property")
        index_set(properties, node_string(property, "name", ""), (void *)property);
    for (struct tile_frames frames = {0};;) {
        const struct node *id =
            index_get(properties, scope_format(scope, "animation-frame%zu", frames.count));
        const struct node *delay =
            index_get(properties, scope_format(scope, "animation-delay%zu", frames.count));
        if (!id || !delay)
            return frames;
        vector_push(scope, &frames, {number_of(id), number_of(delay) / 100.0});
    }
}

struct tile_frames tile_frames_read(struct scope *scope, const struct node *tile) {
    /* Tiled plays the properties of XML alone, and a tile from JSON always has this node. */
    const struct node *animation = node_child(tile, "animation");
    if (!animation)
        return from_properties(scope, tile);
    struct tile_frames frames = {0};
    node_each (frame, animation, "frame")
        vector_push(scope, &frames,
                    {tiled_length(frame, "tileid", -1, 0),
                     (double)node_integer(frame, "duration", 0, 0, INT32_MAX) / 1000});
    return frames;
}
