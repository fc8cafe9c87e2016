#include "report/curve.h"

/* Thinning leaves two steps in each, and so makes room for as many again. */
enum { SLICES = CURVE_STEPS / 4 };

struct Curve {
    GArray *steps;
};

Curve *curve_new(void)
{
    Curve *curve = g_new(Curve, 1);
    curve->steps = g_array_new(FALSE, FALSE, sizeof(CurveStep));
    return curve;
}

void curve_free(Curve *curve)
{
    if (!curve)
        return;
    g_array_unref(curve->steps);
    g_free(curve);
}

/* The last step in each slice of time stays as it is, since it may hold for long. */
static void thin(GArray *array)
{
    CurveStep *steps = &g_array_index(array, CurveStep, 0);
    Time origin = steps[0].at, width = (steps[array->len - 1].at - origin) / SLICES + 1;
    guint kept = 0;
    for (guint first = 0, last = 0; first < array->len; first = ++last) {
        Time slice = (steps[first].at - origin) / width;
        double area = 0;
        for (; last + 1 < array->len && (steps[last + 1].at - origin) / width == slice; last++)
            area += steps[last].level * (double)(steps[last + 1].at - steps[last].at);
        Time begins = steps[first].at;
        if (last > first)
            steps[kept++] = (CurveStep){begins, area / (double)(steps[last].at - begins)};
        steps[kept++] = steps[last];
    }
    g_array_set_size(array, kept);
}

void curve_set(Curve *curve, Time at, double level)
{
    GArray *steps = curve->steps;
    if (steps->len && g_array_index(steps, CurveStep, steps->len - 1).at == at)
        g_array_set_size(steps, steps->len - 1);
    if (steps->len && g_array_index(steps, CurveStep, steps->len - 1).level == level)
        return;
    if (steps->len == CURVE_STEPS)
        thin(steps);
    g_array_append_vals(steps, &(CurveStep){at, level}, 1);
}

CurveSteps curve_steps(const Curve *curve)
{
    return (CurveSteps){&g_array_index(curve->steps, CurveStep, 0), curve->steps->len};
}
