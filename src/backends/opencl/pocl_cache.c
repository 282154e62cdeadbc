/* PoCL keeps compiled kernels in a folder. Without one it lists no device and says nothing, and a
 * file there that a power cut or a full disk has left short makes it abort at every start. */
#include "backends/opencl/context.h"
#include "backends/opencl/opencl.h"

#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum {
    LEAST_FREE_BYTES = 4 << 20,
    LEAST_HASH_LETTERS = 30,
    BITCODE_STRING_TABLE = 23, /* the block that LLVM writes last */
};

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value && value[0] ? value : NULL;
}

static void make_folders(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    mkdir(path, 0700);
}

/* PoCL loads its kernels from there as shared libraries. */
static bool use_folder(const char *parent, const char *name)
{
    char path[PATH_MAX];
    if (!parent || snprintf(path, sizeof path, "%s%s", parent, name) >= PATH_MAX)
        return false;
    make_folders(path);
    struct stat status;
    struct statvfs disk;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode) && access(path, W_OK | X_OK) == 0 &&
           statvfs(path, &disk) == 0 && !(disk.f_flag & ST_NOEXEC) &&
           (disk.f_blocks == 0 || disk.f_bavail * disk.f_frsize >= LEAST_FREE_BYTES) &&
           setenv("POCL_CACHE_DIR", path, 1) == 0;
}

/* PoCL runs what it finds, so a folder that someone else could have filled will not do. */
static void use_temporary_folder(void)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/transect-pocl-%lu",
             variable("TMPDIR") ? variable("TMPDIR") : "/tmp", (unsigned long)getuid());
    mkdir(path, 0700);
    struct stat status;
    if (lstat(path, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == getuid() &&
        (status.st_mode & 077) == 0)
        use_folder(path, "");
}

void tr_opencl_prepare_environment(void)
{
    /* PoCL's handler would hide a division by zero in our own code. */
    setenv("POCL_SIGFPE_HANDLER", "0", 0);
    /* PoCL sets this as it starts, on our device thread. Adding a variable then can move the whole
     * environment under another thread's getenv(), which crashes; replacing one cannot. */
    setenv("HWLOC_PLUGINS_PATH", "/dev/null", 0);
    /* Mesa's driver hides AMD GPUs unless it is asked. Asking replaces its default list of drivers,
     * so other machines are left alone. */
    if (access("/sys/module/amdgpu", F_OK) == 0)
        setenv("RUSTICL_ENABLE", "radeonsi", 0);
    /* A folder apart from other programs' kernels stays small enough to check at each start. */
    if (!use_folder(variable("POCL_CACHE_DIR"), "") &&
        !use_folder(variable("XDG_CACHE_HOME"), "/transect/pocl") &&
        !(variable("HOME") && access(variable("HOME"), F_OK) == 0 &&
          use_folder(variable("HOME"), "/.cache/transect/pocl")))
        use_temporary_folder();
}

/* The table of sections comes last. */
static bool is_whole_library(int file, uint64_t size)
{
    ElfW(Ehdr) header;
    return pread(file, &header, sizeof header, 0) == sizeof header &&
           memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 &&
           header.e_shoff + (uint64_t)header.e_shnum * header.e_shentsize <= size;
}

/* After its signature come blocks, each with a word that names it and its length in words. */
static bool is_whole_bitcode(int file, uint64_t size)
{
    uint32_t words[2];
    if (pread(file, words, 4, 0) != 4 || memcmp(words, "BC\xc0\xde", 4) != 0)
        return false;
    for (uint64_t at = 4; pread(file, words, 8, (off_t)at) == 8 && (le32toh(words[0]) & 3) == 1;) {
        at += 8 + 4 * (uint64_t)le32toh(words[1]);
        if ((le32toh(words[0]) >> 2 & 0xff) == BITCODE_STRING_TABLE)
            return at <= size;
    }
    return false;
}

/* A program lies in HA/SH…/program.bc, and its kernels in HA/SH…/KERNEL/SIZE/KERNEL.so. They are
 * renamed into place, so one that is short is not still being written. */
static int visit(const char *path, const struct stat *status, int type, struct FTW *where)
{
    const char *name = path + where->base, *extension = strrchr(name, '.');
    if (type == FTW_D) {
        const size_t letters = strspn(name, "ABCDEFGHIJKLMNOP");
        const bool is_hash = name[letters] == '\0' &&
                             (where->level == 1 ? letters == 2 : letters >= LEAST_HASH_LETTERS);
        return where->level == 0 || where->level > 2 || is_hash ? FTW_CONTINUE : FTW_SKIP_SUBTREE;
    }
    const bool bitcode = where->level == 3 && strcmp(name, "program.bc") == 0;
    const bool library = where->level == 5 && extension && strcmp(extension, ".so") == 0;
    const int file = (bitcode || library) && type == FTW_F && S_ISREG(status->st_mode)
                         ? open(path, O_RDONLY | O_CLOEXEC)
                         : -1;
    if (file < 0)
        return FTW_CONTINUE;
    struct stat opened;
    if (fstat(file, &opened) == 0 &&
        !(bitcode ? is_whole_bitcode : is_whole_library)(file, (uint64_t)opened.st_size))
        unlink(path);
    close(file);
    return FTW_CONTINUE;
}

void tr_cl_mend_pocl_cache(void)
{
    char folder[PATH_MAX];
    if (variable("POCL_CACHE_DIR") && realpath(variable("POCL_CACHE_DIR"), folder))
        nftw(folder, visit, 8, FTW_PHYS | FTW_ACTIONRETVAL);
}
