/* What real GenICam cameras do, and Aravis's simulated one does only when it is made to. */
#include "unit.h"

#include "base/module.h"
#include "sources/cameras/driver.h"

#include <arv.h>

extern const tr_module tr_this_module;

static ArvDevice *device;

/* The linker sends the driver's call here, so that the tests can reach its device. */
/* NOLINTBEGIN(clang-diagnostic-reserved-identifier) */
ArvDevice *__real_arv_fake_device_new(const char *serial, GError **failure);
ArvDevice *__wrap_arv_fake_device_new(const char *serial, GError **failure);
ArvDevice *__wrap_arv_fake_device_new(const char *serial, GError **failure)
{
    return device = __real_arv_fake_device_new(serial, failure);
}
/* NOLINTEND(clang-diagnostic-reserved-identifier) */

/* The simulated camera is silent between its frames, but on a busy machine one can come first. */
static bool grab_until_silent(const tr_camera_driver *driver, void *camera, tr_error *error)
{
    for (;;) {
        tr_camera_buffer frame = {0};
        const bool grabbed = driver->grab(camera, 1, &frame, error);
        if (!grabbed || !frame.bytes)
            return grabbed;
    }
}

UNIT_TEST(a_silent_camera_is_lost_only_when_its_control_is)
{
    const tr_camera_driver *driver = tr_this_module.interface;
    tr_error error;
    void *camera = driver->open(TR_SIMULATED_CAMERA, &error);
    assert_true(driver->start(camera, &(tr_camera_settings){0}, &(tr_camera_state){0}, &error));
    assert_true(grab_until_silent(driver, camera, &error));
    g_signal_emit_by_name(device, "control-lost");
    assert_false(grab_until_silent(driver, camera, &error));
    assert_int_equal(error.kind, TR_ERROR_IO);
    driver->stop(camera);
    driver->close(camera);
}

/* The simulated camera starts at 25 frames a second. */
UNIT_TEST(a_lower_rate_makes_way_for_a_longer_exposure)
{
    const tr_camera_driver *driver = tr_this_module.interface;
    tr_error error;
    void *camera = driver->open(TR_SIMULATED_CAMERA, &error);
    size_t length;
    const char *usual = arv_device_get_genicam_xml(device, &length);
    g_autoptr(GString) features = g_string_new_len(usual, (gssize)length);
    driver->close(camera);
    assert_int_equal(g_string_replace(features, "<Max>10000000.0</Max>",
                                      "<pMax>AcquisitionFramePeriod</pMax>", 0),
                     1);
    assert_true(g_file_set_contents("camera.xml", features->str, -1, NULL));
    arv_set_fake_camera_genicam_filename("camera.xml");

    camera = driver->open(TR_SIMULATED_CAMERA, &error);
    tr_camera_state taken = {0};
    assert_false(driver->start(camera, &(tr_camera_settings){.exposure_s = 0.1}, &taken, &error));
    driver->stop(camera);
    assert_true(
        driver->start(camera, &(tr_camera_settings){.exposure_s = 0.1, .rate = 5}, &taken, &error));
    assert_true(taken.exposure_s == 0.1 && taken.rate == 5);
    driver->stop(camera);
    driver->close(camera);
}

int main(void)
{
    setenv("TRANSECT_CAMERAS", "fake", 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_silent_camera_is_lost_only_when_its_control_is),
        cmocka_unit_test(a_lower_rate_makes_way_for_a_longer_exposure)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
