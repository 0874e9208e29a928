#include "server/container/import.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "server/container/file_checks.h"

// The limit is on processor time, so that a busy machine refuses no sound file. The allowance for
// each megabyte suits the compressed formats.
enum { BASE_SECONDS = 3, SECONDS_PER_MEGABYTE = 2, MOST_SECONDS = 120 };
enum { WALL_PER_PROCESSOR_SECOND = 20 }; // for a child that waits instead of working
enum { INHERITED_DESCRIPTORS = 4096 };

#define FARTHEST_VERTEX 1e12f // in the file's units

// What the child sends, before the positions and the indices.
typedef struct Reply {
    bool ok;
    Error error;
    float unit;
    uint32_t vertices, triangles;
} Reply;

static bool add_faces(Mesh *mesh, const struct aiMesh *part, Error *error)
{
    if ((size_t)mesh->triangle_count + part->mNumFaces > IMPORT_MAX_TRIANGLES)
        return error_set(error, "it has more than the limit of %d triangles", IMPORT_MAX_TRIANGLES);
    uint32_t first = mesh->vertex_count;
    if (!mesh_reserve(mesh, first + part->mNumVertices, mesh->triangle_count + part->mNumFaces,
                      error))
        return false;
    for (unsigned i = 0; i < part->mNumVertices; i++) {
        Vec3 position = vec3(part->mVertices[i].x, part->mVertices[i].y, part->mVertices[i].z);
        if (!vec3_is_finite(position))
            return error_set(error, "a vertex has a coordinate that is not a finite number");
        if (vec3_length(position) > FARTHEST_VERTEX)
            return error_set(error, "a vertex lies beyond the limit of %g", FARTHEST_VERTEX);
        mesh->positions[mesh->vertex_count++] = position;
    }
    for (const struct aiFace *face = part->mFaces; face < part->mFaces + part->mNumFaces; face++) {
        if (face->mNumIndices != 3)
            continue; // a point or a line
        for (int k = 0; k < 3; k++) {
            if (face->mIndices[k] >= part->mNumVertices)
                return error_set(error, "a face names a vertex that does not exist");
            mesh->indices[3 * (size_t)mesh->triangle_count + k] = first + face->mIndices[k];
        }
        mesh->triangle_count++;
    }
    return true;
}

// Takes the scene from a call of assimp, and releases it.
static bool take_scene(const struct aiScene *scene, Mesh *mesh, Error *error)
{
    if (!scene)
        return error_set(error, "it is damaged, cut off or not a mesh (%.300s)",
                         aiGetErrorString());
    bool ok = true;
    for (unsigned i = 0; ok && i < scene->mNumMeshes; i++)
        ok = add_faces(mesh, scene->mMeshes[i], error);
    aiReleaseImport(scene);
    return ok &&
           (mesh->triangle_count > 0 || error_set(error, "it has no triangles, or is cut off"));
}

bool import_embedded(const unsigned char *ply, size_t size, Mesh *mesh, Error *error)
{
    return take_scene(aiImportFileFromMemory((const char *)ply, size, 0, "ply"), mesh, error);
}

static void send_all(int channel, const void *bytes, size_t size)
{
    for (const char *next = bytes; size > 0;) {
        ssize_t sent = write(channel, next, size);
        if (sent < 0 && errno != EINTR)
            _exit(1);
        next += sent > 0 ? sent : 0;
        size -= sent > 0 ? (size_t)sent : 0;
    }
}

static _Noreturn void run_child(const char *path, int channel, int seconds)
{
    // A socket that stayed open here would outlive its closing by the server.
    for (int descriptor = STDERR_FILENO + 1; descriptor < INHERITED_DESCRIPTORS; descriptor++)
        if (descriptor != channel)
            close(descriptor);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds + 1});

    Reply reply = {0};
    Mesh mesh = {0};
    unsigned steps = aiProcess_Triangulate | aiProcess_PreTransformVertices;
    reply.ok = file_check_whole(path, &reply.error) &&
               take_scene(aiImportFile(path, steps), &mesh, &reply.error) &&
               file_unit(path, &reply.unit, &reply.error);
    reply.vertices = reply.ok ? mesh.vertex_count : 0;
    reply.triangles = reply.ok ? mesh.triangle_count : 0;
    send_all(channel, &reply, sizeof reply);
    send_all(channel, mesh.positions, reply.vertices * sizeof *mesh.positions);
    send_all(channel, mesh.indices, 3 * sizeof *mesh.indices * reply.triangles);
    _exit(0);
}

static bool receive_all(int channel, void *bytes, size_t size, int seconds)
{
    for (char *next = bytes; size > 0;) {
        struct pollfd waiting = {.fd = channel, .events = POLLIN};
        int ready = poll(&waiting, 1, 1000 * WALL_PER_PROCESSOR_SECOND * seconds);
        ssize_t got = ready > 0 ? read(channel, next, size) : ready;
        if (got == 0 || (got < 0 && errno != EINTR))
            return false;
        next += got > 0 ? got : 0;
        size -= got > 0 ? (size_t)got : 0;
    }
    return true;
}

// Fails only when the child stops short.
static bool receive_reply(int channel, int seconds, Reply *reply, Mesh *mesh)
{
    if (!receive_all(channel, reply, sizeof *reply, seconds))
        return false;
    reply->ok = reply->ok && mesh_reserve(mesh, reply->vertices, reply->triangles, &reply->error);
    if (!reply->ok)
        return true;
    mesh->vertex_count = reply->vertices;
    mesh->triangle_count = reply->triangles;
    return receive_all(channel, mesh->positions, reply->vertices * sizeof(Vec3), seconds) &&
           receive_all(channel, mesh->indices, 3 * sizeof(uint32_t) * reply->triangles, seconds);
}

// Sets `seconds` to the time that the file deserves.
static bool check_size(const char *path, int *seconds, Error *error)
{
    struct stat file;
    if (stat(path, &file) != 0 || access(path, R_OK) != 0)
        return error_set(error, "%s", strerror(errno));
    if (!S_ISREG(file.st_mode))
        return error_set(error, "it is not an ordinary file");
    if (file.st_size == 0)
        return error_set(error, "the file is empty");
    if (file.st_size > (off_t)IMPORT_MAX_MEGABYTES << 20)
        return error_set(error, "it is larger than the limit of %d MB", IMPORT_MAX_MEGABYTES);
    *seconds = min_i(BASE_SECONDS + SECONDS_PER_MEGABYTE * (int)(file.st_size >> 20), MOST_SECONDS);
    return true;
}

bool import_file(const char *path, Mesh *mesh, float *unit, Error *error)
{
    int seconds = 0, ends[2], status = 0;
    if (!check_size(path, &seconds, error))
        return false;
    if (pipe(ends) != 0)
        return error_set(error, "cannot start its reader: %s", strerror(errno));
    pid_t child = fork();
    if (child == 0)
        run_child(path, ends[1], seconds);
    Reply reply = {0};
    if (child < 0)
        error_set(&reply.error, "cannot start its reader: %s", strerror(errno));
    close(ends[1]);
    bool answered = child < 0 || receive_reply(ends[0], seconds, &reply, mesh);
    close(ends[0]);
    if (child > 0) {
        kill(child, SIGKILL);
        while (waitpid(child, &status, 0) < 0 && errno == EINTR)
            continue;
    }
    if (!answered && WIFSIGNALED(status) && WTERMSIG(status) == SIGXCPU)
        return error_set(error, "it is damaged or cut off: reading it took over %d s", seconds);
    if (!answered)
        return error_set(error, "it is damaged or cut off: its reader failed");
    *unit = reply.unit;
    return reply.ok || error_set(error, "%s", reply.error.message);
}
