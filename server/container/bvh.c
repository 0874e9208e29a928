#include "server/container/bvh.h"

#include "server/container/allocate.h"
#include "server/container/mesh_edit.h"

// Past UNEVEN_DEPTH nodes split by count, which bounds the depth and so the traversal's stack.
enum { LEAF_SIZE = 4, UNEVEN_DEPTH = 32, STACK_SIZE = UNEVEN_DEPTH + 34 };

typedef struct BvhNode {
    Vec3 low, high;
    uint32_t first; // item of a leaf; otherwise child, which its sibling follows
    uint32_t count; // 0 unless a leaf
} BvhNode;

typedef struct BvhItem {
    Triangle corners;
    uint32_t triangle;
} BvhItem;

// What the build sorts: smaller than an item.
typedef struct Centre {
    float at[3];
    uint32_t triangle;
} Centre;

// Splits at the middle of the longest side. Returns how many centres come first.
static uint32_t partition(Centre *centres, uint32_t count)
{
    Vec3 low = vec3(INFINITY, INFINITY, INFINITY), high = vec3_scale(low, -1);
    for (uint32_t i = 0; i < count; i++) {
        Vec3 at = vec3(centres[i].at[0], centres[i].at[1], centres[i].at[2]);
        low = vec3_min(low, at);
        high = vec3_max(high, at);
    }
    Vec3 extent = vec3_sub(high, low);
    int axis = extent.x == vec3_largest(extent) ? 0 : extent.y >= extent.z ? 1 : 2;
    float middle = vec3_axis(vec3_lerp(low, high, 0.5f), axis);
    uint32_t before = 0;
    for (uint32_t i = 0; i < count; i++) {
        Centre centre = centres[i];
        centres[i] = centres[before];
        centres[before] = centre;
        before += centre.at[axis] < middle;
    }
    return before > 0 && before < count ? before : count / 2;
}

static void make_leaf(Bvh *bvh, BvhNode *node, const Mesh *mesh, const Centre *centres)
{
    node->low = vec3(INFINITY, INFINITY, INFINITY);
    node->high = vec3_scale(node->low, -1);
    for (uint32_t i = node->first; i < node->first + node->count; i++) {
        Triangle t = mesh_triangle(mesh, centres[i].triangle);
        bvh->items[i] = (BvhItem){t, centres[i].triangle};
        node->low = vec3_min(vec3_min(node->low, t.a), vec3_min(t.b, t.c));
        node->high = vec3_max(vec3_max(node->high, t.a), vec3_max(t.b, t.c));
    }
}

// `node` comes with its range of centres.
static void build(Bvh *bvh, BvhNode *node, const Mesh *mesh, Centre *centres, int depth)
{
    if (node->count <= LEAF_SIZE) {
        make_leaf(bvh, node, mesh, centres);
        return;
    }
    uint32_t before =
        depth < UNEVEN_DEPTH ? partition(centres + node->first, node->count) : node->count / 2;
    uint32_t child = bvh->node_count;
    bvh->node_count += 2;
    BvhNode *left = &bvh->nodes[child], *right = left + 1;
    *left = (BvhNode){.first = node->first, .count = before};
    *right = (BvhNode){.first = node->first + before, .count = node->count - before};
    build(bvh, left, mesh, centres, depth + 1);
    build(bvh, right, mesh, centres, depth + 1);
    *node = (BvhNode){vec3_min(left->low, right->low), vec3_max(left->high, right->high), child, 0};
}

bool bvh_create(Bvh *bvh, const Mesh *mesh, Error *error)
{
    *bvh = (Bvh){0};
    size_t count = mesh->triangle_count;
    Centre *centres = NULL;
    bool ok = ALLOCATE(centres, count, error) && ALLOCATE(bvh->items, count, error) &&
              ALLOCATE(bvh->nodes, 2 * count, error);
    if (ok && count > 0) {
        for (uint32_t t = 0; t < count; t++) {
            Vec3 at = triangle_centre(mesh_triangle(mesh, t));
            centres[t] = (Centre){{at.x, at.y, at.z}, t};
        }
        bvh->nodes[bvh->node_count++].count = count;
        build(bvh, bvh->nodes, mesh, centres, 0);
    }
    free(centres);
    return ok;
}

void bvh_free(Bvh *bvh)
{
    free(bvh->nodes);
    free(bvh->items);
    *bvh = (Bvh){0};
}

static inline float box_distance_squared(const BvhNode *node, Vec3 point)
{
    Vec3 gap = vec3_sub(point, vec3_min(vec3_max(point, node->low), node->high));
    return vec3_dot(gap, gap);
}

// `arm` runs from the start of `edge` to the point.
static inline float edge_distance_squared(Vec3 edge, Vec3 arm)
{
    Vec3 gap =
        vec3_add_scaled(arm, edge, -clamp_f(vec3_dot(arm, edge) / vec3_dot(edge, edge), 0, 1));
    return vec3_dot(gap, gap);
}

// The lesser of `best` and the squared distance.
static inline float triangle_distance_squared(const Triangle *t, Vec3 point, float best)
{
    Vec3 ab = vec3_sub(t->b, t->a), bc = vec3_sub(t->c, t->b), ca = vec3_sub(t->a, t->c);
    Vec3 pa = vec3_sub(point, t->a), pb = vec3_sub(point, t->b), pc = vec3_sub(point, t->c);
    Vec3 n = vec3_cross(ab, bc);
    float height = vec3_dot(n, pa), to_plane = height / vec3_dot(n, n) * height;
    if (to_plane >= best)
        return best;
    if (vec3_dot(vec3_cross(ab, pa), n) > 0 && vec3_dot(vec3_cross(bc, pb), n) > 0 &&
        vec3_dot(vec3_cross(ca, pc), n) > 0)
        return min_f(to_plane, best);
    return min_f(min_f(edge_distance_squared(ab, pa), edge_distance_squared(bc, pb)),
                 min_f(edge_distance_squared(ca, pc), best));
}

float bvh_distance(const Bvh *bvh, Vec3 point, float limit)
{
    struct {
        const BvhNode *node;
        float distance_squared;
    } stack[STACK_SIZE];
    stack[0].node = bvh->nodes;
    stack[0].distance_squared = 0;
    float best = limit * limit;
    for (int top = bvh->node_count > 0; top > 0;) {
        const BvhNode *node = stack[--top].node;
        float distance_squared = stack[top].distance_squared;
        while (distance_squared < best && node->count == 0) {
            const BvhNode *children = &bvh->nodes[node->first];
            float left = box_distance_squared(children, point);
            float right = box_distance_squared(children + 1, point);
            node = children + (right < left);
            distance_squared = min_f(left, right);
            stack[top].node = children + (right >= left);
            stack[top].distance_squared = max_f(left, right);
            top += max_f(left, right) < best;
        }
        for (uint32_t i = 0; distance_squared < best && i < node->count; i++)
            best = triangle_distance_squared(&bvh->items[node->first + i].corners, point, best);
    }
    return sqrtf(best);
}

static bool ray_meets_box(const Ray *ray, const BvhNode *node)
{
    float enter = 0, leave = ray->reach;
    for (int axis = 0; axis < 3; axis++) {
        float from = vec3_axis(ray->origin, axis), rate = 1 / vec3_axis(ray->direction, axis);
        float a = (vec3_axis(node->low, axis) - from) * rate;
        float b = (vec3_axis(node->high, axis) - from) * rate;
        enter = max_f(min_f(a, b), enter);
        leave = min_f(max_f(a, b), leave);
    }
    return enter <= leave * 1.000001f;
}

// Möller and Trumbore's test. Negative for a miss.
static float ray_distance(const Ray *ray, const Triangle *t)
{
    Vec3 ab = vec3_sub(t->b, t->a), ac = vec3_sub(t->c, t->a), arm = vec3_sub(ray->origin, t->a);
    Vec3 p = vec3_cross(ray->direction, ac), q = vec3_cross(arm, ab);
    float inverse = 1 / vec3_dot(ab, p);
    float u = vec3_dot(arm, p) * inverse, v = vec3_dot(ray->direction, q) * inverse;
    return u >= 0 && v >= 0 && u + v <= 1 ? vec3_dot(ac, q) * inverse : -1;
}

int bvh_cast(const Bvh *bvh, Ray ray, RayHit *hits, int capacity)
{
    uint32_t stack[STACK_SIZE] = {0};
    int found = 0;
    for (int top = bvh->node_count > 0; top > 0 && found < capacity;) {
        const BvhNode *node = &bvh->nodes[stack[--top]];
        if (!ray_meets_box(&ray, node))
            continue;
        if (node->count == 0) {
            stack[top++] = node->first;
            stack[top++] = node->first + 1;
        }
        for (uint32_t i = 0; i < node->count && found < capacity; i++) {
            const BvhItem *item = &bvh->items[node->first + i];
            float distance = ray_distance(&ray, &item->corners);
            if (distance > 0 && distance <= ray.reach)
                hits[found++] = (RayHit){item->triangle, distance};
        }
    }
    return found;
}
