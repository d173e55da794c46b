// Exported projects, run by the real forge and Hardhat. ALL_EXAMPLES=1 exports every example.
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { ROOT, fsmScg, install, run } from "../support/frameworks.ts";

/** Between them: items beside a contract-wide machine, a token, deadlines and an OpenZeppelin base. */
const EXAMPLES = process.env.ALL_EXAMPLES
  ? readdirSync(join(ROOT, "examples")).filter((name) => !name.includes("."))
  : ["marketplace", "loan", "nft-drop"];

const FRAMEWORKS = {
  foundry: { sources: "src", passed: /(\d+) tests passed/, failed: /tests passed, (\d+) failed/ },
  hardhat: { sources: "contracts", passed: /(\d+) passing/, failed: /(\d+) failing/ },
};

for (const [framework, { sources, passed, failed }] of Object.entries(FRAMEWORKS)) {
  function exported(...args: string[]) {
    const project = test.info().outputPath("project");
    const { status, output } = fsmScg("export", ...args, "--to", framework, "--out", project);
    const tests = Number(output.match(/has (\d+) test/)?.[1]);
    expect(tests, output).toBeGreaterThan(0);
    install(project);
    return { project, status, tests, failing: Number(output.match(/(\d+) tests? will fail/)?.[1]) };
  }

  for (const example of EXAMPLES) {
    test(`the ${framework} project of ${example} passes its tests and deploys`, () => {
      const { project, status, tests } = exported(`examples/${example}/machine.json`);
      const tested = run(project, "npm", "test");
      expect([status, tested.status, Number(tested.output.match(passed)?.[1])], tested.output).toEqual([0, 0, tests]);
      expect(readFileSync(join(project, "README.md"), "utf8")).not.toContain("found no calls");
      const deployed = run(project, "npm", "run", "deploy");
      expect(deployed.status, deployed.output).toBe(0);
    });
  }

  test(`in ${framework}, each violation fails, says why, and passes once it is repaired`, () => {
    const given = ["cases/projects/awkward.json", "--source", "cases/projects/awkward.sol", "--calls", "cases/projects/reentry.json"];
    const { project, status, tests, failing } = exported(...given);
    const broken = run(project, "npm", "test");
    expect([status, Number(broken.output.match(failed)?.[1])], broken.output).toEqual([1, failing]);
    expect(broken.status).not.toBe(0);
    for (const kind of [/wrong.?state/i, /hidden.?move/i, /machine.?.?event/i, /reentry/i]) expect(broken.output).toMatch(kind);
    expect(broken.output).toMatch(/drop succeeds in (Paid|Shut)/);
    expect(readFileSync(join(project, "README.md"), "utf8")).toContain(
      String.raw`\<script\>alert(1)\</script\> \[a link\](x) {{title}} \# no heading`,
    );

    const contract = join(project, sources, "Token.sol");
    writeFileSync(contract, readFileSync(contract, "utf8").replaceAll("// FAULT ", ""));
    const repaired = run(project, "npm", "test");
    expect([repaired.status, Number(repaired.output.match(passed)?.[1])], repaired.output).toEqual([0, tests]);
  });
}
