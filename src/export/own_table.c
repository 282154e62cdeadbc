#include "export/own_table.h"

#include "base/atomic_file.h"
#include "export/export.h"
#include "operations/operations.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyz0123456789_"
#define HEAD_BYTES (TR_MAX_COLUMNS * (TR_COLUMN_NAME_SIZE + 4))
#define JSON_START "{\n\"columns\": ["

/* The columns that say where a row comes from. They stand in front of any table. */
static const char *const origins[] = {"file,", "frame,", "roi,"};

/* A table is known by its first columns, so that it is known whatever follows them. */
#define KNOWN_BY 5
#define DECIDING_OPTIONS 3 /* no more than so many together decide what those columns are */

/* The first columns of the tables that no operation gives. */
static const char *const beginnings[] = {
    "format,width,height,channels,frames,", "id,kind,name,platform,", "id,vendor,model,serial,",
    "experiment,variant,device,",           "run,device,name,width,",
};

/* Rewrites a header line as "name,name,\n", whatever stood between and around the names. */
static void list_names(const char *line, char *names)
{
    for (; *line && *line != '\n'; line++) {
        if (!strchr(NAME_LETTERS, *line))
            continue;
        *names++ = *line;
        if (line[1] == '\0' || !strchr(NAME_LETTERS, line[1]))
            *names++ = ',';
    }
    memcpy(names, "\n", 2);
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* Fewer than three names say little, so then only our own last columns may follow them. */
static bool begins_as(const tr_operation *operation, const tr_arguments *arguments,
                      const char *names)
{
    uint32_t count = 0;
    for (const tr_column *column = tr_operation_columns(operation, arguments);
         count < KNOWN_BY && column->name; column++) {
        if (!tr_column_is_present(column, arguments, &(tr_scale){0}))
            continue;
        if (!starts_with(names, column->name) || names[strlen(column->name)] != ',')
            return false;
        names += strlen(column->name) + 1;
        count++;
    }
    return count >= 3 ||
           (count > 0 &&
            (*names == '\n' || starts_with(names, "c,z,t,") || starts_with(names, "time_s,") ||
             starts_with(names, "time,") || starts_with(names, "unit,") ||
             starts_with(names, "pass,") || starts_with(names, "warnings,")));
}

static uint32_t count_choices(const tr_parameter *parameter)
{
    uint32_t count = 1;
    for (const char *at = parameter->value; parameter->kind == TR_PARAMETER_CHOICE && *at; at++)
        count += *at == '|';
    return count;
}

/* Which columns there are depends only on which options are given, and on the words of choices. So
 * this tries `given`, and then that with stand-ins for more options, up to DECIDING_OPTIONS. They
 * are added in the order of their keys, as tr_arguments requires. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static bool can_give(const tr_operation *operation, tr_arguments given, const char *names)
{
    if (begins_as(operation, &given, names))
        return true;
    if (given.count == DECIDING_OPTIONS)
        return false;
    const char *last = given.count ? tr_parameter_key(given.items[given.count - 1]->parameter) : "";
    for (const tr_parameter *const *each = operation->parameters; each && *each; each++) {
        if (strcmp(tr_parameter_key(*each), last) <= 0)
            continue;
        for (uint32_t choice = 0; choice < count_choices(*each); choice++) {
            double number = (*each)->kind == TR_PARAMETER_CHOICE ? choice : 1;
            tr_argument stand_in = {.parameter = *each, .count = 1, .numbers = &number};
            tr_argument *items[DECIDING_OPTIONS];
            for (uint32_t i = 0; i <= given.count; i++)
                items[i] = i < given.count ? given.items[i] : &stand_in;
            if (can_give(operation, (tr_arguments){given.count + 1, items}, names))
                return true;
        }
    }
    return false;
}

/* Lists the names in a file's first line, or in a JSON table's columns. `head` gets the file's
 * first bytes. False if it cannot be read. */
static bool read_header(const char *path, char head[HEAD_BYTES], char names[HEAD_BYTES + 2])
{
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    const ssize_t length = read(descriptor, head, HEAD_BYTES - 1);
    close(descriptor);
    head[TR_MAX(length, 0)] = '\0';
    list_names(starts_with(head, JSON_START) ? head + strlen(JSON_START) : head, names);
    return length > 0;
}

static bool is_own_header(const char *names)
{
    for (size_t i = 0; i < TR_COUNT(origins); i++)
        names += starts_with(names, origins[i]) ? strlen(origins[i]) : 0;
    for (size_t i = 0; i < TR_COUNT(beginnings); i++)
        if (starts_with(names, beginnings[i]))
            return true;
    for (const tr_operation *const *operation = tr_operations; *operation; operation++)
        if (can_give(*operation, (tr_arguments){0}, names))
            return true;
    return false;
}

tr_table_kind tr_table_kind_of(const char *path)
{
    char head[HEAD_BYTES], names[HEAD_BYTES + 2];
    if (!tr_holds_data(path))
        return TR_TABLE_REPLACEABLE;
    if (!read_header(path, head, names))
        return TR_TABLE_FOREIGN;
    if (strstr(names, ",time,dropped,\n"))
        return TR_TABLE_LOG;
    return is_own_header(names) || starts_with(head, TR_JSON_MEASUREMENTS_START)
               ? TR_TABLE_REPLACEABLE
               : TR_TABLE_FOREIGN;
}
