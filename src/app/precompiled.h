/* Reading these again for each file would take half of the window's build. Each file still includes
 * what it uses, and tools/tidy checks it without this one. */
#include <adwaita.h>
#include <glib/gi18n.h>
