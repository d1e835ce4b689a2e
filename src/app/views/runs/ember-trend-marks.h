/* The two small pictures in the table of runs. Each fills @widget, in its colours. */
#pragma once

#include "ember-trend.h"

#include <gtk/gtk.h>

/* A line through @costs, one for each of @runs. The baseline's dots are hollow, and the step where
 * the cost moved is coloured, unless @is_noise. */
void ember_paint_sparkline(GtkWidget *widget, cairo_t *cr, const GArray *runs, const double *costs,
                           gboolean is_noise);

/* The confidence interval of @change, beside a line at no change. */
void ember_paint_interval(GtkWidget *widget, cairo_t *cr, const EmberChange *change, double margin);
