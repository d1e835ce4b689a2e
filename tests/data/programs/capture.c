/* Writes sysprof/made.syscap with Sysprof's own library: capture FILE. */
#include <sysprof-capture.h>

static int
get_stack(SysprofCaptureAddress *addresses, unsigned room, void *stack)
{
  addresses[0] = ((SysprofCaptureAddress *) stack)[0];
  addresses[1] = ((SysprofCaptureAddress *) stack)[1];
  return 2;
}

int
main(int argc, char **argv)
{
  SysprofCaptureWriter *writer = sysprof_capture_writer_new(argv[1], 0);
  const SysprofCaptureAddress run = sysprof_capture_writer_add_jitmap(writer, "run");
  SysprofCaptureAddress load[] = { sysprof_capture_writer_add_jitmap(writer, "load"), run };
  SysprofCaptureAddress draw[] = { sysprof_capture_writer_add_jitmap(writer, "draw"), run };
  const SysprofCaptureCounter counters[] = {
    { "Memory", "Used", "", 1, SYSPROF_CAPTURE_COUNTER_INT64 },
    { "gtk", "fps", "", 2, SYSPROF_CAPTURE_COUNTER_DOUBLE },
  };
  const SysprofCaptureCounterValue values[] = { { .v64 = 4096 }, { .vdbl = 59.5 } };

  sysprof_capture_writer_add_process(writer, 1, -1, 7, "/usr/bin/shop --token hidden");
  sysprof_capture_writer_add_metadata(writer, 1, -1, -1, "spawnable.environ", "'KEY=hidden' ", -1);
  sysprof_capture_writer_add_metadata(writer, 1, -1, -1, "spawnable.argv", "'shop' '-v' ", -1);
  sysprof_capture_writer_add_sample(writer, 10, 0, 7, 7, load, 2);
  sysprof_capture_writer_add_sample(writer, 20, 0, 7, 8, draw, 2);
  sysprof_capture_writer_add_sample(writer, 90, 0, 7, 8, draw, 2);
  sysprof_capture_writer_add_mark(writer, 15, -1, 7, 30, "gtk", "layout", "window");
  sysprof_capture_writer_request_counter(writer, 2);
  sysprof_capture_writer_define_counters(writer, 1, -1, -1, counters, 2);
  sysprof_capture_writer_set_counters(writer, 25, -1, -1, (unsigned[]){ 1, 2 }, values, 2);
  /* One thread's batch comes first, and frees what the other allocated before. */
  sysprof_capture_writer_add_allocation(writer, 50, 0, 7, 8, 0x1000, 0, get_stack, draw);
  sysprof_capture_writer_add_allocation(writer, 60, 0, 7, 8, 0x1000, 5, get_stack, draw);
  sysprof_capture_writer_add_allocation(writer, 30, 0, 7, 7, 0x1000, 100, get_stack, load);
  sysprof_capture_writer_add_allocation(writer, 40, 0, 7, 7, 0x2000, 20, get_stack, draw);
  sysprof_capture_writer_flush(writer);
  sysprof_capture_writer_unref(writer);
  return 0;
}
