/* The Machine Code view: the selected function's instructions with their costs. */
#pragma once

#include "ember-code-view.h"

#define EMBER_TYPE_MACHINE_CODE_VIEW (ember_machine_code_view_get_type())
G_DECLARE_FINAL_TYPE(EmberMachineCodeView, ember_machine_code_view, EMBER, MACHINE_CODE_VIEW,
                     EmberCodeView)
