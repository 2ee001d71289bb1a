/* Conjugate gradients, preconditioned by a multigrid whose coarse nodes never reach across land. */
#include "render/flow/network.h"

#include <string.h>

enum {
    MOST_STEPS = 80
};

#define TOLERANCE 1e-5 /* of the error's energy */
#define DAMPING 0.8
#define OVERSHOOT 1.8 /* makes up for coarse nodes that are flat rather than sloped */

struct level {
    struct network network;
    double *ease; /* how far a node's pressure moves for each unit left over */
    double *supply, *pressure, *carried;
    int *parents; /* in `coarser` */
    struct level *coarser;
};

/* Node 0 also has a drain, which pins the pressures down. It is in node 0 of every level. */
static void carry(const struct network *network, const double *pressure, double *carried) {
    memset(carried, 0, (size_t)network->count * sizeof *carried);
    carried[0] = pressure[0];
    vector_each (pipe, &network->pipes) {
        double flux = pipe->width * (pressure[pipe->from] - pressure[pipe->to]);
        carried[pipe->from] += flux;
        carried[pipe->to] -= flux;
    }
}

static int root_of(int *parents, int node) {
    while (parents[node] != node)
        node = parents[node] = parents[parents[node]];
    return node;
}

/* Merges the nodes that are joined within each square of 2 by 2 sites. */
static struct network coarsen(struct scope *scope, const struct network *fine, int *parents) {
    for (int i = 0; i < fine->count; i++)
        parents[i] = i;
    vector_each (pipe, &fine->pipes) {
        struct site from = fine->sites[pipe->from], to = fine->sites[pipe->to];
        if (from.x / 2 != to.x / 2 || from.y / 2 != to.y / 2)
            continue;
        int a = root_of(parents, pipe->from), b = root_of(parents, pipe->to);
        parents[a > b ? a : b] = a > b ? b : a;
    }
    struct network coarse = {.sites = NEW(scope, struct site, fine->count)};
    for (int i = 0; i < fine->count; i++) {
        parents[i] = parents[i] == i ? coarse.count++ : parents[parents[i]];
        coarse.sites[parents[i]] = (struct site){fine->sites[i].x / 2, fine->sites[i].y / 2};
    }
    vector_each (pipe, &fine->pipes)
        if (parents[pipe->from] != parents[pipe->to])
            vector_push(scope, &coarse.pipes,
                        {parents[pipe->from], parents[pipe->to], pipe->width});
    return coarse;
}

static struct level *level_create(struct scope *scope, struct network network) {
    size_t count = (size_t)network.count;
    double *numbers = NEW(scope, double, 4 * count);
    struct level *level = NEW(scope, struct level, 1);
    *level = (struct level){.network = network,
                            .ease = numbers,
                            .supply = numbers + count,
                            .pressure = numbers + 2 * count,
                            .carried = numbers + 3 * count};
    level->ease[0] = 1;
    vector_each (pipe, &network.pipes) {
        level->ease[pipe->from] += pipe->width;
        level->ease[pipe->to] += pipe->width;
    }
    for (size_t i = 0; i < count; i++)
        level->ease[i] = DAMPING / level->ease[i];
    if (network.pipes.count) {
        level->parents = NEW(scope, int, count);
        level->coarser = level_create(scope, coarsen(scope, &network, level->parents));
    }
    return level;
}

/* Sets the level's pressures to roughly those that its supply needs. */
static void estimate(const struct level *level) {
    int count = level->network.count;
    const struct level *coarser = level->coarser;
    for (int i = 0; i < count; i++)
        level->pressure[i] = level->ease[i] * level->supply[i];
    if (!coarser)
        return;
    carry(&level->network, level->pressure, level->carried);
    memset(coarser->supply, 0, (size_t)coarser->network.count * sizeof(double));
    for (int i = 0; i < count; i++)
        coarser->supply[level->parents[i]] += level->supply[i] - level->carried[i];
    estimate(coarser);
    for (int i = 0; i < count; i++)
        level->pressure[i] += OVERSHOOT * coarser->pressure[level->parents[i]];
    carry(&level->network, level->pressure, level->carried);
    for (int i = 0; i < count; i++)
        level->pressure[i] += level->ease[i] * (level->supply[i] - level->carried[i]);
}

static double dot(const double *a, const double *b, int count) {
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

double *network_solve(struct scope *scope, const struct network *network, const double *supply) {
    int count = network->count;
    double *pressure = NEW(scope, double, count), *heading = NEW(scope, double, count);
    const struct level *level = level_create(scope, *network);
    double *left = memcpy(level->supply, supply, (size_t)count * sizeof *supply);
    double enough = 0, last = 1;
    for (int step = 0; step < MOST_STEPS; step++) {
        estimate(level);
        double energy = dot(left, level->pressure, count);
        enough = step ? enough : energy * TOLERANCE;
        if (energy <= enough)
            break;
        for (int i = 0; i < count; i++)
            heading[i] = level->pressure[i] + energy / last * heading[i];
        carry(network, heading, level->carried);
        double stride = energy / dot(heading, level->carried, count);
        for (int i = 0; i < count; i++) {
            pressure[i] += stride * heading[i];
            left[i] -= stride * level->carried[i];
        }
        last = energy;
    }
    return pressure;
}
