// The square of parallel rays from the key light that covers the container.

const float KEY_SQUARE = 1.02; // half of its side

mat2x3 key_axes()
{
    vec3 across = vec3(caustic_along.y, 0, -caustic_along.x);
    return mat2x3(across, cross(across, key_direction));
}
