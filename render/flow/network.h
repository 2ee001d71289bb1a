/* Solves a Poisson equation on a weighted graph, in about linear time. */
#pragma once

#include "render/base/scope.h"

/* It carries `width` times the fall in pressure from one node to the other. */
struct edge {
    int from, to;
    float width;
};

/* Where a node stands on a grid. Only the speed of solving depends on it. */
struct node_position {
    int x, y; /* not negative */
};

/* Every node must be reachable from every other. */
struct network {
    int count;
    struct node_position *positions;
    VECTOR(struct edge) edges;
};

/* The pressures at which each node's edges carry off its `supply`. The supplies sum to 0. */
double *network_solve(struct scope *scope, const struct network *network, const double *supply);
