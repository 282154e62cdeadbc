#include "app/state/device_choice.h"

#include "app/state/schedule.h"

#include <glib/gi18n.h>

static void use_device(TrSession *session, uint32_t device)
{
    session->device = device;
    g_strlcpy(session->request.device, session->devices.devices[device].id, TR_DEVICE_ID_SIZE);
    tr_schedule_abandon(session);
    tr_schedule_all(session);
}

/* The list ends with the host, so a run of failures ends too. */
bool tr_device_choice_fall_back(TrSession *session, const tr_error *error)
{
    const uint32_t next = session->device + 1;
    if (error->kind != TR_ERROR_DEVICE || next >= session->devices.count)
        return false;
    tr_session_report(session, _("Now using %s, because %s"), session->devices.devices[next].name,
                      error->message);
    session->device_stands_in = true;
    use_device(session, next);
    g_signal_emit_by_name(session, "changed::request");
    return true;
}

void tr_device_choice_start(TrSession *session, const tr_device_list *devices)
{
    tr_error error;
    const tr_device_info *found = tr_device_list_find(devices, session->request.device, &error);
    if (!found) {
        tr_error unused;
        found = tr_device_list_find(devices, "auto", &unused);
        if (session->device_recalled)
            tr_session_report(session, _("Using %s: the device from last time, %s, is gone"),
                              found->name, session->request.device);
        else
            tr_session_report(session, _("Using %s, not the device asked for: %s"), found->name,
                              error.message);
    }
    session->devices = *devices;
    use_device(session, (uint32_t)(found - devices->devices));
    g_signal_emit_by_name(session, "changed::devices");
}

void tr_session_set_device(TrSession *session, uint32_t device)
{
    g_return_if_fail(device < session->devices.count);
    if (device == session->device)
        return;
    session->device_stands_in = false;
    use_device(session, device);
    g_signal_emit_by_name(session, "changed::request");
}
