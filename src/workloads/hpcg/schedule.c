#include "workloads/hpcg/schedule.h"

enum { LAST_COLOUR = COLOURS - 1 };

typedef struct {
    xb_hpcg_schedule *schedule;
    const xb_hpcg_layout *layout;
    unsigned level;
} planner;

static xb_hpcg_step *add_step(planner p, unsigned stage, unsigned colour, unsigned epilogue) {
    const xb_hpcg_level *level = &p.layout->levels[p.level];
    const unsigned lower_pairs = xb_hpcg_lower_pairs(level, colour);
    const bool reads_lower = stage == FORWARD_FROM_ZERO || stage == FORWARD || stage == RESTRICT;
    const size_t number = p.schedule->count++;
    p.schedule->levels[number] = (unsigned char)p.level;
    p.schedule->exchanges[number] = 0;
    p.schedule->steps[number] = (xb_hpcg_step){
        .stage = stage,
        .epilogue = epilogue,
        .first_row = level->first_row + colour * level->colour_rows,
        .rows = level->colour_rows,
        .first_pair = reads_lower ? 0 : lower_pairs,
        .pairs = reads_lower ? lower_pairs : ROW_PAIRS - lower_pairs,
        .lower_pairs = reads_lower ? lower_pairs : 0,
        .first_partner = stage == RESTRICT ? level[1].from_finer : level->to_finer + colour * level->colour_rows,
        /* Each step starts where the one before ended, since that part of z is still in the cache. */
        .descending = number % 2,
    };
    return &p.schedule->steps[number];
}

/* Attaches a halo exchange to the latest step. */
static void add_exchange(planner p, unsigned char exchange) {
    p.schedule->exchanges[p.schedule->count - 1] |= xb_hpcg_has_halo(p.layout) ? exchange : 0;
}

/* The last colour's z is final after the forward sweep: the backward one would compute it again. */
static void sweep_backward(planner p, unsigned stage, unsigned epilogue) {
    add_step(p, FORWARD_FROM_ZERO, LAST_COLOUR, epilogue);
    for (unsigned colour = LAST_COLOUR; colour-- > 0;)
        add_step(p, stage, colour, epilogue);
}

static void smooth_from_zero(planner p, unsigned epilogue) {
    for (unsigned colour = 0; colour < LAST_COLOUR; colour++)
        add_step(p, FORWARD_FROM_ZERO, colour, EPILOGUE_NOTHING);
    sweep_backward(p, BACKWARD_FROM_ZERO, epilogue);
}

static void smooth_again(planner p, bool was_corrected, unsigned epilogue) {
    for (unsigned colour = 0; colour < LAST_COLOUR; colour++) {
        xb_hpcg_step *step = add_step(p, FORWARD, colour, EPILOGUE_NOTHING);
        if (was_corrected)
            step->pairs += xb_hpcg_pairs_between(&p.layout->levels[p.level], colour, LAST_COLOUR);
        if (was_corrected && colour == 0)
            add_exchange(p, XB_CORRECT_BEFORE);
    }
    sweep_backward(p, BACKWARD, epilogue);
}

void xb_schedule_v_cycle(xb_hpcg_schedule *schedule, const xb_hpcg_layout *layout, unsigned epilogue) {
    planner p = {schedule, layout, 0};
    schedule->count = 0;
    for (; p.level < XB_HPCG_LEVELS - 1; p.level++) {
        smooth_from_zero(p, EPILOGUE_NOTHING);
        add_step(p, RESTRICT, LAST_COLOUR, EPILOGUE_NOTHING);
        add_exchange(p, XB_START_BEFORE | XB_FINISH_AFTER);
    }
    smooth_from_zero(p, EPILOGUE_PROLONG);
    while (p.level-- > 0)
        smooth_again(p, true, p.level > 0 ? EPILOGUE_PROLONG : epilogue);
}

void xb_schedule_smoothing(xb_hpcg_schedule *schedule, const xb_hpcg_layout *layout) {
    const planner p = {schedule, layout, 0};
    schedule->count = 0;
    for (unsigned colour = 0; colour < LAST_COLOUR; colour++) {
        add_step(p, SAVE_UPPER, colour, EPILOGUE_NOTHING);
        add_exchange(p, colour == 0 ? XB_START_BEFORE : 0);
    }
    add_exchange(p, XB_FINISH_AFTER);
    smooth_again(p, false, EPILOGUE_NOTHING);
}
