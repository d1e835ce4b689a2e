/* EmberPicker is a popover that shows a menu of choices as a list with a search field. GTK makes a
 * widget for every item of a menu, in time that grows with the square of their number, so any menu
 * whose length comes from a profile goes through ember_menu_button_set_choices().
 *
 * The items of sections and submenus are listed with their heading. Each item's action is stateful,
 * as for a radio item. */
#pragma once

#include <gtk/gtk.h>

/* An optional attribute of an item: plain text that the list shows after the label, and searches.
 */
#define EMBER_MENU_ATTRIBUTE_DETAIL "detail"

#define EMBER_TYPE_PICKER (ember_picker_get_type())
G_DECLARE_FINAL_TYPE(EmberPicker, ember_picker, EMBER, PICKER, GtkPopover)

/* Gives @button an ordinary menu if @menu is short or NULL, and else a picker. Later changes of a
 * long menu are not followed. */
void ember_menu_button_set_choices(GtkMenuButton *button, GMenuModel *menu);
