/* A circuit simulation in the manner of SPICE: a square mesh of resistors, with a diode and a
 * capacitor from each node to ground, and a current pulse into one corner.
 *
 *   circuit [SIDE] [STEPS]
 *
 * Each Newton iteration evaluates the devices in parallel, and then solves the sparse system on one
 * thread. It checks Kirchhoff's current law at each node. */
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#define CONDUCTANCE 1e-3
#define CAPACITANCE 1e-12
#define SATURATION_CURRENT 1e-14
#define THERMAL_VOLTAGE 0.02585
#define TIME_STEP 2e-9
#define PULSE 4e-3
#define MAX_CHANGE 0.1
#define TOLERANCE 1e-10

enum {
    USUAL_SIDE = 40,
    MAX_SIDE = 400,
    USUAL_STEPS = 20,
    MAX_ITERATIONS = 100,
    /* Each diode is so many in parallel, which differ a little. */
    N_FINGERS = 128,
};

/* The matrix is a symmetric band: row I holds the columns I to I + side. */
typedef struct {
    size_t side;
    size_t n_nodes;
    double source;
    double *voltages;
    double *previous;
    double *residuals;
    double *band;
} Circuit;

static void
stamp_node(const Circuit *circuit, size_t node)
{
    const size_t side = circuit->side;
    const double voltage = circuit->voltages[node];
    const bool has_neighbour[] = {node % side > 0, node >= side, node % side + 1 < side,
                                  node + side < circuit->n_nodes};
    const size_t neighbours[] = {node - 1, node - side, node + 1, node + side};
    double *row = &circuit->band[node * (side + 1)];
    double current = CAPACITANCE / TIME_STEP * (voltage - circuit->previous[node]);

    for (size_t i = 0; i <= side; i++)
        row[i] = i ? 0 : CAPACITANCE / TIME_STEP;
    for (int finger = 0; finger < N_FINGERS; finger++) {
        const double scale = THERMAL_VOLTAGE * (1 + 0.1 * finger / N_FINGERS);
        const double forward = SATURATION_CURRENT / N_FINGERS * exp(voltage / scale);

        current += forward - SATURATION_CURRENT / N_FINGERS;
        row[0] += forward / scale;
    }
    for (int i = 0; i < 4; i++) {
        if (!has_neighbour[i])
            continue;
        current += CONDUCTANCE * (voltage - circuit->voltages[neighbours[i]]);
        row[0] += CONDUCTANCE;
        if (neighbours[i] > node)
            row[neighbours[i] - node] = -CONDUCTANCE;
    }
    circuit->residuals[node] = (node == 0 ? circuit->source : 0) - current;
}

/* Returns the largest current that any node leaves unbalanced. */
static double
evaluate_devices(const Circuit *circuit)
{
    double worst = 0;

#pragma omp parallel for reduction(max : worst)
    for (size_t node = 0; node < circuit->n_nodes; node++) {
        stamp_node(circuit, node);
        worst = fmax(worst, fabs(circuit->residuals[node]));
    }
    return worst;
}

/* Gaussian elimination within the band. */
static void
solve_sparse(const Circuit *circuit)
{
    const size_t width = circuit->side + 1;
    double *x = circuit->residuals;

    for (size_t node = 0; node < circuit->n_nodes; node++) {
        const double *pivot = &circuit->band[node * width];

        for (size_t i = 1; i < width && node + i < circuit->n_nodes; i++) {
            const double factor = pivot[i] / pivot[0];

            for (size_t j = i; j < width; j++)
                circuit->band[(node + i) * width + j - i] -= factor * pivot[j];
            x[node + i] -= factor * x[node];
        }
    }
    for (size_t node = circuit->n_nodes; node-- > 0;) {
        for (size_t i = 1; i < width && node + i < circuit->n_nodes; i++)
            x[node] -= circuit->band[node * width + i] * x[node + i];
        x[node] /= circuit->band[node * width];
        circuit->voltages[node] += fmax(fmin(x[node], MAX_CHANGE), -MAX_CHANGE);
    }
}

/* False if it does not converge. */
static bool
take_step(const Circuit *circuit)
{
    for (size_t node = 0; node < circuit->n_nodes; node++)
        circuit->previous[node] = circuit->voltages[node];
    for (int iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
        if (evaluate_devices(circuit) < TOLERANCE)
            return true;
        solve_sparse(circuit);
    }
    return false;
}

int
main(int argc, char **argv)
{
    const size_t side = argc > 1 ? strtoul(argv[1], NULL, 10) : USUAL_SIDE;
    const long n_steps = argc > 2 ? strtol(argv[2], NULL, 10) : USUAL_STEPS;
    const size_t n = side * side;
    double *room = side >= 2 && side <= MAX_SIDE ? calloc(n * (side + 4), sizeof *room) : NULL;
    bool is_right = true;

    if (!room) {
        fprintf(stderr, "usage: %s [SIDE from 2 to %d] [STEPS]\n", argv[0], MAX_SIDE);
        return 2;
    }

    Circuit circuit = {side, n, 0, room, room + n, room + 2 * n, room + 3 * n};
    for (long step = 0; step < n_steps && is_right; step++) {
        circuit.source = step < n_steps / 2 ? PULSE : 0;
        is_right = take_step(&circuit);
    }
    printf("circuit: %zu nodes, %ld steps, %s\n", n, n_steps, is_right ? "right" : "WRONG");
    free(room);
    return !is_right;
}
