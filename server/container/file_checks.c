#include "server/container/file_checks.h"

#include <ctype.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unzip.h>

#include "server/container/import.h"

enum { STL_HEADER = 84, STL_TRIANGLE = 50, MAX_PROPERTIES = 256, MAX_ELEMENTS = 16 };
enum { WORD = 32, TAIL = 512 };

// A PLY property is a value, or a list: a count and then that many values.
typedef struct PlyProperty {
    int count_bytes, value_bytes;
} PlyProperty;

typedef struct PlyHeader {
    bool text, big_endian;
    struct {
        double rows;
        int end; // of its properties
    } elements[MAX_ELEMENTS];
    PlyProperty properties[MAX_PROPERTIES];
    int element_count, property_count;
} PlyHeader;

static bool has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

static bool cut_off(Error *error)
{
    return error_set(error, "it is cut off: it ends before all that its header promises");
}

static bool check_faces(double faces, Error *error)
{
    return faces <= IMPORT_MAX_TRIANGLES ||
           error_set(error, "it has %.0f faces, and the limit is %d", faces, IMPORT_MAX_TRIANGLES);
}

// Reads the next line that is neither blank nor a comment.
static bool next_line(FILE *file, char **line, size_t *capacity)
{
    while (getline(line, capacity, file) > 0) {
        char first = (*line)[strspn(*line, " \t\r\n")];
        if (first && first != '#')
            return true;
    }
    return false;
}

// Whether `rows` more lines follow. The last, if it is a face, must have all its corners.
static bool has_lines(FILE *file, double rows, bool ends_with_face)
{
    char *line = NULL, *next = NULL;
    size_t capacity = 0;
    while (rows > 0 && next_line(file, &line, &capacity))
        rows--;
    bool whole = rows <= 0;
    if (whole && line && ends_with_face)
        for (long left = strtol(line, &next, 10); whole && left > 0; left--) {
            const char *corner = next;
            whole = strtol(corner, &next, 10) >= 0 && next != corner;
        }
    free(line);
    return whole;
}

static int ply_type_bytes(const char *type)
{
    if (strstr(type, "char") || strstr(type, "8"))
        return 1;
    if (strstr(type, "short") || strstr(type, "16"))
        return 2;
    return strstr(type, "double") || strstr(type, "64") ? 8 : 4;
}

static void read_ply_line(PlyHeader *header, char words[4][WORD])
{
    if (strcmp(words[0], "format") == 0) {
        header->text = strcmp(words[1], "ascii") == 0;
        header->big_endian = strstr(words[1], "big") != NULL;
    } else if (strcmp(words[0], "element") == 0 && header->element_count < MAX_ELEMENTS) {
        header->elements[header->element_count++].rows = strtod(words[2], NULL);
    } else if (strcmp(words[0], "property") == 0 && header->property_count < MAX_PROPERTIES) {
        header->properties[header->property_count++] =
            strcmp(words[1], "list") == 0
                ? (PlyProperty){ply_type_bytes(words[2]), ply_type_bytes(words[3])}
                : (PlyProperty){0, ply_type_bytes(words[1])};
    }
    if (header->element_count > 0)
        header->elements[header->element_count - 1].end = header->property_count;
}

static bool read_ply_header(FILE *file, PlyHeader *header, Error *error)
{
    char *line = NULL;
    size_t capacity = 0;
    bool ended = false, ok = true;
    while (ok && !ended && next_line(file, &line, &capacity)) {
        char words[4][WORD] = {""};
        sscanf(line, "%31s %31s %31s %31s", words[0], words[1], words[2], words[3]);
        ended = strcmp(words[0], "end_header") == 0;
        read_ply_line(header, words);
        if (strcmp(words[0], "element") == 0 && strcmp(words[1], "face") == 0)
            ok = check_faces(strtod(words[2], NULL), error);
    }
    free(line);
    return ok &&
           (ended || error_set(error, "it is cut off, or no PLY file: its header has no end"));
}

static bool skip_ply_property(FILE *file, PlyProperty property, bool big_endian)
{
    uint64_t count = property.count_bytes == 0;
    for (int i = 0; i < property.count_bytes; i++) {
        int byte = getc_unlocked(file);
        if (byte == EOF)
            return false;
        count |= (uint64_t)byte << 8 * (big_endian ? property.count_bytes - 1 - i : i);
    }
    for (uint64_t i = 0; i < count * property.value_bytes; i++)
        if (getc_unlocked(file) == EOF)
            return false;
    return true;
}

static bool check_ply(FILE *file, Error *error)
{
    PlyHeader header = {0};
    if (!read_ply_header(file, &header, error))
        return false;
    for (int i = 0, first = 0; i < header.element_count; first = header.elements[i++].end) {
        double rows = header.elements[i].rows;
        int end = header.elements[i].end;
        if (first == end)
            continue;
        if (header.text && !has_lines(file, rows, header.properties[first].count_bytes > 0))
            return cut_off(error);
        for (int64_t row = 0; !header.text && (double)row < rows; row++)
            for (int k = first; k < end; k++)
                if (!skip_ply_property(file, header.properties[k], header.big_endian))
                    return cut_off(error);
    }
    return true;
}

static bool check_off(FILE *file, Error *error)
{
    char *line = NULL;
    size_t capacity = 0;
    double vertices = 0, faces = 0;
    bool counted = false;
    for (int i = 0; i < 2 && !counted && next_line(file, &line, &capacity); i++) {
        const char *keyword = strstr(line, "OFF");
        counted = sscanf(keyword ? keyword + 3 : line, "%lf %lf", &vertices, &faces) == 2;
    }
    free(line);
    return check_faces(faces, error) &&
           (!counted || has_lines(file, vertices + faces, faces > 0) || cut_off(error));
}

// Reads the file's last bytes as text, and returns its size.
static off_t read_tail(FILE *file, char tail[TAIL])
{
    fseeko(file, 0, SEEK_END);
    off_t size = ftello(file);
    fseeko(file, size < TAIL ? 0 : size - TAIL + 1, SEEK_SET);
    tail[fread(tail, 1, TAIL - 1, file)] = 0;
    return size;
}

static int count_slashes(const char *word)
{
    int count = 0;
    for (; *word; word++)
        count += *word == '/';
    return count;
}

// An OBJ file promises no count, so only a last line that stops short shows a cut.
static bool check_obj(FILE *file, Error *error)
{
    char tail[TAIL], words[4][WORD];
    read_tail(file, tail);
    const char *newline = strrchr(tail, '\n');
    int count = newline
                    ? sscanf(newline, "%31s %31s %31s %31s", words[0], words[1], words[2], words[3])
                    : 0;
    if (count < 1 || (strcmp(words[0], "v") != 0 && strcmp(words[0], "f") != 0))
        return true;
    return (count == 4 && count_slashes(words[3]) == count_slashes(words[1])) ||
           error_set(error, "it is cut off in the middle of a line");
}

static bool check_stl(FILE *file, Error *error)
{
    unsigned char head[STL_HEADER] = {0};
    char tail[TAIL];
    size_t got = fread(head, 1, sizeof head, file);
    off_t size = read_tail(file, tail);
    // A count below the limit has a zero byte, which text never has.
    if (got == sizeof head && head[83] < '\t') {
        double faces = head[80] + 0x1p8 * head[81] + 0x1p16 * head[82] + 0x1p24 * head[83];
        return (STL_HEADER + STL_TRIANGLE * faces <= (double)size || cut_off(error)) &&
               check_faces(faces, error);
    }
    return strstr(tail, "endsolid") || strstr(tail, "ENDSOLID") ||
           error_set(error, "it is cut off, or no STL file");
}

bool file_check_whole(const char *path, Error *error)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return error_set(error, "it cannot be opened");
    char magic[4] = "";
    bool is_ply = fread(magic, 1, 3, file) == 3 && strcasecmp(magic, "ply") == 0;
    rewind(file);
    bool ok = is_ply                        ? check_ply(file, error)
              : has_extension(path, ".off") ? check_off(file, error)
              : has_extension(path, ".obj") ? check_obj(file, error)
              : has_extension(path, ".stl") ? check_stl(file, error)
                                            : true;
    fclose(file);
    return ok;
}

bool file_may_be_cut_off(const char *path)
{
    FILE *file = has_extension(path, ".obj") ? fopen(path, "rb") : NULL;
    if (!file)
        return false;
    bool mid_line = fseeko(file, -1, SEEK_END) == 0 && isdigit(getc(file));
    fclose(file);
    return mid_line;
}

// Reads the start of a 3MF archive's main model, whose root element names the unit.
static void read_model_start(const char *path, char *text, unsigned size)
{
    unzFile archive = unzOpen(path);
    if (!archive)
        return;
    for (int at = unzGoToFirstFile(archive); at == UNZ_OK; at = unzGoToNextFile(archive)) {
        char name[256] = "";
        unzGetCurrentFileInfo(archive, &(unz_file_info){0}, name, sizeof name - 1, NULL, 0, NULL,
                              0);
        if (has_extension(name, ".model") && unzOpenCurrentFile(archive) == UNZ_OK) {
            unzReadCurrentFile(archive, text, size - 1);
            break;
        }
    }
    unzClose(archive);
}

static bool unit_of_3mf(const char *path, float *unit, Error *error)
{
    static const struct {
        const char *name;
        float metres;
    } units[] = {{"micron", 1e-6f}, {"millimeter", 1e-3f}, {"centimeter", 0.01f},
                 {"inch", 0.0254f}, {"foot", 0.3048f},     {"meter", 1}};
    char text[8192] = "", name[WORD] = "millimeter"; // the format's default
    read_model_start(path, text, sizeof text);
    char *root = strstr(text, "<model");
    if (root) {
        root[strcspn(root, ">")] = 0;
        for (const char *at = root; (at = strstr(at + 1, "unit"));)
            if (isspace((unsigned char)at[-1]))
                sscanf(at, "unit = %*1[\"']%31[a-z]", name);
    }
    for (size_t i = 0; i < sizeof units / sizeof *units; i++)
        if (strcmp(name, units[i].name) == 0)
            *unit = units[i].metres;
    return *unit > 0 || error_set(error, "its unit, '%s', is none of 3MF's", name);
}

bool file_unit(const char *path, float *unit, Error *error)
{
    *unit = has_extension(path, ".gltf") || has_extension(path, ".glb") ? 1 : 0;
    return !has_extension(path, ".3mf") || unit_of_3mf(path, unit, error);
}
