/* Runs SGEMM, SGEMV, SAXPY and SSCAL once each, checks them, and prints the times of its steps. */
#include "client.h"

#include <clblast_c.h>
#include <stdio.h>

enum { SIDE = 128, CELLS = SIDE * SIDE };

/* Small whole numbers, so that every sum is exact in any order. */
static float matrix[CELLS], vector[SIDE], square[CELLS], result[SIDE];

/* square = matrix * matrix; result = 3 * (matrix * vector + 2 * vector). */
static void compute(client *self)
{
    const CLBlastLayout rows = CLBlastLayoutRowMajor;
    const CLBlastTranspose as_is = CLBlastTransposeNo;
    cl_command_queue *queue = &self->queue;
    cl_mem a = client_buffer(self, matrix, CELLS);
    cl_mem c = client_buffer(self, square, CELLS);
    cl_mem x = client_buffer(self, vector, SIDE);
    cl_mem y = client_buffer(self, result, SIDE);
    client_check(CLBlastSgemm(rows, as_is, as_is, SIDE, SIDE, SIDE, 1, a, 0, SIDE, a, 0, SIDE, 0, c, 0, SIDE,
                              queue, NULL),
                 "SGEMM");
    client_check(CLBlastSgemv(rows, as_is, SIDE, SIDE, 1, a, 0, SIDE, x, 0, 1, 0, y, 0, 1, queue, NULL),
                 "SGEMV");
    client_check(CLBlastSaxpy(SIDE, 2, x, 0, 1, y, 0, 1, queue, NULL), "SAXPY");
    client_check(CLBlastSscal(SIDE, 3, y, 0, 1, queue, NULL), "SSCAL");
    client_collect(self, c, square, CELLS);
    client_collect(self, y, result, SIDE);
    clReleaseMemObject(a);
    clReleaseMemObject(x);
}

static int count_wrong_values(void)
{
    int wrong = 0;
    for (size_t row = 0; row < SIDE; row++) {
        float dot = 0;
        for (size_t column = 0; column < SIDE; column++) {
            float cell = 0;
            for (size_t i = 0; i < SIDE; i++)
                cell += matrix[row * SIDE + i] * matrix[i * SIDE + column];
            wrong += square[row * SIDE + column] != cell;
            dot += matrix[row * SIDE + column] * vector[column];
        }
        wrong += result[row] != 3 * (dot + 2 * vector[row]);
    }
    return wrong;
}

int main(int argc, char **argv)
{
    for (size_t i = 0; i < CELLS; i++)
        matrix[i] = (float)(i % 7);
    for (size_t i = 0; i < SIDE; i++)
        vector[i] = (float)(i % 5);
    client self = client_open(argc, argv);
    const double context_at = bench_now();
    compute(&self);
    const double results_at = bench_now();
    client_check(count_wrong_values(), "the count of wrong values");
    client_close(&self);
    printf("{\"context_at\":%.6f,\"results_at\":%.6f}\n", context_at, results_at);
    return 0;
}
