/*
 * A whole request as a form. Its first part, `manifest`, is JSON that holds the overrides and says
 * what the other parts are, so that nothing is guessed and no URL or header limits their length.
 */
#pragma once

#include "api/files/multipart.h"
#include "api/scene/request.h"

/* The parts point into the request's files, among which are its scene and its map. */
struct parts manifest_write(struct scope *scope, const struct request *request);

bool has_manifest(const struct parts *parts);
struct request manifest_read(struct scope *scope, const struct parts *parts);
