#include "export/own_table.h"

#include "base/atomic_file.h"
#include "export/export.h"
#include "operations/operations.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyz0123456789_"
#define JSON_START "{\n\"columns\": ["

/* The columns that say where a row comes from. They stand in front of any table. */
static const char *const origins[] = {"file,", "frame,", "roi,"};

/* A table is known by its first columns, so that those of earlier and later releases are known too.
 * Most operations declare theirs. These are the tables whose first columns depend on the options,
 * and the ones that no operation gives. */
#define KNOWN_BY 5
static const char *const beginnings[] = {
    "x,sum,mean,count,",
    "y,sum,mean,count,",
    "radius,sum,mean,count,",
    "sum,mean,count,",
    "distance,x,y,mean,count,",
    "count,skipped,sum,",
    "regions,mean,min,min_roi,",
    "nx,ny,nz,length,tilt_deg,",
    "x,nx,ny,nz,length,",
    "y,nx,ny,nz,length,",
    "illuminance,mean_luminance,background_luminance,",
    "x,y,solid_angle,luminance,",
    "mtf50,mtf10,",
    "x,y,mtf50,",
    "frequency,mtf,",
    "x,y,frequency,mtf,",
    "format,width,height,channels,frames,",
    "id,kind,name,platform,",
    "id,vendor,model,serial,",
    "experiment,variant,device,",
    "run,device,name,width,",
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

/* Fewer names say little, so then only our own last columns may follow them. */
static bool begins_as(const tr_column *columns, const char *names)
{
    uint32_t count = 0;
    for (const tr_column *column = columns;
         count < KNOWN_BY && column->name && tr_column_is_fixed(column); column++, count++) {
        if (!starts_with(names, column->name) || names[strlen(column->name)] != ',')
            return false;
        names += strlen(column->name) + 1;
    }
    return count >= 3 ||
           (count > 0 &&
            (*names == '\n' || starts_with(names, "c,z,t,") || starts_with(names, "time_s,") ||
             starts_with(names, "time,") || starts_with(names, "unit,") ||
             starts_with(names, "pass,") || starts_with(names, "warnings,")));
}

static bool is_own_table(int descriptor)
{
    char head[512] = "", buffer[sizeof head + 2];
    if (read(descriptor, head, sizeof head - 1) <= 0)
        return false;
    list_names(starts_with(head, JSON_START) ? head + strlen(JSON_START) : head, buffer);
    const char *names = buffer;
    for (size_t i = 0; i < TR_COUNT(origins); i++)
        names += starts_with(names, origins[i]) ? strlen(origins[i]) : 0;
    for (size_t i = 0; i < TR_COUNT(beginnings); i++)
        if (starts_with(names, beginnings[i]))
            return true;
    for (const tr_operation *const *operation = tr_operations; *operation; operation++)
        if (begins_as((*operation)->columns, names) ||
            ((*operation)->accumulation && (*operation)->accumulation->columns &&
             begins_as((*operation)->accumulation->columns, names)))
            return true;
    return starts_with(head, TR_JSON_MEASUREMENTS_START);
}

bool tr_table_may_replace(const char *path)
{
    if (!tr_holds_data(path))
        return true;
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    const bool own = is_own_table(descriptor);
    close(descriptor);
    return own;
}
