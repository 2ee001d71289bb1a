/* Where the levels of a project lie in one picture. */
#pragma once

#include "api/maps/ldtk/project.h"

struct level_place {
    struct json_view level, world; /* with one world, that is the project */
    size_t index;                  /* among the project's levels, by which they are listed */
    int depth;
    struct point corner;
};

VECTOR_TYPE(level_places, struct level_place);

/*
 * Sets `depth` and `corner`, and reorders the places. Worlds and depths would hide each other, so
 * each lies below the one before. Fails if the picture is past a limit.
 */
void ldtk_lay_out(const struct project *project, struct level_places *places);
