/* Conjugate gradients, preconditioned by a multigrid whose coarse nodes never reach across land. */
#include "render/flow/network.h"

#include <string.h>

enum {
    MOST_STEPS = 80
};

#define TOLERANCE 1e-5 /* of the error's energy */
#define DAMPING 0.8
#define OVERCORRECTION 1.8 /* makes up for coarse nodes that are flat rather than sloped */

struct level {
    struct network network;
    double *inverse_diagonal; /* damped, for Jacobi smoothing */
    double *supply, *pressure, *outflow;
    int *parents; /* in `coarser` */
    struct level *coarser;
};

/* Node 0 of every level is also tied to zero pressure, which makes the solution unique. */
static void apply_laplacian(const struct network *network, const double *pressure,
                            double *outflow) {
    memset(outflow, 0, (size_t)network->count * sizeof *outflow);
    outflow[0] = pressure[0];
    vector_each (edge, &network->edges) {
        double flux = edge->width * (pressure[edge->from] - pressure[edge->to]);
        outflow[edge->from] += flux;
        outflow[edge->to] -= flux;
    }
}

static int root_of(int *parents, int node) {
    while (parents[node] != node)
        node = parents[node] = parents[parents[node]];
    return node;
}

/* Merges the nodes that are joined within each square of 2 by 2 positions. */
static struct network coarsen(struct scope *scope, const struct network *fine, int *parents) {
    for (int i = 0; i < fine->count; i++)
        parents[i] = i;
    vector_each (edge, &fine->edges) {
        struct node_position from = fine->positions[edge->from], to = fine->positions[edge->to];
        if (from.x / 2 != to.x / 2 || from.y / 2 != to.y / 2)
            continue;
        int a = root_of(parents, edge->from), b = root_of(parents, edge->to);
        parents[a > b ? a : b] = a > b ? b : a;
    }
    struct network coarse = {.positions = NEW(scope, struct node_position, fine->count)};
    for (int i = 0; i < fine->count; i++) {
        parents[i] = parents[i] == i ? coarse.count++ : parents[parents[i]];
        coarse.positions[parents[i]] =
            (struct node_position){fine->positions[i].x / 2, fine->positions[i].y / 2};
    }
    vector_each (edge, &fine->edges)
        if (parents[edge->from] != parents[edge->to])
            vector_push(scope, &coarse.edges,
                        {parents[edge->from], parents[edge->to], edge->width});
    return coarse;
}

static struct level *level_create(struct scope *scope, struct network network) {
    size_t count = (size_t)network.count;
    double *numbers = NEW(scope, double, 4 * count);
    struct level *level = NEW(scope, struct level, 1);
    *level = (struct level){.network = network,
                            .inverse_diagonal = numbers,
                            .supply = numbers + count,
                            .pressure = numbers + 2 * count,
                            .outflow = numbers + 3 * count};
    level->inverse_diagonal[0] = 1;
    vector_each (edge, &network.edges) {
        level->inverse_diagonal[edge->from] += edge->width;
        level->inverse_diagonal[edge->to] += edge->width;
    }
    for (size_t i = 0; i < count; i++)
        level->inverse_diagonal[i] = DAMPING / level->inverse_diagonal[i];
    if (network.edges.count) {
        level->parents = NEW(scope, int, count);
        level->coarser = level_create(scope, coarsen(scope, &network, level->parents));
    }
    return level;
}

/* Sets the level's pressures to roughly those that its supply needs. */
static void v_cycle(const struct level *level) {
    int count = level->network.count;
    const struct level *coarser = level->coarser;
    for (int i = 0; i < count; i++)
        level->pressure[i] = level->inverse_diagonal[i] * level->supply[i];
    if (!coarser)
        return;
    apply_laplacian(&level->network, level->pressure, level->outflow);
    memset(coarser->supply, 0, (size_t)coarser->network.count * sizeof(double));
    for (int i = 0; i < count; i++)
        coarser->supply[level->parents[i]] += level->supply[i] - level->outflow[i];
    v_cycle(coarser);
    for (int i = 0; i < count; i++)
        level->pressure[i] += OVERCORRECTION * coarser->pressure[level->parents[i]];
    apply_laplacian(&level->network, level->pressure, level->outflow);
    for (int i = 0; i < count; i++)
        level->pressure[i] += level->inverse_diagonal[i] * (level->supply[i] - level->outflow[i]);
}

static double dot(const double *a, const double *b, int count) {
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

double *network_solve(struct scope *scope, const struct network *network, const double *supply) {
    int count = network->count;
    double *pressure = NEW(scope, double, count), *direction = NEW(scope, double, count);
    const struct level *level = level_create(scope, *network);
    double *residual = memcpy(level->supply, supply, (size_t)count * sizeof *supply);
    double enough = 0, last = 1;
    for (int step = 0; step < MOST_STEPS; step++) {
        v_cycle(level);
        double energy = dot(residual, level->pressure, count);
        enough = step ? enough : energy * TOLERANCE;
        if (energy <= enough)
            break;
        for (int i = 0; i < count; i++)
            direction[i] = level->pressure[i] + energy / last * direction[i];
        apply_laplacian(network, direction, level->outflow);
        double step_size = energy / dot(direction, level->outflow, count);
        for (int i = 0; i < count; i++) {
            pressure[i] += step_size * direction[i];
            residual[i] -= step_size * level->outflow[i];
        }
        last = energy;
    }
    return pressure;
}
