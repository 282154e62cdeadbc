/* How a lens lays directions out on the image. Kernels read this file too. */
#ifndef TR_PROJECTION_H
#define TR_PROJECTION_H

/* A ray that leans by θ from the line of sight lands at this distance from the centre, in focal
 * lengths. */
typedef enum {
    TR_PROJECTION_EQUIDISTANT,   /* θ */
    TR_PROJECTION_EQUISOLID,     /* 2 sin(θ/2) */
    TR_PROJECTION_ORTHOGRAPHIC,  /* sin θ */
    TR_PROJECTION_STEREOGRAPHIC, /* 2 tan(θ/2) */
    TR_PROJECTION_PERSPECTIVE,   /* tan θ */
} tr_projection;

#endif
