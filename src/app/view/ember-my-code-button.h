/* The switch for "my code only", beside a popover that edits which functions count as the user's.
 * It works on the properties of its "document". */
#pragma once

#include <adwaita.h>

#define EMBER_TYPE_MY_CODE_BUTTON (ember_my_code_button_get_type())
G_DECLARE_FINAL_TYPE(EmberMyCodeButton, ember_my_code_button, EMBER, MY_CODE_BUTTON, AdwBin)
