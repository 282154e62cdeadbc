#include "export/own_table.h"

#include "base/error.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyz0123456789_"
#define JSON_START "{\n\"columns\": ["

/* The columns that say where a row comes from. They stand in front of any table. */
static const char *const origins[] = {"file,", "frame,", "roi,"};

/* How each kind of table goes on from there. Only enough is listed to tell it from other people's
 * headers, so that tables from earlier and later releases are known too. */
static const char *const beginnings[] = {
    "x,sum,mean,count,",
    "y,sum,mean,count,",
    "radius,sum,mean,count,",
    "sum,mean,count,",
    "distance,x,y,mean,count,",
    "count,skipped,sum,",
    "from,to,count,",
    "any,\n",
    "count,sum,mean,centroid_x,",
    "nx,ny,nz,length,tilt_deg,",
    "x,nx,ny,nz,length,",
    "y,nx,ny,nz,length,",
    "position,height,prominence,",
    "centroid,fwhm,edge_10_90,",
    "dx,dy,area,a,b,",
    "frequency,period,amplitude,",
    "x,y,d_x,d_y,d_major,",
    "mean,sd,column_sd,",
    "format,width,height,channels,frames,",
    "id,kind,name,platform,",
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
    return false;
}

bool tr_table_may_replace(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0)
        return true;
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    const bool own = is_own_table(descriptor);
    close(descriptor);
    return own;
}
