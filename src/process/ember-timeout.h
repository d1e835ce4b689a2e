/* How long to wait for an outside program, such as dot, objdump or perf. */
#pragma once

/* The seconds that $EMBERSCOPE_TOOL_TIMEOUT states, up to a day; @usual if it holds no number
 * above 0. */
double ember_get_tool_timeout(double usual);
