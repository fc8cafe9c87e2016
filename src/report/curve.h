/* curve.h - a level that changes in steps, in bounded memory. It is exact up to CURVE_STEPS steps.
 * After that, steps that lie close together give way to their mean, so the area stays right. */
#ifndef BERTH_REPORT_CURVE_H
#define BERTH_REPORT_CURVE_H
#include "util/duration.h"
#include "util/pool.h"

enum { CURVE_STEPS = 2000 };

typedef struct Curve Curve;

typedef struct {
    Time at;
    double level; /* until the next step */
} CurveStep;
typedef LIST(CurveStep) CurveSteps;

Curve *curve_new(void);
void curve_free(Curve *curve); /* accepts NULL */

/* Time must not go back. Of several levels at one instant, the last holds. */
void curve_set(Curve *curve, Time at, double level);
CurveSteps curve_steps(const Curve *curve); /* until the next change */
#endif
