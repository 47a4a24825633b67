/* The stencils as they are defined, for one element and level. A stage of a fused chain evaluates the one before it
   wherever it needs a value. */
#ifndef XB_ICON_FORMULAS_H
#define XB_ICON_FORMULAS_H

#include "icon/elements.h"

typedef struct {
    value u, w;
} pair;

XB_FUNCTION value load_value(const scope *s, const XB_GLOBAL void *field, bool narrow, int kind, unsigned plane,
                             unsigned index, unsigned level) {
    value loaded;
    load_pack(&loaded, field, field_offset(s, kind, plane, index, level), narrow);
    return loaded;
}

XB_FUNCTION pair load_pair(const scope *s, element vertex, unsigned level) {
    const pair loaded = {load_value(s, s->on_vertices, NARROW_VERTICES, VERTICES, 0, vertex.index, level),
                         load_value(s, s->on_vertices, NARROW_VERTICES, VERTICES, 1, vertex.index, level)};
    return loaded;
}

/* a (part 0) or b, which in nabla4_vertical differ from level to level, as do the lengths. */
XB_FUNCTION value normal_at(const scope *s, unsigned part, element edge, unsigned slot, unsigned level) {
    return BY_LEVEL ? load_value(s, s->weights[EDGES], false, EDGES, 4 * part + slot, edge.index, level)
                    : everywhere(weight_of(s, EDGES, part, edge.index, slot));
}

XB_FUNCTION value length_at(const scope *s, unsigned which, element edge, unsigned level) {
    return BY_LEVEL ? load_value(s, s->lengths, false, EDGES, which, edge.index, level)
                    : everywhere(length_of(s, which, edge.index));
}

XB_FUNCTION value nabla4(const scope *s, element edge, unsigned level) {
    value along = everywhere(0), across = everywhere(0);
    bool lacks_cell = false;
    XB_UNROLL
    for (unsigned slot = 0; slot < 4; slot++) {
        const element vertex = neighbour(s, EDGES, edge, slot);
        const pair wind = load_pair(s, vertex, level);
        const value term = wind.u * normal_at(s, 0, edge, slot, level) + wind.w * normal_at(s, 1, edge, slot, level);
        if (slot < 2)
            along += term;
        else
            across += term;
        lacks_cell = vertex.missing;
    }
    const value z = load_value(s, s->on_edges, NARROW_EDGES, EDGES, 0, edge.index, level);
    const value lv = length_at(s, LV, edge, level), le = length_at(s, LE, edge, level);
    const value result = 4 * ((across - 2 * z) * (lv * lv) + (along - 2 * z) * (le * le));
    return lacks_cell ? everywhere(0) : result;
}

XB_FUNCTION void add_spoke(const scope *s, pair *sum, element vertex, unsigned slot, unsigned level) {
    const element edge = neighbour(s, VERTICES, vertex, slot);
    const value loaded =
        FIRST == EDGES ? nabla4(s, edge, level) : load_value(s, s->on_edges, NARROW_EDGES, EDGES, 0, edge.index, level);
    const value p = edge.missing ? everywhere(0) : loaded;
    sum->u += weight_of(s, VERTICES, 0, vertex.index, slot) * p;
    sum->w += weight_of(s, VERTICES, 1, vertex.index, slot) * p;
}

XB_FUNCTION pair interpolate(const scope *s, element vertex, unsigned level) {
    pair sum = {everywhere(0), everywhere(0)};
    XB_UNROLL_SPOKES
    for (unsigned slot = 0; slot < 6; slot++)
        add_spoke(s, &sum, vertex, slot, level);
    return sum;
}

XB_FUNCTION value verts2cells(const scope *s, element cell, unsigned level) {
    value sum = everywhere(0);
    XB_UNROLL_CORNERS
    for (unsigned slot = 0; slot < 3; slot++) {
        const element vertex = neighbour(s, CELLS, cell, slot);
        const pair wind = FIRST == CELLS ? load_pair(s, vertex, level) : interpolate(s, vertex, level);
        sum += weight_of(s, CELLS, 0, cell.index, slot) * wind.u + weight_of(s, CELLS, 1, cell.index, slot) * wind.w;
    }
    return sum / 2;
}

XB_FUNCTION void write_output(const scope *s, element target, unsigned level) {
    if (LAST == VERTICES) {
        const pair wind = interpolate(s, target, level);
        store_pack(s->out, field_offset(s, LAST, 0, target.index, level), &wind.u, false, STREAM_OUT);
        store_pack(s->out, field_offset(s, LAST, 1, target.index, level), &wind.w, false, STREAM_OUT);
    } else {
        const value result = LAST == EDGES ? nabla4(s, target, level) : verts2cells(s, target, level);
        store_pack(s->out, field_offset(s, LAST, 0, target.index, level), &result, NARROW_OUT, STREAM_OUT);
    }
}

#endif
