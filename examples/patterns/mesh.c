/* Jacobi's method on an irregular mesh. Its nodes are scattered over a square, each is joined to
 * those near it, and each rank owns the nodes that are nearest to its own point. With the word
 * "declare", it tells Weft the names, sizes and places of the parts.
 *
 * The right-hand side is made from a chosen solution, which must come out. */
#include "example.h"

#include <math.h>

#define TOLERANCE 1e-9
/* In mean distances between nodes. */
#define REACH 1.45

enum {
    SIDE = 400,
    N_NODES = SIDE * SIDE,
    MAX_LINKS = 8,
    /* Of the diagonal over the links, so that each step halves the error at least. */
    DOMINANCE = 2 * MAX_LINKS,
    N_STEPS = 40,
    TAG_BOUNDARY = 1,
};

typedef struct {
    double x;
    double y;
} Point;

typedef struct {
    Point place;
    int owner;
    int n_links;
    int links[MAX_LINKS];
    double source;
    double value;
    double next;
} Node;

/* The nodes whose values go to one neighbour, and those whose values come from it. */
typedef struct {
    int counts[2];
    int *nodes[2];
    double *values[2];
} Boundary;

static Node nodes[N_NODES];

/* From 0 to 1, and the same on every rank. */
static double
scatter(int number)
{
    const double wave = 43758.5453 * sin(12.9898 * (number + 1));

    return wave - floor(wave);
}

static Point
get_centre(int rank)
{
    return (Point){SIDE * fmod(0.3 + rank * 0.7548776662, 1),
                   SIDE * fmod(0.2 + rank * 0.5698402910, 1)};
}

static double
measure(Point a, Point b)
{
    return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
}

static double
get_solution(const Node *node)
{
    return sin(node->place.x / 20) + cos(node->place.y / 30);
}

static void
make_mesh(int n_ranks)
{
    for (int i = 0; i < N_NODES; i++) {
        const div_t cell = div(i, SIDE);
        Node *node = &nodes[i];

        node->place = (Point){cell.rem + scatter(2 * i), cell.quot + scatter(2 * i + 1)};
        for (int rank = 1; rank < n_ranks; rank++) {
            if (measure(node->place, get_centre(rank)) <
                measure(node->place, get_centre(node->owner)))
                node->owner = rank;
        }
    }
    for (int i = 0; i < N_NODES; i++) {
        Node *node = &nodes[i];

        node->source = DOMINANCE * get_solution(node);
        for (int around = 0; around <= MAX_LINKS; around++) {
            const int other = i + (around / 3 - 1) * SIDE + around % 3 - 1;

            if (other != i && other >= 0 && other < N_NODES &&
                measure(node->place, nodes[other].place) < REACH * REACH) {
                node->links[node->n_links++] = other;
                node->source -= get_solution(&nodes[other]);
            }
        }
    }
}

static Boundary
find_boundary(int rank, int neighbour)
{
    const int owners[2] = {rank, neighbour};
    Boundary boundary = {{0, 0}};

    for (int side = 0; side < 2; side++) {
        boundary.nodes[side] = allocate(N_NODES, sizeof(int));
        for (int i = 0; i < N_NODES && rank != neighbour; i++) {
            bool touches = false;

            for (int link = 0; nodes[i].owner == owners[side] && link < nodes[i].n_links; link++)
                touches |= nodes[nodes[i].links[link]].owner == owners[1 - side];
            if (touches)
                boundary.nodes[side][boundary.counts[side]++] = i;
        }
        boundary.values[side] = allocate((size_t)boundary.counts[side], sizeof(double));
    }
    return boundary;
}

static void
exchange(const Boundary *boundaries, int n_ranks, MPI_Request *requests)
{
    int n_requests = 0;

    for (int rank = 0; rank < n_ranks; rank++) {
        const Boundary *boundary = &boundaries[rank];

        if (boundary->counts[0] == 0)
            continue;
        for (int i = 0; i < boundary->counts[0]; i++)
            boundary->values[0][i] = nodes[boundary->nodes[0][i]].value;
        MPI_Irecv(boundary->values[1], boundary->counts[1], MPI_DOUBLE, rank, TAG_BOUNDARY,
                  MPI_COMM_WORLD, &requests[n_requests++]);
        MPI_Isend(boundary->values[0], boundary->counts[0], MPI_DOUBLE, rank, TAG_BOUNDARY,
                  MPI_COMM_WORLD, &requests[n_requests++]);
    }
    for (int i = 0; i < n_requests; i++)
        MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
    for (const Boundary *boundary = boundaries; boundary < boundaries + n_ranks; boundary++) {
        for (int i = 0; i < boundary->counts[1]; i++)
            nodes[boundary->nodes[1][i]].value = boundary->values[1][i];
    }
}

/* Returns the largest error. */
static double
relax(const int *own, int n_own)
{
    double error = 0;

    for (int i = 0; i < n_own; i++) {
        Node *node = &nodes[own[i]];

        node->next = node->source;
        for (int link = 0; link < node->n_links; link++)
            node->next += nodes[node->links[link]].value;
    }
    for (int i = 0; i < n_own; i++) {
        nodes[own[i]].value = nodes[own[i]].next / DOMINANCE;
        error = fmax(error, fabs(nodes[own[i]].value - get_solution(&nodes[own[i]])));
    }
    return error;
}

int
main(int argc, char **argv)
{
    static int own[N_NODES];
    const World world = start(&argc, &argv);
    Boundary *boundaries = allocate((size_t)world.n_ranks, sizeof(Boundary));
    MPI_Request *requests = allocate(2 * (size_t)world.n_ranks, sizeof(MPI_Request));
    char name[sizeof "cell -2147483648"];
    double error = 0;
    int n_own = 0;

    make_mesh(world.n_ranks);
    for (int i = 0; i < N_NODES; i++) {
        if (nodes[i].owner == world.rank)
            own[n_own++] = i;
    }
    for (int rank = 0; rank < world.n_ranks; rank++)
        boundaries[rank] = find_boundary(world.rank, rank);
    snprintf(name, sizeof name, "cell %d", world.rank + 1);
    if (has_word(argv, "declare"))
        weft_declare_mesh_part("square", name, n_own, get_centre(world.rank).x,
                               get_centre(world.rank).y);
    MPI_Barrier(MPI_COMM_WORLD);
    for (int step = 0; step < N_STEPS; step++) {
        exchange(boundaries, world.n_ranks, requests);
        error = relax(own, n_own);
    }
    for (int i = 0; i < 2 * world.n_ranks; i++) {
        free(boundaries[i / 2].nodes[i % 2]);
        free(boundaries[i / 2].values[i % 2]);
    }
    free(boundaries);
    free(requests);
    return finish(world, error < TOLERANCE, "The value at every node");
}
