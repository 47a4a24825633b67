/* The layout of particles and cells, for the host and all kernels. */
#ifndef XB_PARTICLES_TABLES_H
#define XB_PARTICLES_TABLES_H

#define IONISATION 1
#define EXCHANGE 2

/* Particles come in blocks, which hold one quantity after another. Their cells are in arrays of their own.
   Weightless particles in the last one's cell fill up to a multiple of PARTICLE_PADDING. */
#define PARTICLE_BLOCK 64
#define PARTICLE_PADDING 1024
enum { WEIGHT, VELOCITY, PARTICLE_REALS = VELOCITY + 3 };
enum { PARENT_WEIGHT, CHILD_WEIGHT, CHILD_VELOCITY, PRODUCT_REALS = CHILD_VELOCITY + 3 };
#define PARTICLE_AT(i, reals, quantity)                                                                                \
    (((i) / PARTICLE_BLOCK * (reals) + (quantity)) * PARTICLE_BLOCK + (i) % PARTICLE_BLOCK)

/* A cell's reals are together. Its rates are what a particle needs of it, and are worked out in every run. */
enum { DENSITY, TEMPERATURE, ION_VELOCITY, PLASMA_REALS = ION_VELOCITY + 3 };
enum { IONISATION_RATE, EXCHANGE_PER_SPEED, FLOW, RATE_REALS = 6 };

/* The electrons' energy follows from the ionised weight, so only the others are summed. */
enum { IONISED, MOMENTUM, ION_ENERGY = MOMENTUM + 3, ELECTRON_ENERGY, SOURCE_REALS, SUMS = ELECTRON_ENERGY };

/* Sorted particles are summed by tiles, and what tile t has of cell c is partial sum t + c: along the particles one of
   the two rises wherever a new sum begins. A cell's span gives its tiles. */
enum { FIRST_TILE, END_TILE, SPAN_WORDS };

#define IONISATION_FACTOR 1.0
#define CROSS_SECTION 1.0
#define IONISATION_ENERGY 1.0

#endif
