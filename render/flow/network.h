/* Steady flow through a network of pipes, in time that grows about as the network does. */
#pragma once

#include "render/base/scope.h"

/* It carries `width` times the fall in pressure from one node to the other. */
struct pipe {
    int from, to;
    float width;
};

/* Where a node stands on a grid. Only the speed of solving depends on it. */
struct site {
    int x, y; /* not negative */
};

/* Every node must be reachable from every other. */
struct network {
    int count;
    struct site *sites;
    VECTOR(struct pipe) pipes;
};

/* The pressures at which each node's pipes carry off its `supply`. The supplies sum to 0. */
double *network_solve(struct scope *scope, const struct network *network, const double *supply);
