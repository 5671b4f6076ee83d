#ifndef PROJECT_CONFIG_H
#define PROJECT_CONFIG_H

#ifndef TILE
#define TILE 8
#endif
#define AREA (TILE * TILE)
#define AT(row, column) ((row) * TILE + (column))
#define TWICE(x) x + x
#define M_PI_F 3
#define MAXFLOAT_STEPS 2

typedef float real;
typedef struct { real gain; int steps; } kernel_t;

#endif
