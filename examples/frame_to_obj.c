// Writes the water of a recording, at some moment, to standard output as an OBJ file.
//
//     cc frame_to_obj.c $(pkg-config --cflags --libs slosh) -o frame_to_obj
//     ./frame_to_obj shake.slosh 2.5 > water.obj
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <slosh.h>

static void print_obj(const SloshFrame *frame, const SloshMesh *mesh)
{
    printf("# time %g s, %u droplets\n", frame->time, frame->droplet_count);
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        const float *position = mesh->positions + 3 * i;
        printf("v %.9g %.9g %.9g\n", position[0], position[1], position[2]);
    }
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const uint32_t *corners = mesh->indices + 3 * i;
        printf("f %u %u %u\n", corners[0] + 1, corners[1] + 1, corners[2] + 1);
    }
}

int main(int argc, char **argv)
{
    int plain = argc == 4 && strcmp(argv[3], "--plain") == 0;
    if (argc != 3 + plain) {
        fprintf(stderr, "usage: frame_to_obj RECORDING SECONDS [--plain]\n");
        return 2;
    }
    SloshDecoder *decoder = slosh_decoder_create();
    if (!decoder)
        return 1;

    const SloshMesh *mesh = NULL;
    SloshRecording *recording = slosh_recording_open(decoder, argv[1]);
    if (recording) {
        size_t frame = slosh_recording_seek(recording, strtod(argv[2], NULL));
        if (slosh_recording_decode(recording, frame) == SLOSH_FRAME)
            mesh = slosh_water_mesh(decoder, plain ? SLOSH_DETAIL_PLAIN : SLOSH_DETAIL_SUBDIVIDED);
    }
    if (mesh)
        print_obj(slosh_frame(decoder), mesh);
    else
        fprintf(stderr, "%s\n", slosh_error(decoder));

    slosh_recording_close(recording);
    slosh_decoder_destroy(decoder);
    return mesh ? 0 : 1;
}
