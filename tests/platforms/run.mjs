// Runs the WebAssembly program at the given path twice: on its own, and with a host that catches its traps.
import { readFileSync } from "node:fs";

const compiled = new WebAssembly.Module(readFileSync(process.argv[2]));
for (const wantsHost of [false, true]) {
  const runner = {
    wants_host: () => wantsHost,
    print_bytes: (start, len) => console.log(Buffer.from(program.memory.buffer, start, len).toString()),
    try_work: (work) => {
      try {
        program.call_work(work);
        return true;
      } catch {
        return false;
      }
    },
  };
  const program = new WebAssembly.Instance(compiled, { runner }).exports;
  if (program.main(0, 0) !== 0) process.exitCode = 1;
}
