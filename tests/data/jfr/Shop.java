import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import jdk.jfr.Recording;

/**
 * Computes, allocates, and waits in every way, with a lock that its clerks queue for. Given the name
 * of a file, it records itself there in two chunks, with no event that describes the machine.
 */
public class Shop {
  static final class Ledger {}

  static final class Crate {
    final long[] goods;

    Crate(int size) {
      goods = new long[size];
    }
  }

  static final Ledger ledger = new Ledger();
  static volatile Object kept;
  static volatile long sum;

  static void count(long milliseconds, String[][] labels) {
    long end = System.nanoTime() + milliseconds * 1_000_000;
    while (System.nanoTime() < end)
      for (int i = 1; i < 100_000; i++) sum += sum % i;
  }

  static void descend(int depth) {
    if (depth > 0) descend(depth - 1);
    else count(100, null);
  }

  static void book() throws InterruptedException {
    synchronized (ledger) {
      Thread.sleep(20);
    }
  }

  static void serve() {
    try {
      for (int i = 0; i < 4; i++) book();
      LockSupport.parkNanos(15_000_000);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  static void trade() throws InterruptedException {
    List<Thread> clerks = List.of(new Thread(Shop::serve, "clerk"), new Thread(Shop::serve, "Käufer 🛒"));
    for (Thread clerk : clerks) clerk.start();
    count(100, null);
    for (int i = 0; i < 2000; i++) kept = new Crate(1000);
    System.gc();
    for (Thread clerk : clerks) clerk.join();
  }

  public static void main(String[] arguments) throws Exception {
    if (arguments.length == 0) {
      trade();
      descend(100);
      System.out.println("closed");
      return;
    }
    try (Recording recording = new Recording(); Recording second = new Recording()) {
      recording.enable("jdk.ExecutionSample").withPeriod(Duration.ofMillis(10));
      for (String name : List.of("JavaMonitorEnter", "JavaMonitorWait", "ThreadPark", "ThreadSleep",
                                 "ObjectAllocationInNewTLAB", "GarbageCollection", "GCHeapSummary"))
        recording.enable("jdk." + name);
      recording.start();
      trade();
      // Another recording starts a new chunk.
      second.enable("jdk.ObjectAllocationSample");
      second.start();
      trade();
      descend(100);
      recording.stop();
      recording.dump(Path.of(arguments[0]));
    }
  }
}
