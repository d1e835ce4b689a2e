#include "ember-changes.h"

G_DEFINE_FLAGS_TYPE(EmberChanges, ember_changes,
                    G_DEFINE_ENUM_VALUE(EMBER_CHANGED_PROFILE, "profile"),
                    G_DEFINE_ENUM_VALUE(EMBER_CHANGED_SNAPSHOT, "snapshot"),
                    G_DEFINE_ENUM_VALUE(EMBER_CHANGED_SELECTION, "selection"),
                    G_DEFINE_ENUM_VALUE(EMBER_CHANGED_SEARCH, "search"),
                    G_DEFINE_ENUM_VALUE(EMBER_CHANGED_DISPLAY, "display"),
                    G_DEFINE_ENUM_VALUE(EMBER_CHANGED_MY_CODE, "my-code"),
                    G_DEFINE_ENUM_VALUE(EMBER_CHANGED_QUERY, "query"))
