/* What a window shows while it has no profile: the ways to open one, and the recent files. */
#pragma once

#include <adwaita.h>

#define EMBER_TYPE_START_PAGE (ember_start_page_get_type())
G_DECLARE_FINAL_TYPE(EmberStartPage, ember_start_page, EMBER, START_PAGE, AdwBin)
