/* What a profile may hold. Each limit is far above real use, and passing one is an
 * EMBER_ERROR_LIMIT that names it. */
#pragma once

#define EMBER_MAX_LINE_BYTES (64U << 20)
#define EMBER_MAX_EVENTS 1024U
#define EMBER_MAX_PARTS 200000U
#define EMBER_MAX_FUNCTIONS 20000000U
#define EMBER_MAX_NODES 200000000U
#define EMBER_MAX_ROWS 500000000U
#define EMBER_MAX_DEPTH 1000000U
/* Further notes about the run are left out; they carry no cost. */
#define EMBER_MAX_NOTES 200U
/* Fractions of a cost are rounded to this many decimal places. */
#define EMBER_MAX_SCALE 6U
