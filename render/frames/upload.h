/* Keeps the shaders' textures in step with a prepared scene. */
#pragma once

#include "render/frames/runs.h"

struct uploader {
    const struct prepared_scene *prepared;
    int frame;                 /* that the planes were last painted for, or -1 */
    int slab_rows;             /* of blocks, that are painted at a time */
    pixel *slabs[PLANE_COUNT]; /* room for those; NULL if the plane never changes */
};

/* Uploads the planes, as they are for the whole loop. */
struct uploader upload_planes(struct scope *scope, const struct prepared_scene *prepared);

/* Uploads the list of pixels to shade. */
void upload_coordinates(struct scope *scope, const struct prepared_scene *prepared,
                        const struct run_list *list);

/* Uploads what has changed in the planes, and the ripples. Those last as long as the scope. */
void upload_frame(struct scope *scope, struct uploader *uploader, const struct frame_state *state);
