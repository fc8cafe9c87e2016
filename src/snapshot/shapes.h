/* shapes.h - a shape's form in a database. */
#ifndef BERTH_SNAPSHOT_SHAPES_H
#define BERTH_SNAPSHOT_SHAPES_H
#include "model/shape.h"
#include "util/json_writer.h"

void shape_write(JsonWriter *json, const Shape *shape);
const Shape *shape_read(Pool *pool, const Value *value); /* NULL if it is damaged */
#endif
