/* What instrumented code sees of the worker that runs it. It includes nothing, so it can stand before a
   user's feature-test macros. Functions whose names contain __pest_ take no steps. */
#ifndef __PEST_PROBE_H
#define __PEST_PROBE_H

#ifdef __cplusplus
extern "C" {
#endif

/* Set before each cell, and zero while initialisers run once for all cells. */
struct __pest_cell_state {
    unsigned active;             /* Cell::active */
    unsigned index;              /* the cell's position in this call of Runner::run */
    unsigned long long argument; /* Cell::argument */
    unsigned test;               /* Cell::test */
};
extern struct __pest_cell_state __pest_cell __attribute__((visibility("hidden")));

/* Runner::probe_area(): zero at first, shared with PEST, never reset, and backed only where touched. */
#define __PEST_PROBE_AREA ((unsigned char*)0x230000000000ULL)
#define __PEST_PROBE_AREA_BYTES (1ULL << 30)

/* Optional hooks around each cell. A cell may be run again, after later ones, so begin must clear whatever
   the cell's own record holds. End runs whatever the verdict, unless the clock or the kernel ended the
   process; it may use only the probe area and the subject's plain globals. */
#pragma GCC visibility push(default)
void __pest_probe_begin(void);
void __pest_probe_end(void);
/* Called on a bad memory access or a trap before it counts as a crash; may leave by __builtin_longjmp. */
void __pest_probe_fault(void);
/* To be called where that jump lands. */
void __pest_left_fault(void);
#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif
#endif
