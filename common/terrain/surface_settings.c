#include "terrain/surface_settings.h"

#include "base/assert.h"
#include "wire/wire.h"

#include <string.h>

#define HEIGHT_M_MAX 1e6
#define PLACE_M_MAX 0x1p31
#define GREY 0x808080ffU

/* A double in one of the messages. A list of them ends with a NULL key. */
typedef struct {
    const char *key;
    size_t offset;
    double fallback, min, max;
} number;

#define FIELD(type, name) #name, offsetof(RwBus__Surface##type, name)
#define ZONE_KEYS "min_height", "max_height", "min_slope", "max_slope"

static const number zone_numbers[] = {
    {FIELD(Zone, min_height), -HEIGHT_M_MAX, -HEIGHT_M_MAX, HEIGHT_M_MAX},
    {FIELD(Zone, max_height), HEIGHT_M_MAX, -HEIGHT_M_MAX, HEIGHT_M_MAX},
    {FIELD(Zone, min_slope), 0, 0, RW_SLOPE_MAX},
    {FIELD(Zone, max_slope), RW_SLOPE_MAX, 0, RW_SLOPE_MAX},
    {0},
};

static const number prop_numbers[] = {
    {FIELD(Prop, density), 0, 0, 100000},
    {FIELD(Prop, cluster_size), 0, 0, 1048576},
    {FIELD(Prop, min_size), 1, 0.01, 255},
    {FIELD(Prop, max_size), 1, 0.01, 255},
    {0},
};

static const number clearing_numbers[] = {
    {FIELD(Clearing, x), 0, -PLACE_M_MAX, PLACE_M_MAX},
    {FIELD(Clearing, z), 0, -PLACE_M_MAX, PLACE_M_MAX},
    {FIELD(Clearing, radius), 0, 0, PLACE_M_MAX},
    {0},
};

/* Heights are shares of height_scale here. No land lies beyond 1. */
static const struct {
    const char *name;
    uint32_t color;
    double min_height, max_height, min_slope;
} default_materials[] = {
    {"grass", 0x5f8f45ff, -2, 2, 0},
    {"sand", 0xd2c28fff, -2, -0.2, 0},
    {"snow", 0xf1f4f7ff, 0.3, 2, 0},
    {"rock", 0x7d776fff, -2, 2, 35},
};

void rw_surface_default_materials(RwBus__SurfaceSettings *settings, double height_scale_m,
                                  rw_arena *arena) {
    double scale_m = height_scale_m > 0 ? height_scale_m : 1; /* so that flat land is grass */
    settings->n_materials = RW_COUNT_OF(default_materials);
    settings->materials =
        rw_wire_array(&rw_bus__surface_material__descriptor, settings->n_materials, arena);
    for (size_t i = 0; i < settings->n_materials; i++) {
        RwBus__SurfaceMaterial *material = settings->materials[i];
        material->name = default_materials[i].name;
        material->color = default_materials[i].color;
        material->zone = rw_wire_new(&rw_bus__surface_zone__descriptor, arena);
        material->zone->min_height = default_materials[i].min_height * scale_m;
        material->zone->max_height = default_materials[i].max_height * scale_m;
        material->zone->min_slope = default_materials[i].min_slope;
        material->zone->max_slope = RW_SLOPE_MAX;
    }
}

/* Checking. Each of these returns NULL, or else what is wrong. */

static const char *check_numbers(const void *message, const number *numbers, rw_arena *arena) {
    if (!message)
        return "a material or a prop has no zone";
    if (((const ProtobufCMessage *)message)->n_unknown_fields)
        return "the surface has a setting that this build does not know";
    for (const number *row = numbers; row && row->key; row++) {
        double value = *(const double *)((const char *)message + row->offset);
        if (!(value >= row->min && value <= row->max))
            return rw_arena_format(arena, "%s must be from %.10g to %.10g, not %.10g", row->key,
                                   row->min, row->max, value);
    }
    return NULL;
}

static const char *check_order(const char *what, double min, double max, rw_arena *arena) {
    return min > max ? rw_arena_format(arena, "min_%s (%.10g) is above max_%s (%.10g)", what, min,
                                       what, max)
                     : NULL;
}

static const char *check_zone(const RwBus__SurfaceZone *zone, rw_arena *arena) {
    const char *why = check_numbers(zone, zone_numbers, arena);
    why = why ? why : check_order("height", zone->min_height, zone->max_height, arena);
    return why ? why : check_order("slope", zone->min_slope, zone->max_slope, arena);
}

static const char *check_material(const RwBus__SurfaceMaterial *material, rw_arena *arena) {
    const char *why = check_numbers(material, NULL, arena);
    return why ? why : check_zone(material->zone, arena);
}

static const char *check_prop(const RwBus__SurfaceProp *prop, rw_arena *arena) {
    const char *why = check_numbers(prop, prop_numbers, arena);
    why = why ? why : check_order("size", prop->min_size, prop->max_size, arena);
    if (!why && prop->cluster_size > 0 && prop->cluster_size < 1)
        return "cluster_size must be 0, or at least 1";
    if (!why && prop->density > 0 && prop->density < 1e-6)
        return "density must be 0, or at least 0.000001";
    return why ? why : check_zone(prop->zone, arena);
}

static const char *check_count(const char *what, size_t count, size_t max, rw_arena *arena) {
    return count > max
               ? rw_arena_format(arena, "there may be at most %zu %s, not %zu", max, what, count)
               : NULL;
}

static const char *check_crowding(const RwBus__SurfaceSettings *settings, double chunk_m,
                                  rw_arena *arena) {
    double mean = 0;
    for (size_t i = 0; i < settings->n_props; i++)
        mean += settings->props[i]->density * chunk_m * chunk_m / RW_M2_PER_HECTARE;
    if (mean <= RW_MEAN_PROPS_MAX)
        return NULL;
    return rw_arena_format(arena,
                           "the densities come to %.0f props in a chunk, and the limit is %d; "
                           "lower them, or make chunks smaller",
                           mean, RW_MEAN_PROPS_MAX);
}

const char *rw_surface_check(const RwBus__SurfaceSettings *settings, double chunk_m,
                             rw_arena *arena) {
    const char *why = check_numbers(settings, NULL, arena);
    why = why ? why : check_count("materials", settings->n_materials, RW_MATERIALS_MAX, arena);
    why = why ? why : check_count("props", settings->n_props, RW_PROP_KINDS_MAX, arena);
    why = why ? why : check_count("clearings", settings->n_clearings, RW_CLEARINGS_MAX, arena);
    for (size_t i = 0; !why && i < settings->n_materials; i++)
        why = check_material(settings->materials[i], arena);
    for (size_t i = 0; !why && i < settings->n_props; i++)
        why = check_prop(settings->props[i], arena);
    for (size_t i = 0; !why && i < settings->n_clearings; i++)
        why = check_numbers(settings->clearings[i], clearing_numbers, arena);
    return why ? why : check_crowding(settings, chunk_m, arena);
}

/* Reading a pack. */

typedef struct {
    rw_arena *arena;
    rw_problems *problems;
    const char *materials[RW_MATERIALS_MAX]; /* their names */
    size_t material_count;
} reader;

static void report(reader *self, const rw_yaml *node, const char *why) {
    if (why)
        rw_problem_at(self->problems, node->key ? node->key : node, "%s", why);
}

/* How many of the node's items to read. */
static size_t count_items(reader *self, const rw_yaml *node, rw_yaml_kind kind, size_t max) {
    if (!rw_yaml_expect(node, kind, self->problems))
        return 0;
    report(self, node, check_count(node->key->text, node->count, max, self->arena));
    return RW_MIN(node->count, max);
}

static void read_numbers(reader *self, const rw_yaml *map, const number *numbers, void *message) {
    for (const number *row = numbers; row->key; row++) {
        double *field = (double *)((char *)message + row->offset);
        *field = row->fallback;
        rw_yaml_float(rw_yaml_get(map, row->key), row->min, row->max, field, self->problems);
    }
}

static RwBus__SurfaceZone *read_zone(reader *self, const rw_yaml *map) {
    RwBus__SurfaceZone *zone = rw_wire_new(&rw_bus__surface_zone__descriptor, self->arena);
    read_numbers(self, map, zone_numbers, zone);
    return zone;
}

/* A copy, since the settings may outlive the YAML. */
static const char *read_name(reader *self, const rw_yaml *map) {
    const char *name = map->key->text;
    rw_yaml_name(map->key, &name, self->problems);
    return rw_arena_copy(self->arena, name, strlen(name));
}

static uint32_t read_color(reader *self, const rw_yaml *map) {
    rw_value value = {.color = GREY};
    rw_yaml_value(rw_yaml_get(map, "color"), RW_TYPE_COLOR, self->arena, &value, self->problems);
    return value.color;
}

static void read_material(reader *self, const rw_yaml *map, RwBus__SurfaceMaterial *material) {
    static const char *const zone_keys[] = {ZONE_KEYS};
    rw_yaml_keys(map, (const char *const[]){"color", ZONE_KEYS, NULL}, self->problems);
    material->name = read_name(self, map);
    material->color = read_color(self, map);
    material->zone = read_zone(self, map);
    report(self, map, check_material(material, self->arena));
    for (size_t i = 0; self->material_count == 0 && i < RW_COUNT_OF(zone_keys); i++)
        if (rw_yaml_get(map, zone_keys[i]))
            rw_problem_at(self->problems, rw_yaml_get(map, zone_keys[i])->key,
                          "the first material lies wherever no other does, so it takes no %s",
                          zone_keys[i]);
    self->materials[self->material_count++] = material->name;
}

static uint32_t read_material_set(reader *self, const rw_yaml *list) {
    if (!rw_yaml_expect(list, RW_YAML_LIST, self->problems))
        return UINT32_MAX;
    if (list->count == 0)
        report(self, list, "name at least one material, or leave the key out to allow them all");
    uint32_t set = 0;
    for (size_t i = 0, index; i < list->count; i++)
        if (rw_yaml_choice(&list->items[i], "material", self->materials, self->material_count,
                           &index, self->problems))
            set |= 1U << index;
    return set;
}

static void read_prop(reader *self, const rw_yaml *map, RwBus__SurfaceProp *prop) {
    static const char *const keys[] = {"density",  "cluster_size", "materials", "min_size",
                                       "max_size", "color",        ZONE_KEYS,   NULL};
    if (rw_yaml_keys(map, keys, self->problems))
        rw_yaml_require(map, "density", self->problems);
    prop->name = read_name(self, map);
    prop->color = read_color(self, map);
    prop->zone = read_zone(self, map);
    prop->materials = read_material_set(self, rw_yaml_get(map, "materials"));
    read_numbers(self, map, prop_numbers, prop);
    if (!rw_yaml_get(map, "min_size"))
        prop->min_size = RW_MIN(prop->min_size, prop->max_size);
    if (!rw_yaml_get(map, "max_size"))
        prop->max_size = RW_MAX(prop->min_size, prop->max_size);
    report(self, map, check_prop(prop, self->arena));
}

static void read_clearing(reader *self, const rw_yaml *map, RwBus__SurfaceClearing *clearing) {
    if (rw_yaml_keys(map, (const char *const[]){"x", "z", "radius", NULL}, self->problems))
        rw_yaml_require(map, "radius", self->problems);
    read_numbers(self, map, clearing_numbers, clearing);
}

RwBus__SurfaceSettings *rw_surface_read(const rw_yaml *map, double chunk_m, rw_arena *arena,
                                        rw_problems *problems) {
    reader self = {.arena = arena, .problems = problems};
    RwBus__SurfaceSettings *out = rw_wire_new(&rw_bus__surface_settings__descriptor, arena);

    const rw_yaml *materials = rw_yaml_get(map, "materials");
    out->n_materials = count_items(&self, materials, RW_YAML_MAP, RW_MATERIALS_MAX);
    out->materials = rw_wire_array(&rw_bus__surface_material__descriptor, out->n_materials, arena);
    for (size_t i = 0; i < out->n_materials; i++)
        read_material(&self, &materials->items[i], out->materials[i]);
    for (size_t i = 0; out->n_materials == 0 && i < RW_COUNT_OF(default_materials); i++)
        self.materials[self.material_count++] = default_materials[i].name;

    const rw_yaml *props = rw_yaml_get(map, "props");
    out->n_props = count_items(&self, props, RW_YAML_MAP, RW_PROP_KINDS_MAX);
    out->props = rw_wire_array(&rw_bus__surface_prop__descriptor, out->n_props, arena);
    for (size_t i = 0; i < out->n_props; i++)
        read_prop(&self, &props->items[i], out->props[i]);
    if (props)
        report(&self, props, check_crowding(out, chunk_m, arena));

    const rw_yaml *clearings = rw_yaml_get(map, "clearings");
    out->n_clearings = count_items(&self, clearings, RW_YAML_LIST, RW_CLEARINGS_MAX);
    out->clearings = rw_wire_array(&rw_bus__surface_clearing__descriptor, out->n_clearings, arena);
    for (size_t i = 0; i < out->n_clearings; i++)
        read_clearing(&self, &clearings->items[i], out->clearings[i]);
    return out;
}
