// While Emberscope records, NODE_OPTIONS makes every Node.js process and worker load this first. It
// samples with V8's profiler, as "node --cpu-prof" does, and writes SCRIPT-PID.cpuprofile at the end.
'use strict';

const fs = require('fs');
const inspector = require('inspector');
const path = require('path');
const threads = require('worker_threads');

const DEFAULT_FREQUENCY = 1000;
const WATCH_MILLISECONDS = 250;
const SIGNALS = ['SIGINT', 'SIGTERM'];
const INTERRUPT = 'emberscope.interrupt';

function nameProfile() {
  const hasScript = process.argv[1] && !process.execArgv.some(word => /^(-e|-p|--eval|--print)/.test(word));
  const script = hasScript ? path.basename(process.argv[1]).replace(/^\.+/, '').slice(0, 60) : 'node';
  return `${script}-${process.pid}${threads.isMainThread ? '' : `-worker-${threads.threadId}`}.cpuprofile`;
}

// In microseconds, on the clock of V8's profiles.
function now() {
  return Number(process.hrtime.bigint() / 1000n);
}

// Starting the profiler takes some milliseconds, which it samples like the program's own work.
function keepBetween(profile, startTime, endTime) {
  const kept = { ...profile, startTime, endTime, samples: [], timeDeltas: [] };
  let time = profile.startTime;
  let last = startTime;

  profile.samples.forEach((node, index) => {
    time += profile.timeDeltas[index];
    if (time < startTime || time > endTime) return;
    kept.samples.push(node);
    kept.timeDeltas.push(time - last);
    last = time;
  });
  return kept.samples.length > 0 ? kept : profile;
}

// Returns the function that stops sampling and writes the file.
function startSampling(folder) {
  const frequency = Number(process.env.EMBERSCOPE_RECORD_FREQUENCY) || DEFAULT_FREQUENCY;
  // It stays empty if the process is killed, which tells the recorder that a profile is missing.
  const file = fs.openSync(path.join(folder, nameProfile()), 'w', 0o600);
  const session = new inspector.Session();

  session.connect();
  session.post('Profiler.enable');
  session.post('Profiler.setSamplingInterval', { interval: Math.max(1, Math.round(1e6 / frequency)) });
  session.post('Profiler.start');
  const startTime = now();

  return () => {
    const endTime = now();

    session.post('Profiler.stop', (error, result) => {
      if (!error) fs.writeFileSync(file, JSON.stringify(keepBetween(result.profile, startTime, endTime)));
    });
    session.disconnect();
  };
}

function record(folder) {
  let finish;

  function save() {
    for (const signal of SIGNALS) process.removeListener(signal, onSignal);
    if (finish) finish();
    finish = null;
  }

  // The signal then does what it would have done without us.
  function onSignal(signal) {
    if (!finish) return;
    save();
    if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
  }

  if (threads.isMainThread) {
    for (const signal of SIGNALS) process.on(signal, onSignal);
    Object.defineProperty(globalThis, Symbol.for(INTERRUPT), { value: () => onSignal('SIGINT') });
    // With streams of its own, it costs the main thread nothing.
    new threads.Worker(__filename, {
      env: {}, execArgv: [], stdout: true, stderr: true, workerData: { [INTERRUPT]: folder },
    }).unref();
  }
  // The program's own listeners run after this one, and are not measured.
  process.on('exit', save);
  finish = startSampling(folder);
}

// A script that never returns to the event loop hears no signal. So a thread of ours watches for the
// recorder's stop file, and breaks into the script as a debugger does.
function watchForStop(folder) {
  const timer = setInterval(() => {
    if (!fs.existsSync(path.join(folder, '.stop'))) return;
    const session = new inspector.Session();

    clearInterval(timer);
    session.connectToMainThread();
    session.post('Runtime.evaluate', { expression: `globalThis[Symbol.for('${INTERRUPT}')]()` });
    setTimeout(() => session.disconnect(), WATCH_MILLISECONDS);
  }, WATCH_MILLISECONDS);
}

if (threads.workerData && threads.workerData[INTERRUPT]) {
  watchForStop(threads.workerData[INTERRUPT]);
} else if (fs.existsSync(process.env.EMBERSCOPE_RECORD_FOLDER || '')) {
  record(process.env.EMBERSCOPE_RECORD_FOLDER);
}
