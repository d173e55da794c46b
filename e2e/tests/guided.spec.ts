// The guided method in the browser: a scripted model, with the real solc and Slither.
import { expect, test } from "../support/fixtures.ts";
import { fenced, Generating } from "../support/generation.ts";

const requirement = "A cloakroom. leave(string label) hangs up a coat, and its owner can fetch(uint256 id).";
const design = JSON.stringify({
  contractName: "Cloakroom",
  variables: ["hanging: uint256"],
  functions: [
    { signature: "leave(string label)", does: "Hangs up a coat.", callers: [] },
    { signature: "fetch(uint256 id)", does: "Hands it back.", callers: ["coat.owner"] },
  ],
  lifecycles: [
    {
      item: "Coat(uint256 id)",
      fields: ["owner: address", "label: string"],
      transitions: [
        { from: "", action: "leave", to: "Hung" },
        { from: "Hung", action: "fetch", to: "Collected", emits: "CoatFetched(uint256 id)" },
      ],
    },
  ],
});
const leave = `function leave(string memory label) public {
    require(label != "", "No label");
    coat.owner = msg.sender;
    coat.label = label;
    hanging++;
}
`;
const fetch = "function fetch(uint256 id) public {\n    hanging--;\n}\n";
const broken = "function fetch(uint256 id) public {\n    hanging = tally(id);\n}\n";

test("only what fails is asked for again, and the bodies end up in the editor", async ({ page, model }) => {
  const app = new Generating(page);
  model.reply(design, fenced(leave + broken), fenced(fetch));
  await page.goto("./");
  await app.generate(requirement);
  await expect(app.state("Collected")).toBeVisible();
  await app.button("Approve").click();

  await expect(app.result).toContainText("Compiles, complete, and no findings");
  await expect(app.result).toContainText("Examples shown to the model:");
  await expect(app.steps).toHaveText([
    /Draft the machine.*passes/,
    /Machine approved/,
    /Write the bodies.*Does not compile/,
    /Repair without the model.*Set aside fetch.*In leave.*Incomplete/,
    /Compile repair.*fetch.*no findings/,
  ]);
  expect(model.requests.map(({ body }) => "response_format" in body)).toEqual([true, false, false]);
  expect(model.requests[2].prompt).toMatch(/Undeclared identifier.*tally/);
  expect((await app.download()).text).toContain("CoatState.Collected");

  // The editor's machine now has no holes, so it is printed without the model.
  await app.button("Code this machine").click();
  await expect(app.steps).toHaveText([/Your machine/, /Print the contract.*no findings/]);
  expect((await app.download()).text).toContain("hanging--;");
  expect(model.requests).toHaveLength(3);
});

test("the closest example opens in place of a generation", async ({ page, model }) => {
  const app = new Generating(page);
  await page.goto("./");
  await page.getByRole("textbox", { name: "Requirement" }).fill("A Dutch auction whose price falls until someone buys");
  await app.button("Dutch auction").click();
  await app.button("Code this machine").click();
  await expect(app.result).toContainText("Compiles, complete");
  await app.button("Show the contract").click();
  expect((await app.download()).name).toBe("DutchAuction.sol");
  expect(model.requests).toHaveLength(0);
});
