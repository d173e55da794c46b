// A class generates at once, on loopback: a scripted model server, and the real solc and Slither.
// Arguments: the size of the class, and that of the crowd.
import { ScriptedModel } from "../support/scripted-model.ts";
import { type Server, startServer } from "../support/server.ts";
import { peaksDuring } from "./load/memory.ts";
import { ACCESS_CODE, type Analysis, scriptedReply, Student } from "./load/student.ts";

const [CLASS = 60, CROWD = 600] = process.argv.slice(2).map(Number);
const MAX_SERVER_MIB = 256;
const MAX_TOTAL_MIB = 2048;
const DEADLINE_MINUTES = 10;
/** All the places that one student may hold. */
const SLOW_SOURCES = 6;

/** Quick to compile, but Slither follows its data through the branches for minutes, in little memory. */
function slowSource(mark: number): string {
  const branches = Array.from({ length: 500 }, (_, n) => `if (a > ${n}) { b = b * a / x; } else { a = a + b; }`);
  return `contract Slow${mark} { uint x; function run(uint a, uint b) external { ${branches.join("\n")} } }`;
}

const tenths = (value: number): number => Math.round(value * 10) / 10;

async function lesson(server: Server, size: number) {
  const students = Array.from({ length: size }, () => new Student(server.url));
  const started = performance.now();
  const outcomes = Promise.allSettled(students.map((student) => student.generate()));
  const peaks = await peaksDuring(server.pid, outcomes);
  const failures = (await outcomes).filter((outcome) => outcome.status === "rejected");
  if (failures.length > 0) console.error(failures[0].reason);
  const waits = students.flatMap((student) => student.analysisSeconds).sort((a, b) => a - b);
  return {
    failed: failures.length,
    "429s": students.reduce((sum, student) => sum + student.turnedAway, 0),
    "all done, s": tenths((performance.now() - started) / 1000),
    "analysis, median s": tenths(waits[waits.length >> 1]),
    "longest s": tenths(waits[waits.length - 1]),
    "server, MiB": peaks.server,
    "with workers, MiB": peaks.withWorkers,
  };
}

async function lessonBesideTimeOuts(server: Server) {
  const [student, leave] = [new Student(server.url), new AbortController()];
  const sent = Array.from({ length: SLOW_SOURCES }, (_, mark) => student.analyze(slowSource(mark), leave.signal));
  let answer: Analysis | undefined = undefined;
  const first = Promise.any(sent).then((analysis) => (answer = analysis));
  const row = await lesson(server, CLASS);
  const finishedFirst = answer === undefined;
  const reason = (await first).security.reason ?? "It was analysed.";
  leave.abort();
  return { row, finishedFirst, reason };
}

const model = await ScriptedModel.start();
model.otherwise = scriptedReply;
const server = await startServer(["--llm-url", model.url, "--access-code", ACCESS_CODE]);
try {
  // Installs the tools if need be.
  await new Student(server.url).generate();
  // Whatever is still open then fails.
  setTimeout(() => server.stop(), DEADLINE_MINUTES * 60_000).unref();
  const alone = await lesson(server, CLASS);
  const crowd = await lesson(server, CROWD);
  const slow = await lessonBesideTimeOuts(server);
  console.table({ [`${CLASS} students`]: alone, [`${CROWD} at once`]: crowd, [`${CLASS} and time-outs`]: slow.row });
  console.log(`The slow student was told: ${slow.reason}`);
  const targets = {
    "nothing fails or is lost": [alone, crowd, slow.row].every((row) => row.failed === 0),
    "a class is never turned away": alone["429s"] + slow.row["429s"] === 0,
    [`the crowd takes under ${MAX_SERVER_MIB} MiB, and ${MAX_TOTAL_MIB} with the workers`]:
      crowd["server, MiB"] < MAX_SERVER_MIB && crowd["with workers, MiB"] < MAX_TOTAL_MIB,
    "the class is done before the first slow source times out": slow.finishedFirst && slow.reason.includes("timed out"),
  };
  for (const [target, isMet] of Object.entries(targets)) console.log(`Target, ${target}: ${isMet ? "met" : "MISSED"}.`);
  process.exitCode = Object.values(targets).every(Boolean) ? 0 : 1;
} finally {
  await server.stop();
  await model.stop();
}
