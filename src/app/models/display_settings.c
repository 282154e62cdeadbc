#include "app/models/display_settings.h"

#include "model/luminance.h"

#include <math.h>

struct _TrDisplaySettings {
    TrModel parent;
    tr_display display;
    bool automatic;
    bool log_histogram, contours;
    bool was_declared; /* the last image declared its luminance */
};

G_DEFINE_FINAL_TYPE(TrDisplaySettings, tr_display_settings, tr_model_get_type())

const tr_display *tr_display_settings_get(TrDisplaySettings *self)
{
    return &self->display;
}

void tr_display_settings_set_contrast(TrDisplaySettings *self, double black, double white)
{
    if (!(isfinite(black) && isfinite(white) && black < white))
        return;
    self->display.black = black;
    self->display.white = white;
    self->automatic = false;
    tr_model_changed(self, NULL);
}

void tr_display_settings_stretch(TrDisplaySettings *self, const tr_picture *picture)
{
    tr_display_stretch(&self->display, picture);
    self->automatic = true;
    tr_model_changed(self, NULL);
}

void tr_display_settings_suit(TrDisplaySettings *self, const tr_image_info *info, bool has_unit)
{
    const bool declared = tr_luminance_basis_of(info) == TR_LUMINANCE_DECLARED;
    if (declared != self->was_declared)
        self->display.logarithmic = self->was_declared = declared;
    self->display.never_colour = has_unit;
}

#define FIELD(name) offsetof(TrDisplaySettings, name)

static void tr_display_settings_class_init(TrDisplaySettingsClass *klass)
{
    TR_PROPERTIES(klass, {"black", G_TYPE_DOUBLE, FIELD(display.black), TR_READ_ONLY},
                  {"white", G_TYPE_DOUBLE, FIELD(display.white), TR_READ_ONLY},
                  {"automatic", G_TYPE_BOOLEAN, FIELD(automatic), TR_READ_ONLY},
                  {"map", G_TYPE_UINT, FIELD(display.map), TR_WRITABLE},
                  {"mark-clipped", G_TYPE_BOOLEAN, FIELD(display.mark_clipped), TR_WRITABLE},
                  {"logarithmic", G_TYPE_BOOLEAN, FIELD(display.logarithmic), TR_WRITABLE},
                  {"contours", G_TYPE_BOOLEAN, FIELD(contours), TR_WRITABLE},
                  {"log-histogram", G_TYPE_BOOLEAN, FIELD(log_histogram), TR_WRITABLE});
}

static void tr_display_settings_init(TrDisplaySettings *self)
{
    self->display.white = 1;
    self->automatic = true;
}
